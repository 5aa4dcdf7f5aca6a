import { type Failure, readAllPages, toFailure } from '@jules-kit/core/internal';
import { type JulesClient, type SessionRow, SessionWatcher } from '@jules-kit/jules-client';
import type * as z from 'zod';
import { readChecks } from '../checks/read-checks.js';
import type { Checks } from '../checks/summarize.js';
import { ignoreInaccessible } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import { type Pull, type PullDetail, PullInputSchema } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { sessionsOfPulls } from '../pulls/sessions.js';

export interface PullFile {
  path: string;
  additions: number;
  deletions: number;
}

export interface PullView extends PullDetail {
  /** GitHub lists at most 3,000; `changedFiles` is the true count. */
  files: PullFile[];
  /** Undefined when the credentials show no check, and may not read them all. */
  checks?: Checks;
  /** Null when no session made it; undefined without a Jules client, or when Jules failed. */
  session?: SessionRow | null;
  /** Why Jules could not say. What GitHub says is given all the same. */
  sessionFailure?: Failure;
}

// A reader waits a moment for mergeability, not as long as a merge does.
const MAX_POLLS = 2;

async function readFiles(api: RepositoryApi, number: number): Promise<PullFile[]> {
  const files = await readAllPages((paging) =>
    api.octokit.pulls.listFiles({ ...api.scope, ...paging, pull_number: number }),
  );
  return files.map(({ filename, additions, deletions }) => ({
    path: filename,
    additions,
    deletions,
  }));
}

async function checksOf(
  api: RepositoryApi,
  { headSha, baseRef, state }: Pull,
): Promise<Checks | undefined> {
  const base = state === 'open' ? baseRef : undefined;
  const found = (await readChecks(api, [headSha], { base }).catch(ignoreInaccessible))?.[headSha];
  return found?.partial && found.state === 'none' ? undefined : found;
}

/** A pull request with its files, its checks and the session that made it. */
export class ViewPullHandler extends RepositoryHandler<typeof PullInputSchema, PullView> {
  protected readonly schema = PullInputSchema;

  constructor(
    github: GitHub,
    private readonly jules?: JulesClient,
  ) {
    super(github);
  }

  protected async runIn(
    api: RepositoryApi,
    { number }: z.output<typeof PullInputSchema>,
  ): Promise<PullView> {
    const pull = await api.pull(number);
    const [polled, files, checks, maker] = await Promise.all([
      api.pollMergeability(pull, MAX_POLLS),
      readFiles(api, number),
      checksOf(api, pull),
      this.#sessionOf(api, pull),
    ]);
    const mergeable = polled.headSha === pull.headSha ? polled.mergeable : null;
    return { ...pull, mergeable, files, checks, ...maker };
  }

  async #sessionOf(
    api: RepositoryApi,
    pull: Pull,
  ): Promise<Pick<PullView, 'session' | 'sessionFailure'>> {
    const { jules } = this;
    const { signal } = api;
    if (!jules) return {};
    try {
      const session = (await sessionsOfPulls(jules, api, [pull])).get(pull.number);
      if (!session) return { session: null };
      return { session: (await new SessionWatcher(jules).observe(session, { signal })).row };
    } catch (error) {
      signal?.throwIfAborted();
      return { sessionFailure: toFailure(error) };
    }
  }
}
