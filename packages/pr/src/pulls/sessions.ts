import { isKitError, parsePullRequestUrl, repositoryKey } from '@jules-kit/core';
import {
  FIELDS,
  type JulesClient,
  pullRequestsOf,
  type Session,
  withoutPatches,
} from '@jules-kit/jules-client';
import type { Pull } from './pull.js';

// Up to this many reads by id are smaller than one page of sessions.
const FEW = 3;
// Pages come one after another, while this many reads by id take the time of one.
const READS_AT_ONCE = 16;

/** The same for every spelling of one pull request's URL. */
function keyOf(url: string): string | undefined {
  const parsed = parsePullRequestUrl(url);
  return parsed && `${url.split('/')[2]?.toLowerCase()}/${repositoryKey(parsed)}#${parsed.number}`;
}

/** Jules puts the id in the body and the branch. Anyone can, so it only says where to look first. */
function hintedSession({ body, headRef }: Pull): string | undefined {
  const inBody = /jules\.google\.com\/(?:task|session)\/(\d{1,30})/.exec(body);
  return (inBody ?? /-(\d{15,20})(?:-[0-9a-f]{8})?$/.exec(headRef))?.[1];
}

/** The session whose outputs name each pull request, by number. Archived sessions count. */
export async function sessionsOfPulls(
  jules: JulesClient,
  pulls: Pull[],
  signal?: AbortSignal,
): Promise<Map<number, Session>> {
  const reading = { fields: FIELDS.sessionState, signal };
  const unclaimed = new Map(pulls.map((pull) => [keyOf(pull.url) ?? pull.url, pull]));
  const found = new Map<number, Session>();
  const claim = (session: Session): void => {
    for (const { url } of pullRequestsOf(session)) {
      const key = keyOf(url) ?? url;
      const pull = unclaimed.get(key);
      if (pull) found.set(pull.number, withoutPatches(session));
      unclaimed.delete(key);
    }
  };
  const tried = new Set<string>();
  const followHint = async (pull: Pull): Promise<void> => {
    const id = hintedSession(pull);
    if (!id || tried.has(id)) return;
    tried.add(id);
    try {
      claim(await jules.getSession(id, reading));
    } catch (error) {
      // The id may be made up, or belong to a colleague's account.
      if (!isKitError(error) || ![400, 403, 404].includes(error.status ?? 0)) throw error;
    }
  };
  const followHints = (): Promise<unknown> => Promise.all([...unclaimed.values()].map(followHint));

  if (unclaimed.size <= FEW) await followHints();
  if (unclaimed.size === 0) return found;
  for await (const page of jules.sessionPages({ ...reading, archived: 'all' })) {
    page.sessions.forEach(claim);
    if (page.nextPageToken && unclaimed.size <= READS_AT_ONCE) await followHints();
    if (unclaimed.size === 0) break;
  }
  return found;
}
