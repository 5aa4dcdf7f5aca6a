import { unwrap } from '@jules-kit/core';
import type { NamedCommit } from '@jules-kit/git';
import type { HostedRepository, MergeStep } from '@jules-kit/merge-conflict';
import { type GitHub, type MergeMethod, MergePullHandler } from '@jules-kit/pr';
import { hold, numberOf } from '../plan/holds.js';
import type { Hold } from './types.js';

/** Why an order was not carried out to its end. */
export interface Interruption {
  because: string;
  refused?: { number: number; head: string; hold: Hold };
}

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
    for (const { id, head, tree } of order) {
      const number = numberOf(id);
      const pins: { headSha: string; baseSha?: string } = { headSha: head, baseSha };
      const request = { repo: host.name, number, method, ...pins };
      const result = unwrap(await handler.execute(request, { signal: host.signal }));
      if (result.outcome === 'base_moved') return { because: `${base.name} moved` };
      if (result.outcome === 'head_moved') return { because: `the head of ${id} moved` };
      if (result.outcome === 'closed') return { because: `${id} was closed` };
      if (result.outcome !== 'merged' && result.outcome !== 'queued') {
        const refusal = hold('refused', `was refused by GitHub: ${result.message}`);
        return { because: `GitHub refused ${id}`, refused: { number, head, hold: refusal } };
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

  async #treeOf(commit: string): Promise<string> {
    const { host } = this;
    const { data } = await host.call(`read commit ${commit}`, (where) =>
      host.octokit.git.getCommit({ ...where, commit_sha: commit }),
    );
    return data.tree.sha;
  }
}
