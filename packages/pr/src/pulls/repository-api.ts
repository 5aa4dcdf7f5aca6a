import {
  GITHUB_PAGE_SIZE,
  type ListReply,
  isKitError,
  parseRepository,
  type Repository,
  recode,
  repositoryName,
} from '@jules-kit/core';
import type { Octokit } from '@octokit/rest';
import type { GitHub } from '../github/github.js';
import { type Pull, type PullDetail, toPull, toPullDetail } from './pull.js';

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

  /** Reads a pull request again, up to `looks` times, until GitHub knows whether it can merge. */
  async onceJudged(first: PullDetail, looks: number): Promise<PullDetail> {
    let pull = first;
    for (let look = 1; look <= looks && pull.state === 'open' && pull.mergeable === null; look++) {
      await this.pause(look);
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
    const last = /[?&]page=(\d+)[^>]*>; rel="last"/.exec(headers.link ?? '')?.[1];
    return {
      data: data.map(toPull),
      headers,
      pages: Number(last ?? (data.length < GITHUB_PAGE_SIZE ? query.page : Infinity)),
    };
  }

  pause(attempt: number): Promise<void> {
    return this.github.pause(attempt, this.signal);
  }
}
