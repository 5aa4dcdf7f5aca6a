import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  digest,
  invalid,
  isKitError,
  isRefName,
  KitError,
  withLock,
} from '@jules-kit/core/internal';
import type { GitSettings } from './environment.js';
import { blobIds, listFiles } from './history.js';
import { type PushOutcome, pushOutcome } from './push.js';
import { asLines, GitRepository, isObjectId } from './repository.js';

export interface CacheRemote {
  url: string;
  /** Asked before each command, so that a token can be renewed during long work. */
  token?: () => Promise<string | undefined>;
}

const FETCH = [
  'fetch',
  '--quiet',
  '--no-tags',
  '--no-write-fetch-head',
  '--no-write-commit-graph',
  '--recurse-submodules=no',
  '--filter=blob:none',
  '--stdin',
  'origin',
];

// A thin pack would need blobs that are not here.
const PUSH = ['push', '--no-thin', '--recurse-submodules=no'];

/** A bare clone with every commit and tree that was asked for, and only the blobs that were needed. */
export class CachedRepository extends GitRepository {
  private readonly present = new Set<string>();

  constructor(
    path: string,
    scratch: string,
    readonly remote: CacheRemote,
    signal?: AbortSignal,
  ) {
    super(path, scratch, signal);
  }

  // The remote is in no file, so a command without these settings cannot fetch by accident.
  protected async settings(offline: boolean): Promise<GitSettings> {
    if (offline) return {};
    const { url, token } = this.remote;
    return {
      remote: { url, token: await token?.() },
      config: {
        'remote.origin.url': url,
        'remote.origin.promisor': 'true',
        'remote.origin.partialCloneFilter': 'blob:none',
      },
    };
  }

  /** Nothing has been fetched yet. A fetch into a partial clone always leaves a pack. */
  get isEmpty(): boolean {
    const packs = join(this.path, 'objects', 'pack');
    return existsSync(packs) && readdirSync(packs).length === 0;
  }

  private async missing(ids: Iterable<string>): Promise<string[]> {
    const unknown = [...new Set(ids)].filter((id) => !this.present.has(id));
    const bad = unknown.find((id) => !isObjectId(id));
    if (bad !== undefined) throw invalid(`${JSON.stringify(bad)} is not a full object id.`);
    if (this.isEmpty) return unknown;
    for (const found of await this.inspect(unknown)) if (found) this.present.add(found.id);
    return unknown.filter((id) => !this.present.has(id));
  }

  /**
   * Fetches the commits that are not here yet, in one go, and returns those that the remote lacks.
   * Each key says what its commit is, such as `pull/7`; a later commit of that key takes its place.
   */
  async fetchCommits(commits: Readonly<Record<string, string>>): Promise<string[]> {
    const wanted = Object.entries(commits);
    const ids = Object.values(commits);
    if ((await this.missing(ids)).length === 0) return [];
    const fetch = async (entries: [string, string][]): Promise<void> => {
      const absent = new Set(await this.missing(entries.map(([, id]) => id)));
      const needed = entries.filter(([, id]) => absent.has(id));
      if (needed.length === 0) return;
      try {
        const refspecs = needed.map(([key, id]) => `+${id}:refs/cache/${digest(key)}`);
        await this.run(FETCH, { input: asLines(refspecs) });
        for (const [, id] of needed) this.present.add(id);
      } catch (error) {
        if (!isKitError(error, 'REF_NOT_FOUND')) throw error;
        // One unknown commit fails the whole request.
        if (needed.length === 1) return;
        await fetch(needed.slice(0, needed.length >> 1));
        await fetch(needed.slice(needed.length >> 1));
      }
    };
    await withLock(this.path, () => fetch(wanted), { signal: this.signal });
    return this.missing(ids);
  }

  async fetchBlobs(ids: Iterable<string>): Promise<void> {
    const missing = await this.missing(ids);
    if (missing.length === 0) return;
    const config = { 'fetch.negotiationAlgorithm': 'noop' };
    await this.run(FETCH, { input: asLines(missing), config });
    for (const id of missing) this.present.add(id);
  }

  /** Makes the tags those of the remote. A checkout gets them, and builds derive versions from them. */
  async fetchTags(): Promise<void> {
    const input = asLines(['+refs/tags/*:refs/tags/*']);
    const fetch = (): Promise<unknown> => this.run(FETCH.toSpliced(1, 0, '--prune'), { input });
    await withLock(this.path, fetch, { signal: this.signal });
  }

  /** Fetches every file of a commit, so that it can be checked out from `path`. */
  async complete(commit: string): Promise<void> {
    await this.fetchBlobs(blobIds([...(await listFiles(this, commit)).values()]));
  }

  /** The message of the commit at a ref of the remote. It is empty for any other kind of object. */
  async readRemoteText(ref: string): Promise<{ id: string; text: string } | undefined> {
    const copy = `refs/cache/${digest(ref)}`;
    const fetch = async (): Promise<string> => {
      await this.run(FETCH, { input: asLines([`+${ref}:${copy}`]) });
      return this.line(['rev-parse', '--verify', copy], { offline: true });
    };
    try {
      // A lock of its own, so that it does not wait for a long fetch of history.
      const id = await withLock(join(this.path, 'remote-text'), fetch, { signal: this.signal });
      const { stdout } = await this.run(['cat-file', 'commit', id], {
        offline: true,
        allowExit: 'any',
      });
      return { id, text: /\n\n(.*)/s.exec(stdout.toString())?.[1]?.trimEnd() ?? '' };
    } catch (error) {
      if (isKitError(error, 'REF_NOT_FOUND')) return undefined;
      throw error;
    }
  }

  /**
   * Points a ref of the remote to an empty commit with this message, or deletes the ref if there
   * is none, provided that it is still at `expected`. Without that, the ref must be new.
   */
  async swapRemoteText(
    ref: string,
    expected: string | undefined,
    message: string | undefined,
  ): Promise<PushOutcome> {
    const tree = await this.line(['mktree'], { offline: true });
    const commit =
      message === undefined ? '' : await this.writeCommit({ tree, parents: [], message });
    const lease = `--force-with-lease=${ref}:${expected ?? ''}`;
    const args = [...PUSH, '--porcelain', lease, 'origin', `${commit}:${ref}`];
    const { remote } = await this.settings(false);
    return pushOutcome(await this.run(args, { allowExit: 'any' }), ref, remote);
  }

  /**
   * Moves a branch of the remote from `from` to a commit that builds on it, provided that it is
   * still there. Without `from`, the branch must be new.
   */
  async advanceBranch(branch: string, commit: string, from = ''): Promise<PushOutcome> {
    if (!isRefName(branch)) throw invalid(`${JSON.stringify(branch)} is not a branch name.`);
    if (from && (await this.mergeBase(from, commit)) !== from) {
      throw invalid(`${commit} does not build on ${from}.`);
    }
    const ref = `refs/heads/${branch}`;
    const args = [...PUSH, '--porcelain', `--force-with-lease=${ref}:${from}`, 'origin'];
    const output = await this.run([...args, `${commit}:${ref}`], { allowExit: 'any' });
    return pushOutcome(output, branch, (await this.settings(false)).remote);
  }

  /** Runs `work` while a new branch on the remote points to the commit, and then deletes it. */
  async withRemoteBranch<Value>(
    branch: string,
    commit: string,
    work: () => Promise<Value>,
  ): Promise<Value> {
    if (!isRefName(branch)) throw invalid(`${JSON.stringify(branch)} is not a branch name.`);
    const ref = `refs/heads/${branch}`;
    const taken = (): KitError => new KitError('BRANCH_EXISTS', `${branch} exists already.`);
    if ((await this.lines(['ls-remote', '--heads', 'origin', ref])).length > 0) throw taken();
    const push = [...PUSH, '--quiet', 'origin'];
    const remove = (): Promise<unknown> => this.run([...push, `:${ref}`], { signal: undefined });
    try {
      await this.run([...push, `${commit}:${ref}`]);
    } catch (error) {
      // An interrupted push may still have arrived.
      if (isKitError(error, 'ABORTED', 'NETWORK_ERROR', 'SERVER_ERROR'))
        await remove().catch(() => {});
      throw error;
    }
    try {
      return await work();
    } finally {
      await remove();
    }
  }
}
