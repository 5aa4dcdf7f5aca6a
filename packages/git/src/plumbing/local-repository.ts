import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { KitError, messageOf } from '@jules-kit/core/internal';
import type { GitSettings } from './environment.js';
import { Fields } from './history.js';
import { readUnmerged, type UnmergedPath } from './merge.js';
import { fetchInto } from './porcelain.js';
import { GitRepository, withScratch } from './repository.js';
import { gitText, runGit } from './run-git.js';

export interface OperationInProgress {
  name: 'merge' | 'rebase' | 'cherry-pick' | 'revert' | 'am';
  /** The ref of the commit that is being brought in, when git has noted it. */
  incoming?: string;
}

export interface NamedCommit {
  name: string;
  commit: string;
}

// A rebase comes first, because it uses the others' markers too.
const OPERATIONS = [
  ['rebase', 'REBASE_HEAD', 'rebase-merge'],
  ['am', 'REBASE_HEAD', 'rebase-apply/applying'],
  ['rebase', 'REBASE_HEAD', 'rebase-apply'],
  ['merge', 'MERGE_HEAD', 'MERGE_HEAD'],
  ['cherry-pick', 'CHERRY_PICK_HEAD', 'CHERRY_PICK_HEAD'],
  ['revert', 'REVERT_HEAD', 'REVERT_HEAD'],
] as const;

/** The user's own repository. New objects go to a scratch folder, so that it stays as it was. */
export class LocalRepository extends GitRepository {
  private constructor(
    path: string,
    scratch: string,
    /** The top of the checkout. */
    readonly root: string,
    signal?: AbortSignal,
  ) {
    super(path, scratch, signal);
  }

  /** Runs `work` on the repository that holds `cwd`. */
  static async use<Value>(
    cwd: string,
    work: (git: LocalRepository) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    const query = ['--absolute-git-dir', '--path-format=absolute', '--git-path', 'objects'];
    const found = await gitText(['rev-parse', ...query, '--show-cdup'], { cwd, signal });
    const [path = '', objects = '', up = ''] = found.split('\n');
    return withScratch(async (scratch) => {
      mkdirSync(join(scratch, 'objects', 'info'), { recursive: true });
      writeFileSync(join(scratch, 'objects', 'info', 'alternates'), `${objects}\n`);
      return work(
        new LocalRepository(path, scratch, resolve(realpathSync.native(cwd), up), signal),
      );
    });
  }

  protected async settings(): Promise<GitSettings> {
    return { env: { GIT_OBJECT_DIRECTORY: join(this.scratch, 'objects') } };
  }

  /** A partial clone fetches from its own remote as git needs to. */
  async fetchBlobs(): Promise<void> {}

  async unmergedPaths(): Promise<UnmergedPath[]> {
    const { root: cwd, signal } = this;
    return readUnmerged(
      new Fields((await runGit(['ls-files', '-u', '-z'], { cwd, signal })).stdout),
    );
  }

  operation(): OperationInProgress | undefined {
    const found = OPERATIONS.find(([, , marker]) => existsSync(join(this.path, marker)));
    if (!found) return undefined;
    const [name, ref] = found;
    return { name, incoming: existsSync(join(this.path, ref)) ? ref : undefined };
  }

  async originUrl(): Promise<string | undefined> {
    const args = ['config', '--get', 'remote.origin.url'];
    return (await this.line(args, { allowExit: [1] })) || undefined;
  }

  /** A branch as `origin` has it, unless the local one has all of that too. */
  async branch(name: string): Promise<NamedCommit | undefined> {
    const names = [`refs/heads/${name}`, `refs/remotes/origin/${name}`, name];
    const [local, tracked, other] = await this.resolve(names);
    if (tracked && !(local && (await this.mergeBase(local, tracked)) === tracked)) {
      return { name: `origin/${name}`, commit: tracked };
    }
    const commit = local ?? other;
    return commit ? { name, commit } : undefined;
  }

  /** The named branch; with no name `main`, else the default branch of `origin`, else `master`. */
  async baseBranch(name?: string): Promise<NamedCommit | undefined> {
    const found = await this.branch(name ?? 'main');
    if (found || name) return found;
    const args = ['symbolic-ref', '--quiet', 'refs/remotes/origin/HEAD'];
    const head = await this.line(args, { allowExit: [1] });
    return this.branch(head.replace('refs/remotes/origin/', '') || 'master');
  }

  /** A plain `git fetch` from `origin`, with the checkout's own credentials. */
  fetch(refspecs: readonly string[], flags: readonly string[] = []): Promise<void> {
    const args = ['--no-write-fetch-head', ...flags, '--', 'origin', ...refspecs];
    return fetchInto({ cwd: this.root, signal: this.signal }, args);
  }

  /** Deepens a shallow clone that lacks the merge base of any of the heads. */
  async ensureHistory(base: string, heads: readonly string[]): Promise<void> {
    const isShallow = async (): Promise<boolean> =>
      (await this.line(['rev-parse', '--is-shallow-repository'])) === 'true';
    const isCut = async (): Promise<boolean> => {
      if (!(await isShallow())) return false;
      for (const head of heads) {
        if (await this.line(['rev-list', '--max-parents=0', `${base}...${head}`])) return true;
      }
      return false;
    };
    if (!(await isCut())) return;
    let why = 'its remote is shallow too';
    try {
      await this.fetch([], ['--unshallow']);
      if (await isCut()) await this.fetch([base, ...heads], ['--unshallow']);
    } catch (error) {
      this.signal?.throwIfAborted();
      why = messageOf(error);
    }
    if (!(await isCut())) return;
    throw new KitError(
      'SHALLOW_CLONE',
      `This is a shallow clone that lacks the merge base, and it could not be deepened (${why}).`,
      { suggestion: 'Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.' },
    );
  }
}
