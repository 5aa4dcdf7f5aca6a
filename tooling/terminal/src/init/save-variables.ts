import { existsSync } from 'node:fs';
import { readOptionalTextFile, writeFileSafely } from '@jules-kit/core/internal';
import { withVariables } from '../env-file.js';

export interface SaveOptions {
  /** What a new file starts with. */
  template?: string;
  /** Keep a copy of a file that changes. */
  backUp?: boolean;
}

async function backUp(path: string, text: string): Promise<string> {
  let copy = `${path}.backup`;
  for (let count = 1; existsSync(copy); count++) copy = `${path}.backup.${count}`;
  await writeFileSafely(copy, text, { private: true });
  return copy;
}

/** Sets variables in a dotenv file that only its owner can read. */
export async function saveVariables(
  path: string,
  values: Record<string, string>,
  options: SaveOptions = {},
): Promise<{ created: boolean; backupPath?: string }> {
  const before = await readOptionalTextFile(path);
  const after = withVariables(before ?? options.template ?? '', values);
  const backupPath =
    options.backUp && before && before !== after ? await backUp(path, before) : undefined;
  await writeFileSafely(path, after, { private: true });
  return { created: before === undefined, backupPath };
}
