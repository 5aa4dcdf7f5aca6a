import type { Clock } from '@jules-kit/core';
import pLimit from 'p-limit';
import pRetry from 'p-retry';

export interface Pacing {
  clock: Clock;
  retries: number;
  paceMs: number;
}

export interface PacedRequest {
  /** It changes something, so it keeps its distance from the write before. */
  isWrite: boolean;
  /** Sending it twice does no harm. */
  isRepeatable: boolean;
  signal?: AbortSignal | undefined;
}

interface RequestError extends Error {
  status: number;
  response?: { headers: Record<string, string | number | undefined> };
}

const MAX_CONCURRENT = 10;
const MAX_LIMIT_WAITS = 2;
const LONGEST_LIMIT_WAIT_MS = 90_000;
const SECONDARY_LIMIT_WAIT_MS = 60_000;

const isRequestError = (error: Error): error is RequestError => 'status' in error;

/** Octokit gives a request that got no answer the status 500 too. */
const isTransient = ({ status }: RequestError): boolean => status >= 500 || status === 408;

/** How long GitHub asks to be left alone, if the error is a rate limit. */
function limitWaitMs({ status, message, response }: RequestError, now: number): number | undefined {
  if (!response || (status !== 403 && status !== 429)) return undefined;
  const { headers } = response;
  const seconds = Number(headers['retry-after']);
  if (seconds > 0) return seconds * 1000;
  // The reset is rounded down to the second.
  if (headers['x-ratelimit-remaining'] === '0')
    return (Number(headers['x-ratelimit-reset']) + 1) * 1000 - now;
  return /\bsecondary rate\b/i.test(message) ? SECONDARY_LIMIT_WAIT_MS : undefined;
}

/** Sends requests as GitHub asks: a few at once, writes apart, and again after a short rate limit. */
export function pacer({
  clock,
  retries,
  paceMs,
}: Pacing): <Reply>(send: () => Promise<Reply>, request: PacedRequest) => Promise<Reply> {
  const limit = pLimit(MAX_CONCURRENT);
  let nextWriteAt = 0;

  return (send, { isWrite, isRepeatable, signal }) => {
    const pause = async (ms: number): Promise<void> => {
      if (ms > 0) await clock.sleep(ms, signal);
    };
    const attempt = async (): ReturnType<typeof send> => {
      if (isWrite) {
        const now = clock.now();
        const waitMs = Math.max(0, nextWriteAt - now);
        nextWriteAt = now + waitMs + paceMs;
        await pause(waitMs);
      }
      return limit(send);
    };
    let failures = 0;
    let limitWaits = 0;
    const waitAfter = (error: RequestError): number | undefined => {
      const limitMs = limitWaitMs(error, clock.now());
      // A request that hit a limit did nothing, so even a write may be sent again.
      if (limitMs !== undefined)
        return limitMs <= LONGEST_LIMIT_WAIT_MS && limitWaits++ < MAX_LIMIT_WAITS
          ? limitMs
          : undefined;
      return isRepeatable && isTransient(error) && failures++ < retries
        ? failures ** 2 * paceMs
        : undefined;
    };
    return pRetry(attempt, {
      retries: Infinity,
      minTimeout: 0,
      async shouldRetry({ error }) {
        const waitMs = isRequestError(error) ? waitAfter(error) : undefined;
        if (waitMs === undefined || signal?.aborted) return false;
        await pause(waitMs);
        return true;
      },
    });
  };
}
