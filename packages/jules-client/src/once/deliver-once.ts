import {
  type Clock,
  KitError,
  messageOf,
  onAbort,
  recode,
  toFailure,
} from '@jules-kit/core/internal';
import { RequestError } from '../api/errors.js';

/** What one search of the server found. `doubt` describes a match that is not certain. */
export type SearchResult<Found> = { found: Found } | { doubt: string } | 'absent';

export interface Search<Found> {
  /** What the write creates, for error messages: "the session". */
  what: string;
  poll: (sentAt: number) => Promise<SearchResult<Found>>;
  /** How long something must stay absent before it counts as never made. */
  settleMs: number;
  clock: Clock;
  signal?: AbortSignal | undefined;
}

export interface Delivery {
  signal: AbortSignal;
  /** Call it as each request leaves: pacing and retries can put that long after the start. */
  onSend: () => void;
}

/** The clock skew that a Date header is too coarse to show. */
export const CLOCK_SKEW_MS = 3000;
const SENDS = 2;
const FIRST_PAUSE_MS = 500;
const ABORT_GRACE_MS = 3000;

export function outcomeUnknown(what: string, why: string, reason?: string): KitError {
  return new KitError('OUTCOME_UNKNOWN', `It is unknown whether Jules received ${what}: ${why}`, {
    reason,
    suggestion: 'Look for it before you send it again; a second one would be a duplicate.',
  });
}

export const interrupted = (what: string): KitError =>
  outcomeUnknown(what, 'interrupted.', 'ABORTED');

/** Looks for a write whose reply was lost. Undefined means that it never happened. */
export async function settle<Found>(
  { what, poll, settleMs, clock, signal }: Search<Found>,
  sentAt: number,
  lostAt: number = sentAt,
): Promise<{ found: Found } | undefined> {
  let result: SearchResult<Found>;
  try {
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      const remaining = lostAt + settleMs - clock.now();
      result = await poll(sentAt);
      if (result !== 'absent' && 'found' in result) return result;
      // An uncertain match is polled again, because another task may be about to claim it.
      if (remaining <= 0 && (result === 'absent' || pause > FIRST_PAUSE_MS)) break;
      await clock.sleep(remaining > 0 ? Math.min(pause, remaining) : pause, signal);
    }
  } catch (error) {
    if (signal?.aborted) throw interrupted(what);
    throw outcomeUnknown(what, `the check failed. ${messageOf(error)}`, toFailure(error).code);
  }
  if (result === 'absent') return undefined;
  throw outcomeUnknown(what, result.doubt);
}

/**
 * Sends a write. Where `send` cannot settle a lost reply with a request id, it is sent again only
 * after the server has shown, for the whole settling time, that the first one did not happen.
 */
export async function deliverOnce<Found>(
  send: (delivery: Delivery) => Promise<Found>,
  search: Search<Found>,
): Promise<Found> {
  const { what, clock, signal } = search;
  for (let sends = 1; ; sends++) {
    signal?.throwIfAborted();
    let sentAt = clock.now();
    const onSend = (): void => {
      sentAt = clock.now();
    };
    // An abort is delayed, so that a write in flight can still get its reply.
    const inFlight = new AbortController();
    const abortSoon = (): void => void setTimeout(() => inFlight.abort(), ABORT_GRACE_MS).unref();
    const stopListening = onAbort(signal, abortSoon);
    try {
      return await send({ signal: inFlight.signal, onSend });
    } catch (error) {
      if (inFlight.signal.aborted) throw interrupted(what);
      if (!(error instanceof RequestError && error.mayHaveActed)) throw error;
      const result = await settle(search, sentAt, clock.now());
      if (result) return result.found;
      if (sends === SENDS) throw recode(error, error.code, `Jules did not take ${what}. `);
    } finally {
      stopListening();
    }
  }
}
