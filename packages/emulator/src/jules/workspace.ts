import { type Edits, fileOf } from '../git/commit-stream.js';
import { mergeBase } from '../git/inspect.js';
import { type Files, type Repository, USER } from '../git/repository.js';
import type { Pulls } from '../github/pulls.js';
import { JULES_BOT } from '../github/resources.js';
import type { Context } from '../settings.js';
import { patchAdding } from './patches.js';
import type { FollowUp } from './script.js';
import type { Session } from './session.js';

/** The agent's copy of the code: it edits, keeps the session's patch current, and pushes. */
export class Workspace {
  /** A message has asked for the base to be merged in the next turn. */
  mergeRequested = false;
  /** The agent's newest commit. */
  private own?: string;
  private unpushed = false;
  /** All edits so far, where there is no git to hold them. */
  private written: Edits = {};

  constructor(
    private readonly context: Context,
    private readonly session: Session,
    private readonly pulls: Pulls,
  ) {}

  private get subject(): string {
    return this.session.title.split('\n')[0]?.slice(0, 200) || 'Apply changes';
  }

  /** Pins the base commit. False when the starting branch does not exist. */
  async clone(): Promise<boolean> {
    const { repository } = this.session.spec;
    if (!repository) return true;
    this.session.baseCommitId ??= await repository.resolve(this.session.task.branch ?? 'HEAD');
    return this.session.baseCommitId !== undefined;
  }

  async edit(turn: FollowUp): Promise<void> {
    const merges = this.context.settings.mergeBase && (turn.mergeBase ?? this.mergeRequested);
    this.mergeRequested = false;
    if (!turn.edits && !merges && !turn.stale) return;
    const { repository } = this.session.spec;
    if (!(await this.clone())) throw new Error('The starting branch does not exist.');
    const base = this.session.baseCommitId;
    if (repository?.hasGit && base) return this.commit(repository, base, turn, merges);
    const files = Object.entries(this.written).flatMap(([path, edit]) =>
      edit === null ? [] : [[path, fileOf(edit).content.toString()] as const],
    );
    const edits = await this.editsOf(turn, async () => Object.fromEntries(files));
    this.written = { ...this.written, ...edits };
    this.session.patch = patchAdding(this.written);
  }

  /** Pushes new commits to the pull request's branch, and opens one the first time. */
  async publish(at: number): Promise<void> {
    const { session } = this;
    const { repository, autoPr, sourceContext } = session.spec;
    if (!repository || !(session.pull ?? (autoPr && session.patch))) return;
    const slug = this.subject
      .toLowerCase()
      .match(/[a-z0-9]+/g)
      ?.slice(0, 5)
      .join('-')
      .slice(0, 60);
    const head =
      session.pull?.headRef ?? (sourceContext?.workingBranch || `${slug ?? 'jules'}-${session.id}`);
    if (this.own && this.unpushed) await repository.setBranch(head, this.own);
    this.unpushed = false;
    if (session.pull) return;
    const link = `[${session.id}](https://jules.google.com/task/${session.id})`;
    session.pull = await this.pulls.open(repository, {
      head,
      base: session.task.branch,
      title: this.subject,
      body: `${this.subject}\n\n---\n*PR created automatically by Jules for task ${link} started by @${USER}*`,
      author: JULES_BOT.login,
      createdAt: at,
    });
    session.pullOpenedAt = at;
  }

  private async editsOf({ edits = {} }: FollowUp, files: () => Promise<Files>): Promise<Edits> {
    return typeof edits === 'function' ? edits(await files(), this.session.messages) : edits;
  }

  private async commit(
    repository: Repository,
    base: string,
    turn: FollowUp,
    merges: boolean,
  ): Promise<void> {
    const { pull, task } = this.session;
    const own = this.own ?? pull?.headSha ?? base;
    const pushed = pull && !this.unpushed ? await repository.resolve(pull.headRef) : undefined;
    const tip = pushed ?? own;
    const newest = merges ? await repository.head(task.branch) : undefined;
    const merged =
      newest && (await mergeBase(repository, newest, tip)) !== newest ? newest : undefined;
    if (!merged && !turn.edits && !turn.stale) return;
    const merge = merged && !turn.stale ? await repository.mergeTree(tip, merged) : undefined;
    const tree = turn.stale ? await repository.treeId(own) : merge?.tree;
    const commit = await repository.writeCommit({
      parents: merged ? [tip, merged] : [tip],
      tree,
      edits: await this.editsOf(turn, () => repository.files(tree ?? tip)),
      message: merged ? `Merge branch '${task.branch}'` : this.subject,
      author: JULES_BOT.login,
    });
    if (merge && !merge.clean) {
      // A script that leaves a conflict has repaired nothing, so nothing is pushed.
      const search = ['grep', '--name-only', '--fixed-strings', `>>>>>>> ${merged}`, commit];
      if (!turn.edits || (await repository.git(search, { allow: [1] }))) return;
    }
    this.own = commit;
    this.unpushed = true;
    this.session.patch = await repository.diff(base, this.own);
  }
}
