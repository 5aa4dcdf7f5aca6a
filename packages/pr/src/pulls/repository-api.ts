import {
  GITHUB_PAGE_SIZE,
  type ListReply,
  isKitError,
  KitError,
  parseRepository,
  type Repository,
  readAllPages,
  recode,
  repositoryName,
} from '@jules-kit/core/internal';
import type { Octokit } from '@octokit/rest';
import type { GitHub } from '../github/github.js';
import { pageCount } from '../github/page-count.js';
import { hideTokens } from '../hide-tokens.js';
import { type Pull, type PullDetail, toPull, toPullDetail } from './pull.js';

export interface CommitStatus {
  context: string;
  state: 'success' | 'pending' | 'failure' | 'error';
  description?: string;
  url?: string;
}

/** One repository on GitHub, for the length of one operation. */
export class RepositoryApi {
  /** What every call about this repository starts with. */
  readonly scope: { owner: string; repo: string; request: { signal?: AbortSignal } };

  private constructor(
    readonly github: GitHub,
    readonly octokit: Octokit,
    repository: Repository,
    readonly signal?: AbortSignal,
  ) {
    this.scope = { ...repository, request: { signal } };
  }

  static async open(github: GitHub, repo: string, signal?: AbortSignal): Promise<RepositoryApi> {
    return new RepositoryApi(github, await github.octokit(), parseRepository(repo), signal);
  }

  get name(): string {
    return repositoryName(this.scope);
  }

  async pull(number: number): Promise<PullDetail> {
    try {
      const { data } = await this.octokit.pulls.get({ ...this.scope, pull_number: number });
      return toPullDetail(data);
    } catch (error) {
      if (!isKitError(error, 'NOT_FOUND')) throw error;
      throw recode(error, 'NOT_FOUND', `Cannot find pull request #${number} in ${this.name}. `);
    }
  }

  /** Reads a pull request again, up to `polls` times, until GitHub knows whether it can merge. */
  async pollMergeability(first: PullDetail, polls: number): Promise<PullDetail> {
    let pull = first;
    for (let poll = 1; poll <= polls && pull.state === 'open' && pull.mergeable === null; poll++) {
      await this.pause(poll);
      pull = await this.pull(pull.number);
    }
    return pull;
  }

  /** Newest first, and how many pages there are. */
  async pullPage(query: {
    state: 'open' | 'all';
    page: number;
    base?: string;
  }): Promise<ListReply<Pull> & { pages: number }> {
    const paging = { ...query, per_page: GITHUB_PAGE_SIZE };
    const { data, headers } = await this.octokit.pulls.list({ ...this.scope, ...paging });
    return { data: data.map(toPull), headers, pages: pageCount({ data, headers }, query.page) };
  }

  /** The newest status of each context. */
  async statuses(ref: string): Promise<CommitStatus[]> {
    const statuses = await readAllPages(async (paging) => {
      const query = { ...this.scope, ...paging, ref };
      const { data, headers } = await this.octokit.rest.repos.getCombinedStatusForRef(query);
      return { data: data.statuses, headers };
    });
    return statuses.map(({ context, state, description, target_url }) => ({
      context,
      state: state as CommitStatus['state'],
      description: description ? hideTokens(description) : undefined,
      url: target_url ?? undefined,
    }));
  }

  /** Setting it twice changes nothing, so this write is tried again after a transient failure. */
  async setStatus(sha: string, { url, ...status }: CommitStatus): Promise<void> {
    const request = { signal: this.signal, repeatable: true };
    await this.octokit.rest.repos.createCommitStatus({
      ...this.scope,
      ...status,
      sha,
      target_url: url,
      request,
    });
  }

  /** The tip of a branch. With no name: `main`, or the default branch where there is no `main`. */
  async branch(name?: string): Promise<{ name: string; commit: string }> {
    const found = await this.#tipOf(name ?? 'main');
    if (found) return found;
    const { default_branch: usual } = (await this.octokit.rest.repos.get(this.scope)).data;
    const fallback = name === undefined && (await this.#tipOf(usual));
    if (fallback) return fallback;
    throw new KitError('BASE_NOT_FOUND', `${this.name} has no branch ${name ?? 'main'}.`, {
      suggestion:
        name === undefined || name === usual
          ? 'It may be empty, or the token may not read its contents.'
          : `Its default branch is ${usual}.`,
    });
  }

  async #tipOf(name: string): Promise<{ name: string; commit: string } | undefined> {
    try {
      const { data } = await this.octokit.rest.git.getRef({ ...this.scope, ref: `heads/${name}` });
      return { name, commit: data.object.sha };
    } catch (error) {
      if (isKitError(error, 'NOT_FOUND')) return undefined;
      throw error;
    }
  }

  async deleteBranch(name: string): Promise<void> {
    await this.octokit.rest.git.deleteRef({ ...this.scope, ref: `heads/${name}` });
  }

  /** Has GitHub merge the base into a pull request whose head is `sha`. It does so a moment later. */
  async updateBranch(number: number, sha: string): Promise<void> {
    const request = { ...this.scope, pull_number: number, expected_head_sha: sha };
    await this.octokit.rest.pulls.updateBranch(request);
  }

  async treeOf(commit: string): Promise<string> {
    const { data } = await this.octokit.rest.git.getCommit({ ...this.scope, commit_sha: commit });
    return data.tree.sha;
  }

  pause(attempt: number): Promise<void> {
    return this.github.pause(attempt, this.signal);
  }
}
