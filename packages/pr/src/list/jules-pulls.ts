import {
  type ExecuteOptions,
  Handler,
  parsePullRequestUrl,
  parseRepository,
  RepositorySchema,
  repositoryKey,
  repositoryName,
} from '@jules-kit/core';
import {
  type JulesClient,
  pullRequestsOf,
  type Session,
  type SessionPullRequest,
} from '@jules-kit/jules-client';
import * as z from 'zod';
import { isOutOfSight } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import type { PullState } from '../pulls/pull.js';
import { readPulls } from '../pulls/read-pulls.js';
import { RepositoryApi } from '../pulls/repository-api.js';

export const ListPullsInputSchema = z.object({
  repo: RepositorySchema.optional().describe('Only pull requests in this repository'),
  state: z
    .enum(['open', 'merged', 'closed', 'all'])
    .default('all')
    .describe('Only pull requests in this state'),
  descriptions: z.boolean().default(true).describe('Include the descriptions that Jules wrote'),
});

export interface JulesPull {
  julesSessionId: string;
  julesSessionTitle?: string;
  /** As the session's outputs have it. */
  pr: SessionPullRequest;
  /** `unknown` when GitHub does not show the pull request to these credentials. */
  ghState: PullState | 'unknown';
  repo: string;
  number: number;
  /** As GitHub has it now. */
  title?: string;
  draft?: boolean;
}

/** The pull requests that a session's outputs name, before GitHub has been asked about them. */
function pullsNamedBy(session: Session): JulesPull[] {
  return pullRequestsOf(session).flatMap((pr) => {
    const parsed = parsePullRequestUrl(pr.url);
    if (!parsed) return [];
    const names = { julesSessionId: session.id, julesSessionTitle: session.title };
    const place = { repo: repositoryName(parsed), number: parsed.number };
    return [{ ...names, pr, ghState: 'unknown', ...place, title: pr.title }];
  });
}

/** Fills in the state that GitHub gives for each pull request. */
async function withStates(
  github: GitHub,
  pulls: JulesPull[],
  signal?: AbortSignal,
): Promise<JulesPull[]> {
  const numbersByRepo = new Map<string, number[]>();
  for (const { repo, number } of pulls) {
    const numbers = numbersByRepo.get(repo.toLowerCase()) ?? [];
    numbers.push(number);
    numbersByRepo.set(repo.toLowerCase(), numbers);
  }
  const lookups = [...numbersByRepo].map(async ([repo, numbers]) => {
    try {
      return [
        repo,
        await readPulls(await RepositoryApi.open(github, repo, signal), numbers),
      ] as const;
    } catch (error) {
      if (!isOutOfSight(error)) throw error;
      return [repo, undefined] as const;
    }
  });
  const known = new Map(await Promise.all(lookups));
  return pulls.map((pull) => {
    const now = known.get(pull.repo.toLowerCase())?.get(pull.number);
    return now ? { ...pull, ghState: now.state, title: now.title, draft: now.draft } : pull;
  });
}

/** The sessions that have pull requests, all of them known to be merged. */
export async function sessionsWithMergedPulls(
  github: GitHub,
  sessions: Session[],
  signal?: AbortSignal,
): Promise<Session[]> {
  const merged = new Map<string, boolean>();
  for (const { julesSessionId: id, ghState } of await withStates(
    github,
    sessions.flatMap(pullsNamedBy),
    signal,
  )) {
    merged.set(id, ghState === 'merged' && merged.get(id) !== false);
  }
  return sessions.filter(({ id }) => merged.get(id));
}

/** Every pull request that the account's sessions made, with its true state. Newest session first. */
export class ListPullsHandler extends Handler<typeof ListPullsInputSchema, { pulls: JulesPull[] }> {
  protected readonly schema = ListPullsInputSchema;

  constructor(
    private readonly github: GitHub,
    private readonly jules: JulesClient,
  ) {
    super();
  }

  protected async run(
    { repo, state, descriptions }: z.output<typeof ListPullsInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<{ pulls: JulesPull[] }> {
    const wanted = repo && repositoryKey(parseRepository(repo));
    const fields = `id,title,outputs/pullRequest${descriptions ? '' : '(url,title)'}`;
    const named = new Map<string, JulesPull>();
    for await (const session of this.jules.sessions({ archived: 'all', fields, signal })) {
      for (const pull of pullsNamedBy(session)) {
        const key = `${pull.repo.toLowerCase()}#${pull.number}`;
        if (!named.has(key) && (!wanted || wanted === pull.repo.toLowerCase()))
          named.set(key, pull);
      }
    }
    const pulls = await withStates(this.github, [...named.values()], signal);
    // One whose state is unknown may be in the wanted state, so it is not hidden.
    const matches = ({ ghState }: JulesPull): boolean =>
      [ghState, 'all'].includes(state) || ghState === 'unknown';
    return { pulls: pulls.filter(matches) };
  }
}
