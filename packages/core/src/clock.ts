import { setMaxListeners } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { MAX_TIMER_MS } from './abort.js';

export interface Clock {
  /** Milliseconds since the epoch. */
  now(): number;
  /** Rejects with an `AbortError` as soon as the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) => {
    // Many requests can back off at once under one signal.
    if (signal) setMaxListeners(0, signal);
    return setTimeout(Math.min(Math.max(0, ms), MAX_TIMER_MS), undefined, { signal });
  },
};
