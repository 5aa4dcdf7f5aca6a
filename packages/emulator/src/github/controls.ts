import type { Repositories } from '../git/repositories.js';
import type { MergeMethod } from '../git/repository.js';
import type { CheckRunSeed, Checks, StatusSeed } from './checks.js';
import type { Merges } from './merges.js';
import type { Pull, PullSeed, Pulls } from './pulls.js';

/** Seeds, inspects and steers the simulated GitHub. */
export class GitHubControls {
  constructor(
    private readonly repositories: Repositories,
    private readonly store: Pulls,
    private readonly checks: Checks,
    private readonly merges: Merges,
  ) {}

  /** From an existing `head` branch, from `edits`, or with one new file. */
  openPull(repo: string, seed: PullSeed = {}): Promise<Pull> {
    return this.store.open(this.repositories.get(repo), seed);
  }

  /** Oldest first. */
  pulls(repo: string): Pull[] {
    return [...this.store.of(this.repositories.get(repo))];
  }

  pull(repo: string, number: number): Pull {
    const pull = this.store.of(this.repositories.get(repo))[number - 1];
    if (!pull) throw new Error(`The emulator has no pull request ${repo}#${number}.`);
    return pull;
  }

  /** Changes only the record: `merged` makes no commit. */
  setState(pull: Pull, state: Pull['state']): void {
    this.store.setState(pull, state);
  }

  /** Merges as a person would, under the branch's rules. */
  async merge(pull: Pull, method: MergeMethod = 'merge'): Promise<void> {
    const obstacle = await this.merges.merge(pull, { method });
    if (obstacle) throw new Error(`${pull.url} was not merged: ${obstacle.message}`);
  }

  /** Sets a check run on the present head, replacing one of the same name. */
  setCheck(pull: Pull, run: CheckRunSeed): void {
    this.checks.setRun(pull.repository, pull.headSha, run);
  }

  setStatus(pull: Pull, status: StatusSeed): void {
    this.checks.addStatus(pull.repository, pull.headSha, status);
  }

  /** The newest status of each context on the present head. */
  statuses(pull: Pull): StatusSeed[] {
    return this.checks.statuses(pull.repository, pull.headSha);
  }

  queued(): Pull[] {
    return [...this.merges.queue.keys()];
  }

  /** Empties the merge queue, and gives the pull requests that were merged. */
  drainQueue(): Promise<Pull[]> {
    return this.merges.drain();
  }
}
