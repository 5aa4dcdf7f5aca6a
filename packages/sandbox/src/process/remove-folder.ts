import { execFile } from 'node:child_process';
import { rm } from 'node:fs/promises';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { invalid } from '@jules-kit/core/internal';

// Tools such as Go leave folders that their owner may not write to. Node's own removal also
// fails on very deep trees, and holds a whole node_modules in memory.
const REMOVE_SCRIPT =
  'command -p rm -rf "$0" 2>/dev/null || { [ -h "$0" ] || command -p chmod -R u+rwx "$0"; command -p rm -rf "$0"; }';

/** Removes a folder that an untrusted process has written to. Links are never followed. */
export async function removeFolder(path: string): Promise<void> {
  if (path === '') throw invalid('The path of the folder to remove is empty.');
  // A final slash would lead through a link, and a leading dash would be an option.
  const folder = resolve(path);
  if (process.platform === 'win32')
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  else await promisify(execFile)('/bin/sh', ['-c', REMOVE_SCRIPT, folder]);
}
