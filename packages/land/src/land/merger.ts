import { unwrap } from '@jules-kit/core';
import type { NamedCommit } from '@jules-kit/git';
import type { HostedRepository, MergeStep } from '@jules-kit/merge-conflict';
import { type GitHub, type MergeMethod, MergePullHandler } from '@jules-kit/pr';
import { hold, numberOf } from '../plan/holds.js';
import type { Hold } from './types.js';

export type Refusal = Pick<MergeStep, 'id' | 'head'> & { hold: Hold };

/** Why an order was not carried out to its end. */
export interface Interruption {
  because: string;
  refusals?: Refusal[];
}

/** The values of `mergeable_state` that say a rule of the branch is not met. */
const UNMET_RULES = ['blocked', 'behind'];
const MAX_LOOKS = 4;

/** Carries out merge orders through GitHub's API, and checks each result against the plan. */
export class Merger {
  /** The tree of the base after the latest merge, when GitHub has shown it. */
  tree?: string;

  constructor(
    private readonly github: GitHub,
    private readonly host: HostedRepository,
    private readonly method: MergeMethod,
    private readonly onLanded: (number: number, state: 'merged' | 'queued') => void,
  ) {}

  async merge(base: NamedCommit, order: readonly MergeStep[]): Promise<Interruption | undefined> {
    const { host, method } = this;
    const handler = new MergePullHandler(this.github);
    let baseSha: string | undefined = base.commit;
    for (const [index, { id, head, tree }] of order.entries()) {
      const number = numberOf(id);
      const pins: { headSha: string; baseSha?: string } = { headSha: head, baseSha };
      const request = { repo: host.name, number, method, ...pins };
      const result = unwrap(await handler.execute(request, { signal: host.signal }));
      if (result.outcome === 'base_moved') return { because: `${base.name} moved` };
      if (result.outcome === 'head_moved') return { because: `the head of ${id} moved` };
      if (result.outcome === 'closed') return { because: `${id} was closed` };
      if (result.outcome !== 'merged' && result.outcome !== 'queued') {
        const refusal = hold('refused', `was refused by GitHub: ${result.message}`);
        const alike = await this.#refusedAlike(id, order.slice(index + 1));
        return {
          because: `GitHub refused ${id}`,
          refusals: [{ id, head, hold: refusal }, ...alike],
        };
      }
      this.onLanded(number, result.outcome);
      // The queue moves the base by itself, and runs its own checks.
      baseSha = result.outcome === 'merged' ? result.mergeCommit : undefined;
      if (result.outcome === 'queued') continue;
      this.tree = undefined;
      if (baseSha) this.tree = await this.#treeOf(baseSha);
      if (this.tree !== tree) return { because: `merging ${id} did not give the planned tree` };
    }
    return undefined;
  }

  /**
   * Finding each refusal by a merge would cost a test run apiece. GitHub's verdict is used only
   * after one, because it does not say whether this token is exempt from the rule.
   */
  async #refusedAlike(refused: string, rest: MergeStep[]): Promise<Refusal[]> {
    const state = rest.length > 0 ? await this.#mergeableState(refused) : '';
    if (!UNMET_RULES.includes(state)) return [];
    const states = await Promise.all(rest.map(({ id }) => this.#mergeableState(id)));
    const like = hold('refused', `does not meet the rules of the branch, like ${refused}`);
    return rest
      .filter((_, index) => states[index] === state)
      .map((step) => ({ ...step, hold: like }));
  }

  /** GitHub starts to work it out when it is first asked. */
  async #mergeableState(id: string, look = 1): Promise<string> {
    const { host, github } = this;
    const { data } = await host.call(`read pull request ${id}`, (where) =>
      host.octokit.pulls.get({ ...where, pull_number: numberOf(id) }),
    );
    if (data.mergeable !== null || look === MAX_LOOKS) return data.mergeable_state;
    await github.pause(look, host.signal);
    return this.#mergeableState(id, look + 1);
  }

  async #treeOf(commit: string): Promise<string> {
    const { host } = this;
    const { data } = await host.call(`read commit ${commit}`, (where) =>
      host.octokit.git.getCommit({ ...where, commit_sha: commit }),
    );
    return data.tree.sha;
  }
}
