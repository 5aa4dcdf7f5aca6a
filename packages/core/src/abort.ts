import { setMaxListeners } from 'node:events';

/** Node fires a longer timer at once. */
export const MAX_TIMER_MS = 2 ** 31 - 1;

/** Runs `react` when the signal aborts, or now if it has. Call the result to stop listening. */
export function onAbort(signal: AbortSignal | undefined, react: () => void): () => void {
  if (!signal) return () => {};
  if (signal.aborted) react();
  // One signal serves every request in flight, which Node would report as a leak.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', react);
  return () => signal.removeEventListener('abort', react);
}

/** Stops waiting for `work` when the signal aborts. It does not stop the work. */
export function abortable<Value>(work: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  return new Promise((resolve, reject) => {
    const stopListening = onAbort(signal, () => reject(signal?.reason));
    void work.then(resolve, reject).finally(stopListening);
  });
}

/**
 * A signal that aborts after some real time, or with an outer one. Call `clear` when the work ends.
 * On Node 20, `AbortSignal.any` leaves something on the outer signal for every call.
 */
export class Deadline {
  /** Whether the time ran out, as opposed to the outer signal aborting. */
  passed = false;
  readonly #stop = new AbortController();
  readonly signal: AbortSignal = this.#stop.signal;
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #stopListening: () => void;

  /** Without `ms`, only the outer signal ends it. */
  constructor(ms: number | undefined, outer?: AbortSignal) {
    const pass = (): void => {
      this.passed = !this.signal.aborted;
      this.#stop.abort();
    };
    this.#timer = ms === undefined ? undefined : setTimeout(pass, Math.min(ms, MAX_TIMER_MS));
    this.#stopListening = onAbort(outer, () => this.#stop.abort(outer?.reason));
  }

  /** Gives the whole time again, from now. */
  restart(): void {
    if (!this.signal.aborted) this.#timer?.refresh();
  }

  clear(): void {
    clearTimeout(this.#timer);
    this.#stopListening();
  }
}
