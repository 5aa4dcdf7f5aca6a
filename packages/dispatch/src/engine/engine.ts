import { type Failure, invalid, onAbort, oneLine } from '@jules-kit/core/internal';
import {
  type JulesClient,
  type SessionRow,
  type SessionTask,
  type SessionWatcher,
} from '@jules-kit/jules-client';
import type * as z from 'zod';
import type { Ledger } from '../ledger/ledger.js';
import type { Run } from '../runs/run.js';
import { type TaskName, type TaskReport, taskReport } from '../runs/task-report.js';
import type { RulesReader } from '../start/prompt-rules.js';
import { QuotaGate } from '../start/quota-gate.js';
import { findSlotHolders, quotaExhausted } from '../start/slot-holders.js';
import { TaskStarter } from '../start/starter.js';
import { overBudget } from './budget.js';
import { EffectRunner } from './effect-runner.js';
import type { LandingEffect, Rules, TaskEvent } from './events.js';
import type { EngineOptionsSchema } from './options.js';
import type { Outages, Problem } from './outages.js';
import { PeopleRelay, type People } from './people.js';
import { POLLS, Polls } from './polls.js';
import { attemptOf, holdsSlot, isIn, isOver, type TaskRecord } from './record.js';
import { STARTS, Starts } from './starts.js';
import { effectsOf } from './step.js';

export interface EngineTask extends TaskName {
  request: SessionTask;
  dependencies: EngineTask[];
  /** Only the engine changes these two. */
  record: TaskRecord;
  startedHere?: boolean;
  /** The fingerprint of its current text and options. */
  fingerprint?: string;
  /** The prompt line by which other machines recognise an attempt's session. */
  referenceFor?: (attempt: number) => string;
}

/** What follows a task's pull request. */
export interface Stages {
  /** Called in each round, to begin landings. */
  advance(engine: Engine): Promise<void>;
  /** Called in each round once the sessions are polled. It may add to the engine's tasks. */
  beforeStarts(): Promise<void>;
  /** Called after the last round. */
  finish(): Promise<void>;
  /** The engine goes on although no task can move. */
  staysOpen(): boolean;
  /** Why no session should be spent on the task just now. */
  blocker(task: EngineTask): string | undefined;
  perform(task: EngineTask, effect: LandingEffect, signal: AbortSignal): Promise<TaskEvent>;
}

export interface EngineParts {
  client: JulesClient;
  ledger: Ledger;
  run: Run;
  outages: Outages;
  watcher: SessionWatcher;
  rules?: RulesReader;
  stages?: Stages;
  people?: People;
  /** After a task has changed, and with none after each round. */
  onChange: (task?: EngineTask) => void;
  warn?: (message: string) => void;
}

export interface EngineOptions
  extends z.output<typeof EngineOptionsSchema>,
    Partial<Pick<Rules, 'maxRepairs' | 'maxAttempts'>> {
  goal: Rules['goal'];
  /**
   * When to stop: after one pass of starts, once every open task needs a person, or once all have
   * ended.
   */
  until: 'sent' | 'stuck' | 'done';
  parallel: number;
  intervalMs: number;
  deadline: number;
  signal: AbortSignal;
}

/** Paced or slow starts must leave time to poll and to land. */
const LONGEST_PASS_MS = 60_000;
/** Polls to wait before an unchanged head means that no push is coming. */
export const GRACE_POLLS = 3;

/** Takes tasks round by round as far as they can go. All that happens goes through `step`. */
export class Engine {
  readonly run: Run;
  readonly outages: Outages;
  readonly watcher: SessionWatcher;
  readonly #stop = new AbortController();
  readonly signal: AbortSignal;
  readonly #gate: QuotaGate;
  readonly #starts: Starts;
  readonly #polls = new Polls(this);
  readonly #relay: PeopleRelay;
  readonly #effects: EffectRunner;
  readonly #running = new Set<Promise<void>>();
  #wake = new AbortController();
  #overBudget: string | undefined;
  #pollAt = 0;

  constructor(
    private readonly parts: EngineParts,
    readonly tasks: EngineTask[],
    private readonly options: EngineOptions,
  ) {
    const { client, ledger, rules, people } = parts;
    this.run = parts.run;
    this.outages = parts.outages;
    this.signal = AbortSignal.any([options.signal, this.#stop.signal]);
    this.watcher = parts.watcher;
    this.#gate = new QuotaGate(client.clock, options);
    this.#starts = new Starts(
      this,
      new TaskStarter(client, ledger, this.#gate, rules),
      parts,
      options.parallel,
    );
    this.#relay = new PeopleRelay(client, people);
    this.#effects = new EffectRunner(this, this.#relay, parts);
  }

  get hasTime(): boolean {
    return this.#now < this.options.deadline;
  }

  /** Why tasks are still queued. */
  get obstacle(): Failure | undefined {
    const message = this.#in('blocked').length > 0 && this.#overBudget;
    if (message) return { code: 'BUDGET_SPENT', message, recoverable: false };
    return this.#in('queued').length > 0 ? this.#starts.obstacle : undefined;
  }

  get sessionsCanMove(): boolean {
    if (this.#in('working').length > 0 && !this.outages.isSpent(POLLS)) return true;
    if (this.#in('queued').length === 0 || this.outages.isSpent(STARTS)) return false;
    if (!this.#starts.obstacle || this.outages.problemOf(STARTS)) return true;
    // Where only sessions that wait for a person hold slots, no slot will come free.
    return !this.#gate.isExhausted && !this.tasks.some(({ record }) => holdsSlot(record));
  }

  rowOf({ record }: EngineTask): SessionRow | undefined {
    return this.watcher.latest(attemptOf(record).session?.id ?? '')?.row;
  }

  reportOf(task: EngineTask): TaskReport {
    return taskReport(task, task.record, holdsSlot(task.record) ? this.rowOf(task) : undefined);
  }

  apply(task: EngineTask, event: TaskEvent): void {
    const { record, effects, changed } = this.run.apply(task, event, this.#rules());
    task.record = record;
    if (changed) this.parts.onChange(task);
    this.#effects.update(task, effects);
  }

  /** Begins the next round now. */
  wake(): void {
    this.#wake.abort();
  }

  /** Runs `work` concurrently, and wakes the loop when it ends. An error from it ends the run. */
  spawn(work: () => Promise<void>): void {
    const running = work()
      .catch((error: unknown) => this.#stop.abort(error))
      .finally(() => {
        this.#running.delete(running);
        this.#wake.abort();
      });
    this.#running.add(running);
  }

  /** Resolves when nothing more can move, or the time is up. */
  async proceed(): Promise<void> {
    const { client, stages, onChange } = this.parts;
    const { until, budget, maxRunning, intervalMs, deadline } = this.options;
    const stopListening = onAbort(this.signal, () => this.#wake.abort());
    try {
      if (budget) await this.#requireUsage();
      for (;;) {
        this.signal.throwIfAborted();
        this.#wake = new AbortController();
        this.#refresh();
        const isPollDue = this.#now >= this.#pollAt;
        if (isPollDue) this.#pollAt = this.#now + intervalMs;
        const mustCount = maxRunning !== undefined && this.#in('queued').length > 0;
        if (until !== 'sent' || mustCount || stages) await this.#polls.poll(isPollDue);
        await stages?.beforeStarts();
        await this.#start(isPollDue);
        if (until === 'sent') break;
        await this.#polls.poll(false);
        await stages?.advance(this);
        onChange();
        if (!this.#canMove() || !this.hasTime) break;
        const pause = Math.min(this.#pollAt, deadline) - this.#now;
        await client.clock.sleep(pause, this.#wake.signal).catch(() => {});
      }
      await stages?.finish();
    } finally {
      stopListening();
      this.#stop.abort();
      await Promise.all(this.#running);
    }
  }

  /** What held up more than one task, and who holds the slots if Jules kept refusing. */
  async problems(
    signal?: AbortSignal,
  ): Promise<{ problems: Problem[]; slotHolders?: SessionRow[] }> {
    const { obstacle, outages } = this;
    if (obstacle?.code === 'BUDGET_SPENT') return { problems: [obstacle, ...outages.problems] };
    if (!obstacle || !this.#gate.isExhausted) return { problems: outages.problems };
    // A throttled account may refuse this list too, which must not hide the results.
    const slotHolders = await findSlotHolders(this.parts.client, { signal }).catch(() => []);
    const refusal = quotaExhausted(obstacle, this.options.quotaWaitMs);
    const others = outages.problems.filter(({ code }) => code !== refusal.code);
    return { problems: [refusal, ...others], slotHolders };
  }

  get #now(): number {
    return this.parts.client.clock.now();
  }

  #in(...phases: TaskRecord['phase']['name'][]): EngineTask[] {
    return this.tasks.filter(({ record }) => isIn(record, ...phases));
  }

  #rules(): Rules {
    const { goal, maxRepairs = 0, maxAttempts = 1, patienceMs, intervalMs } = this.options;
    const limits = { maxRepairs, maxAttempts, patienceMs, graceMs: GRACE_POLLS * intervalMs };
    return { now: this.#now, goal, overBudget: this.#overBudget, ...limits };
  }

  #canMove(): boolean {
    const awaitsReaction = ({ record: { phase } }: EngineTask): boolean =>
      'need' in phase &&
      phase.need !== undefined &&
      (this.options.until === 'done' || this.#relay.wasJustAnswered(phase.need));
    return (
      this.#running.size > 0 ||
      this.#wake.signal.aborted ||
      this.sessionsCanMove ||
      this.#in('landing').length > 0 ||
      this.tasks.some(awaitsReaction) ||
      this.parts.stages?.staysOpen() === true
    );
  }

  async #requireUsage(): Promise<void> {
    const { signal } = this;
    const check = (): Promise<boolean> => this.parts.client.checkOffers('usage', { signal });
    if (await this.outages.waitOut(POLLS, check, signal)) return;
    throw invalid('This server does not report usage, so no budget can be kept.', 'Leave it out.');
  }

  /** Reads what other processes have done: their events, and the sessions that they started. */
  #refresh(): void {
    const { once } = this.parts.ledger;
    const rules = this.#rules();
    for (const task of this.tasks) {
      task.record = this.run.read(task);
      const { key, session: known } = attemptOf(task.record);
      const session = !known && once.receiptOf(key);
      if (session) this.apply(task, { type: 'started', session, fingerprint: task.fingerprint });
      else this.#effects.update(task, effectsOf(task.record, rules));
    }
  }

  async #start(isPollDue: boolean): Promise<void> {
    const { budget, until, deadline } = this.options;
    const { stages } = this.parts;
    this.#overBudget =
      budget &&
      overBudget(
        budget,
        this.tasks.flatMap((task) => this.#spentBy(task)),
      );
    for (const task of this.tasks.filter(({ record }) => !isOver(record))) {
      const { session, prUrl } = attemptOf(task.record);
      const isStarted = Boolean(session ?? prUrl);
      const unmerged = task.dependencies
        .filter(({ record }) => !isIn(record, 'merged'))
        .map(({ id, record }) => (isOver(record) ? `${id} (failed)` : id));
      const why =
        unmerged.length > 0
          ? `${isStarted ? 'Goes on' : 'Starts'} once these are merged: ${oneLine(unmerged.join(', '), 300)}`
          : !isStarted && (this.#overBudget ?? stages?.blocker(task));
      if (why) this.apply(task, { type: 'blocked', why });
      else if (isIn(task.record, 'blocked')) this.apply(task, { type: 'unblocked' });
    }
    const open = this.tasks.filter(({ record }) => holdsSlot(record));
    this.#gate.observe(open.length);
    const queued = this.#in('queued');
    // A server would queue every task at once, and no budget could stop them then.
    if (budget && (!isPollDue || open.some((task) => this.rowOf(task)?.queued))) return;
    const endsAt = until === 'sent' ? deadline : Math.min(deadline, this.#now + LONGEST_PASS_MS);
    await this.#starts.pass(budget ? queued.slice(0, 1) : queued, () => this.#now < endsAt);
  }

  #spentBy(task: EngineTask): Parameters<typeof overBudget>[1] {
    const { attempts } = task.record;
    return attempts.flatMap(({ usage, earlierUsage, prUrl }, index) => [
      { usage: earlierUsage, finished: false },
      {
        usage: (index === attempts.length - 1 && this.rowOf(task)?.usage) || usage,
        finished: Boolean((usage ?? task.startedHere) && (prUrl ?? isIn(task.record, 'completed'))),
      },
    ]);
  }
}
