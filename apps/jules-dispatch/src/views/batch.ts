import { oneLine, plural } from '@jules-kit/core';
import type { DispatchData, DispatchEvent, DispatchResult, PreviewData } from '@jules-kit/dispatch';
import { isFinished } from '@jules-kit/jules-client';
import { type Context, EXIT, SESSION_TABLE, sessionCells, style } from '@jules-kit/terminal';
import { printSessions, sessionProgress } from './sessions.js';

// Past this many, queued tasks are only counted.
const QUEUED_SHOWN = 20;

/** Shows a dispatch's events for as long as it runs. */
export async function withProgress<Data>(
  context: Context,
  work: (onEvent: (event: DispatchEvent) => void) => Promise<Data>,
): Promise<Data> {
  const progress = await sessionProgress(context);
  let isWatching = false;
  try {
    return await work((event) => {
      if (event.type === 'poll') {
        isWatching = true;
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
  return [reused ? style.cyan('reused') : colour(status), oneLine(taskTitle, 60), sessionUrl];
}

function printErrors({ out }: Context, results: DispatchResult[]): void {
  const titles = new Map<string, string[]>();
  for (const { error, taskTitle } of results) {
    if (!error) continue;
    const group = titles.get(error) ?? [];
    group.push(taskTitle);
    titles.set(error, group);
  }
  for (const [error, [first = '', ...others]] of titles) {
    const more = others.length > 0 ? ` and ${plural(others.length, 'other')}` : '';
    out.note(`${style.red(oneLine(first, 60) + more)}: ${error}`);
  }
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
  await out.table(listed.map(resultCells), { flexible: [1] });

  const reused = summary.reused > 0 ? ` (${summary.reused} reused)` : '';
  const rest = (['failed', 'unknown', 'queued'] as const).flatMap((status) =>
    summary[status] > 0 ? [`, ${summary[status]} ${status}`] : [],
  );
  const name = batchId ? `${style.bold(batchId)}: ` : '';
  out.line(
    `\n${name}${summary.dispatched} of ${summary.total} dispatched${reused}${rest.join('')}`,
  );

  printErrors(context, results);
  if (stopped) out.note(`${style.yellow('Stopped:')} ${stopped.message}\n${stopped.suggestion}`);
  if (summary.queued > 0 && !data.sessions) out.note('With --wait, they start as slots come free.');
  if (summary.reused > 0 && summary.reused === summary.total && !data.sessions) {
    out.note('Nothing new was started. For new sessions, add --again.');
  }
  if (summary.dispatched > 0 && !data.sessions) {
    out.note(`Follow it with: jules-dispatch wait ${batchId}`);
  } else if (summary.queued === 0 && sessions.some(({ status }) => !isFinished(status))) {
    out.note(`Go on with: jules-dispatch wait ${batchId}`);
    out.note('Sending the tasks again would start anew those that have ended.');
  }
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
    if (request) out.line(`  ${facts.join(', ')}\n  ${style.dim(oneLine(request.prompt, 200))}`);
    if (problem) out.line(`  ${style.red(problem)}`);
  }
  const problems = summary.problems > 0 ? `, ${plural(summary.problems, 'problem')}` : '';
  const toSend = summary.create + summary.recover;
  out.line(`\nDry run: ${toSend} to send, ${summary.reuse} to reuse${problems}. Nothing was sent.`);
}
