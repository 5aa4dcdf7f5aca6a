import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isKitError, KitError } from '@jules-kit/core';
import { discardFolder } from '../plumbing/eviction.js';
import { type GitOptions, gitText, runGit } from '../plumbing/run-git.js';

export interface Revision {
  commit: string;
  /** Set when the ref named a branch. */
  branch?: string;
}

export const FULL_HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/i;
const SHORT_HASH = /^[0-9a-f]{4,}$/i;
const BRANCHES_AND_TAGS = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
const MAX_PACKS = 20;
const REQUESTED = 'refs/requested';

/** A bare copy of a remote's branches and tags. The caller holds its lock. */
export class Mirror {
  constructor(
    readonly folder: string,
    private readonly url: string,
    private readonly options: GitOptions,
  ) {}

  get exists(): boolean {
    return existsSync(this.folder);
  }

  async create(): Promise<void> {
    await discardFolder(this.folder);
    await runGit(['clone', '--quiet', '--bare', '--', this.url, this.folder], this.options);
  }

  /** Always asks the remote, so that a repository that may no longer be read is not served. */
  async update(): Promise<void> {
    if (await this.tryUpdate()) return;
    // Damage can look like a network failure, and the other way round. The mirror is rebuilt only
    // if the remote answers and the fetch still fails.
    await runGit(
      [`--git-dir=${this.folder}.none`, 'ls-remote', '--', this.url, 'HEAD'],
      this.options,
    );
    if (!(await this.tryUpdate())) await this.create();
  }

  async resolve(ref: string): Promise<Revision> {
    if (FULL_HASH.test(ref)) {
      const [commit] = await this.commitsOf([ref]);
      return { commit: commit ?? (await this.fetchOther(ref)) };
    }
    const names = [`refs/heads/${ref}`, `refs/tags/${ref}`, ...(SHORT_HASH.test(ref) ? [ref] : [])];
    const [head, tag, hash] = await this.commitsOf(names);
    if (head) return { commit: head, branch: ref };
    return { commit: tag ?? hash ?? (await this.fetchOther(ref)) };
  }

  private async tryUpdate(): Promise<boolean> {
    try {
      await this.fetch(BRANCHES_AND_TAGS, '--prune');
      await this.repackIfDue();
      return true;
    } catch (error) {
      if (isKitError(error, 'ABORTED')) throw error;
      return false;
    }
  }

  /** Each fetch that brings something adds a pack, and every checkout gets them all. */
  private async repackIfDue(): Promise<void> {
    const files = await readdir(join(this.folder, 'objects', 'pack'));
    if (files.filter((name) => name.endsWith('.pack')).length <= MAX_PACKS) return;
    await runGit([`--git-dir=${this.folder}`, 'gc', '--quiet', '--prune=now'], this.options);
  }

  /** Gets what no branch or tag leads to, such as the head of a pull request from a fork. */
  private async fetchOther(ref: string): Promise<string> {
    try {
      await this.fetch([`+${ref}:${REQUESTED}`]);
      const [commit] = await this.commitsOf([REQUESTED]);
      if (commit) return commit;
    } catch (error) {
      if (isKitError(error) && error.recoverable) throw error;
    }
    throw new KitError('REF_NOT_FOUND', `${this.url} has no branch, tag or commit "${ref}".`, {
      suggestion: 'Check the spelling, and that it has been pushed.',
    });
  }

  private async fetch(refspecs: string[], ...flags: string[]): Promise<void> {
    const fetch = [
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-auto-gc',
      ...flags,
    ];
    await runGit([`--git-dir=${this.folder}`, ...fetch, '--', this.url, ...refspecs], this.options);
  }

  private async commitsOf(names: string[]): Promise<(string | undefined)[]> {
    const found = await gitText(
      [`--git-dir=${this.folder}`, 'cat-file', '--batch-check=%(objectname)'],
      { ...this.options, input: names.map((name) => `${name}^{commit}\n`).join('') },
    );
    return found.split('\n').map((line) => (FULL_HASH.test(line) ? line : undefined));
  }
}
