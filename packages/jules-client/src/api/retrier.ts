import { abortable, type Clock } from '@jules-kit/core';
import pLimit, { type LimitFunction } from 'p-limit';
import pRetry from 'p-retry';
import { RequestError } from './errors.js';

export interface RetrierOptions {
  clock: Clock;
  retries: number;
  concurrency: number;
}

const FIRST_DELAY_MS = 500;
// A throttle can last hours; past this the caller is told instead of kept waiting.
const MAX_RETRY_AFTER_MS = 120_000;

/** Backoff, and the request budget that all of one client's reads share. */
export class Retrier {
  readonly #options: RetrierOptions;
  readonly #slot: LimitFunction;
  #throttledUntil = 0;

  constructor(options: RetrierOptions) {
    this.#options = options;
    this.#slot = pLimit(options.concurrency);
  }

  /** For requests that are safe to repeat. One 429 holds all of them back. */
  repeatable<Reply>(send: () => Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
    const { clock } = this.#options;
    const inTurn = async (): Promise<Reply> => {
      signal?.throwIfAborted();
      const pause = this.#throttledUntil - clock.now();
      if (pause > 0) await clock.sleep(pause, signal);
      return send();
    };
    // Another caller's slow requests may hold every slot.
    const budgeted = (): Promise<Reply> => abortable(this.#slot(inTurn), signal);
    return this.while(budgeted, (error) => error.recoverable, signal);
  }

  /** For writes that must not happen twice: repeats only what the server surely did not act on. */
  untilDelivered<Reply>(send: () => Promise<Reply>, signal?: AbortSignal): Promise<Reply> {
    const undelivered = (error: RequestError): boolean =>
      error.recoverable && !error.mayHaveActed && error.code !== 'QUOTA_REFUSED';
    return this.while(send, undelivered, signal);
  }

  while<Reply>(
    send: () => Promise<Reply>,
    worthRepeating: (error: RequestError) => boolean | Promise<boolean>,
    signal?: AbortSignal,
  ): Promise<Reply> {
    const { clock, retries } = this.#options;
    return pRetry(send, {
      retries,
      // The wait is ours, so that it runs on the injected clock and obeys Retry-After.
      minTimeout: 0,
      shouldRetry: async ({ error, attemptNumber }) => {
        if (!(error instanceof RequestError) || !(await worthRepeating(error))) return false;
        if ((error.retryAfterMs ?? 0) > MAX_RETRY_AFTER_MS) return false;
        const backoff = FIRST_DELAY_MS * 2 ** (attemptNumber - 1) * (1 + Math.random() / 4);
        if (error.code === 'RATE_LIMITED') {
          const until = clock.now() + (error.retryAfterMs ?? FIRST_DELAY_MS);
          this.#throttledUntil = Math.max(this.#throttledUntil, until);
        }
        await clock.sleep(Math.max(error.retryAfterMs ?? 0, backoff), signal);
        return true;
      },
    });
  }
}
