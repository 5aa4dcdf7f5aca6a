import { isUtf8 } from 'node:buffer';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KitError } from '@jules-kit/core';
import { isolated } from '../checkout/isolation.js';
import type { GitRemote } from '../plumbing/environment.js';
import { type GitOptions, type GitOutput, runGit } from '../plumbing/run-git.js';
import { type PushOutcome, pushOutcome } from '../plumbing/push.js';
import { asLines } from '../plumbing/repository.js';
import { identityVariables } from './identity.js';
import { type Identity, WORK_LIMITS } from './types.js';

const FILE_HEADER = /^(?=diff --git )/m;

/** Where an agent's commits are checked, compared and pushed, away from all that it could set. */
export class TrustedRepository {
  constructor(
    private readonly folder: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** `objects` is the folder that the checkout borrows from too. */
  async create(objects: string): Promise<void> {
    await runGit(['init', '--quiet', '--bare', this.folder], isolated({ signal: this.signal }));
    await writeFile(join(this.folder, 'objects', 'info', 'alternates'), `${objects}\n`);
  }

  /** Refuses malformed objects, such as a tree with a `.git` in it, and ones whose parts are missing. */
  async importPack(pack: Buffer): Promise<void> {
    await this.#run(['index-pack', '--stdin', '--strict'], { input: pack });
  }

  /** All that `head` needs besides the history of `base`. */
  async exportPack(head: string, base: string): Promise<Buffer> {
    const input = asLines([head, `^${base}`]);
    return (await this.#run(['pack-objects', '--quiet', '--revs', '--stdout'], { input })).stdout;
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.#lines(['rev-parse', `${commit}^{tree}`])).join('');
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.mergeBase(commit, ancestor)) === ancestor;
  }

  /** The paths, among those given, that are the same in both trees. */
  async unchanged(before: string, after: string, paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const changed = new Set(await this.changed(before, after));
    return paths.filter((path) => !changed.has(path));
  }

  async changed(before: string, after: string): Promise<string[]> {
    const { stdout } = await this.#run(['diff-tree', '-r', '-z', '--name-only', before, after]);
    return stdout.toString().split('\0').slice(0, -1);
  }

  /** The commits that none of the others contains, in their order. */
  async independent(commits: string[]): Promise<string[]> {
    const unique = [...new Set(commits)];
    if (unique.length === 1) return unique;
    const kept = await this.#lines(['merge-base', '--independent', ...unique]);
    return unique.filter((commit) => kept.includes(commit));
  }

  async mergeBase(one: string, other: string): Promise<string | undefined> {
    return (await this.#lines(['merge-base', one, other], { allowExit: [1] }))[0];
  }

  async commit(tree: string, parents: string[], message: string, by: Identity): Promise<string> {
    const args = ['commit-tree', tree, ...parents.flatMap((parent) => ['-p', parent])];
    const input = `${message.trim()}\n`;
    return (await this.#lines(args, { input, env: identityVariables(by) })).join('');
  }

  /** The paths, among those given, that have the first line of a conflict. */
  async withMarkers(commit: string, paths: string[]): Promise<string[]> {
    if (paths.length === 0) return [];
    const args = ['grep', '-z', '-l', '-E', '^(<{7}|>{7}) ', commit, '--', ...paths];
    const { stdout } = await this.#run(args, { allowExit: [1] });
    const found = stdout.toString().split('\0');
    return paths.filter((path) => found.includes(`${commit}:${path}`));
  }

  /** JSON carries only Unicode, so a text file in another encoding is given as a binary one. */
  async patch(base: string, head: string): Promise<string> {
    const args = ['diff-tree', '--patch', '--binary', '--find-renames', base, head];
    const diff = async (config?: GitOptions['config']): Promise<Buffer> =>
      (await this.#run(args, { config, maxBytes: WORK_LIMITS.patchBytes })).stdout;
    const patch = await diff();
    if (isUtf8(patch)) return patch.toString();

    const attributes = join(this.folder, 'all-binary');
    await writeFile(attributes, '* -diff\n');
    const binary = await diff({ 'core.attributesFile': attributes, 'core.quotePath': 'true' });
    const asBinary = binary.toString().split(FILE_HEADER);
    return patch
      .toString('latin1')
      .split(FILE_HEADER)
      .map((section) => Buffer.from(section, 'latin1'))
      .map((bytes, index) => (isUtf8(bytes) ? bytes.toString() : asBinary[index]))
      .join('');
  }

  /** Only ever adds to `expected`, the branch's tip. Without one, the branch must be new. */
  async push(
    remote: GitRemote,
    { head, branch, expected = '' }: { head: string; branch: string; expected?: string },
  ): Promise<PushOutcome> {
    if (expected && !(await this.contains(head, expected))) {
      throw new KitError(
        'PUSH_REFUSED',
        `A push would drop commits from ${branch}, so none was made.`,
      );
    }
    const ref = `refs/heads/${branch}`;
    const lease = `--force-with-lease=${ref}:${expected}`;
    const args = ['push', '--porcelain', lease, '--', remote.url, `${head}:${ref}`];
    return pushOutcome(await this.#run(args, { remote, allowExit: 'any' }), branch, remote);
  }

  #run(args: string[], options: GitOptions = {}): Promise<GitOutput> {
    const base = isolated({ signal: this.signal }, options.remote);
    return runGit(args, {
      ...base,
      ...options,
      cwd: this.folder,
      config: { ...base.config, ...options.config },
      env: { ...base.env, GIT_DIR: this.folder, GIT_LITERAL_PATHSPECS: '1', ...options.env },
    });
  }

  async #lines(args: string[], options?: GitOptions): Promise<string[]> {
    return (await this.#run(args, options)).stdout.toString().split('\n').slice(0, -1);
  }
}
