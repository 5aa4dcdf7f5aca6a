import { createHash, timingSafeEqual } from 'node:crypto';
import { type Clock, KitError } from '@jules-kit/core';
import PQueue from 'p-queue';
import { basicCredentials, type Login } from './login.js';

/** No rate of guessing finds a random password of this length, such as a generated one. */
const UNGUESSABLE_LENGTH = 32;
/** After a wrong guess at a shorter one, no login is checked for this long. */
const PAUSE_MS = 50;
const MAX_WAITING_PER_ADDRESS = 1000;

// Digests have one length, so the comparison does not reveal the password's.
const hash = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();

/**
 * Checks logins, and bounds the rate of guesses over all connections together. Delaying only the
 * wrong answers cannot do that: a guesser would hang up on any answer that is not immediate.
 */
export class LoginChecker {
  private readonly expected: Buffer;
  private readonly guessable: boolean;
  private readonly turns = new PQueue({ concurrency: 1 });
  private readonly waiting = new Map<string, number>();
  private pausedUntil = 0;

  constructor(
    login: Login,
    private readonly clock: Clock,
  ) {
    this.expected = hash(basicCredentials(login));
    this.guessable = login.password.length < UNGUESSABLE_LENGTH;
  }

  /** A caller that hangs up gives up its turn, and its login is never checked. */
  async accepts(credentials: Buffer, address: string, signal: AbortSignal): Promise<boolean> {
    if (!this.guessable) return this.matches(credentials);
    const ahead = this.waiting.get(address) ?? 0;
    if (ahead >= MAX_WAITING_PER_ADDRESS) {
      throw new KitError('BUSY', 'Too many logins from your address are waiting to be checked.');
    }
    this.countWaiting(address, 1);
    try {
      // An address that floods goes to the back, so that it holds up only itself.
      return await this.turns.add(() => this.takeTurn(credentials, signal), {
        priority: -ahead,
        signal,
      });
    } finally {
      this.countWaiting(address, -1);
    }
  }

  private async takeTurn(credentials: Buffer, signal: AbortSignal): Promise<boolean> {
    // The system's time can jump back.
    const pause = Math.min(PAUSE_MS, this.pausedUntil - this.clock.now());
    if (pause > 0) await this.clock.sleep(pause, signal);
    const accepted = this.matches(credentials);
    this.pausedUntil = accepted ? 0 : this.clock.now() + PAUSE_MS;
    return accepted;
  }

  private matches(credentials: Buffer): boolean {
    return timingSafeEqual(hash(credentials), this.expected);
  }

  private countWaiting(address: string, change: number): void {
    const count = (this.waiting.get(address) ?? 0) + change;
    if (count > 0) this.waiting.set(address, count);
    else this.waiting.delete(address);
  }
}
