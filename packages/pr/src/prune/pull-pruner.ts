import {
  type Failure,
  isKitError,
  KitError,
  parsePullRequestUrl,
  repositoryKey,
  toFailure,
} from '@jules-kit/core/internal';
import {
  type BranchEntry,
  type BranchPlan,
  type PruneLookups,
  pullRequestsOf,
  type Session,
} from '@jules-kit/jules-client/internal';
import { ignoreInaccessible } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import { onSameHost, type Pull } from '../pulls/pull.js';
import { readPulls } from '../pulls/read-pulls.js';
import { RepositoryApi } from '../pulls/repository-api.js';
import { branchGuard, readBranches } from './branch-guard.js';

export interface DeletedBranches {
  deletedBranches: BranchEntry[];
  failedBranches: (BranchEntry & { error: Failure })[];
}

interface NamedPull {
  repo: string;
  number: number;
  url: string;
  headRef?: string | undefined;
}

function pullsNamedBy(sessions: Session[]): NamedPull[] {
  return sessions.flatMap(pullRequestsOf).flatMap(({ url, headRef }) => {
    const parsed = parsePullRequestUrl(url);
    return parsed ? [{ repo: repositoryKey(parsed), number: parsed.number, url, headRef }] : [];
  });
}

function byRepo<Item extends { repo: string }>(items: Item[]): [string, Item[]][] {
  const repos = [...new Set(items.map(({ repo }) => repo))];
  return repos.map((repo) => [repo, items.filter((item) => item.repo === repo)]);
}

/** GitHub's part in one pruning of sessions. It reads each pull request once. */
export class PullPruner implements PruneLookups {
  /** By the URL in a session's outputs. Undefined where GitHub does not show it. */
  readonly #pulls = new Map<string, Pull | undefined>();

  constructor(private readonly github: GitHub) {}

  async merged(sessions: Session[], signal?: AbortSignal): Promise<Session[]> {
    const withPulls = sessions.filter((session) => pullRequestsOf(session).length > 0);
    return this.#withOnly(['merged'], withPulls, signal);
  }

  withoutOpenPulls(sessions: Session[], signal?: AbortSignal): Promise<Session[]> {
    return this.#withOnly(['merged', 'closed'], sessions, signal);
  }

  async branches(sessions: Session[], signal?: AbortSignal): Promise<BranchPlan> {
    const checked = await Promise.all(
      byRepo(pullsNamedBy(sessions)).map(async ([repo, named]) => {
        const api = await RepositoryApi.open(this.github, repo, signal);
        return (await this.#checkBranches(api, named).catch(ignoreInaccessible)) ?? [];
      }),
    );
    // A repository that was renamed has been checked under each of its names.
    const unique = new Map(
      checked.flat().map((one) => [`${one.entry.repo} ${one.entry.branch}`, one]),
    );
    const all = [...unique.values()];
    return {
      deleteBranches: all.flatMap(({ entry, reason }) => (reason ? [] : [entry])),
      keptBranches: all.flatMap(({ entry, reason }) => (reason ? [{ ...entry, reason }] : [])),
    };
  }

  /** Checks each again, since a plan can wait long for consent. A failure does not hide the rest. */
  async deleteBranches(entries: BranchEntry[], signal?: AbortSignal): Promise<DeletedBranches> {
    const result: DeletedBranches = { deletedBranches: [], failedBranches: [] };
    for (const [repo, ofRepo] of byRepo(entries)) {
      const api = await RepositoryApi.open(this.github, repo, signal);
      const state = readBranches(api).then(async (branches) => ({
        branches,
        reasonToKeep: await branchGuard(api, branches),
      }));
      for (const entry of ofRepo) {
        try {
          const { branches, reasonToKeep } = await state;
          if (branches.has(entry.branch)) {
            const reason = await reasonToKeep(entry);
            if (reason) throw new KitError('BRANCH_KEPT', `It was kept, because ${reason}.`);
            await api.deleteBranch(entry.branch).catch(ignoreGone);
          }
          result.deletedBranches.push(entry);
        } catch (error) {
          result.failedBranches.push({ ...entry, error: toFailure(error) });
        }
      }
    }
    return result;
  }

  async #checkBranches(
    api: RepositoryApi,
    named: NamedPull[],
  ): Promise<{ entry: BranchEntry; reason: string | undefined }[]> {
    const branches = await readBranches(api);
    // Most branches of old sessions are gone, and so cost no read of their pull request.
    const left = named.filter(({ headRef }) => !headRef || branches.has(headRef));
    await this.#read(left, api.signal);
    const entries = left
      .flatMap(({ url }) => this.#pulls.get(url) ?? [])
      .filter(
        ({ state, isFork, headRef }) => state === 'merged' && !isFork && branches.has(headRef),
      )
      // Of several pull requests from one branch, the latest counts.
      .toSorted((a, b) => a.number - b.number)
      .map(({ repo, headRef, headSha, url }) => ({
        repo,
        branch: headRef,
        sha: headSha,
        prUrl: url,
      }));
    if (entries.length === 0) return [];
    const reasonToKeep = await branchGuard(api, branches);
    return Promise.all(
      entries.map(async (entry) => ({ entry, reason: await reasonToKeep(entry) })),
    );
  }

  async #withOnly(states: string[], sessions: Session[], signal?: AbortSignal): Promise<Session[]> {
    await this.#read(pullsNamedBy(sessions), signal);
    return sessions.filter((session) =>
      pullRequestsOf(session).every(({ url }) =>
        states.includes(this.#pulls.get(url)?.state ?? ''),
      ),
    );
  }

  async #read(named: NamedPull[], signal?: AbortSignal): Promise<void> {
    const unread = named.filter(({ url }) => !this.#pulls.has(url));
    await Promise.all(
      byRepo(unread).map(async ([repo, ofRepo]) => {
        const api = await RepositoryApi.open(this.github, repo, signal);
        const numbers = ofRepo.map(({ number }) => number);
        const found = await readPulls(api, numbers).catch(ignoreInaccessible);
        for (const { url, number } of ofRepo) {
          const pull = found?.get(number);
          this.#pulls.set(url, pull && onSameHost(pull.url, url) ? pull : undefined);
        }
      }),
    );
  }
}

function ignoreGone(error: unknown): void {
  if (!(isKitError(error) && error.message.includes('Reference does not exist'))) throw error;
}

/** The sessions that have pull requests, all of them known to be merged. */
export function sessionsWithMergedPulls(
  github: GitHub,
  sessions: Session[],
  signal?: AbortSignal,
): Promise<Session[]> {
  return new PullPruner(github).merged(sessions, signal);
}
