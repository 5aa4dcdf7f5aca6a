import type { Clock } from '@jules-kit/core';
import { likeness } from '../setup/setup.js';
import type { StoredSession } from '../store/stored-session.js';
import { Concurrency } from './concurrency.js';

function notBefore({ state: { phase } }: StoredSession): number {
  return (phase.name === 'queued' && phase.notBefore) || 0;
}

/** Decides when each queued session gets its turn: oldest first, within the limit. */
export class Scheduler {
  readonly concurrency: Concurrency;
  readonly #queued = new Set<StoredSession>();
  /** Started, and not yet finished. */
  readonly #started = new Set<StoredSession>();
  readonly #withSlot = new Set<StoredSession>();
  /** No settings that are known can run these. */
  readonly #parked = new Set<StoredSession>();
  readonly #everParked = new WeakSet<StoredSession>();
  #timer: AbortController | undefined;
  #isOpen = false;

  constructor(
    private readonly clock: Clock,
    private readonly start: (stored: StoredSession, releaseSlot: () => void) => void,
  ) {
    this.concurrency = new Concurrency(0, clock);
  }

  get isIdle(): boolean {
    return !this.#isOpen || this.#waiting().length === 0;
  }

  /** Call it when settings have arrived: nothing can run before that. */
  open(maxSessions: number): void {
    if (!this.#isOpen) this.concurrency.max = maxSessions;
    this.#isOpen = true;
    this.retryParked();
  }

  retryParked(): void {
    this.#parked.clear();
    this.#fill();
  }

  close(): void {
    this.#isOpen = false;
    this.#timer?.abort();
  }

  /** Call it after each change to a session. */
  update(stored: StoredSession): void {
    const { phase, archived } = stored.state;
    // A message may have brought settings that can run it.
    this.#parked.delete(stored);
    if (phase.name === 'queued' && !archived) this.#queued.add(stored);
    // One that leaves the queue in a backoff frees the slot that it kept.
    else if (!this.#queued.delete(stored) || this.#started.has(stored)) return;
    this.#fill();
  }

  /** Gives it no turn until `finished`. */
  hold(stored: StoredSession): void {
    this.#started.add(stored);
  }

  finished(stored: StoredSession): void {
    this.#started.delete(stored);
    this.#fill();
  }

  /** Leaves a session queued until new settings arrive. True the first time. */
  park(stored: StoredSession): boolean {
    const isFirst = !this.#everParked.has(stored);
    this.#parked.add(stored);
    this.#everParked.add(stored);
    return isFirst;
  }

  rateLimited(): void {
    this.concurrency.lower(this.#withSlot.size);
  }

  #waiting(): StoredSession[] {
    return [...this.#queued].filter(
      (stored) => !this.#started.has(stored) && !this.#parked.has(stored),
    );
  }

  #fill(): void {
    const { concurrency } = this;
    if (!this.#isOpen) return;
    const now = this.clock.now();
    const waiting = this.#waiting();
    const resting = waiting.filter((stored) => notBefore(stored) > now);
    const free = (): number => concurrency.allowed - this.#withSlot.size;
    const due = free() <= 0 ? [] : waiting.filter((stored) => notBefore(stored) <= now);
    const isRetry = (stored: StoredSession): number => Number(notBefore(stored) > 0);
    due.sort((a, b) => isRetry(b) - isRetry(a) || a.state.createdAt - b.state.createdAt);
    for (const stored of due) {
      if (free() <= 0) break;
      // A session in backoff keeps its slot, or others with its model would hit the rate limit too.
      const kept = resting.filter(
        ({ state }) => likeness(state.setup.id, stored.state.setup.id) > 0,
      );
      if (!isRetry(stored) && free() <= kept.length) continue;
      this.#started.add(stored);
      this.#withSlot.add(stored);
      this.start(stored, () => {
        if (this.#withSlot.delete(stored)) this.#fill();
      });
    }
    const growsAt = waiting.length > 0 ? concurrency.growsAt : undefined;
    this.#wakeAt(
      resting.reduce((next, each) => Math.min(next, notBefore(each)), growsAt ?? Infinity),
    );
  }

  #wakeAt(time: number): void {
    this.#timer?.abort();
    this.#timer = undefined;
    if (time === Infinity) return;
    this.#timer = new AbortController();
    this.clock.sleep(time - this.clock.now(), this.#timer.signal).then(
      () => this.#fill(),
      () => {},
    );
  }
}
