import { attempt, type Failure, KitError } from '@jules-kit/core';
import {
  attemptOf,
  type EngineTask,
  holdsSlot,
  isIn,
  isOver,
  isTransient,
  pullNumberOf,
  sessionEvent,
  throwIfFatal,
} from '@jules-kit/dispatch/internal';
import { isFinished } from '@jules-kit/jules-client/internal';
import type { FeedHost, RunServices, TaskFeed } from '../run/types.js';
import { Answers } from './answers.js';
import { type Backlog, type Entry, isRenewed } from './backlog.js';
import { eventsInComment, hasApprovedPlan } from './lost-sessions.js';
import { Publisher } from './publisher.js';
import type { Reading } from './reader.js';
import type { IssueRunInput } from './schema.js';

const READS = 'issues';
const JOINS = 'issues to take';
const WRITES = 'issue comments';
const TOO_LATE = 'Starts in the next run, since the time for starting is over';
/** Writes are paced, and must leave time to poll and to land. */
const LONGEST_PASS_MS = 20_000;

/** Keeps a run's tasks in line with their issues, and the issues with their tasks. */
export class IssueFeed implements TaskFeed {
  readonly #byTask = new Map<EngineTask, Entry>();
  readonly #withdrawn = new WeakSet<Reading>();
  readonly #warned = new Set<string>();
  /** Steps that GitHub or Jules refused for good. Each is tried again when its issue changes. */
  readonly #refused = new WeakMap<Reading, Set<string>>();
  readonly #answers: Answers;
  readonly #publisher: Publisher;
  readonly #openedAt: number;
  #pollAt = 0;
  #isFirst = true;
  #hasMoreToWrite = false;

  constructor(
    private readonly services: RunServices,
    private readonly backlog: Backlog,
    private readonly host: FeedHost,
    private readonly input: IssueRunInput,
  ) {
    const { engine, messenger, secrets } = host;
    const isLabelled = typeof input.issues === 'string';
    this.#answers = new Answers(services.jules, messenger, engine);
    this.#publisher = new Publisher(backlog, engine, { isLabelled, secrets });
    this.#openedAt = this.#now;
  }

  get problems(): Failure[] {
    return this.backlog.refusals;
  }

  get isCutShort(): boolean {
    return [...this.#byTask.keys()].some(({ record }) => record.phase.why === TOO_LATE);
  }

  get staysOpen(): boolean {
    const { outages } = this.host.engine;
    if (outages.isSpent(READS)) return false;
    const isRetrying = (name: string): boolean =>
      outages.problemOf(name) !== undefined && !outages.isSpent(name);
    return (
      this.#watches ||
      [READS, JOINS, WRITES].some(isRetrying) ||
      (this.#hasMoreToWrite && !outages.isSpent(WRITES)) ||
      [...this.#byTask.keys()].some((task) => this.#answers.isLagging(task))
    );
  }

  blocker(task: EngineTask): string | undefined {
    // It may have been closed meanwhile.
    if (this.host.engine.outages.problemOf(READS)) return 'Starts once its issue can be read';
    const entry = this.#byTask.get(task);
    const isLate = this.#now - this.#openedAt >= (this.input.startForMs ?? Infinity);
    return (entry && this.backlog.blockerOf(entry)) ?? (isLate ? TOO_LATE : undefined);
  }

  async begin(): Promise<void> {
    await this.backlog.refresh(true);
    await this.#join();
    this.#isFirst = false;
    for (const { number, task, reading } of this.backlog.entries.values())
      if (!task && reading.withdrawal === 'closed')
        this.#warn(`#${number} is closed, and is not taken.`);
    await this.#follow();
    this.#pollAt = this.#now + this.input.intervalMs;
  }

  async poll(): Promise<void> {
    if (this.#now < this.#pollAt) return;
    this.#pollAt = this.#now + this.input.intervalMs;
    await this.#patiently(READS, async () => {
      await this.backlog.refresh(this.#takesNew);
      if (this.#takesNew) await this.#patiently(JOINS, () => this.#join());
      await this.#follow();
    });
  }

  async publish(isLast: boolean): Promise<void> {
    const endsAt = isLast ? Infinity : this.#now + LONGEST_PASS_MS;
    const publisher = this.#publisher;
    await this.#patiently(WRITES, async () => {
      this.#hasMoreToWrite = true;
      for (const entry of this.backlog.entries.values()) {
        if (this.#now >= endsAt) return;
        const { task, reading } = entry;
        if (task)
          await this.#step(entry, 'answer', () => this.#answers.pass(task, reading.replies));
        await this.#step(entry, 'link', () => publisher.link(entry));
        await this.#step(entry, 'close', () => publisher.close(entry));
        await this.#step(entry, 'comment on', () => publisher.comment(entry));
      }
      const all = [...this.backlog.entries.values()];
      this.#hasMoreToWrite = all.some(({ reading }) => reading.isInDoubt);
    });
  }

  get #now(): number {
    return this.services.jules.clock.now();
  }

  get #watches(): boolean {
    return this.input.watch && this.#takesNew;
  }

  get #takesNew(): boolean {
    const { watch, startForMs } = this.input;
    const wasCancelled = (): boolean => this.host.engine.run.wasCancelledSince(this.#openedAt);
    return (watch || startForMs !== undefined) && !wasCancelled();
  }

  /** A failure counts as an outage, and the rest of the run goes on. */
  async #patiently(name: string, work: () => Promise<void>): Promise<void> {
    const { outages, signal } = this.host.engine;
    if (!outages.isDue(name)) return;
    const result = await attempt(work);
    signal.throwIfAborted();
    if (!result.success) throwIfFatal(result.error);
    outages.record(name, result.success ? undefined : result.error);
  }

  /** What is refused for one issue, as when it is locked, stops no other. */
  async #step({ number, reading }: Entry, verb: string, work: () => Promise<void>): Promise<void> {
    const refused = this.#refused.get(reading) ?? new Set();
    if (refused.has(verb)) return;
    const result = await attempt(work);
    if (result.success) return;
    const { code, message } = result.error;
    if (isTransient(result.error) || code === 'LEDGER_FAILED') throw KitError.from(result.error);
    // Someone has deleted our comment.
    if (code === 'NOT_FOUND' && reading.isInDoubt) return;
    this.#refused.set(reading, refused.add(verb));
    this.#warn(`Cannot ${verb} #${number}: ${message}`);
  }

  #warn(message: string): void {
    if (!this.#warned.has(message)) this.host.warn(message);
    this.#warned.add(message);
  }

  async #join(): Promise<void> {
    const { backlog, host } = this;
    const waiting = [...backlog.entries.values()].filter(({ task }) => !task);
    for (const again of [true, false]) {
      const joining = new Map<EngineTask, Entry>();
      for (const entry of waiting) {
        const { number, reading } = entry;
        const accepted = reading.accepted ?? entry.accepted;
        const isAfresh = this.#isFirst && this.input.again && reading.accepted !== undefined;
        if (!accepted || again !== isAfresh) continue;
        if (again) entry.accepted = accepted;
        joining.set(await backlog.taskFor(number, accepted, again), entry);
      }
      if (joining.size > 0) await host.join([...joining.keys()], again);
      for (const [task, entry] of joining) this.#byTask.set((entry.task = task), entry);
    }
  }

  async #follow(): Promise<void> {
    for (const [task, entry] of this.#byTask) {
      if (entry.reading.accepted) await this.#accept(entry);
      else await this.#withdraw(entry);
      if (hasApprovedPlan(entry)) task.request = { ...task.request, requirePlanApproval: false };
      for (const event of eventsInComment(entry, this.input.maxAttempts))
        this.host.engine.apply(task, event);
    }
    await this.backlog.resolveDependencies();
    for (const { message, suggestion } of this.problems) this.#warn(`${message} ${suggestion}`);
  }

  async #accept(entry: Entry): Promise<void> {
    const { backlog, host } = this;
    const { number, task, reading } = entry;
    const { accepted } = reading;
    if (!task || !accepted) return;
    // Where GitHub does not close the issue, nothing else shows that a person has merged.
    const isOffDefault = backlog.base !== backlog.api.defaultBranch;
    if (isOffDefault && isIn(task.record, 'previewed', 'completed')) await this.#noticeMerge(task);
    if (entry.accepted === accepted) return;

    const startsAnew = isRenewed(entry);
    if (startsAnew) await this.#cancel(task);
    const {
      record: _record,
      dependencies: _dependencies,
      ...worded
    } = await backlog.taskFor(number, accepted);
    Object.assign(task, worded);
    entry.accepted = accepted;
    if (startsAnew) host.engine.apply(task, { type: 'retried' });
    backlog.keep(entry);
    // Another machine may have started it anew already.
    if (startsAnew) await host.adopt(task);
  }

  async #withdraw({ task, reading }: Entry): Promise<void> {
    if (!task || (this.#withdrawn.has(reading) && isOver(task.record))) return;
    await this.#cancel(task);
    this.#withdrawn.add(reading);
  }

  /** Finished work is kept, and an issue that its own pull request closed is no cancellation. */
  async #cancel(task: EngineTask): Promise<void> {
    const { engine } = this.host;
    const { watcher, signal } = engine;
    const { session } = attemptOf(task.record);
    if (session && holdsSlot(task.record)) {
      watcher.forget(session.id);
      const [view] = await watcher.poll([session.id], { signal });
      if (view?.failure?.recoverable) throw KitError.from(view.failure);
      if (view && (view.failure ?? isFinished(view.row.status)))
        engine.apply(task, sessionEvent(view));
      else await this.services.jules.archiveSession(session.id, { signal });
    }
    await this.#noticeMerge(task);
    engine.apply(task, { type: 'cancelled' });
  }

  async #noticeMerge(task: EngineTask): Promise<void> {
    const number = pullNumberOf(attemptOf(task.record).prUrl);
    if (!number || isIn(task.record, 'merged')) return;
    const { state } = await this.backlog.api.repository.pull(number);
    if (state === 'merged') this.host.engine.apply(task, { type: 'merged' });
  }
}
