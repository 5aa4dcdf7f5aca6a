import { digest, invalid, isRecord, oneLine, optionsFor, unwrap } from '@jules-kit/core/internal';
import {
  findTask,
  type Ledger,
  RecordedRun,
  type RecordedTask,
  RetryHandler,
  type SavedCall,
  type TaskReport,
} from '@jules-kit/dispatch/internal';
import { RunInputSchema } from '@jules-kit/land/internal';
import { reviewedTasks } from './reviewed-tasks.js';
import type { RetryToolInput, RunHandlers, RunStart, RunToolInput, StartedRun } from './run.js';
import { readTasks } from './send.js';

type Started = StartedRun & { merge: boolean };
type Asked = Pick<RunToolInput, 'merge' | 'maxRunning'> & Pick<RunStart, 'retry'>;

/**
 * The input that a resumed run keeps: its tasks, and options that only tighten the server's rules.
 */
const KeptSchema = RunInputSchema.pick({
  tasks: true,
  source: true,
  branch: true,
  review: true,
  budget: true,
  maxRunning: true,
  paceMs: true,
});

const settingsOf = ({ rules, testSettings }: RunHandlers): string => digest(rules, testSettings);
const serverOf = (saved?: SavedCall): unknown =>
  isRecord(saved?.extra) ? saved.extra.mcp : undefined;

async function savedCallOf(run: RecordedRun): Promise<SavedCall> {
  const saved = run.kind === 'run' && (await run.savedCall());
  if (saved && 'issues' in saved.input)
    throw invalid(
      `${run.batch.id} takes its tasks from issues, so it goes on only from a terminal.`,
      'Ask the user to repeat its command, or to run "jules-dispatch retry".',
    );
  if (saved) return saved;
  throw invalid(
    `${run.batch.id} is a batch, not a run.`,
    'Give its tasks to jules_run, or to jules_dispatch with again for new sessions.',
  );
}

/**
 * The id of a `--review` run that has one of these tasks unmerged. Sending its tasks again must not
 * lift that hold. A task's key needs its base from GitHub, so this matches by id or title.
 */
async function reviewedRunOf(
  ledger: Ledger,
  tasks: RunStart['input']['tasks'],
): Promise<string | undefined> {
  const names = new Set(tasks.map(({ id, title }) => id ?? title));
  return (await reviewedTasks(ledger)).find(({ id, title }) => names.has(id ?? title))?.runId;
}

async function start(
  handlers: RunHandlers,
  { input, ...call }: Omit<RunStart, 'extra'>,
  signal: AbortSignal,
): Promise<Started> {
  const { rules = {} } = handlers;
  const { ledger } = await handlers.connect();
  const isReviewed = input.review || rules.review;
  const reviewedIn = isReviewed ? undefined : await reviewedRunOf(ledger, input.tasks);
  const limits = {
    review: isReviewed || reviewedIn !== undefined,
    budget: rules.budget ?? input.budget,
  };
  const extra = { mcp: settingsOf(handlers) };
  const run = await handlers.start(
    { input: { ...input, ...rules, ...limits }, ...call, extra },
    signal,
  );
  if (reviewedIn)
    run.warnings.push(
      `A task is also in ${reviewedIn}, which has --review, so each change waits for an approval.`,
    );
  const merge = new RecordedRun(ledger, run.runId).goal === 'merge';
  if (input.merge !== undefined && merge !== input.merge) {
    const advice = merge ? 'jules_cancel_run stops it.' : 'Call again once it has ended.';
    run.warnings.push(
      `This run is at work already, ${merge ? 'and merges' : 'without merging'}. ${advice}`,
    );
  }
  return { ...run, merge };
}

function resume(
  handlers: RunHandlers,
  saved: SavedCall,
  asked: Asked,
  signal: AbortSignal,
): Promise<Started> {
  const was = RunInputSchema.parse(saved.input);
  // A terminal's --merge is not inherited, because that call's --test is not either.
  const { merge = serverOf(saved) !== undefined && was.merge, maxRunning = was.maxRunning } = asked;
  const input = { ...optionsFor(KeptSchema, was), merge, maxRunning };
  return start(handlers, { input, defaults: saved.defaults, retry: asked.retry }, signal);
}

export async function startOrResume(
  handlers: RunHandlers,
  { tasks, format, run, ...asked }: RunToolInput,
  signal: AbortSignal,
): Promise<Started> {
  if ((tasks === undefined) === (run === undefined))
    throw invalid('Give either tasks, or the id of a run to resume.');
  const { ledger, defaults } = await handlers.connect();
  if (run !== undefined)
    return resume(handlers, await savedCallOf(new RecordedRun(ledger, run)), asked, signal);
  return start(
    handlers,
    { input: { ...asked, tasks: await readTasks(tasks, format) }, defaults },
    signal,
  );
}

/** A retry would open a pull request without the hold. This covers cancelled tasks too. */
function refuseHeld({ entries }: RecordedRun, { key, title, report }: RecordedTask): void {
  const holds = entries.flatMap((one) =>
    one.type === 'task' &&
    one.task === key &&
    one.event.type === 'held' &&
    one.report.prUrl === report.prUrl
      ? one.event.hold
      : [],
  );
  if (report.state === 'merged' || holds.at(-1)?.policy !== 'person') return;
  throw invalid(
    `The pull request of "${oneLine(title, 60)}" was held for a person, so only a person can retry it.`,
    'Tell the user, who can deal with the hold or run "jules-dispatch retry".',
  );
}

/** A running process would start the retry with its own flags, which may be laxer than ours. */
async function refuseOthers(
  handlers: RunHandlers,
  ledger: Ledger,
  tasks: RecordedTask[],
): Promise<void> {
  const keys = new Set(tasks.map(({ key }) => key));
  for (const { id, tasks: own } of ledger.batches.all('run')) {
    const run = own.some(([key]) => keys.has(key)) && new RecordedRun(ledger, id);
    if (!run || !run.isRunning || serverOf(await run.savedCall()) === settingsOf(handlers))
      continue;
    throw invalid(
      `${id} is at work with other flags than this server's, and would start the retry with those.`,
      'Call again once it has ended, or ask the user to run "jules-dispatch retry".',
    );
  }
}

export async function retry(
  handlers: RunHandlers,
  { merge, ...input }: RetryToolInput,
  signal: AbortSignal,
): Promise<Started & { tasks: TaskReport[] }> {
  const { client, ledger } = await handlers.connect();
  const [first] = input.tasks;
  const run = first
    ? findTask(ledger, first, input.run).run
    : new RecordedRun(ledger, input.run ?? 'last');
  const { id } = run.batch;
  const saved = await savedCallOf(run);
  const chosen = input.failed
    ? run.tasks.filter(({ report }) => report.state === 'failed')
    : input.tasks.map((name) => findTask(ledger, name, id).task);
  for (const task of chosen) refuseHeld(run, task);
  await refuseOthers(handlers, ledger, chosen);
  const { retry } = unwrap(
    await new RetryHandler(client, ledger).prepare({ ...input, run: id }, { signal }),
  );
  const started = await resume(handlers, saved, { merge, retry }, signal);
  const keys = new Set(chosen.map(({ key }) => key));
  const { tasks } = new RecordedRun(ledger, id);
  return { ...started, tasks: tasks.flatMap(({ key, report }) => (keys.has(key) ? report : [])) };
}
