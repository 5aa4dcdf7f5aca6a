import { type Failure, shortDuration } from '@jules-kit/core/internal';
import {
  claimedStatus,
  FIELDS,
  isFinished,
  type JulesClient,
  type SessionRow,
  SessionWatcher,
} from '@jules-kit/jules-client/internal';
import type { StartOptions } from './starter.js';

// Sessions can wait for months, but older ones are not worth paging through a whole account.
const SESSIONS_SCANNED = 1000;

/** The account's unfinished sessions, newest first: those that may be what fills its slots. */
export async function findSlotHolders(
  client: JulesClient,
  { signal }: StartOptions = {},
): Promise<SessionRow[]> {
  const watcher = new SessionWatcher(client);
  const unfinished = [];
  let scanned = 0;
  for await (const session of client.sessions({ fields: FIELDS.sessionState, signal })) {
    if (!isFinished(claimedStatus(session))) unfinished.push(session);
    if (++scanned === SESSIONS_SCANNED) break;
  }
  const views = await Promise.all(unfinished.map((one) => watcher.observe(one, { signal })));
  return views.map(({ row }) => row);
}

/** Why a loop gives up when `QuotaGate.isExhausted`. */
export function quotaExhausted(refusal: Failure, waitedMs: number): Failure {
  return {
    ...refusal,
    message: `Jules refused new sessions for ${shortDuration(waitedMs)} while none of these tasks was running. ${refusal.message}`,
    suggestion:
      'Other sessions may hold every slot (3, 15 or 60, by plan), the quota for 24 hours may be spent (15, 100 or 300), or the account may be throttled; Jules does not say which. Answer or cancel sessions that hold slots, or wait.',
  };
}
