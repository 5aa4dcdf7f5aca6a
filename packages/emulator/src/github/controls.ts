import type { Repositories } from '../git/repositories.js';
import type { MergeMethod, Repository, Role } from '../git/repository.js';
import type { CheckRunSeed, Checks, StatusSeed, WorkflowRunSeed } from './checks.js';
import type { Feedback, Review, ReviewSeed } from './feedback.js';
import type { Issue, IssueSeed, Issues } from './issues.js';
import type { Merges } from './merges.js';
import type { Comment, Pull, PullSeed, Pulls } from './pulls.js';
import type { Tokens, TokenSeed } from './tokens.js';

/** The present head of a pull request, or any commit by its whole id. */
export type CheckTarget = Pick<Pull, 'repository' | 'headSha'> | { repo: string; sha: string };

/** Seeds, inspects and changes the simulated GitHub. */
export class GitHubControls {
  constructor(
    private readonly repositories: Repositories,
    private readonly store: Pulls,
    private readonly checks: Checks,
    private readonly merges: Merges,
    private readonly feedback: Feedback,
    private readonly tokens: Tokens,
  ) {}

  /** From an existing `head` branch, from `edits`, or with one new file. */
  async openPull(repo: string, seed: PullSeed = {}): Promise<Pull> {
    const repository = this.repositories.get(repo);
    const fork = seed.fork ? await this.repositories.fork(repository, seed.fork) : undefined;
    return this.store.open(repository, seed, fork);
  }

  /** Oldest first. */
  pulls(repo: string): Pull[] {
    return [...this.store.of(this.repositories.get(repo))];
  }

  pull(repo: string, number: number): Pull {
    const pull = this.store.find(this.repositories.get(repo), number);
    if (!pull) throw new Error(`The emulator has no pull request ${repo}#${number}.`);
    return pull;
  }

  openIssue(repo: string, seed?: IssueSeed): Issue {
    return this.issues.open(this.repositories.get(repo), seed);
  }

  /** Edits, labels, comments on, closes and reopens issues. */
  get issues(): Issues {
    return this.store.issues;
  }

  /** Changes only the record: `merged` makes no commit. */
  setState(pull: Pull, state: Pull['state']): void {
    this.store.setState(pull, state);
  }

  /** Merges as a person would, under the branch's rules. */
  async merge(pull: Pull, method: MergeMethod = 'merge'): Promise<void> {
    const refusal = await this.merges.merge(pull, { method });
    if (refusal) throw new Error(`${pull.url} was not merged: ${refusal.message}`);
  }

  addReview(pull: Pull, review: ReviewSeed): Review {
    return this.feedback.addReview(pull, review);
  }

  dismissReview(review: Review): void {
    review.state = 'DISMISSED';
  }

  /** By default from someone with write access who did not open the pull request. */
  addComment(pull: Pull, { body, author }: { body: string; author?: string }): Comment {
    return this.feedback.addComment(pull, body, author);
  }

  /** Only needed to say who added it: `pull.labels` can be changed directly. */
  addLabel(pull: Pull, { name, author }: { name: string; author?: string }): void {
    this.feedback.addLabel(pull, name, author);
  }

  convertToDraft(pull: Pull): void {
    this.feedback.convertToDraft(pull);
  }

  setPermission(repo: string, login: string, role: Role): void {
    this.repositories.get(repo).permissions.set(login.toLowerCase(), role);
  }

  /** Gives another token, to use in place of `env.GITHUB_TOKEN`. */
  addToken(seed: TokenSeed): string {
    return this.tokens.add(seed);
  }

  /** Sets a check run, which replaces one of the same name in the same suite. */
  setCheck(target: CheckTarget, run: CheckRunSeed): { id: number; runId?: number } {
    const { id, suiteOf } = this.checks.setRun(...this.commitOf(target), run);
    return { id, runId: suiteOf.workflow?.runId };
  }

  setWorkflowRun(target: CheckTarget, run: WorkflowRunSeed): void {
    this.checks.setWorkflowRun(...this.commitOf(target), run);
  }

  setStatus(target: CheckTarget, status: StatusSeed): void {
    this.checks.addStatus(...this.commitOf(target), status);
  }

  /** The newest status of each context. */
  statuses(target: CheckTarget): StatusSeed[] {
    return this.checks.statuses(...this.commitOf(target));
  }

  queued(): Pull[] {
    return [...this.merges.queue.keys()];
  }

  /** Empties the merge queue, and gives the pull requests that were merged. */
  drainQueue(): Promise<Pull[]> {
    return this.merges.drain();
  }

  private commitOf(target: CheckTarget): [Repository, string] {
    return 'repo' in target
      ? [this.repositories.get(target.repo), target.sha]
      : [target.repository, target.headSha];
  }
}
