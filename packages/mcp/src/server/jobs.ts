import { setTimeout } from 'node:timers/promises';
import { abortable, attempt, type Failure, MAX_TIMER_MS, ok } from '@jules-kit/core/internal';
import type { Call, Tool, ToolResult } from './tool.js';

export interface JobOptions extends Pick<Tool, 'unfinished' | 'outlivesCall'> {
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
  activity?: string;
  expiresAt = Infinity;

  constructor(work: (call: Call) => Promise<ToolResult>, keptMs: number) {
    const progress = (text: string): void => {
      this.activity = text;
      this.progress?.(text);
    };
    const call: Call = { signal: this.stop.signal, progress };
    this.result = attempt(() => work(call)).then((outcome) => {
      this.expiresAt = Date.now() + keptMs;
      return outcome.success ? outcome.data : outcome;
    });
  }
}

/** Lets slow work, such as a first clone, outlive one call, so that calling again makes progress. */
export class Jobs {
  readonly #unclaimed = new Map<string, Job>();
  readonly #running = new Set<Job>();

  async run(
    key: string,
    work: (call: Call) => Promise<ToolResult>,
    call: Call,
    { limitMs, keptMs, unfinished, outlivesCall }: JobOptions,
  ): Promise<ToolResult> {
    for (const [other, { expiresAt }] of this.#unclaimed) {
      if (Date.now() > expiresAt) this.#unclaimed.delete(other);
    }
    call.signal.throwIfAborted();
    const job = this.#unclaimed.get(key) ?? new Job(work, keptMs);
    // Some hosts time out without cancelling, so the job is registered at once for the next call.
    if (outlivesCall) this.#unclaimed.set(key, job);
    else this.#unclaimed.delete(key);
    this.#running.add(job);
    void job.result.then(() => this.#running.delete(job));
    job.progress = call.progress;
    const replied = new AbortController();
    if (!outlivesCall)
      call.signal.addEventListener('abort', () => job.stop.abort(), { signal: replied.signal });
    const overdue = setTimeout(Math.min(limitMs, MAX_TIMER_MS), undefined, replied);
    const reply = Promise.race([job.result, overdue]);
    const result = await abortable(reply, outlivesCall && call.signal).finally(() => {
      replied.abort();
      if (job.progress === call.progress) job.progress = undefined;
    });
    if (result && this.#unclaimed.get(key) === job) this.#unclaimed.delete(key);
    if (result) return result;
    if (!job.stop.signal.aborted) this.#unclaimed.set(key, job);
    return unfinished ? ok(unfinished(job.activity)) : { success: false, error: STILL_WORKING };
  }

  /** Stops all work, and waits until it has cleaned up. */
  async close(): Promise<void> {
    const jobs = [...this.#running];
    for (const job of jobs) job.stop.abort();
    await Promise.all(jobs.map(({ result }) => result));
  }
}
