import { isKitError, parsePullRequestUrl, repositoryKey } from '@jules-kit/core/internal';
import {
  FIELDS,
  type JulesClient,
  pullRequestsOf,
  type Session,
  type SessionPullRequest,
  withoutPatches,
} from '@jules-kit/jules-client/internal';
import { onSameHost, type Pull } from './pull.js';
import { Renames } from './renames.js';
import type { RepositoryApi } from './repository-api.js';

// Up to this many reads by id are smaller than one page of sessions.
const FEW = 3;
// Pages come one after another, while this many reads by id take the time of one.
const READS_AT_ONCE = 16;

/** Jules puts the id in the body and the branch. Anyone can, so it only says where to look first. */
function hintedSession({ body, headRef }: Pull): string | undefined {
  const inBody = /jules\.google\.com\/(?:task|session)\/(\d{1,30})/.exec(body);
  return (inBody ?? /-(\d{15,20})(?:-[0-9a-f]{8})?$/.exec(headRef))?.[1];
}

/** Whether a session's output names this pull request, under the repository's name then or now. */
async function isNamedBy(
  pull: Pull,
  output: SessionPullRequest,
  renames: Renames,
): Promise<boolean> {
  const named = parsePullRequestUrl(output.url);
  if (named?.number !== pull.number || !onSameHost(output.url, pull.url)) return false;
  const repo = pull.repo.toLowerCase();
  if (repositoryKey(named) === repo) return true;
  // Most repositories have this number too. Another branch rules them out without a request.
  if (output.headRef && output.headRef !== pull.headRef) return false;
  return (await renames.presentName(repositoryKey(named))) === repo;
}

/** The session whose outputs name each pull request, by number. Archived sessions count. */
export async function sessionsOfPulls(
  jules: JulesClient,
  { github, signal }: RepositoryApi,
  pulls: Pull[],
): Promise<Map<number, Session>> {
  const reading = { fields: FIELDS.sessionState, signal };
  const renames = new Renames(github, signal);
  const unclaimed = new Map(pulls.map((pull) => [pull.number, pull]));
  const found = new Map<number, Session>();
  const claim = async (session: Session): Promise<void> => {
    for (const output of pullRequestsOf(session)) {
      const pull = unclaimed.get(parsePullRequestUrl(output.url)?.number ?? 0);
      if (!pull || !(await isNamedBy(pull, output, renames))) continue;
      if (unclaimed.delete(pull.number)) found.set(pull.number, withoutPatches(session));
    }
  };
  const tried = new Set<string>();
  const followHint = async (pull: Pull): Promise<void> => {
    const id = hintedSession(pull);
    if (!id || tried.has(id)) return;
    tried.add(id);
    const session = await jules.getSession(id, reading).catch((error: unknown) => {
      // The id may be made up, or belong to a colleague's account.
      if (!isKitError(error) || ![400, 403, 404].includes(error.status ?? 0)) throw error;
    });
    if (session) await claim(session);
  };
  const followHints = (): Promise<unknown> => Promise.all([...unclaimed.values()].map(followHint));

  if (unclaimed.size <= FEW) await followHints();
  if (unclaimed.size === 0) return found;
  for await (const page of jules.sessionPages({ ...reading, archived: 'all' })) {
    for (const session of page.sessions) await claim(session);
    if (page.nextPageToken && unclaimed.size <= READS_AT_ONCE) await followHints();
    if (unclaimed.size === 0) break;
  }
  return found;
}
