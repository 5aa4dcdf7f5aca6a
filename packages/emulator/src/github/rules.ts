import type { Repository } from '../git/repository.js';
import type { Checks } from './checks.js';
import { verdictsOn } from './feedback.js';
import type { Pull, Pulls } from './pulls.js';

export const QUEUE_ONLY = 'Changes must be made through the merge queue';

/** Which rule of a branch a merge or a push would break, in GitHub's words. */
export class Rules {
  constructor(
    private readonly pulls: Pulls,
    private readonly checks: Checks,
  ) {}

  unmetReview(pull: Pull): string | undefined {
    const { requiredReviews: required, resolvedThreads } =
      pull.repository.rules[pull.baseRef] ?? {};
    if (pull.needsReview) return 'At least 1 approving review is required.';
    if (required === undefined) return undefined;
    if (resolvedThreads && pull.hasOpenThread) {
      return 'A conversation must be resolved before this pull request can be merged.';
    }
    const verdicts = verdictsOn(pull);
    if (verdicts.includes('CHANGES_REQUESTED')) {
      return '1 review requesting changes by reviewers with write access.';
    }
    if (verdicts.filter((state) => state === 'APPROVED').length >= required) return undefined;
    const reviews = required === 1 ? 'review is' : 'reviews are';
    return `At least ${required} approving ${reviews} required by reviewers with write access.`;
  }

  unmetCheck(repository: Repository, branch: string, sha: string): string | undefined {
    const outcomes = this.checks.outcomes(repository, sha);
    const required = repository.rules[branch]?.requiredChecks ?? [];
    const name = required.find((check) => outcomes.get(check) !== 'passed');
    if (name === undefined) return undefined;
    const state = outcomes.get(name) === 'failed' ? 'failing' : 'expected';
    return `Required status check "${name}" is ${state}.`;
  }

  /** Being up to date is part of the rule for checks, so it needs a required check. */
  async unmetUpdate({ repository, baseRef, baseSha, headSha }: Pull): Promise<string | undefined> {
    const { upToDate, requiredChecks: [name] = [] } = repository.rules[baseRef] ?? {};
    if (!upToDate || name === undefined || !repository.hasGit) return undefined;
    const lacking = await repository.git(['rev-list', '-1', `${headSha}..${baseSha}`]);
    return lacking ? `Required status check "${name}" is expected.` : undefined;
  }

  /** All but linear history, which can be checked only once the commits have arrived. */
  brokenByPush(repository: Repository, branch: string, sha: string): string[] {
    const { mergeQueue, requiredReviews } = repository.rules[branch] ?? {};
    const isReviewed = this.pulls
      .of(repository)
      .filter((pull) => pull.state === 'open' && pull.baseRef === branch && pull.headSha === sha)
      .some((pull) => !this.unmetReview(pull));
    return [
      mergeQueue && QUEUE_ONLY,
      requiredReviews !== undefined &&
        !isReviewed &&
        'Changes must be made through a pull request.',
      this.unmetCheck(repository, branch, sha),
    ].filter((rule) => typeof rule === 'string');
  }
}
