import {
  type Batch,
  currentRecord,
  holdsSlot,
  isSuperseded,
  type Ledger,
  type RecordedReport,
  RecordedRun,
  type RecordedTask,
  Run,
  SESSION_CANCELLED,
  type TaskEvent,
  type TaskHold,
  type TaskRecord,
  type TaskReport,
  type TaskState,
  taskReport,
} from '@jules-kit/dispatch/internal';
import type { SessionView } from '@jules-kit/jules-client';
import type { Sessions, FollowedSessions } from './sessions.js';

interface History {
  /** Each state that it entered, and when. */
  states: [TaskState, number][];
  changedAt: number;
  /** The latest verdict on its pull request, unless something has happened since. */
  hold?: TaskHold;
  /** Cancelled tasks are reported as failed. */
  isCancelled: boolean;
}

export interface LiveTask extends History {
  task: RecordedTask;
  /** With the latest poll of its session, which a process may not have recorded yet. */
  report: TaskReport;
  /** Only for a task that is under way or needs a person. */
  record?: TaskRecord;
  /** Its session waits for a slot on the server. */
  isQueued?: boolean;
}

const NO_HISTORY: History = { states: [], changedAt: 0, isCancelled: false };
const FOLLOWED: TaskState[] = ['running', 'repairing', 'waiting', 'held'];

/** Whether the task was cancelled, or only its session. */
const isCancel = (event: TaskEvent): boolean =>
  event.type === 'cancelled' ||
  (event.type === 'ended' && event.failure === SESSION_CANCELLED) ||
  (event.type === 'held' && event.hold.reason === 'session_cancelled');

function historiesOf({ entries }: RecordedRun): Map<string, History> {
  const histories = new Map<string, History>();
  for (const entry of entries) {
    if (entry.type !== 'task') continue;
    const { task, event, report, at } = entry;
    const history = histories.get(task) ?? { states: [], changedAt: at, isCancelled: false };
    histories.set(task, history);
    if (event.type === 'notified') continue;
    if (history.states.at(-1)?.[0] !== report.state) history.states.push([report.state, at]);
    history.changedAt = at;
    if (event.type === 'held') history.hold = event.hold;
    else if (['ended', 'started', 'merged', 'ready'].includes(event.type)) history.hold = undefined;
    history.isCancelled = report.state === 'failed' && (isCancel(event) || history.isCancelled);
  }
  return histories;
}

/** One run or batch, as its journal was at `readAt`. */
export class RunSnapshot {
  readonly readAt = Date.now();
  readonly report: RecordedReport;
  readonly histories: Map<string, History>;
  readonly #live: { stamp?: string; live: LiveTask }[] = [];

  constructor(
    readonly recorded: RecordedRun,
    readonly stamp: string,
    private readonly sessions: Sessions,
  ) {
    this.report = recorded.report();
    this.histories = historiesOf(recorded);
  }

  get tasks(): LiveTask[] {
    return this.recorded.tasks.map((task, index) => {
      const history = this.histories.get(task.key) ?? NO_HISTORY;
      const poll = FOLLOWED.includes(task.report.state)
        ? this.sessions.pollOf(task.report.sessionId, history.changedAt)
        : undefined;
      const known = this.#live[index];
      if (known && known.stamp === poll?.stamp) return known.live;
      const live = this.#liveTask(task, history, poll?.view);
      this.#live[index] = { stamp: poll?.stamp, live };
      return live;
    });
  }

  #liveTask(task: RecordedTask, history: History, view?: SessionView): LiveTask {
    if (!FOLLOWED.includes(task.report.state)) return { ...history, task, report: task.report };
    const record = currentRecord(this.recorded, task, view);
    const report = taskReport(task, record, holdsSlot(record) ? view?.row : undefined);
    const isCancelled = view?.row.status === 'cancelled' && report.state === 'failed';
    return { ...history, task, record, report, isCancelled, isQueued: view?.row.queued };
  }
}

/** The journals of the ledger. Each is read again only when it, or one that shares its tasks, has grown. */
export class Journals {
  readonly #runs = new Map<string, RunSnapshot>();
  readonly #keys = new WeakMap<RunSnapshot, { stamp: string; keys: Set<string> }>();
  #sharing?: { stamp: string; byRun: Map<string, Set<string>> };

  constructor(
    private readonly ledger: Ledger,
    private readonly sessions: Sessions,
  ) {}

  /** The one that changed last comes first. */
  all(): RunSnapshot[] {
    const { ledger } = this;
    this.sessions.keepPolling();
    return this.#read(ledger.batches.all('both'));
  }

  find(name: string): RunSnapshot {
    const { id } = this.ledger.batches.find(name);
    // Reading one that has no journal throws the error that says so.
    return (
      this.all().find(({ report }) => report.runId === id) ??
      new RunSnapshot(new RecordedRun(this.ledger, id), '', this.sessions)
    );
  }

  /** Each task once, in the latest run that has it, without those that have been superseded. */
  currentTasks(): { run: RunSnapshot; tasks: LiveTask[] }[] {
    const runs = this.all();
    const stamp = runs.map(({ report, readAt }) => report.runId + readAt).join();
    const taken = new Set<string>();
    // Runs that share tasks share entries too, so the time at which each was opened decides.
    const openedAt = ({ report, recorded }: RunSnapshot): number =>
      report.running ? Infinity : recorded.openedAt;
    return runs
      .toSorted((a, b) => openedAt(b) - openedAt(a) || 0)
      .map((run) => {
        const keys = this.#currentKeys(run, stamp);
        const tasks = run.tasks.filter(({ task: { key }, report }) => {
          const names = [key, report.sessionId ?? key];
          if (!keys.has(key) || names.some((name) => taken.has(name))) return false;
          for (const name of names) taken.add(name);
          return true;
        });
        return { run, tasks };
      });
  }

  /** The sessions of unfinished tasks. */
  openSessions(): FollowedSessions {
    const wanted: FollowedSessions = new Map();
    for (const { recorded, histories } of this.#read(this.ledger.batches.all('both')))
      for (const { key, report } of recorded.tasks)
        if (report.sessionId && FOLLOWED.includes(report.state))
          wanted.set(
            report.sessionId,
            Math.max(wanted.get(report.sessionId) ?? 0, histories.get(key)?.changedAt ?? 1),
          );
    return wanted;
  }

  #currentKeys(run: RunSnapshot, allRuns: string): Set<string> {
    // Only a later batch supersedes a batch's task, while any run can supersede a run's.
    const stamp = run.report.kind === 'run' ? allRuns : String(this.#runs.size);
    const known = this.#keys.get(run);
    if (known?.stamp === stamp) return known.keys;
    const isStale = isSuperseded(this.ledger, run.recorded);
    const keys = new Set(run.recorded.tasks.flatMap((task) => (isStale(task) ? [] : task.key)));
    this.#keys.set(run, { stamp, keys });
    return keys;
  }

  #read(batches: Batch[]): RunSnapshot[] {
    const { ledger, sessions } = this;
    const sizes = new Map(batches.map(({ id }) => [id, new Run(ledger, id).size]));
    const sharing = this.#sharingOf(batches);
    for (const id of this.#runs.keys()) if (!sizes.get(id)) this.#runs.delete(id);
    for (const { id } of batches.filter((batch) => sizes.get(batch.id))) {
      const stamp = [id, ...(sharing.get(id) ?? [])].map((one) => sizes.get(one)).join();
      const known = this.#runs.get(id);
      // A killed process adds nothing to the journal, so that is checked separately.
      const isCurrent =
        known?.stamp === stamp && (!known.report.running || known.recorded.isRunning);
      if (isCurrent) continue;
      const recorded = new RecordedRun(ledger, id);
      if (recorded.openedAt > 0) this.#runs.set(id, new RunSnapshot(recorded, stamp, sessions));
    }
    return [...this.#runs.values()].sort((a, b) =>
      b.report.updateTime.localeCompare(a.report.updateTime),
    );
  }

  /** For each run, the runs with which it shares a task. */
  #sharingOf(batches: Batch[]): Map<string, Set<string>> {
    const stamp = batches.map(({ id, tasks }) => id + tasks.length).join();
    if (this.#sharing?.stamp === stamp) return this.#sharing.byRun;
    const byTask = new Map<string, string[]>();
    for (const { id, tasks } of batches)
      for (const [, first] of tasks) byTask.set(first, [...(byTask.get(first) ?? []), id]);
    const byRun = new Map(
      batches.map(({ id, tasks }) => [
        id,
        new Set(tasks.flatMap(([, first]) => byTask.get(first) ?? [])),
      ]),
    );
    this.#sharing = { stamp, byRun };
    return byRun;
  }
}
