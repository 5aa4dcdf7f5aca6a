import { invalid, plural } from '@jules-kit/core/internal';
import { isBatchName, type Ledger } from '@jules-kit/dispatch/internal';
import { SessionIdSchema } from '@jules-kit/jules-client/internal';
import type { Connect } from '../server/tool.js';

type HasLedger = Connect<{ ledger: Ledger }>;

const MAX_LISTED = 20;

export const SessionOrBatchSchema = SessionIdSchema.describe(
  'Session id (a string) or URL, a batch or run id, or "last"',
);

/** The sessions behind session, batch and run ids. `unsent` counts the tasks that have none yet. */
export async function sessionsNamed(
  connect: HasLedger,
  names: string[],
): Promise<{ sessionIds: string[]; unsent: number }> {
  const { sessionIds, unsent } = names.some(isBatchName)
    ? (await import('./expand.js')).expandBatches((await connect()).ledger, names)
    : { sessionIds: names, unsent: 0 };
  // To some handlers, an empty list means every pull request.
  if (names.length > 0 && sessionIds.length === 0)
    throw invalid(
      `No task of ${names.join(', ')} has a session yet.`,
      'Call again once one has started.',
    );
  return { sessionIds: [...new Set(sessionIds)], unsent };
}

/** For a tool about one session, which a batch or a run of one task can stand for. */
export async function sessionNamed(connect: HasLedger, name: string): Promise<string> {
  const { sessionIds } = await sessionsNamed(connect, [name]);
  const [only, ...others] = sessionIds;
  if (only && others.length === 0) return only;
  const more = sessionIds.length > MAX_LISTED ? ', and more in jules_monitor' : '';
  throw invalid(
    `${name} has ${plural(sessionIds.length, 'session')}, and this tool is about one.`,
    `Name one of: ${sessionIds.slice(0, MAX_LISTED).join(', ')}${more}.`,
  );
}
