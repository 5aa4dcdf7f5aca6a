import pLimit from 'p-limit';
import { readCommits } from '../git/inspect.js';
import { type MergeMethod, USER } from '../git/repository.js';
import type { Context } from '../settings.js';
import type { Checks } from './checks.js';
import type { Pull, Pulls } from './pulls.js';
import { QUEUE_ONLY, type Rules } from './rules.js';

export interface MergeRequest {
  method?: MergeMethod;
  /** The head that the caller expects. */
  sha?: string;
  title?: string;
  message?: string;
}

/** Why a merge did not happen, with the status that the merge endpoint gives for it. */
export interface MergeRefusal {
  status: 405 | 409;
  message: string;
}

const DISALLOWED = { merge: 'Merge commits', squash: 'Squash merges', rebase: 'Rebase merges' };
const NOT_MERGEABLE = 'Pull Request is not mergeable';

const blocked = (message: string): MergeRefusal => ({ status: 405, message });
const violation = (rule: string): MergeRefusal =>
  blocked(`Repository rule violations found\n\n${rule}\n\n`);

/** Real merges, the rules that stop them, and the merge queue. */
export class Merges {
  /** In order of arrival, each with the head that was queued. */
  readonly queue = new Map<Pull, string>();
  private readonly serially = pLimit(1);

  constructor(
    private readonly context: Context,
    private readonly pulls: Pulls,
    private readonly checks: Checks,
    private readonly rules: Rules,
  ) {}

  hasQueue(pull: Pull): boolean {
    return pull.repository.rules[pull.baseRef]?.mergeQueue ?? false;
  }

  async mergesCleanly({ repository, baseSha, headSha }: Pull): Promise<boolean> {
    return !repository.hasGit || (await repository.mergeTree(baseSha, headSha)).clean;
  }

  async mergeableState(pull: Pull, clean: boolean): Promise<string> {
    if (!clean) return 'dirty';
    if (pull.draft) return 'draft';
    if (await this.rules.unmetUpdate(pull)) return 'behind';
    if (this.unmetRule(pull)) return 'blocked';
    const outcomes = [...this.checks.outcomes(pull.repository, pull.headSha).values()];
    return outcomes.every((outcome) => outcome === 'passed') ? 'clean' : 'unstable';
  }

  merge(pull: Pull, request: MergeRequest): Promise<MergeRefusal | undefined> {
    const method = request.method ?? 'merge';
    return this.ifReady(pull, request.sha, async () => {
      if (this.hasQueue(pull)) return violation(QUEUE_ONLY);
      const behind = await this.rules.unmetUpdate(pull);
      if (behind) return violation(behind);
      if (method === 'merge' && pull.repository.rules[pull.baseRef]?.linearHistory) {
        return violation('This branch must not contain merge commits.');
      }
      if (!pull.repository.mergeMethods.includes(method)) {
        return blocked(`${DISALLOWED[method]} are not allowed on this repository.`);
      }
      if (this.context.settings.baseModifiedMerges <= 0) return this.land(pull, request);
      this.context.settings.baseModifiedMerges--;
      return blocked('Base branch was modified. Review and try the merge again.');
    });
  }

  enqueue(pull: Pull, sha: string): Promise<MergeRefusal | undefined> {
    return this.ifReady(pull, sha, async () => {
      if (!this.hasQueue(pull)) return blocked('The base branch has no merge queue.');
      if (!(await this.mergesCleanly(pull))) return blocked(NOT_MERGEABLE);
      this.queue.set(pull, sha);
      return undefined;
    });
  }

  /** Merges the base into the head branch. Resolves to why it cannot. */
  updateBranch(pull: Pull, sha = pull.headSha): Promise<string | undefined> {
    return this.serially(async () => {
      const { repository, headRepository, baseRef, headRef } = pull;
      await repository.refresh();
      const { baseSha, headSha } = pull;
      if (sha !== headSha) return "expected head sha didn't match current head ref.";
      const { clean, tree } = await repository.mergeTree(headSha, baseSha);
      if (!clean) return 'merge conflict between base and head';
      const message = `Merge branch '${baseRef}' into ${headRef}`;
      const parents = [headSha, baseSha];
      const commit = await repository.writeCommit({ parents, tree, message, author: USER });
      if (headRepository !== repository) await headRepository.fetch(repository, commit);
      await headRepository.setBranch(headRef, commit);
      return undefined;
    });
  }

  /** Merges what is queued, in order. One that no longer merges just leaves the queue. */
  async drain(): Promise<Pull[]> {
    const merged: Pull[] = [];
    for (const [pull, sha] of this.queue) {
      const method = pull.repository.mergeMethods[0];
      if (!(await this.ifReady(pull, sha, () => this.land(pull, { method })))) merged.push(pull);
      this.queue.delete(pull);
    }
    return merged;
  }

  private unmetRule(pull: Pull): string | undefined {
    const { repository, baseRef, headSha } = pull;
    return this.rules.unmetReview(pull) ?? this.rules.unmetCheck(repository, baseRef, headSha);
  }

  private ifReady(
    pull: Pull,
    sha: string | undefined,
    action: () => MergeRefusal | Promise<MergeRefusal | undefined>,
  ): Promise<MergeRefusal | undefined> {
    return this.serially(async (): Promise<MergeRefusal | undefined> => {
      await pull.repository.refresh();
      if (pull.state !== 'open') return blocked(NOT_MERGEABLE);
      if (pull.draft) return blocked('Pull Request is still a draft');
      if (sha !== undefined && sha !== pull.headSha) {
        return {
          status: 409,
          message: 'Head branch was modified. Review and try the merge again.',
        };
      }
      const unmet = this.unmetRule(pull);
      return unmet ? violation(unmet) : action();
    });
  }

  private async land(pull: Pull, request: MergeRequest): Promise<MergeRefusal | undefined> {
    const { repository, baseSha, headSha, number } = pull;
    const { clean, tree } = await repository.mergeTree(baseSha, headSha);
    if (!clean) return blocked(NOT_MERGEABLE);
    const squash = request.method === 'squash';
    const title = squash
      ? `${pull.title} (#${number})`
      : `Merge pull request #${number} from ${pull.headRepository.owner}/${pull.headRef}`;
    const commit =
      request.method === 'rebase'
        ? await this.rebase(pull)
        : await repository.writeCommit({
            parents: squash ? [baseSha] : [baseSha, headSha],
            tree,
            message: `${request.title ?? title}\n\n${request.message ?? (squash ? pull.body : pull.title)}`,
            author: squash ? pull.author : USER,
          });
    if (!commit) return blocked("This branch can't be rebased");
    await repository.git(['update-ref', `refs/heads/${pull.baseRef}`, commit, baseSha]);
    pull.mergeCommit = commit;
    pull.baseSha = baseSha;
    this.pulls.setState(pull, 'merged');
    await repository.refresh();
    return undefined;
  }

  private async rebase({ repository, baseSha, headSha }: Pull): Promise<string | undefined> {
    let tip = { sha: baseSha, tree: await repository.treeId(baseSha) };
    for (const commit of await readCommits(repository, ['--no-merges', `${baseSha}..${headSha}`])) {
      const copy = { message: commit.message, author: commit.author.name };
      // The tip's files on the commit's parent make that parent the merge base: a cherry-pick.
      const ours = await repository.writeCommit({
        ...copy,
        parents: commit.parents,
        tree: tip.tree,
      });
      const { clean, tree } = await repository.mergeTree(ours, commit.sha);
      if (!clean) return undefined;
      tip = { sha: await repository.writeCommit({ ...copy, parents: [tip.sha], tree }), tree };
    }
    return tip.sha;
  }
}
