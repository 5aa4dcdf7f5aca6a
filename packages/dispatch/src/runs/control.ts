import {
  attempt,
  type ExecuteOptions,
  type Failure,
  Handler,
  invalid,
  KitError,
  oneLine,
  type Result,
  validate,
} from '@jules-kit/core/internal';
import {
  isFinished,
  type JulesClient,
  type SessionView,
  SessionWatcher,
} from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { NO_RULES, type TaskEvent } from '../engine/events.js';
import { attemptOf, isIn, type TaskRecord, withPhase } from '../engine/record.js';
import { sessionEvent } from '../engine/session-event.js';
import { canRetry, step, unwantedInQueue } from '../engine/step.js';
import { LAST_BATCH } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import { expandBatches } from './history.js';
import { findTask, type RecordedTask, RecordedRun } from './recorded-run.js';
import { RunNameSchema } from './report-handler.js';
import type { SavedCall } from './run.js';
import { type TaskReport, taskReport } from './task-report.js';
import { TaskNameSchema } from './why.js';

/** A task of a batch has no record until something happens to it. */
function recordOf({ run }: RecordedRun, { key }: RecordedTask): TaskRecord {
  return withPhase(run.records.get(key) ?? { attempts: [{ key, repairs: [] }], notified: [] });
}

/** Whether the task was started afresh since, by `--again` or a batch's retry. */
export function isSuperseded(
  ledger: Ledger,
  { batch, kind }: Pick<RecordedRun, 'batch' | 'kind'>,
): (task: RecordedTask) => boolean {
  const latest = new Map(ledger.batches.all().flatMap(({ tasks }) => tasks));
  const stale = batch.tasks.filter(
    ([name, first]) =>
      first !== (kind === 'run' ? ledger.runTasks.get(name)?.attempts[0]?.key : latest.get(name)),
  );
  const keys = new Set(stale.map(([name, first]) => (kind === 'run' ? name : first)));
  return ({ key }) => keys.has(key);
}

function apply(
  recorded: RecordedRun,
  task: RecordedTask,
  event: TaskEvent,
): TaskReport | undefined {
  const rules = { ...NO_RULES, goal: recorded.goal };
  const { record, changed } = recorded.run.apply(
    { ...task, record: recordOf(recorded, task) },
    event,
    rules,
  );
  return changed ? taskReport(task, record) : undefined;
}

/** A task as it will be once a process has seen this poll of its session. Nothing is written. */
export function currentRecord(
  recorded: RecordedRun,
  task: RecordedTask,
  view?: SessionView,
): TaskRecord {
  const record = recordOf(recorded, task);
  if (!view || attemptOf(record).session?.id !== view.row.sessionId) return record;
  return step(record, sessionEvent(view), { ...NO_RULES, goal: recorded.goal }).task;
}

/** Records a poll of a task's session, as a process at work on the run would. */
export function recordPoll(recorded: RecordedRun, task: RecordedTask, view: SessionView): void {
  apply(recorded, task, sessionEvent(view));
}

abstract class ControlHandler<Schema extends z.ZodType, Data> extends Handler<Schema, Data> {
  constructor(
    protected readonly client: JulesClient,
    protected readonly ledger: Ledger,
  ) {
    super();
  }
}

export const RetryInputSchema = z.object({
  tasks: z
    .array(TaskNameSchema)
    .max(10_000)
    .default([])
    .describe("Tasks' ids or titles, or their pull requests or sessions"),
  failed: z.boolean().default(false).describe('Every task that failed or was cancelled'),
  run: RunNameSchema.optional().describe(
    'Whose tasks; default: the last run, or the latest that has the first task',
  ),
});

export type RetryInput = z.input<typeof RetryInputSchema>;

export interface RetryData {
  runId: string;
  kind: 'run' | 'batch';
  /** A process is at work on the run, and starts them. Otherwise the caller repeats `call`. */
  running: boolean;
  tasks: TaskReport[];
  /** For a run, its input. For a batch, one that sends only these tasks, anew. */
  call: SavedCall;
  /** After `prepare`: nothing is recorded yet, and `RunHandler` takes this as its `retry`. */
  retry?: RetryInput;
}

/** Gives tasks that failed or wait for a person a fresh start, with all of their attempts. */
export class RetryHandler extends ControlHandler<typeof RetryInputSchema, RetryData> {
  protected readonly schema = RetryInputSchema;

  /**
   * For a caller that goes on with the run itself. Unless a process is at work on the run, the
   * retry is left for that call to record, so that the tasks stay as they are if it cannot begin.
   */
  prepare(input: RetryInput, { signal }: ExecuteOptions = {}): Promise<Result<RetryData>> {
    return attempt(() => this.#retry(validate(this.schema, input), true, signal));
  }

  protected run(
    input: z.output<typeof RetryInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<RetryData> {
    return this.#retry(input, false, signal);
  }

  async #retry(
    input: z.output<typeof RetryInputSchema>,
    defers: boolean,
    signal?: AbortSignal,
  ): Promise<RetryData> {
    const { client, ledger } = this;
    const [first] = input.tasks;
    if ((first === undefined) === !input.failed)
      throw invalid('Name the tasks to retry, or give --failed.');
    const recorded = first
      ? findTask(ledger, first, input.run).run
      : new RecordedRun(ledger, input.run ?? LAST_BATCH);
    const {
      kind,
      batch: { id: runId },
    } = recorded;
    const named = new Set(input.tasks.map((name) => findTask(ledger, name, recorded).task.key));
    const chosen = recorded.tasks.filter(({ key, report }) =>
      first ? named.has(key) : report.state === 'failed',
    );
    const saved = await recorded.savedCall();
    if (!saved)
      throw invalid(
        `${runId} did not wait for its sessions, so it kept no tasks.`,
        'Send them with "jules-dispatch dispatch <file> --again".',
      );
    if (chosen.length === 0) throw new KitError('NO_TASKS', `No task of ${runId} has failed.`);
    const stale = chosen.find(isSuperseded(ledger, recorded));
    if (stale)
      throw invalid(
        `"${oneLine(stale.title, 60)}" has been started anew since ${runId}.`,
        'See "jules-dispatch runs".',
      );
    const busy = chosen.find((task) => !canRetry(recordOf(recorded, task)));
    if (busy) {
      const { title, state, sessionId } = busy.report;
      const cancel = sessionId && (state === 'running' || state === 'repairing');
      throw invalid(
        `"${oneLine(title, 60)}" is ${state}, so there is nothing to retry.`,
        cancel ? `Stop it first: jules-dispatch cancel ${sessionId}` : undefined,
      );
    }
    const call = { ...saved, input: { ...saved.input, again: false } };
    const reports = chosen.map(({ report }) => report);
    if (defers && kind === 'run' && !recorded.isRunning) {
      const retry = { run: runId, tasks: chosen.map(({ key }) => key) };
      return { runId, kind, running: false, tasks: reports, call, retry };
    }
    for (const task of chosen) {
      const record = recordOf(recorded, task);
      const { session } = attemptOf(record);
      // It would go on holding a slot, and an answer to it would give a second pull request.
      if (session && isIn(record, 'asking')) await client.archiveSession(session.id, { signal });
    }
    if (kind === 'batch') {
      const tasks = saved.input.tasks?.filter((_, index) =>
        chosen.includes(recorded.tasks[index] as RecordedTask),
      );
      const input = { ...saved.input, tasks, again: true };
      return { runId, kind, running: false, tasks: reports, call: { ...saved, input } };
    }
    const tasks = chosen.flatMap((task) => apply(recorded, task, { type: 'retried' }) ?? []);
    return { runId, kind, running: new RecordedRun(ledger, runId).isRunning, tasks, call };
  }
}

export const CancelRunInputSchema = z.object({ run: RunNameSchema });

export interface CancelRunData {
  runId: string;
  /** Those that had not ended. */
  tasks: TaskReport[];
  /** The sessions that were unfinished, and are archived unless there is an `error`. */
  sessions: { sessionId: string; error?: Failure }[];
  /** The pull requests that were in a merge queue, and are out of it unless there is an `error`. */
  dequeued: { prUrl: string /** The queue was quicker. */; merged?: true; error?: Failure }[];
}

/** Takes a pull request out of its merge queue, if it is in one. */
export type Dequeuer = (prUrl: string, signal?: AbortSignal) => Promise<{ merged: boolean }>;

interface CancelParts {
  client: JulesClient;
  ledger: Ledger;
  dequeue?: Dequeuer;
  signal?: AbortSignal;
}

/** A process at work on the run does this too, but there may be none. */
async function dequeueTasks(
  { dequeue, signal }: CancelParts,
  recorded: RecordedRun,
  tasks: RecordedTask[],
): Promise<CancelRunData['dequeued']> {
  const results: CancelRunData['dequeued'] = [];
  for (const task of tasks) {
    for (const prUrl of unwantedInQueue(recordOf(recorded, task))) {
      const result = await attempt(async () => {
        if (!dequeue) throw invalid(`Nothing was given to take ${prUrl} out of the merge queue.`);
        return dequeue(prUrl, signal);
      });
      if (!result.success) {
        results.push({ prUrl, error: result.error });
        continue;
      }
      const { merged } = result.data;
      apply(recorded, task, { type: 'dequeued', prUrl, merged });
      results.push({ prUrl, ...(merged && { merged }) });
    }
  }
  return results;
}

/** `only` has the keys of the tasks to cancel, if not all. */
async function cancelTasks(
  parts: CancelParts,
  recorded: RecordedRun,
  only?: string[],
): Promise<CancelRunData> {
  const { client, ledger, signal } = parts;
  const runId = recorded.batch.id;
  const watcher = new SessionWatcher(client);
  const isStale = isSuperseded(ledger, recorded);
  const isChosen = (task: RecordedTask): boolean =>
    !isStale(task) && (!only || only.includes(task.key));
  const cancel = (task: RecordedTask): TaskReport[] => {
    if (!isChosen(task)) return [];
    const view = watcher.latest(task.report.sessionId ?? '');
    // Its record may be hours old, and work that is finished is kept.
    if (view && isFinished(view.row.status)) recordPoll(recorded, task, view);
    return [apply(recorded, task, { type: 'cancelled' }) ?? []].flat();
  };
  // These go first, so that none starts in a slot that the others give up.
  const unstarted = recorded.tasks.filter(({ report }) => !report.sessionId).flatMap(cancel);
  const sessionIds = only
    ? recorded.tasks.flatMap(({ key, report }) => (only.includes(key) && report.sessionId) || [])
    : expandBatches(ledger, [runId]).sessionIds;
  const views = await watcher.poll(sessionIds, { signal });
  const tasks = [
    ...unstarted,
    ...new RecordedRun(ledger, runId).tasks
      .filter(({ report }) => report.sessionId)
      .flatMap(cancel),
  ];
  const dequeued = await dequeueTasks(parts, recorded, recorded.tasks.filter(isChosen));
  const open = views.filter(
    ({ row, failure }) => !isFinished(row.status) && failure?.code !== 'NOT_FOUND',
  );
  const sessions = await Promise.all(
    open.map(async ({ row: { sessionId } }) => {
      const archived = await attempt(() => client.archiveSession(sessionId, { signal }));
      return { sessionId, ...(!archived.success && { error: archived.error }) };
    }),
  );
  const merged = dequeued.flatMap(({ prUrl, merged }) => (merged ? prUrl : []));
  const stopped = tasks.filter(({ prUrl = '' }) => !merged.includes(prUrl));
  return { runId, tasks: stopped, sessions, dequeued };
}

abstract class CancelHandler<Schema extends z.ZodType> extends ControlHandler<
  Schema,
  CancelRunData
> {
  constructor(
    client: JulesClient,
    ledger: Ledger,
    protected readonly dequeue?: Dequeuer,
  ) {
    super(client, ledger);
  }
}

/** Stops all that a run or a batch has not finished. Pull requests stay open. */
export class CancelRunHandler extends CancelHandler<typeof CancelRunInputSchema> {
  protected readonly schema = CancelRunInputSchema;

  protected run(
    input: z.output<typeof CancelRunInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<CancelRunData> {
    const { client, ledger, dequeue } = this;
    const recorded = new RecordedRun(ledger, input.run);
    if (recorded.isRunning) recorded.run.cancel();
    return cancelTasks({ client, ledger, dequeue, signal }, recorded);
  }
}

export const CancelTasksInputSchema = CancelRunInputSchema.extend({
  tasks: RetryInputSchema.shape.tasks.unwrap().min(1),
});

/** Stops some tasks, while the rest of their run goes on. */
export class CancelTasksHandler extends CancelHandler<typeof CancelTasksInputSchema> {
  protected readonly schema = CancelTasksInputSchema;

  protected run(
    input: z.output<typeof CancelTasksInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<CancelRunData> {
    const { client, ledger, dequeue } = this;
    const recorded = new RecordedRun(ledger, input.run);
    const keys = input.tasks.map((name) => findTask(ledger, name, recorded).task.key);
    return cancelTasks({ client, ledger, dequeue, signal }, recorded, keys);
  }
}
