import {
  type ExecuteOptions,
  Handler,
  parsePullRequestUrl,
  parseRepository,
  RepositorySchema,
  repositoryKey,
  repositoryName,
} from '@jules-kit/core/internal';
import {
  type JulesClient,
  pullRequestsOf,
  type Session,
  type SessionPullRequest,
} from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { ignoreInaccessible } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import { hideTokens } from '../hide-tokens.js';
import { onSameHost, type Pull, type PullState } from '../pulls/pull.js';
import { readPulls } from '../pulls/read-pulls.js';
import { Renames } from '../pulls/renames.js';
import { RepositoryApi } from '../pulls/repository-api.js';
import { PullList } from './pull-list.js';

export const ListPullsInputSchema = z.strictObject({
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
  /** `owner/repo`. This and the title are as GitHub has them now. */
  repo: string;
  number: number;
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
    const [title, description] = [pr.title, pr.description].map((text) => text && hideTokens(text));
    const shown = { ...pr, ...(title && { title }), ...(description && { description }) };
    return [{ ...names, pr: shown, ghState: 'unknown', ...place, title }];
  });
}

const keyOf = ({ repo, number }: Pick<Pull, 'repo' | 'number'>): string =>
  `${repo.toLowerCase()}#${number}`;

/** By `owner/repo` in lower case. */
function numbersByRepo(pulls: JulesPull[]): Map<string, number[]> {
  const byRepo = new Map<string, number[]>();
  for (const { repo, number } of pulls) {
    const numbers = byRepo.get(repo.toLowerCase()) ?? [];
    numbers.push(number);
    byRepo.set(repo.toLowerCase(), numbers);
  }
  return byRepo;
}

/** Those in one repository, under any name that it has had. */
async function onlyIn(repo: string, pulls: JulesPull[], renames: Renames): Promise<JulesPull[]> {
  const wanted = repositoryKey(parseRepository(repo));
  const byRepo = numbersByRepo(pulls);
  const own = byRepo.get(wanted) ?? [];
  const [lowest, highest] = [Math.min(...own), Math.max(...own)];
  // Numbers go on rising through a rename, so a name whose range overlaps is another repository.
  const candidates = [...byRepo].filter(
    ([, numbers]) => Math.max(...numbers) < lowest || Math.min(...numbers) > highest,
  );
  const names = new Set([wanted]);
  await Promise.all(
    candidates.map(async ([name]) => {
      const [one, other] = await Promise.all([
        renames.presentName(name),
        renames.presentName(wanted),
      ]);
      if (one === other) names.add(name);
    }),
  );
  return pulls.filter((pull) => names.has(pull.repo.toLowerCase()));
}

/** Fills in the state that GitHub gives for each pull request. `listed` need not be read again. */
async function withStates(
  github: GitHub,
  pulls: JulesPull[],
  listed: Pull[],
  signal?: AbortSignal,
): Promise<JulesPull[]> {
  const known = new Map(listed.map((pull) => [keyOf(pull), pull]));
  const unread = pulls.filter((pull) => !known.has(keyOf(pull)));
  await Promise.all(
    [...numbersByRepo(unread)].map(async ([repo, numbers]) => {
      const api = await RepositoryApi.open(github, repo, signal);
      const found = await readPulls(api, numbers).catch(ignoreInaccessible);
      for (const [number, pull] of found ?? []) known.set(keyOf({ repo, number }), pull);
    }),
  );
  return pulls.map((pull) => {
    const now = known.get(keyOf(pull));
    if (!now || !onSameHost(now.url, pull.pr.url)) return pull;
    return { ...pull, ghState: now.state, repo: now.repo, title: now.title, draft: now.draft };
  });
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
    const fields = `id,title,outputs/pullRequest${descriptions ? '' : '(url,title)'}`;
    const named = new Map<string, JulesPull>();
    const list = repo && new PullList(await RepositoryApi.open(this.github, repo, signal), state);
    const isNamed = (pull: Pull): boolean =>
      onSameHost(named.get(keyOf(pull))?.pr.url ?? '', pull.url);
    for await (const page of this.jules.sessionPages({ archived: 'all', fields, signal })) {
      for (const pull of page.sessions.flatMap(pullsNamedBy)) {
        if (!named.has(keyOf(pull))) named.set(keyOf(pull), pull);
      }
      // Once each of the repository's pull requests has its session, older pages can add nothing.
      if (list && page.nextPageToken && (await list.every(isNamed))) break;
    }
    const all = [...named.values()];
    const wanted = repo ? await onlyIn(repo, all, new Renames(this.github, signal)) : all;
    const listed = list ? [...list.known.values()] : [];
    const pulls = await withStates(this.github, wanted, listed, signal);
    // One whose state is unknown may be in the wanted state, so it is not hidden.
    const matches = ({ ghState }: JulesPull): boolean =>
      [ghState, 'all'].includes(state) || ghState === 'unknown';
    return { pulls: pulls.filter(matches) };
  }
}
