import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../settings.js';
import { type CommitSpec, commitStream, type Edits } from './commit-stream.js';
import { type GitOptions, runGit } from './run.js';

export type MergeMethod = 'merge' | 'squash' | 'rebase';
export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';
export type Files = Record<string, string>;

export interface BranchRules {
  mergeQueue?: boolean;
  /** Names of the statuses or check runs that must pass before a merge. */
  requiredChecks?: string[];
  /** With a required check: a pull request must hold the tip of its base. */
  upToDate?: boolean;
  /** Changes need a pull request with this many approvals, and no request for changes. */
  requiredReviews?: number;
  /** With `requiredReviews`, which may be 0: every review thread must be resolved. */
  resolvedThreads?: boolean;
  linearHistory?: boolean;
}

export interface RepositoryOptions {
  defaultBranch?: string;
  private?: boolean;
  /** The token may read it, but not push. */
  readOnly?: boolean;
  /** Nobody can push to it or open a pull request. */
  archived?: boolean;
  /** Whether Jules lists it as a source. Default true. */
  connected?: boolean;
  mergeMethods?: MergeMethod[];
  /** By branch name. */
  rules?: Record<string, BranchRules>;
  /** For its workflows, by name in upper case. */
  secrets?: Record<string, string>;
  variables?: Record<string, string>;
}

export interface CommitOptions {
  /** Default: the default branch. A new one starts at `from`. */
  branch?: string;
  from?: string;
  message?: string;
  author?: string;
}

export const USER = 'emulator-user';
/** They may write to every repository. */
export const MAINTAINERS = ['emulator-maintainer', 'emulator-reviewer'] as const;

const CONFIG = `[core]
repositoryformatversion = 0
bare = true
fsync = none
[gc]
auto = 0
[receive]
autogc = false
hideRefs = refs/pull
[uploadpack]
allowFilter = true
allowAnySHA1InWant = true
`;

/** A repository on the simulated GitHub. Its public fields may be changed at any time. */
export class Repository {
  readonly owner: string;
  readonly name: string;
  readonly defaultBranch: string;
  private: boolean;
  readOnly: boolean;
  archived: boolean;
  connected: boolean;
  mergeMethods: MergeMethod[];
  rules: Record<string, BranchRules>;
  secrets: Record<string, string>;
  /** By the name of the environment. Jobs that name it get these too. */
  readonly environmentSecrets: Record<string, Record<string, string>> = {};
  variables: Record<string, string>;
  /** The roles of collaborators, by login in lower case. */
  readonly permissions = new Map<string, Role>(MAINTAINERS.map((login) => [login, 'write']));
  /** The repository that this is a fork of. */
  parent?: Repository;
  /** Nothing is ever pruned here, so these need no second look. */
  private readonly knownCommits = new Set<string>();

  /** With `branchNames`, it is only a name: there is no git repository at `path`. */
  constructor(
    private readonly context: Context,
    readonly fullName: string,
    readonly path: string,
    options: RepositoryOptions,
    private readonly onBranchesMoved: (repository: Repository) => Promise<void>,
    private readonly branchNames?: string[],
  ) {
    [this.owner = '', this.name = ''] = fullName.split('/');
    this.defaultBranch = options.defaultBranch ?? 'main';
    this.private = options.private ?? false;
    this.readOnly = options.readOnly ?? false;
    this.archived = options.archived ?? false;
    this.connected = options.connected ?? true;
    this.mergeMethods = options.mergeMethods ?? ['merge', 'squash', 'rebase'];
    this.rules = options.rules ?? {};
    this.secrets = { ...options.secrets };
    this.variables = { ...options.variables };
    if (!this.hasGit) return;
    for (const folder of ['objects', 'refs']) mkdirSync(join(path, folder), { recursive: true });
    writeFileSync(join(path, 'HEAD'), `ref: refs/heads/${this.defaultBranch}\n`);
    writeFileSync(join(path, 'config'), CONFIG);
  }

  get hasGit(): boolean {
    return this.branchNames === undefined;
  }

  get source(): string {
    return `sources/github/${this.fullName}`;
  }

  get htmlUrl(): string {
    return `${this.context.url}/${this.fullName}`;
  }

  get cloneUrl(): string {
    return `${this.htmlUrl}.git`;
  }

  roleOf(login: string): Role {
    const key = login.toLowerCase();
    const given = this.permissions.get(key);
    if (given) return given;
    if (key === this.owner.toLowerCase() || (key === USER && !this.readOnly)) return 'admin';
    return this.private && key !== USER ? 'none' : 'read';
  }

  canWrite(login: string): boolean {
    return ['admin', 'maintain', 'write'].includes(this.roleOf(login));
  }

  /** Copies refs from another repository, with their commits. */
  async fetch(from: Repository, refspec: string): Promise<void> {
    await this.git(['fetch', '--quiet', '--no-tags', from.path, refspec]);
  }

  async gitBytes(args: string[], options?: GitOptions): Promise<Buffer> {
    if (!this.hasGit) throw new Error(`${this.fullName} has no git; add it with addRepository().`);
    return (await runGit(this.path, args, options)).stdout;
  }

  /** Runs git in the bare repository and gives its output without the last newline. */
  async git(args: string[], options?: GitOptions): Promise<string> {
    return (await this.gitBytes(args, options)).toString().replace(/\n$/, '');
  }

  /** Commit ids by branch name. */
  async branches(): Promise<Map<string, string>> {
    if (this.branchNames) return new Map(this.branchNames.map((name) => [name, '1'.repeat(40)]));
    const format = '--format=%(objectname)%(refname:lstrip=2)';
    const lines = (await this.git(['for-each-ref', format, 'refs/heads'])).split('\n');
    return new Map(lines.filter(Boolean).map((line) => [line.slice(40), line.slice(0, 40)]));
  }

  /** The commit that `ref` names, if any. */
  async resolve(ref: string): Promise<string | undefined> {
    if (!this.hasGit) return (await this.branches()).get(ref);
    if (this.knownCommits.has(ref)) return ref;
    const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`];
    const id = (await this.git(args, { allow: [1, 128] })) || undefined;
    return id && this.remember(id);
  }

  async head(ref = this.defaultBranch): Promise<string> {
    const id = await this.resolve(ref);
    if (!id) throw new Error(`${this.fullName} has no branch or commit "${ref}".`);
    return id;
  }

  treeId(ref = this.defaultBranch): Promise<string> {
    return this.git(['rev-parse', '--verify', `${ref}^{tree}`]);
  }

  /** A file's text, or undefined when there is no such file. */
  async read(path: string, ref = this.defaultBranch): Promise<string | undefined> {
    const args = ['cat-file', 'blob', `${ref}:${path}`];
    const { code, stdout } = await runGit(this.path, args, { allow: [128] });
    return code === 0 ? stdout.toString() : undefined;
  }

  /** The text of every file, by path. */
  async files(ref = this.defaultBranch): Promise<Files> {
    const listing = await this.git(['ls-tree', '-r', '-z', ref]);
    const blobs = [...listing.matchAll(/\d+ blob (\w+)\t([^\0]+)/g)];
    const input = blobs.map(([, id]) => `${id}\n`).join('');
    const batch = await this.gitBytes(['cat-file', '--batch=%(objectsize)'], { input });
    let offset = 0;
    return Object.fromEntries(
      blobs.map(([, , path = '']) => {
        const start = batch.indexOf('\n', offset) + 1;
        const end = start + Number(batch.toString('utf8', offset, start));
        offset = end + 1;
        return [path, batch.toString('utf8', start, end)];
      }),
    );
  }

  /** Commits to a branch and gives the commit's id. */
  async commit(edits: Edits, options: CommitOptions = {}): Promise<string> {
    const { branch = this.defaultBranch, from, author = USER } = options;
    const message = options.message ?? `Update ${Object.keys(edits)[0] ?? 'nothing'}`;
    const parent =
      (await this.resolve(`refs/heads/${branch}`)) ??
      (from ? await this.head(from) : await this.resolve(this.defaultBranch));
    const id = await this.writeCommit({ parents: parent ? [parent] : [], edits, message, author });
    await this.setBranch(branch, id);
    return id;
  }

  /** Writes a commit that no branch points to. */
  async writeCommit(spec: CommitSpec): Promise<string> {
    const input = commitStream(spec, this.context.now());
    return this.remember(await this.git(['fast-import', '--quiet'], { input }));
  }

  private remember(commit: string): string {
    this.knownCommits.add(commit);
    return commit;
  }

  async setBranch(branch: string, ref: string): Promise<void> {
    await this.git(['update-ref', `refs/heads/${branch}`, ref]);
    await this.refresh();
  }

  async deleteBranch(branch: string): Promise<void> {
    await this.git(['update-ref', '-d', `refs/heads/${branch}`]);
    await this.refresh();
  }

  /** Updates its pull requests. Only needed after moving a branch with `git()` or at `path`. */
  refresh(): Promise<void> {
    return this.onBranchesMoved(this);
  }

  /** The patch between two commits, in the form that Jules gives. */
  async diff(from: string, to: string): Promise<string> {
    return (await this.gitBytes(['diff', '--binary', '--abbrev=7', from, to])).toString();
  }

  /** Merges in memory. When it is not clean, the tree holds conflict markers. */
  async mergeTree(ours: string, theirs: string): Promise<{ clean: boolean; tree: string }> {
    const args = ['merge-tree', '--write-tree', '--allow-unrelated-histories', ours, theirs];
    const { code, stdout } = await runGit(this.path, args, { allow: [1] });
    return { clean: code === 0, tree: stdout.toString('utf8', 0, 40) };
  }
}
