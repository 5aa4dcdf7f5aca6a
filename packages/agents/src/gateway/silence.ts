import { type Clock, Deadline, shortDuration } from '@jules-kit/core/internal';
import type { Problem } from './problems.js';

/** An agent that hangs up sooner has changed its mind. Later, its own time limit has passed. */
const GIVES_UP_MS = 60_000;

/** Ends a model request when its provider has sent nothing for too long. */
export class Silence {
  readonly signal: AbortSignal;
  readonly #deadline: Deadline;
  #since: number;

  constructor(
    private readonly limitMs: number,
    private readonly clock: Clock,
    request: AbortSignal,
  ) {
    this.#deadline = new Deadline(limitMs, request);
    this.signal = this.#deadline.signal;
    this.#since = clock.now();
  }

  /** Once the signal has aborted: the provider's fault, if it was one. */
  get problem(): Problem | undefined {
    const { passed } = this.#deadline;
    const ms = passed ? this.limitMs : this.clock.now() - this.#since;
    if (!passed && ms < GIVES_UP_MS) return undefined;
    const who = passed ? 'the limit of JULES_MAX_SILENT_MINUTES' : 'when the agent gave up';
    return { kind: 'outage', detail: `nothing came for ${shortDuration(ms)}, ${who}` };
  }

  /** It has lasted so long that a hang-up would be the agent giving up. */
  get isLong(): boolean {
    return this.clock.now() - this.#since >= GIVES_UP_MS;
  }

  /** The agent has hung up, and may ask again by itself. */
  get isAbandoned(): boolean {
    return this.signal.aborted && !this.#deadline.passed;
  }

  restart(): void {
    this.#deadline.restart();
    this.#since = this.clock.now();
  }

  clear(): void {
    this.#deadline.clear();
  }
}
