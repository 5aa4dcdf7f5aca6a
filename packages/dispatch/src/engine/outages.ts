import {
  attempt,
  type Clock,
  type ErrorCode,
  type Failure,
  KitError,
  shortDuration,
} from '@jules-kit/core/internal';

export type Problem = Failure & { log?: string; logFile?: string };

const FATAL: ErrorCode[] = ['AUTH_MISSING', 'AUTH_FAILED', 'LEDGER_FAILED', 'ABORTED'];
const OUTAGE = ['NETWORK_ERROR', 'SERVER_ERROR', 'RATE_LIMITED'];
const LONGEST_PAUSE_MS = 300_000;

/** Throws a failure that affects every task and that no retry can fix. */
export function throwIfFatal(failure: Failure): void {
  if (FATAL.includes(failure.code)) throw KitError.from(failure);
}

/**
 * Includes a write whose outcome is unknown after an outage: the ledger checks it before a retry.
 */
export const isTransient = ({ code, recoverable, reason = '' }: Failure): boolean =>
  recoverable || (code === 'OUTCOME_UNKNOWN' && OUTAGE.includes(reason));

/** Tracks each failing operation by name: when to retry it, and when to give up. */
export class Outages {
  readonly #active = new Map<
    string,
    { problem: Problem; words?: string; since: number; pauseMs: number; retryAt: number }
  >();

  constructor(
    private readonly clock: Clock,
    private readonly options: { intervalMs: number; patienceMs: number },
    private readonly onChange?: () => void,
  ) {}

  get problems(): Problem[] {
    const all = [...this.#active.values()].map(({ problem }) => problem);
    return [...new Map(all.map((problem) => [problem.code, problem])).values()];
  }

  /** Describes the outage that is being waited out, for the user. */
  get waitingFor(): string | undefined {
    const [, outage] = [...this.#active].find(([name]) => !this.isSpent(name)) ?? [];
    const patience = shortDuration(this.options.patienceMs);
    return outage && `Waiting for up to ${patience}, and trying again: ${outage.words}`;
  }

  problemOf(name: string): Problem | undefined {
    return this.#active.get(name)?.problem;
  }

  /** Records a failure, or without `problem` a success. */
  record(name: string, problem?: Problem): void {
    const { intervalMs, patienceMs } = this.options;
    const now = this.clock.now();
    const { since = now, pauseMs: last = intervalMs / 2 } = this.#active.get(name) ?? {};
    const pauseMs = Math.min(last * 2, intervalMs * 30, Math.max(intervalMs, LONGEST_PAUSE_MS));
    const isLast = now - since >= patienceMs || (problem && !isTransient(problem));
    const retryAt = isLast ? Infinity : Math.min(now + pauseMs, since + patienceMs);
    // The first message is kept, because later ones differ only in the request that they name.
    const earlier = this.#active.get(name);
    const words =
      earlier && earlier.problem.code === problem?.code ? earlier.words : problem?.message;
    if (problem) this.#active.set(name, { problem, words, since, pauseMs, retryAt });
    if (problem || this.#active.delete(name)) this.onChange?.();
  }

  isDue(name: string): boolean {
    return this.isSpent(name) || this.clock.now() >= (this.#active.get(name)?.retryAt ?? 0);
  }

  /** It has failed for all of `patienceMs`, or with an error that is not transient. */
  isSpent(name: string): boolean {
    return this.#active.get(name)?.retryAt === Infinity;
  }

  /** Retries `work` after transient failures, for up to `patienceMs`. */
  async waitOut<Value>(
    name: string,
    work: () => Promise<Value>,
    signal: AbortSignal,
  ): Promise<Value> {
    for (;;) {
      const result = await attempt(work);
      signal.throwIfAborted();
      if (!result.success && isTransient(result.error) && !FATAL.includes(result.error.code)) {
        this.record(name, result.error);
        const { retryAt = 0 } = this.#active.get(name) ?? {};
        if (retryAt < Infinity) {
          await this.clock.sleep(retryAt - this.clock.now(), signal);
          continue;
        }
      }
      this.record(name);
      if (result.success) return result.data;
      throw KitError.from(result.error);
    }
  }
}
