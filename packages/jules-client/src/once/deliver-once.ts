import { type Clock, KitError, messageOf, recode } from '@jules-kit/core';
import { RequestError } from '../api/errors.js';

/** What a look at the server found. `doubtful`: it is there, but slightly older than the send. */
export type Sighting<Found> = { found: Found } | 'doubtful' | 'absent';

export interface Search<Found> {
  /** What the write makes, for messages: "the session". */
  what: string;
  look: (sentAt: number) => Promise<Sighting<Found>>;
  /** How long something must stay absent before it counts as never made. */
  settleMs: number;
  clock: Clock;
  signal?: AbortSignal | undefined;
}

/** Clocks that seem to agree can still differ by this much. */
export const CLOCK_DOUBT_MS = 3000;
const SENDS = 2;
const FIRST_PAUSE_MS = 500;
const ABORT_GRACE_MS = 3000;

function outcomeUnknown(what: string, why: string): KitError {
  return new KitError('OUTCOME_UNKNOWN', `It is unknown whether Jules received ${what}: ${why}`, {
    suggestion: 'Look for it before you send it again; a second one would be a duplicate.',
  });
}

/** Looks for a write whose reply was lost. Undefined means that it never happened. */
export async function settle<Found>(
  { what, look, settleMs, clock, signal }: Search<Found>,
  sentAt: number,
  lostAt: number = sentAt,
): Promise<{ found: Found } | undefined> {
  let sighting: Sighting<Found>;
  try {
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      const remaining = lostAt + settleMs - clock.now();
      sighting = await look(sentAt);
      if (typeof sighting === 'object' || remaining <= 0) break;
      await clock.sleep(Math.min(pause, remaining), signal);
    }
  } catch (error) {
    const why = signal?.aborted ? 'interrupted.' : `the check failed. ${messageOf(error)}`;
    throw outcomeUnknown(what, why);
  }
  if (sighting === 'doubtful') throw outcomeUnknown(what, 'an equal one came just before it.');
  return sighting === 'absent' ? undefined : sighting;
}

/**
 * Sends a write that has no idempotency key. It is sent again only after the server has shown,
 * for the whole settling time, that the first one did not happen.
 */
export async function deliverOnce<Found>(
  send: (signal: AbortSignal) => Promise<Found>,
  search: Search<Found>,
): Promise<Found> {
  const { what, clock, signal } = search;
  for (let sends = 1; ; sends++) {
    signal?.throwIfAborted();
    const sentAt = clock.now();
    // An abort takes hold after a moment, so that a write in flight can still get its reply.
    const inFlight = new AbortController();
    const abortSoon = (): void => void setTimeout(() => inFlight.abort(), ABORT_GRACE_MS).unref();
    signal?.addEventListener('abort', abortSoon);
    try {
      return await send(inFlight.signal);
    } catch (error) {
      if (inFlight.signal.aborted) throw outcomeUnknown(what, 'interrupted.');
      if (!(error instanceof RequestError && error.mayHaveActed)) throw error;
      const sighting = await settle(search, sentAt, clock.now());
      if (sighting) return sighting.found;
      if (sends === SENDS) throw recode(error, error.code, `Jules did not take ${what}. `);
    } finally {
      signal?.removeEventListener('abort', abortSoon);
    }
  }
}
