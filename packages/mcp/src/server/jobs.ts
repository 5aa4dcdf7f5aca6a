import { setTimeout } from 'node:timers/promises';
import { attempt, type Failure, MAX_TIMER_MS } from '@jules-kit/core';
import type { Call, ToolResult } from './tool.js';

export interface JobLimits {
  /** How long one call waits. */
  limitMs: number;
  /** How long a result waits for the call that collects it. */
  keptMs: number;
}

const STILL_WORKING: Failure = {
  code: 'STILL_WORKING',
  message: 'This takes longer than hosts wait for one call. The work goes on in the server.',
  recoverable: true,
  suggestion: 'Call again with the same arguments to get the result; nothing is done twice.',
};

class Job {
  readonly stop = new AbortController();
  readonly result: Promise<ToolResult>;
  progress: Call['progress'] | undefined;
  expiresAt = Infinity;

  constructor(work: (call: Call) => Promise<ToolResult>, keptMs: number) {
    const call: Call = { signal: this.stop.signal, progress: (text) => this.progress?.(text) };
    this.result = attempt(() => work(call)).then((outcome) => {
      this.expiresAt = Date.now() + keptMs;
      return outcome.success ? outcome.data : outcome;
    });
  }
}

/** Lets slow work, such as a first clone, outlive one call, so that calling again makes progress. */
export class Jobs {
  readonly #unclaimed = new Map<string, Job>();

  async run(
    key: string,
    work: (call: Call) => Promise<ToolResult>,
    call: Call,
    { limitMs, keptMs }: JobLimits,
  ): Promise<ToolResult> {
    for (const [other, { expiresAt }] of this.#unclaimed) {
      if (Date.now() > expiresAt) this.#unclaimed.delete(other);
    }
    call.signal.throwIfAborted();
    const job = this.#unclaimed.get(key) ?? new Job(work, keptMs);
    this.#unclaimed.delete(key);
    job.progress = call.progress;
    const replied = new AbortController();
    call.signal.addEventListener('abort', () => job.stop.abort(), { signal: replied.signal });
    const overdue = setTimeout(Math.min(limitMs, MAX_TIMER_MS), undefined, replied);
    const result = await Promise.race([job.result, overdue]);
    replied.abort();
    job.progress = undefined;
    if (result) return result;
    if (!job.stop.signal.aborted) this.#unclaimed.set(key, job);
    return { success: false, error: STILL_WORKING };
  }

  /** Stops the work that no call is waiting for. */
  async close(): Promise<void> {
    const jobs = [...this.#unclaimed.values()];
    for (const job of jobs) job.stop.abort();
    await Promise.all(jobs.map(({ result }) => result));
  }
}
