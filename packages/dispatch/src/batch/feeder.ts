import type { Failure } from '@jules-kit/core';
import pLimit from 'p-limit';
import type { Ledger } from '../ledger/ledger.js';
import { dispatched, type StartOutcome, type TaskStarter } from '../start/starter.js';
import type { BatchTask } from './prepare.js';
import { type DispatchResult, resultOf } from './results.js';

export type FedTask = BatchTask & { key: string; outcome?: StartOutcome };

export interface FeederOptions {
  parallel: number;
  onResult(result: DispatchResult, index: number): void;
}

// Each such failure has already been retried, so this many in a row is an outage.
const FAULTS_IN_A_ROW = 10;

const isWaiting = ({ outcome }: FedTask): boolean => !outcome || outcome.status === 'queued';

const isFinal = ({ outcome }: FedTask): boolean =>
  outcome?.status === 'dispatched' || (outcome?.status === 'failed' && !outcome.error.recoverable);

/** Sends a batch's tasks through a pool, as far as the quota allows. */
export class Feeder {
  /** Why the tasks that are still queued were not sent. */
  obstacle: Failure | undefined;
  #faults = 0;
  readonly #unknownTargets = new Map<string, Failure>();

  constructor(
    private readonly starter: TaskStarter,
    private readonly ledger: Ledger,
    readonly tasks: FedTask[],
    private readonly options: FeederOptions,
  ) {}

  get queued(): number {
    return this.tasks.filter(isWaiting).length;
  }

  /** Every task has a session or was rejected for good. */
  get isDone(): boolean {
    return this.tasks.every(isFinal);
  }

  /** Jules or the network is down, so that feeding on would only fail the rest. */
  get isBroken(): boolean {
    return this.#faults >= FAULTS_IN_A_ROW;
  }

  /** Takes over the sessions that earlier calls and other processes have started. */
  adopt(): void {
    for (const [index, fed] of this.tasks.entries()) {
      const receipt = isWaiting(fed) && this.ledger.once.receiptOf(fed.key);
      if (!receipt) continue;
      this.ledger.once.renew(fed.key);
      this.#settle(fed, index, dispatched({ receipt, reused: true }));
    }
  }

  /** One pass over the queue. What ends it early is thrown once the creates in flight are recorded. */
  async feed(signal: AbortSignal, hasTime: () => boolean): Promise<void> {
    const waiting = [...this.tasks.entries()].filter(([, fed]) => isWaiting(fed));
    // These may hold slots already, so they are counted before new ones are sent.
    const inDoubt = new Set(waiting.filter(([, { key }]) => this.ledger.once.isInDoubt(key)));
    const queue = [...inDoubt, ...waiting.filter((entry) => !inDoubt.has(entry))];
    const fatal = new AbortController();
    const stop = AbortSignal.any([signal, fatal.signal]);
    let isWalled = false;
    await pLimit(this.options.parallel).map(queue, async (entry) => {
      const [index, fed] = entry;
      if (stop.aborted || this.isBroken || !hasTime()) return;
      if (isWalled && !inDoubt.has(entry)) return;
      try {
        const outcome = await this.#start(fed, stop);
        isWalled ||= outcome.status === 'queued';
        this.#settle(fed, index, outcome);
      } catch (error) {
        fatal.abort(error);
      }
    });
    stop.throwIfAborted();
  }

  async #start({ key, task }: FedTask, signal: AbortSignal): Promise<StartOutcome> {
    // A 404 does not say whether the repository or the branch is unknown.
    const target = `${task.source} ${task.branch}`;
    const known = this.#unknownTargets.get(target);
    if (known) return { status: 'failed', error: known };
    const outcome = await this.starter.start(key, task, { signal });
    if (outcome.status === 'dispatched') {
      this.#faults = 0;
      return outcome;
    }
    const { status, error } = outcome;
    if (error.code === 'NOT_FOUND') this.#unknownTargets.set(target, error);
    if (status === 'unknown' || (status === 'failed' && error.recoverable)) this.#faults++;
    if (status === 'queued' || this.isBroken) this.obstacle = error;
    return outcome;
  }

  #settle(fed: FedTask, index: number, outcome: StartOutcome): void {
    fed.outcome = outcome;
    if (outcome.status !== 'queued') this.options.onResult(resultOf(fed, outcome), index);
  }
}
