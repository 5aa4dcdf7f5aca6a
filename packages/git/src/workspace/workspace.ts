import { isKitError, type Repository, tryParseRepository } from '@jules-kit/core/internal';
import { porcelain } from '../plumbing/porcelain.js';
import { type GitOptions, gitFields, gitText } from '../plumbing/run-git.js';

export interface WorkspaceRemote {
  /** Such as `origin`. */
  name: string;
  repository: Repository;
}

/** What Jules cannot see, because it starts from the branch as the remote has it. */
export interface LocalWork {
  /** Undefined on a detached head. */
  branch?: string;
  /** The branch's name on the remote. Undefined when it was never pushed. */
  remoteBranch?: string;
  unpushedCommits: number;
  /** Changed and new files that are not ignored. */
  uncommittedFiles: number;
}

/** The user's own checkout, used with their own git settings. */
export class Workspace {
  private constructor(
    /** The top of the checkout. */
    readonly root: string,
    readonly signal?: AbortSignal,
  ) {}

  /** The checkout that holds `cwd`. Rejects with `NOT_A_REPOSITORY` outside one. */
  static async open(cwd: string, signal?: AbortSignal): Promise<Workspace> {
    const options = { cwd, signal, userConfig: true };
    return new Workspace(await gitText(['rev-parse', '--show-toplevel'], options), signal);
  }

  /** Like `open`, but undefined outside a checkout or without git. */
  static async find(cwd: string, signal?: AbortSignal): Promise<Workspace | undefined> {
    try {
      return await Workspace.open(cwd, signal);
    } catch (error) {
      if (isKitError(error, 'NOT_A_REPOSITORY', 'GIT_MISSING')) return undefined;
      throw error;
    }
  }

  /** What a git command prints when run at the top of the checkout. */
  git(args: readonly string[], options: GitOptions = {}): Promise<string> {
    return gitText(args, { ...this.#options, ...options });
  }

  async currentBranch(): Promise<string | undefined> {
    return (await this.git(['branch', '--show-current'])) || undefined;
  }

  /** The commit that a name stands for, if there is one. */
  async commitOf(name: string): Promise<string | undefined> {
    const args = ['rev-parse', '--quiet', '--verify', '--end-of-options', `${name}^{commit}`];
    return (await this.git(args, { allowExit: [1] })) || undefined;
  }

  /** Remotes that name a repository: the current branch's first, then `origin`, then the rest. */
  async remotes(): Promise<WorkspaceRemote[]> {
    const [config, branch] = await Promise.all([this.#config(), this.currentBranch()]);
    const preferred = ['origin', config.get(`branch.${branch}.remote`)];
    const remotes: WorkspaceRemote[] = [];
    for (const [key, url] of config) {
      const name = /^remote\.(.+)\.url$/.exec(key)?.[1];
      if (!name) continue;
      const repository =
        repositoryIn(url) ?? repositoryIn(await this.git(['remote', 'get-url', '--', name]));
      if (repository) remotes.push({ name, repository });
    }
    return remotes.sort((a, b) => preferred.lastIndexOf(b.name) - preferred.lastIndexOf(a.name));
  }

  async remote(): Promise<WorkspaceRemote | undefined> {
    return (await this.remotes())[0];
  }

  /** Of the current branch, or the named one, against what was last fetched from `remote`. */
  async localWork(remote = 'origin', named?: string): Promise<LocalWork> {
    const [config, current] = await Promise.all([this.#config(), this.currentBranch()]);
    const branch = named ?? current;
    const [changed, head] = await Promise.all([
      branch === current ? this.changedFiles({ untracked: true }) : [],
      this.commitOf(named ? `refs/heads/${named}` : 'HEAD'),
    ]);
    const upstream =
      config.get(`branch.${branch}.remote`) === remote
        ? config.get(`branch.${branch}.merge`)?.replace('refs/heads/', '')
        : undefined;
    let remoteBranch: string | undefined;
    for (const name of [branch, upstream]) {
      if (name && (await this.commitOf(`refs/remotes/${remote}/${name}`))) remoteBranch ??= name;
    }
    const pushed = remoteBranch ? `refs/remotes/${remote}/${remoteBranch}` : `--remotes=${remote}`;
    const ahead = head && (await this.git(['rev-list', '--count', head, '--not', pushed, '--']));
    const unpushedCommits = Number(ahead ?? 0);
    return { branch, remoteBranch, unpushedCommits, uncommittedFiles: changed.length };
  }

  /** Paths whose content is not committed. */
  async changedFiles({ untracked = false } = {}): Promise<string[]> {
    const scope = `--untracked-files=${untracked ? 'normal' : 'no'}`;
    const options = { cwd: this.root, signal: this.signal };
    const status = await porcelain('status', options, (git) => git.status(['--no-renames', scope]));
    return status.files.map(({ path }) => path);
  }

  /** Paths from the top of the checkout. */
  trackedFiles(): Promise<string[]> {
    return gitFields(['ls-files', '-z', '--deduplicate'], this.#options);
  }

  get #options(): GitOptions {
    return { cwd: this.root, signal: this.signal, userConfig: true };
  }

  async #config(): Promise<Map<string, string>> {
    const args = ['config', '-z', '--get-regexp', String.raw`^(remote|branch)\.`];
    const entries = await gitFields(args, { ...this.#options, allowExit: [1] });
    const pairs = entries.map((entry): [string, string] => {
      const [key = '', value = ''] = entry.split('\n');
      return [key, value];
    });
    return new Map(pairs);
  }
}

/** A remote such as `../shop` or `mirrors/shop` is a folder, however much it looks like a name. */
function repositoryIn(url: string): Repository | undefined {
  return url.includes(':') ? tryParseRepository(url) : undefined;
}
