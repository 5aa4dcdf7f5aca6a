import { parsePullRequestUrl } from '@jules-kit/core/internal';
import {
  FIELDS,
  findReference,
  findReferenceComment,
  inRepository,
  type JulesClient,
  millisOf,
  pullRequestsOf,
  type Session,
  type TaskReference,
  totalUsage,
  type Usage,
  usageOf,
  withoutPatches,
} from '@jules-kit/jules-client/internal';
import {
  type GitHub,
  onlyFromInsiders,
  type Pull,
  RepositoryApi,
  readNewestPulls,
  readPulls,
} from '@jules-kit/pr/internal';

const MAX_SESSIONS = 1000;
const MAX_PULLS = 3000;
const REPAIR_KEY = /jules-kit\/repair\/[0-9a-f]+/g;

export interface EarlierWork {
  attempt: number;
  /** A digest of the task's text at the time. */
  content: string;
  /** Absent when the pull request came from another server. */
  session?: { id: string; url?: string };
  prUrl?: string;
  merged: boolean;
  /** The keys of the repairs that the session was asked for. */
  repairs: string[];
  usage?: Usage;
  /** The total usage of the earlier attempts. */
  earlierUsage?: Usage;
}

interface Services {
  jules: JulesClient;
  github: GitHub;
  signal?: AbortSignal | undefined;
}

interface Attempt extends TaskReference {
  createdAt: number;
  session?: Session;
  /** Oldest first. A session opens another after its first was closed or merged. */
  pulls: Pull[];
}

const mergedPullOf = ({ pulls }: Attempt): Pull | undefined =>
  pulls.find(({ state }) => state === 'merged');

const numberOf = ({ url }: { url: string }): number => parsePullRequestUrl(url)?.number ?? 0;

async function readSessions(
  { jules, signal }: Services,
  repo: string,
  tasks: Set<string>,
): Promise<(Attempt & { session: Session })[]> {
  const inRepo = inRepository(repo);
  const found = [];
  let count = 0;
  for await (const listed of jules.sessions({
    fields: FIELDS.sessionTask,
    archived: 'all',
    signal,
  })) {
    const reference = inRepo(listed) ? findReference(listed.prompt ?? '') : undefined;
    if (reference && tasks.has(reference.task)) {
      const session = { ...withoutPatches(listed), prompt: '' };
      found.push({ ...reference, createdAt: millisOf(session.createTime), session, pulls: [] });
    }
    if (++count >= MAX_SESSIONS) break;
  }
  return found;
}

/**
 * Attaches the pull requests in each session's outputs. They are trusted, as the session is ours.
 */
async function joinOutputs(
  api: RepositoryApi,
  attempts: (Attempt & { session: Session })[],
  listed: Pull[],
): Promise<void> {
  const known = new Map(listed.map((pull) => [pull.number, pull]));
  const named = attempts.flatMap(({ session }) => pullRequestsOf(session).map(numberOf));
  const unlisted = named.filter((number) => number > 0 && !known.has(number));
  for (const [number, pull] of await readPulls(api, unlisted)) known.set(number, pull);
  for (const attempt of attempts) {
    attempt.pulls = pullRequestsOf(attempt.session).flatMap((output) => {
      const pull = known.get(numberOf(output));
      // A repository that was deleted and made again uses its numbers again.
      return pull && !pull.isFork && (output.headRef || pull.headRef) === pull.headRef
        ? [pull]
        : [];
    });
  }
}

/** The newest, unless it only duplicates one that was merged while it was under way. */
function latestOf(attempts: Attempt[]): Attempt | undefined {
  const [newest, ...older] = attempts.toSorted(
    (a, b) => b.createdAt - a.createdAt || b.attempt - a.attempt,
  );
  if (!newest || mergedPullOf(newest)) return newest;
  const overtook = (other: Attempt): boolean =>
    other.attempt === newest.attempt &&
    Date.parse(mergedPullOf(other)?.mergedAt ?? '') >= newest.createdAt;
  return older.find(overtook) ?? newest;
}

async function repairsOf({ jules, signal }: Services, sessionId: string): Promise<string[]> {
  const reading = { fields: FIELDS.activityBrief, signal };
  const keys = new Set<string>();
  for await (const { userMessaged } of jules.activities(sessionId, reading)) {
    // A message ends in its key. Anything before it may be a quoted log.
    const key = userMessaged?.userMessage?.match(REPAIR_KEY)?.at(-1);
    if (key) keys.add(key);
  }
  return [...keys];
}

async function workOf(services: Services, latest: Attempt, all: Attempt[]): Promise<EarlierWork> {
  const { attempt, content, session } = latest;
  const before = all.filter(
    (one) => one.task === latest.task && one.attempt < attempt && one.createdAt <= latest.createdAt,
  );
  // An `--again` run uses the same numbers, so only the newest of each counts.
  const byNumber = new Map(
    before.sort((a, b) => a.createdAt - b.createdAt).map((one) => [one.attempt, one.session]),
  );
  const earlierUsage = totalUsage(
    [...byNumber.values()].flatMap((one) => (one && usageOf(one)) ?? []),
  );
  const usage = session && usageOf(session);
  const pull = mergedPullOf(latest) ?? latest.pulls.at(-1);
  const merged = pull?.state === 'merged';
  return {
    attempt,
    content,
    ...(session && { session: { id: session.id, url: session.url } }),
    ...(pull && { prUrl: pull.url }),
    merged,
    ...(usage && { usage }),
    ...(earlierUsage && { earlierUsage }),
    repairs: session && pull && !merged ? await repairsOf(services, session.id) : [],
  };
}

/** The latest work on each task that has any, by the references in prompts and pull requests. */
export async function findEarlierWork(
  services: Services,
  { repo, base }: { repo: string; base: string },
  tasks: string[],
): Promise<Map<string, EarlierWork>> {
  if (tasks.length === 0) return new Map();
  const wanted = new Set(tasks);
  const api = await RepositoryApi.open(services.github, repo, services.signal);
  const [sessions, listed] = await Promise.all([
    readSessions(services, repo, wanted),
    readNewestPulls(api, { base, max: MAX_PULLS }),
  ]);
  await joinOutputs(api, sessions, listed);

  const joined = new Set(sessions.flatMap(({ pulls }) => pulls.map(({ number }) => number)));
  const marked = listed.flatMap((pull) => {
    const reference = findReferenceComment(pull.body);
    const counts = reference && wanted.has(reference.task) && !joined.has(pull.number);
    return counts ? [{ ...pull, reference }] : [];
  });
  const attempts: Attempt[] = [...sessions];
  for (const { reference, ...pull } of await onlyFromInsiders(api, marked)) {
    // A session's outputs name its pull request only a moment after it is opened.
    const own = sessions.find(
      ({ task, session }) => task === reference.task && pull.headRef.endsWith(`-${session.id}`),
    );
    if (own) own.pulls.push(pull);
    else attempts.push({ ...reference, createdAt: Date.parse(pull.createdAt), pulls: [pull] });
  }

  const latest = [...wanted].flatMap(
    (task) => latestOf(attempts.filter((attempt) => attempt.task === task)) ?? [],
  );
  return new Map(
    await Promise.all(
      latest.map(async (one) => [one.task, await workOf(services, one, attempts)] as const),
    ),
  );
}
