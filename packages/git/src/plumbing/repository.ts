import { mkdirSync, mkdtempSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GitSettings } from './environment.js';
import { type GitOptions, type GitOutput, runGit } from './run-git.js';

export interface RepositoryOptions extends GitOptions {
  /** Missing objects stay missing: nothing is fetched for this command. */
  offline?: boolean;
}

export interface NewCommit {
  tree: string;
  parents: readonly string[];
  message: string;
  /** `Name <address> seconds zone`, for a commit that is to be kept. */
  signature?: string;
}

// A fixed date makes ids repeatable; one later than any real commit keeps git's walks short.
const SIGNATURE = 'jules-kit <jules-kit@localhost> 2147483647 +0000';

export const isObjectId = (text: string): boolean => /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);

export const asLines = (items: Iterable<string>): string =>
  [...items].map((item) => `${item}\n`).join('');

/** Runs `work` with a private folder, and removes it afterwards. */
export async function withScratch<Value>(work: (path: string) => Promise<Value>): Promise<Value> {
  const scratch = mkdtempSync(join(tmpdir(), 'jules-kit-git-'));
  try {
    mkdirSync(join(scratch, 'tree'));
    return await work(scratch);
  } finally {
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** A repository's objects, for work in memory. Git sees a scratch index and work tree. */
export abstract class GitRepository {
  /** The stand-in work tree. It holds nothing but `.gitattributes` files. */
  readonly workTree: string;
  /** Names the `.gitattributes` files that merges follow. Empty where there are none. */
  attributes = '';
  private files = 0;

  constructor(
    /** The git directory. */
    readonly path: string,
    protected readonly scratch: string,
    protected readonly signal?: AbortSignal,
  ) {
    this.workTree = join(scratch, 'tree');
  }

  protected abstract settings(offline: boolean): Promise<GitSettings>;

  /** Gets blobs in one request that git would otherwise fetch as it meets them. */
  abstract fetchBlobs(ids: Iterable<string>): Promise<void>;

  scratchFile(): string {
    return join(this.scratch, `file-${this.files++}`);
  }

  async run(args: readonly string[], options: RepositoryOptions = {}): Promise<GitOutput> {
    const own = await this.settings(options.offline ?? false);
    return runGit(args, {
      cwd: this.workTree,
      signal: this.signal,
      remote: own.remote,
      ...options,
      config: { ...own.config, ...options.config },
      env: {
        GIT_DIR: this.path,
        GIT_WORK_TREE: this.workTree,
        GIT_INDEX_FILE: join(this.scratch, 'index'),
        GIT_LITERAL_PATHSPECS: '1',
        ...own.env,
        ...options.env,
      },
    });
  }

  async lines(args: readonly string[], options?: RepositoryOptions): Promise<string[]> {
    return (await this.run(args, options)).stdout.toString().split('\n').slice(0, -1);
  }

  async line(args: readonly string[], options?: RepositoryOptions): Promise<string> {
    return (await this.lines(args, options))[0] ?? '';
  }

  /** The id and size of each named object that is here. */
  async inspect(names: readonly string[]): Promise<({ id: string; size: number } | undefined)[]> {
    if (names.length === 0) return [];
    const format = '--batch-check=%(objectname) %(objectsize)';
    const lines = await this.lines(['cat-file', format], { input: asLines(names), offline: true });
    return lines.map((line) => {
      const [, id, size] = /^([0-9a-f]+) (\d+)$/.exec(line) ?? [];
      return id ? { id, size: Number(size) } : undefined;
    });
  }

  /** The commit that each name stands for, where there is one. */
  async resolve(names: readonly string[]): Promise<(string | undefined)[]> {
    return (await this.inspect(names.map((name) => `${name}^{commit}`))).map((found) => found?.id);
  }

  treeOf(commit: string): Promise<string> {
    return this.line(['rev-parse', '--verify', '--end-of-options', `${commit}^{tree}`]);
  }

  /** Undefined for unrelated histories. */
  async mergeBase(one: string, other: string): Promise<string | undefined> {
    const args = ['merge-base', '--end-of-options', one, other];
    return (await this.line(args, { allowExit: [1] })) || undefined;
  }

  /** Writes commits that no branch points to. The same input gives the same ids. */
  async writeCommits(commits: readonly NewCommit[]): Promise<string[]> {
    if (commits.length === 0) return [];
    const files = await Promise.all(
      commits.map(async ({ tree, parents, message, signature = SIGNATURE }) => {
        const file = this.scratchFile();
        const links = [...new Set(parents)].map((parent) => `parent ${parent}`);
        const people = [`author ${signature}`, `committer ${signature}`];
        await writeFile(file, asLines([`tree ${tree}`, ...links, ...people, '', message]));
        return file;
      }),
    );
    const args = ['hash-object', '-w', '-t', 'commit', '--no-filters', '--stdin-paths'];
    return this.lines(args, { input: asLines(files), offline: true });
  }

  async writeCommit(commit: NewCommit): Promise<string> {
    return (await this.writeCommits([commit])).join('');
  }
}
