import { attempt, invalid, KitError, optionsFor, unwrap } from '@jules-kit/core/internal';
import {
  type CancelRunData,
  CancelRunHandler,
  CancelTasksHandler,
  RetryHandler,
  type RetryInput,
  recordPoll,
  type SavedCall,
} from '@jules-kit/dispatch/internal';
import {
  connectDequeuer,
  type RunJob,
  SavedExtraSchema,
  type StartedRun,
  startRunWorker,
  TestRunnerSchema,
} from '@jules-kit/services/internal';
import type { State } from '../state/state.js';

/** The test flags and the folder of a run that is started on the page. */
export function pageRunSettings({ options }: State): RunJob['extra'] {
  return { flags: optionsFor(TestRunnerSchema, options), folder: process.cwd() };
}

/** Uses the flags that the run had, as `retry` does, and adds `--wait`. */
function restartWorker(
  state: State,
  kind: 'run' | 'batch',
  call: SavedCall,
  retry?: RetryInput,
): Promise<StartedRun> {
  const extra =
    kind === 'batch' ? pageRunSettings(state) : SavedExtraSchema.safeParse(call.extra).data;
  if (!extra)
    throw invalid(
      'Another program began this run, and only that one knows how it is tested.',
      'Run that program again.',
    );
  const input = kind === 'batch' ? call.input : { ...call.input, again: false, wait: true };
  return startRunWorker(
    state.context,
    { kind, input, extra, defaults: call.defaults, retry },
    state.signal,
  );
}

export async function retryTasks(state: State, run: string, tasks: string[]): Promise<StartedRun> {
  const { client, ledger, journals, sessions, signal } = state;
  const snapshot = journals.find(run);
  // With no process polling, the journal may not show yet that a session has failed.
  for (const { task, report } of snapshot.tasks) {
    const view = report.state !== task.report.state && sessions.viewOf(report.sessionId);
    if (view && tasks.includes(task.key)) recordPoll(snapshot.recorded, task, view);
  }
  const { runId, kind, running, call, retry } = unwrap(
    await new RetryHandler(client, ledger).prepare({ run, tasks }, { signal }),
  );
  return running
    ? { runId, started: false, warnings: [] }
    : restartWorker(state, kind, call, retry);
}

/** Starts a process for the run, and retries its cancelled tasks. */
export async function resumeRun(state: State, run: string): Promise<StartedRun> {
  const current = state.journals.currentTasks().find((one) => one.run.report.runId === run);
  const cancelled = (current?.tasks ?? []).flatMap(({ task, isCancelled }) =>
    isCancelled ? task.key : [],
  );
  return cancelled.length > 0 ? retryTasks(state, run, cancelled) : continueRun(state, run);
}

/** Starts a process for the run, and leaves every task as it is. */
export async function continueRun(
  state: State,
  run: string,
  change: { merge?: true } = {},
): Promise<StartedRun> {
  const { recorded } = state.journals.find(run);
  const saved = recorded.kind === 'run' && (await recorded.savedCall());
  if (!saved) throw invalid(`${recorded.batch.id} is a batch, which needs no process.`);
  return restartWorker(state, 'run', { ...saved, input: { ...saved.input, ...change } });
}

/** With no `tasks`, it stops the whole run. */
export async function stopRun(state: State, run: string, tasks?: string[]): Promise<CancelRunData> {
  const { client, ledger, sessions, signal } = state;
  const dequeue = connectDequeuer(state.context);
  const stopped = unwrap(
    await (tasks
      ? new CancelTasksHandler(client, ledger, dequeue).execute({ run, tasks }, { signal })
      : new CancelRunHandler(client, ledger, dequeue).execute({ run }, { signal })),
  );
  await attempt(() =>
    sessions.read(
      stopped.sessions.map(({ sessionId }) => sessionId),
      signal,
    ),
  );
  const { prUrl, error } = stopped.dequeued.find((one) => one.error) ?? {};
  if (error)
    throw KitError.from({
      ...error,
      message: `${prUrl} may still be in the merge queue. ${error.message}`,
    });
  return stopped;
}
