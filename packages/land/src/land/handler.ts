import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import {
  attempt,
  type Clock,
  digest,
  type ExecuteOptions,
  Handler,
  type Result,
  unwrap,
} from '@jules-kit/core';
import type * as z from 'zod';
import { Lander, type LandOptions, type LandServices } from './lander.js';
import { type LandInput, LandInputSchema } from './schema.js';
import { describeLandEvent } from './text.js';
import type { LandEvent, LandProgress, LandReport } from './types.js';

/** A result that nobody came back for is out of date after this long. */
const RESULT_KEPT_MS = 10 * 60_000;

/** One landing, which outlives the calls that wait for it. */
class Job {
  readonly stop = new AbortController();
  readonly listeners = new Set<(event: LandEvent) => void>();
  readonly progress: LandProgress = {
    finished: false,
    activity: 'Starting',
    testRuns: 0,
    merged: [],
  };
  readonly result: Promise<Result<LandReport>>;
  endedAt?: number;

  constructor(lander: Lander, input: LandInput, clock: Clock) {
    // Every request in flight listens to it.
    setMaxListeners(0, this.stop.signal);
    const land = (): Promise<LandReport> =>
      lander.land(input, (event) => this.#note(event), this.stop.signal);
    this.result = attempt(land).finally(() => {
      this.endedAt = clock.now();
    });
  }

  #note(event: LandEvent): void {
    this.progress.activity = describeLandEvent(event);
    if (event.type === 'tested') this.progress.testRuns++;
    if (event.type === 'merged') this.progress.merged.push(event.number);
    for (const listener of this.listeners) listener(event);
  }
}

/**
 * Plans, tests and merges pull requests, and sends failures back. A call with `timeoutMs` may
 * return before the landing ends. The landing then goes on, and the same input on the same handler
 * joins it. Aborting a call stops it.
 */
export class LandHandler extends Handler<
  typeof LandInputSchema,
  LandReport | LandProgress,
  LandEvent
> {
  protected readonly schema = LandInputSchema;
  readonly #jobs = new Map<string, Job>();
  readonly #lander: Lander;
  readonly #clock: Clock;

  constructor(services: LandServices, options: LandOptions = {}) {
    super();
    this.#lander = new Lander(services, options);
    this.#clock = services.jules.clock;
  }

  override execute(
    input: z.input<typeof LandInputSchema> & { timeoutMs?: undefined },
    options?: ExecuteOptions<LandEvent>,
  ): Promise<Result<LandReport>>;
  override execute(
    input: z.input<typeof LandInputSchema>,
    options?: ExecuteOptions<LandEvent>,
  ): Promise<Result<LandReport | LandProgress>>;
  override execute(
    input: z.input<typeof LandInputSchema>,
    options?: ExecuteOptions<LandEvent>,
  ): Promise<Result<LandReport | LandProgress>> {
    return super.execute(input, options);
  }

  /** Stops the landings that go on in the background, and waits until they have cleaned up. */
  async close(): Promise<void> {
    const jobs = [...this.#jobs.values()];
    this.#jobs.clear();
    for (const job of jobs) job.stop.abort();
    await Promise.all(jobs.map(({ result }) => result));
  }

  protected async run(
    { timeoutMs, ...input }: z.output<typeof LandInputSchema>,
    { signal, onEvent = () => {} }: ExecuteOptions<LandEvent>,
  ): Promise<LandReport | LandProgress> {
    signal?.throwIfAborted();
    for (const [key, { endedAt = Infinity, stop }] of this.#jobs) {
      const outdated = this.#clock.now() - endedAt > RESULT_KEPT_MS;
      if (outdated || stop.signal.aborted) this.#jobs.delete(key);
    }
    const key = digest(input);
    const job = this.#jobs.get(key) ?? new Job(this.#lander, input, this.#clock);
    this.#jobs.set(key, job);

    const returned = new AbortController();
    signal?.addEventListener('abort', () => job.stop.abort(), { signal: returned.signal });
    job.listeners.add(onEvent);
    // A caller's limit is real time, whichever clock paces the requests.
    const overdue = timeoutMs === undefined ? [] : [setTimeout(timeoutMs, undefined, returned)];
    try {
      const result = await Promise.race([job.result, ...overdue]);
      if (!result) return structuredClone(job.progress);
      if (this.#jobs.get(key) === job) this.#jobs.delete(key);
      return unwrap(result);
    } finally {
      job.listeners.delete(onEvent);
      returned.abort();
    }
  }
}
