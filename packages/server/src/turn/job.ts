import {
  type Clock,
  type Failure,
  redact,
  redactValues,
  toFailure,
} from '@jules-kit/core/internal';
import type { CheckoutMaker } from '@jules-kit/git';
import type { Pull } from '@jules-kit/pr';
import type { NewActivity } from '../session/activities.js';
import type { Obstacle, ProgressEvent } from '../session/events.js';
import type { Setup } from '../setup/setup.js';
import type { StoredSession } from '../store/stored-session.js';

export type PullFacts = Pick<Pull, 'state' | 'baseRef'>;

/** What a turn, a test run or a delivery works with. */
export interface Job {
  stored: StoredSession;
  setup: Setup;
  checkouts: CheckoutMaker;
  cacheFolder: string;
  clock: Clock;
  /** Aborts when the session is archived or deleted, or the server ends. */
  signal: AbortSignal;
  /** Aborts only when the server ends, or the session is deleted: its work is then not read. */
  abandoned: AbortSignal;
  /** Set on GitHub Actions, to what only the server can read. */
  sent?: { pull?: PullFacts | undefined; recap?: string | undefined };
  /** Stores the event before it returns. */
  emit(event: ProgressEvent): void;
  record(...activities: NewActivity[]): void;
  removeCheckout(): void;
  onRateLimit(): void;
}

export function withoutSecrets(
  activities: NewActivity[],
  secrets: Iterable<string>,
): NewActivity[] {
  const hide = (_key: string, value: unknown): unknown =>
    typeof value === 'string' ? redactValues(value, secrets) : value;
  return JSON.parse(JSON.stringify(activities, hide)) as NewActivity[];
}

export function reasonOf({ message, suggestion }: Failure): string {
  return redact([message, suggestion].filter(Boolean).join(' '));
}

export function obstacleOf(error: unknown, signal: AbortSignal): Obstacle {
  if (signal.aborted) return { type: 'interrupted' };
  const failure = toFailure(error);
  const reason = reasonOf(failure);
  return failure.recoverable
    ? { type: 'unavailable', reason, rateLimited: failure.code === 'RATE_LIMITED' }
    : { type: 'failed', reason, ...(failure.code === 'AUTH_FAILED' && { blame: 'login' }) };
}
