import { oneLine, plural } from '@jules-kit/core/internal';
import type { DispatchData, DispatchEvent, DispatchResult, PreviewData } from '@jules-kit/dispatch';
import { isFinished, needsPerson } from '@jules-kit/jules-client/internal';
import {
  type Context,
  commandText,
  EXIT,
  SESSION_TABLE,
  sessionCells,
  style,
  type TableOptions,
  TITLE_WIDTH,
  wrap,
  wrapFrom,
} from '@jules-kit/terminal';
import { printSessions, sessionProgress } from './sessions.js';

// Past this many, queued tasks are only counted.
const QUEUED_SHOWN = 20;
const NO_FREE_SLOT = ['QUOTA_REFUSED', 'RATE_LIMITED', 'MAX_RUNNING'];

const RESULT_TABLE: TableOptions = {
  flexible: [1],
  narrowing: [
    {
      column: 2,
      // A session's URL ends in its id, which every command takes as well.
      shorten: (urls) => urls.map((url) => url.slice(url.lastIndexOf('/') + 1)),
      below: TITLE_WIDTH.readable,
    },
  ],
};

/** A remark on stderr. The handlers word their advice for a program, which sends tasks. */
function remark({ out }: Context, text: string): void {
  const reworded = text.replaceAll('Send the same tasks again', 'Run the same command again');
  out.note(wrap(reworded, out.widthOf(out.stderr)));
}

/** Shows a dispatch's events for as long as it runs. */
export async function withProgress<Data>(
  context: Context,
  work: (onEvent: (event: DispatchEvent) => void) => Promise<Data>,
): Promise<Data> {
  const progress = await sessionProgress(context);
  let isWatching = false;
  let waitingFor: string | undefined;
  try {
    return await work((event) => {
      if (event.type === 'poll') {
        isWatching = true;
        if (event.waitingFor && event.waitingFor !== waitingFor && !context.json) {
          remark(context, oneLine(event.waitingFor, 300));
        }
        waitingFor = event.waitingFor;
        progress.show(event.sessions, event.queued > 0 ? `${event.queued} queued` : undefined);
      } else if (!isWatching) {
        progress.show([], `Sent ${event.type === 'result' ? event.done : 0} of ${event.total}`);
      }
    });
  } finally {
    progress.clear();
  }
}

function resultCells({ status, reused, taskTitle, sessionUrl }: DispatchResult): string[] {
  const colour = { dispatched: style.green, failed: style.red }[String(status)] ?? style.yellow;
  return [reused ? style.cyan('reused') : colour(status), oneLine(taskTitle, Infinity), sessionUrl];
}

function printErrors(context: Context, results: DispatchResult[]): void {
  const titles = new Map<string, string[]>();
  for (const { error, taskTitle } of results) {
    if (!error) continue;
    const group = titles.get(error) ?? [];
    group.push(taskTitle);
    titles.set(error, group);
  }
  for (const [error, [first = '', ...others]] of titles) {
    const more = others.length > 0 ? ` and ${plural(others.length, 'other')}` : '';
    context.out.note(style.red(oneLine(first, 60) + more));
    remark(context, `  ${error}`);
  }
}

/** The hints that apply to this outcome. */
function hintsAfter(data: DispatchData, context: Context): string[] {
  const { batchId, summary, stopped, sessions } = data;
  const wait = commandText(context, `wait ${batchId}`);
  if (!sessions) {
    const lacksSlots = summary.queued > 0 && NO_FREE_SLOT.includes(stopped?.code ?? '');
    const isAllReused = summary.reused > 0 && summary.reused === summary.total;
    return [
      lacksSlots && 'With --wait, the queued tasks start as slots come free.',
      isAllReused && 'Nothing new was started. For new sessions, add --again.',
      summary.dispatched > 0 && `Follow it with: ${wait}`,
    ].filter((hint) => hint !== false);
  }
  const open = sessions.filter(({ status }) => !isFinished(status));
  if (open.length === 0) return [];
  // Until a person has answered, the same command and `wait` both return at once.
  const isStuck = open.every((row) => needsPerson(row));
  if (summary.queued + summary.unknown > 0) {
    return isStuck && stopped ? ['First answer or cancel the sessions that wait for you.'] : [];
  }
  const mustAnswer = open.some((row) => needsPerson(row));
  return [
    `${mustAnswer ? 'Once you have answered, go' : 'Go'} on with: ${wait}`,
    open.length < sessions.length && 'The same command would start anew the tasks that have ended.',
  ].filter((hint) => hint !== false);
}

export async function printBatch(context: Context, data: DispatchData): Promise<void> {
  const { out } = context;
  const { batchId, summary, results, stopped, sessions = [], slotHolders = [] } = data;
  const inTable = new Set(sessions.map(({ sessionId }) => sessionId));
  const listed = results.filter(
    ({ status, sessionId }) =>
      !inTable.has(sessionId) && (status !== 'queued' || summary.queued <= QUEUED_SHOWN),
  );
  if (sessions.length > 0) await printSessions(context, sessions);
  if (sessions.length > 0 && listed.length > 0) out.line();
  await out.table(listed.map(resultCells), RESULT_TABLE);

  const reused = summary.reused > 0 ? ` (${summary.reused} reused)` : '';
  const rest = (['failed', 'unknown', 'queued'] as const).flatMap((status) =>
    summary[status] > 0 ? [`, ${summary[status]} ${status}`] : [],
  );
  const name = batchId ? `${style.bold(batchId)}: ` : '';
  out.line(
    `\n${name}${summary.dispatched} of ${summary.total} dispatched${reused}${rest.join('')}`,
  );

  printErrors(context, results);
  if (stopped) {
    const why = wrapFrom('Stopped: '.length, stopped.message, out.widthOf(out.stderr));
    out.note(`${style.yellow('Stopped:')} ${why}`);
    if (stopped.suggestion) remark(context, stopped.suggestion);
  }
  for (const hint of hintsAfter(data, context)) out.note(hint);
  if (slotHolders.length > 0) out.line('\nSessions that hold slots:');
  await out.table(
    slotHolders.map((row) => sessionCells(row)),
    SESSION_TABLE,
  );
}

export function exitCodeOf({ summary, stopped, sessions = [] }: DispatchData): number {
  if (stopped?.code === 'ABORTED') return EXIT.interrupted;
  if (stopped?.code === 'TIMEOUT') return EXIT.timedOut;
  const broken = sessions.filter(({ status }) => status === 'failed' || status === 'error').length;
  const failures = summary.failed + summary.unknown + broken;
  if (failures === 0) return summary.queued > 0 ? EXIT.partial : EXIT.done;
  return summary.dispatched === broken ? EXIT.failed : EXIT.partial;
}

export function printPreview({ out }: Context, { summary, results }: PreviewData): void {
  const fit = (text: string): string => wrap(`  ${text}`, out.width);
  for (const { action, taskTitle, sessionId, request, problem } of results) {
    const { source, githubRepoContext } = request?.sourceContext ?? {};
    const facts = [
      sessionId && `session ${sessionId}`,
      source && `${source.replace('sources/github/', '')} at ${githubRepoContext?.startingBranch}`,
      request && !source && 'no repository',
      request?.automationMode && 'opens a pull request',
      request?.requirePlanApproval && 'plan needs approval',
    ].filter(Boolean);
    out.line(`${style.cyan(action)} ${style.bold(oneLine(taskTitle, 80))}`);
    if (request) out.line(`${fit(facts.join(', '))}\n${style.dim(fit(oneLine(request.prompt)))}`);
    if (problem) out.line(style.red(fit(problem)));
  }
  const problems = summary.problems > 0 ? `, ${plural(summary.problems, 'problem')}` : '';
  const toSend = summary.create + summary.recover;
  out.line(`\nDry run: ${toSend} to send, ${summary.reuse} to reuse${problems}. Nothing was sent.`);
}
