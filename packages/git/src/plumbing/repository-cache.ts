import { existsSync } from 'node:fs';
import { mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { digest, isKitError, withLock } from '@jules-kit/core/internal';
import { CachedRepository, type CacheRemote } from './cached-repository.js';
import { discardFolder, evictFolders, markUsed } from './eviction.js';
import { withScratch } from './repository.js';
import { runGit } from './run-git.js';

export interface RepositoryCacheOptions {
  folder: string;
  /** Past this, the repositories that were used longest ago are removed. Default: 2 GiB. */
  maxBytes?: number;
}

const HEARTBEAT_MS = 30_000;
const TIDY_EVERY_MS = 3_600_000;
const DAMAGE =
  /corrupt|bad (?:object|config|tree)|unable to (?:read|unpack|parse)|could not (?:read|parse)|inflate|packfile|is empty|too small|cannot lock ref|not a tree object|did not send all necessary/i;

const isDamage = (error: unknown): boolean =>
  isKitError(error, 'NOT_A_REPOSITORY') ||
  (isKitError(error, 'GIT_FAILED', 'REF_NOT_FOUND', 'PATCH_DOES_NOT_APPLY') &&
    DAMAGE.test(error.message.replaceAll('corrupt patch', '')));

/** Bare, blobless clones that any number of processes can share. */
export class RepositoryCache {
  private readonly folder: string;
  private readonly maxBytes: number;

  constructor({ folder, maxBytes = 2 * 1024 ** 3 }: RepositoryCacheOptions) {
    this.folder = resolve(folder);
    this.maxBytes = maxBytes;
  }

  /** Runs `work` on the clone of a remote. If that is damaged, it runs again on a new one. */
  async use<Value>(
    remote: CacheRemote,
    work: (git: CachedRepository) => Promise<Value>,
    signal?: AbortSignal,
  ): Promise<Value> {
    const path = join(this.folder, `${digest(remote.url.toLowerCase())}.git`);
    const attempt = (): Promise<Value> =>
      withScratch(async (scratch) => {
        await markUsed(path);
        if (!existsSync(path)) await this.create(path, signal);
        const git = new CachedRepository(path, scratch, remote, signal);
        const value = await work(git);
        // A failed clean-up must not fail the work.
        await this.tidy(git).catch(() => {});
        return value;
      });
    const heartbeat = setInterval(() => void markUsed(path).catch(() => {}), HEARTBEAT_MS).unref();
    try {
      return await attempt();
    } catch (error) {
      if (!isDamage(error)) throw error;
      await withLock(path, () => discardFolder(path), { signal });
      return await attempt();
    } finally {
      clearInterval(heartbeat);
    }
  }

  private async create(path: string, signal?: AbortSignal): Promise<void> {
    const create = async (): Promise<void> => {
      if (existsSync(path)) return;
      const draft = `${path}.new`;
      await mkdir(draft, { recursive: true, mode: 0o700 });
      await runGit(['init', '--quiet', '--bare', '--object-format=sha1', draft], { signal });
      await rename(draft, path);
    };
    await withLock(path, create, { signal });
  }

  /** Measuring the cache takes longer than a check, so it is done for a new clone and then hourly. */
  private async tidy(git: CachedRepository): Promise<void> {
    const stamp = join(git.path, 'tidied');
    const last = existsSync(stamp) ? (await stat(stamp)).mtimeMs : 0;
    if (Date.now() - last < TIDY_EVERY_MS) return;
    await writeFile(stamp, '');
    const config = { 'gc.auto': '6700', 'gc.autoDetach': 'false', 'gc.pruneExpire': '1.day.ago' };
    const collect = (): Promise<unknown> => git.run(['gc', '--auto', '--quiet'], { config });
    if (last > 0) await withLock(git.path, collect, { waitMs: 0 });
    const { folder, maxBytes } = this;
    await evictFolders(folder, { maxBytes, keep: [git.path], minIdleMs: 4 * HEARTBEAT_MS });
  }
}
