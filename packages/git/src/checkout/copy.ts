import { randomUUID } from 'node:crypto';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { runGit } from '../plumbing/run-git.js';
import { isolated } from './isolation.js';
import type { CheckoutRequest } from './types.js';

const objectsOf = (folder: string): string => join(folder, '.git', 'objects');

/**
 * Clones without writing files. A local clone gets every object, whether or not a ref leads to it.
 * Resolves to the folder that holds them.
 */
export async function copyRepository(request: CheckoutRequest, gitDir: string): Promise<string> {
  const { folder, readOnlyFolder } = request;
  const clone = ['clone', '--quiet', '--local', '--no-checkout'];
  // Files have another owner as a sandbox sees them, which git would take for a change to each.
  clone.push(readOnlyFolder ? '--config=core.checkStat=minimal' : '--no-hardlinks');
  await runGit([...clone, '--', gitDir, folder], isolated(request));
  return readOnlyFolder ? borrowObjects(folder, readOnlyFolder) : objectsOf(folder);
}

/**
 * Moves the hard-linked objects out of the checkout. They outlast a repack or removal of the
 * source.
 */
export async function borrowObjects(folder: string, readOnlyFolder: string): Promise<string> {
  const objects = objectsOf(folder);
  const borrowed = resolve(readOnlyFolder, randomUUID());
  await rename(objects, borrowed);
  await mkdir(join(objects, 'info'), { recursive: true });
  await writeFile(join(objects, 'info', 'alternates'), `${borrowed}\n`);
  return borrowed;
}
