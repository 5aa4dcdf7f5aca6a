import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

export interface PruneOptions {
  /** Files with other names are not ours, and stay. */
  names: RegExp;
  maxFiles: number;
  maxAgeMs?: number;
}

/** Removes a folder's oldest files past the limits. What cannot be removed is left for next time. */
export async function pruneFiles(
  folder: string,
  { names, maxFiles, maxAgeMs = Number.POSITIVE_INFINITY }: PruneOptions,
): Promise<void> {
  const paths = (await readdir(folder).catch(() => []))
    .filter((name) => names.test(name))
    .map((name) => join(folder, name));
  const files = await Promise.all(
    paths.map(async (path) => {
      // Another process may have just removed it.
      const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
      return { path, changedAt };
    }),
  );
  const old = files
    .sort((a, b) => b.changedAt - a.changedAt)
    .filter(({ changedAt }, index) => index >= maxFiles || Date.now() - changedAt > maxAgeMs);
  await Promise.allSettled(old.map(({ path }) => rm(path)));
}
