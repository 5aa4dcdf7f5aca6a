import { randomUUID } from 'node:crypto';
import { lstat, readdir, rename, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { isKitError, systemCodeOf, withLock } from '@jules-kit/core/internal';

export interface EvictOptions {
  maxBytes: number;
  /** Paths that stay whatever their size. */
  keep?: readonly string[];
  /** A folder marked as used this recently stays, because another process may be reading it. */
  minIdleMs?: number;
}

const DISCARDED = '.discarded';

/** Other processes add and remove files at any time. */
function unlessGone(error: unknown): undefined {
  if (systemCodeOf(error) !== 'ENOENT') throw error;
  return undefined;
}

/** The bytes of all files under a path. Links are not followed. */
export async function folderSize(path: string): Promise<number> {
  const stats = await lstat(path).catch(unlessGone);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const names = (await readdir(path).catch(unlessGone)) ?? [];
  const sizes = await Promise.all(names.map((name) => folderSize(join(path, name))));
  return sizes.reduce((sum, size) => sum + size, 0);
}

export async function markUsed(folder: string): Promise<void> {
  const now = new Date();
  await utimes(folder, now, now).catch(unlessGone);
}

/** Removes a folder so that nobody sees it half gone, even if this process is killed. */
export async function discardFolder(folder: string): Promise<void> {
  const discarded = `${folder}.${randomUUID()}${DISCARDED}`;
  await rename(folder, discarded).catch(unlessGone);
  await rm(discarded, { recursive: true, force: true, maxRetries: 3 });
}

/**
 * Removes the least recently used folders in `root` until the rest fit, and returns their paths.
 * One that is held with `withLock(folder)` stays.
 */
export async function evictFolders(root: string, options: EvictOptions): Promise<string[]> {
  const { maxBytes, keep = [], minIdleMs = 3_600_000 } = options;
  const entries = (await readdir(root, { withFileTypes: true }).catch(unlessGone)) ?? [];
  const usedAt = async (path: string): Promise<number> =>
    (await lstat(path).catch(unlessGone))?.mtimeMs ?? 0;
  const folders = await Promise.all(
    entries
      .filter((entry) => entry.isDirectory() && !entry.name.endsWith('.lock'))
      .map(({ name }) => join(root, name))
      .map(async (path) => ({ path, used: await usedAt(path), size: await folderSize(path) })),
  );
  let total = folders.reduce((sum, { size }) => sum + size, 0);
  const removed: string[] = [];
  for (const { path, size } of folders.sort((a, b) => a.used - b.used)) {
    if (total <= maxBytes) break;
    if (keep.includes(path)) continue;
    const evict = async (): Promise<void> => {
      const inUse = minIdleMs > 0 && Date.now() - (await usedAt(path)) < minIdleMs;
      if (inUse && !path.endsWith(DISCARDED)) return;
      await discardFolder(path);
      removed.push(path);
      total -= size;
    };
    await withLock(path, evict, { waitMs: 0 }).catch((error: unknown) => {
      if (!isKitError(error, 'LOCKED')) throw error;
    });
  }
  return removed;
}
