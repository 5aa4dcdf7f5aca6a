import {
  attempt,
  type Clock,
  digest,
  type Failure,
  KitError,
  type Result,
  shortDuration,
} from '@jules-kit/core';
import type { Lander } from '../land/lander.js';
import { MAX_PULLS } from '../land/schema.js';
import type { Hold, LandEvent, LandReport, PullReport } from '../land/types.js';
import { isRepairable, sentBackEvent } from '../send-back/messenger.js';
import type { Background } from './background.js';
import { GRACE_LOOKS, type Repairs, type Target } from './repairs.js';
import type { RunInput } from './schema.js';
import type { TaskRun } from './task.js';
import type { RunEvent, RunReport } from './types.js';

export interface LaneOptions {
  lander: Lander;
  repairs: Repairs;
  background: Background;
  clock: Clock;
  input: RunInput;
  onTouched: (sessionId: string) => void;
  onEvent: (event: RunEvent) => void;
}

const MAX_FAILED_LANDINGS = 3;
const FOR_A_PERSON: Hold['reason'][] = ['draft', 'refused', 'other_base'];
const FINAL: Hold['reason'][] = ['closed', 'empty', 'session_cancelled'];

/** No later try mends these, and they concern every task. */
export function throwIfFatal(failure: Failure): void {
  if (['AUTH_MISSING', 'AUTH_FAILED', 'LEDGER_FAILED', 'ABORTED'].includes(failure.code)) {
    throw KitError.from(failure);
  }
}

/** The tasks of one branch, whose pull requests land together. */
export class Lane {
  /** Why its landings were given up. */
  problem?: RunReport['problems'][number];
  testRuns = 0;
  #busy = false;
  #failures = 0;
  #hasTried = false;
  #dueAt = 0;

  constructor(
    readonly target: Target,
    readonly tasks: TaskRun[],
    private readonly options: LaneOptions,
  ) {}

  /**
   * Why no more sessions should be spent here for now. The base is not tested ahead of the first
   * pull request, because a task may be there to mend it.
   */
  get stoppage(): string | undefined {
    const { merge, test } = this.options.input;
    if (!merge || this.#delivered().length === 0) return undefined;
    if (this.#failures > 0) return `Starts once pull requests can land on ${this.target.base}`;
    return test && !this.#hasTried ? 'Starts after the first landing' : undefined;
  }

  /** Starts a landing in the background, if one could change anything. */
  land(): void {
    const { lander, background, clock, input, onEvent } = this.options;
    const delivered = this.#delivered();
    const undecided = delivered.some(
      ({ state }) => state === 'landing' || (input.wait && state === 'waiting'),
    );
    const due = delivered.some(({ fresh }) => fresh) || (undecided && clock.now() >= this.#dueAt);
    if (this.#busy || !due) return;

    this.#busy = true;
    const batch = delivered.sort((a, b) => Number(b.fresh) - Number(a.fresh)).slice(0, MAX_PULLS);
    for (const task of batch) task.fresh = false;
    const tasks = new Map(batch.map((task) => [task.prNumber ?? 0, task]));
    const { test, merge, method, explain, allowUndo } = input;
    const rules = { test, merge, method, explain, allowUndo, sendBack: false, retest: false };
    const request = { ...this.target, ...rules, prs: [...tasks.keys()].sort((a, b) => a - b) };
    const startedAt = clock.now();
    background.start(async (signal) => {
      const tell = (event: LandEvent): void => {
        if (event.type === 'tested') this.testRuns++;
        onEvent({ type: 'landing', repo: this.target.repo, event });
      };
      const result = await attempt(() => lander.land(request, tell, signal));
      return () => this.#conclude(tasks, result, startedAt);
    });
  }

  #delivered(): TaskRun[] {
    return this.tasks.filter((task) => task.delivered && !task.isOver);
  }

  async #conclude(
    tasks: Map<number, TaskRun>,
    result: Result<LandReport>,
    seenAt: number,
  ): Promise<void> {
    const { clock, input } = this.options;
    this.#busy = false;
    this.#hasTried = true;
    // A landing costs two requests for each pull request, so many are looked at less often.
    this.#dueAt = clock.now() + input.intervalMs * Math.max(GRACE_LOOKS, tasks.size);
    const problem = result.success ? result.data.problem : result.error;
    // A session that took up work again meanwhile has made its verdict void.
    const isCurrent = (task: TaskRun): boolean => task.delivered && !task.fresh && !task.isOver;
    for (const pull of result.success ? result.data.pulls : []) {
      const task = tasks.get(pull.number);
      if (task && pull.state === 'merged') {
        task.update((record) => Object.assign(record, { merged: true }));
        task.enter('merged');
      } else if (task && isCurrent(task) && !problem) await this.#follow(task, pull, seenAt);
    }

    this.#failures = problem ? this.#failures + 1 : 0;
    const givesUp = problem && (!problem.recoverable || this.#failures >= MAX_FAILED_LANDINGS);
    this.problem = givesUp ? problem : undefined;
    if (!problem) return;
    throwIfFatal(problem);
    for (const task of [...tasks.values()].filter(isCurrent)) {
      if (givesUp) this.#handOver(task, problem.code, problem.message);
      else task.enter('landing', problem.message);
    }
  }

  async #follow(task: TaskRun, pull: PullReport, seenAt: number): Promise<void> {
    const { hold, number } = pull;
    if (pull.state === 'ready') return task.enter('ready');
    if (!hold) return this.#linger(task, 'queue', `#${number} is in the merge queue`);
    const text = `#${number} ${hold.message}`;
    if (FINAL.includes(hold.reason)) return task.enter('failed', text);
    if (hold.reason === 'checks_pending') return this.#linger(task, hold.reason, text);
    if (!this.options.input.merge) return task.enter('held', text);
    if (FOR_A_PERSON.includes(hold.reason)) return this.#handOver(task, hold.reason, text);
    if (!isRepairable(pull) && hold.reason !== 'method_differs') {
      return this.#linger(task, hold.reason, text);
    }
    const mended = await attempt(() => this.#mend(task, pull, seenAt));
    if (mended.success) return;
    throwIfFatal(mended.error);
    this.#linger(task, 'repair', `${text}, and cannot be sent back: ${mended.error.message}`);
  }

  async #mend(task: TaskRun, pull: PullReport, seenAt: number): Promise<void> {
    const { repairs, onTouched, onEvent } = this.options;
    if (!isRepairable(pull)) return repairs.restart(task, this.target, pull.hold);
    if (!(await repairs.mend(task, this.target, pull, seenAt))) return;
    onTouched(pull.sessionId);
    onEvent({ type: 'landing', repo: this.target.repo, event: sentBackEvent(pull) });
  }

  /** Waits for something that passes by itself, but not for ever. */
  #linger(task: TaskRun, cause: string, text: string): void {
    const { clock, input } = this.options;
    if (task.waited(cause, clock.now()) < input.patienceMs) return task.enter('landing', text);
    this.#handOver(task, cause, `${text}, after ${shortDuration(input.patienceMs)} of waiting`);
  }

  #handOver(task: TaskRun, cause: string, message: string): void {
    task.waitFor(digest(task.attempt.prUrl, cause), { kind: 'attention', message });
  }
}
