import { abortable, type Clock } from '@jules-kit/core';
import type { DispatchedRun, WorkflowApi } from '@jules-kit/pr';

/** The pause between polls, in multiples of `paceMs`. */
const POLL = { min: 2, perRun: 0.3, max: 20 };

/** One poll of a repository's runs serves all of its sessions, and is less frequent the more there are. */
export class RunWatcher {
  #watching = 0;
  #poll: { runs: Promise<DispatchedRun[]>; stop: AbortController } | undefined;

  constructor(
    private readonly open: (signal: AbortSignal) => Promise<WorkflowApi>,
    private readonly clock: Clock,
    private readonly paceMs: number,
  ) {}

  /** Counts `work` as a watcher while it runs. Call `next` only from inside it. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    this.#watching++;
    try {
      return await work();
    } finally {
      if (--this.#watching === 0) {
        this.#poll?.stop.abort();
        this.#poll = undefined;
      }
    }
  }

  /** The newest runs, at the next poll. */
  next(signal: AbortSignal): Promise<DispatchedRun[]> {
    if (!this.#poll) {
      const stop = new AbortController();
      this.#poll = { stop, runs: this.#read(stop) };
    }
    return abortable(this.#poll.runs, signal);
  }

  async #read(stop: AbortController): Promise<DispatchedRun[]> {
    const units = Math.min(POLL.min + POLL.perRun * this.#watching, POLL.max);
    try {
      await this.clock.sleep(units * this.paceMs, stop.signal);
      return await (await this.open(stop.signal)).newestRuns();
    } finally {
      if (this.#poll?.stop === stop) this.#poll = undefined;
    }
  }
}
