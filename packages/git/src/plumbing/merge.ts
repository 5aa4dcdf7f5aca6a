import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { digest, KitError } from '@jules-kit/core/internal';
import { readBlobs } from './blobs.js';
import { Fields, listFiles, type TreeEntry } from './history.js';
import { asLines, type GitRepository, isObjectId } from './repository.js';

/** A path that a merge left open, with its version in the common ancestor and on each side. */
export interface UnmergedPath {
  path: string;
  base?: TreeEntry;
  ours?: TreeEntry;
  theirs?: TreeEntry;
}

export interface MergeNote {
  /** Git's stable name for the kind of conflict, such as `modify/delete`. */
  type: string;
  paths: string[];
  text: string;
}

export interface MergeOutcome {
  ours: string;
  theirs: string;
  clean: boolean;
  /** With conflict markers in it unless the merge is clean. */
  tree: string;
  unmerged: UnmergedPath[];
  notes: MergeNote[];
}

const STAGES = { 1: 'base', 2: 'ours', 3: 'theirs' } as const;

/** Reads `<mode> <id> <stage>\t<path>` fields, as `merge-tree` and `ls-files -u` print them. */
export function readUnmerged(
  fields: Fields,
  rename: (path: string) => string = (path) => path,
): UnmergedPath[] {
  const paths = new Map<string, UnmergedPath>();
  while (fields.peek()) {
    const [, mode = '', id = '', stage, name = ''] =
      /^(\d+) (\w+) ([123])\t(.*)$/s.exec(fields.next()) ?? [];
    const path = rename(name);
    const side = STAGES[Number(stage) as keyof typeof STAGES];
    paths.set(path, { ...paths.get(path), path, [side]: { mode, id } });
  }
  return [...paths.values()];
}

function readOutcome(fields: Fields, ours: string, theirs: string): MergeOutcome {
  const clean = fields.next() === '1';
  const tree = fields.next();
  if (!isObjectId(tree)) throw new KitError('GIT_FAILED', 'git merge-tree gave no result.');
  // Git moves a file that is in the way to `<path>~<commit>`, a name that neither side has.
  const realPath = (path: string): string => path.replace(`~${ours}`, '').replace(`~${theirs}`, '');
  const unmerged = readUnmerged(fields, realPath);
  fields.next();
  const notes: MergeNote[] = [];
  while (fields.peek()) {
    const paths = Array.from({ length: Number(fields.next()) }, () => realPath(fields.next()));
    const type = /^CONFLICT ?\((.*)\)$/.exec(fields.next())?.[1];
    const text = fields.next().trim();
    if (type) notes.push({ type, paths, text });
  }
  fields.next();
  return { ours, theirs, clean, tree, unmerged, notes };
}

/** Merges each pair of commit ids in memory, all in one process. */
export async function mergePairs(
  git: GitRepository,
  pairs: readonly (readonly [ours: string, theirs: string])[],
): Promise<MergeOutcome[]> {
  if (pairs.length === 0) return [];
  const { stdout } = await git.run(
    ['merge-tree', '--write-tree', '--stdin', '-z', '--messages', '--allow-unrelated-histories'],
    { input: asLines(pairs.map((pair) => pair.join(' '))) },
  );
  const fields = new Fields(stdout);
  return pairs.map(([ours, theirs]) => readOutcome(fields, ours, theirs));
}

export async function mergePair(
  git: GitRepository,
  ours: string,
  theirs: string,
): Promise<MergeOutcome> {
  const [outcome] = await mergePairs(git, [[ours, theirs]]);
  if (!outcome) throw new KitError('GIT_FAILED', 'git merge-tree gave no result.');
  return outcome;
}

/**
 * Makes later merges follow the `.gitattributes` of a commit, as `git merge` on it would, or none.
 * Only git's own drivers count: any other is a command from somebody's settings.
 */
export async function useAttributesOf(git: GitRepository, commit?: string): Promise<void> {
  for (const name of await readdir(git.workTree)) {
    await rm(join(git.workTree, name), { recursive: true });
  }
  git.attributes = '';
  if (!commit) return;
  const files = [...(await listFiles(git, commit))].filter(
    ([path, { mode }]) =>
      /(?:^|\/)\.gitattributes$/.test(path) &&
      mode.startsWith('100') &&
      !/(?:^|\/)\.\.\/|\\/.test(path),
  );
  const blobs = await readBlobs(
    git,
    files.map(([, { id }]) => id),
  );
  for (const [path, { id }] of files) {
    const rules = blobs.get(id)?.toString('latin1') ?? '';
    if (!/merge|binary/.test(rules)) continue;
    const builtIn = rules.replace(/(?<=\smerge=)(?!(?:union|binary)(?:\s|$))\S+/g, 'text');
    await mkdir(dirname(join(git.workTree, path)), { recursive: true });
    await writeFile(join(git.workTree, path), builtIn, 'latin1');
    git.attributes = digest(git.attributes, path, id);
  }
}
