import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { KitError, messageOf, WRITE_ADVICE } from './errors.js';

export interface WriteOptions {
  /** Only the user can read the file and the folders made for it. */
  private?: boolean;
  /** False skips the flush to disk, for caches. */
  durable?: boolean;
}

/** Writes the whole file or nothing, and makes its folder. */
export async function writeFileSafely(
  path: string,
  data: string | Buffer,
  options: WriteOptions = {},
): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  try {
    await mkdir(dirname(path), { recursive: true, mode: options.private ? 0o700 : undefined });
    await writeFileAtomic(path, data, {
      fsync: options.durable ?? true,
      ...(options.private && { mode: 0o600 }),
    });
  } catch (error) {
    throw new KitError('WRITE_FAILED', `Cannot write ${path}: ${messageOf(error)}`, {
      recoverable: true,
      suggestion: WRITE_ADVICE,
      cause: error,
    });
  }
}
