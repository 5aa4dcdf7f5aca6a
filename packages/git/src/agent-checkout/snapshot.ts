import { randomUUID } from 'node:crypto';
import { isKitError } from '@jules-kit/core';
import { gitFailure } from '../plumbing/failure.js';
import { asLines, isObjectId } from '../plumbing/repository.js';
import { type ConfinedCheckout, runConfined } from './run-confined.js';

/** What git reports of an agent's checkout. None of it is trusted. */
export interface Snapshot {
  tree: string;
  /** Its head, and the other side of an unfinished merge. */
  parents: string[];
  pack: Buffer;
  /** The paths that its index has as conflicts. */
  unmerged: string[];
  /** Submodules with work in them, which belongs to another repository. */
  dirtySubmodules: string[];
}

const EMPTY_BLOB = 'e69de29bb2d1d6434b8b29ae775ad8c2e48c5391';

// Latin-1 keeps the bytes of a name that is not UTF-8.
const toUnicode = (text: string): string => Buffer.from(text, 'latin1').toString();
const pathOf = (entry: string): string => entry.slice(entry.indexOf('\t') + 1);

async function fields(place: ConfinedCheckout, args: string[]): Promise<string[]> {
  return (await runConfined(place, ['git', ...args])).toString('latin1').split('\0').slice(0, -1);
}

async function setEntries(place: ConfinedCheckout, entries: string[]): Promise<void> {
  if (entries.length === 0) return;
  const input = Buffer.from(entries.map((entry) => `${entry}\0`).join(''), 'latin1');
  await runConfined(place, ['git', 'update-index', '-z', '--index-info'], input);
}

/** Those of the base's submodules that the agent has left as submodules. */
async function submodulesOf(place: ConfinedCheckout): Promise<string[]> {
  const { submodules } = place.checkout;
  if (submodules.length === 0) return [];
  const paths = submodules.map((path) => `:(literal)${path}`);
  const entries = await fields(place, ['ls-files', '--stage', '-z', '--', ...paths]);
  return entries
    .filter((entry) => entry.startsWith('160000 '))
    .map(pathOf)
    .map(toUnicode);
}

async function dirtyAmong(place: ConfinedCheckout, submodules: string[]): Promise<string[]> {
  if (submodules.length === 0) return [];
  const { start, baseTip } = place.checkout;
  const status = ['status', '--porcelain=v2', '-z', '--ignore-submodules=none', '--'];
  const entries = await fields(place, [
    ...status,
    ...submodules.map((path) => `:(literal)${path}`),
  ]);
  // Their folders hold the base's commits, which on a branch of its own may be other ones.
  const isDirty = start === baseTip ? /^1 .. S(?!\.{3})/ : /^1 .. S.(?!\.{2})/;
  return entries
    .filter((entry) => isDirty.test(entry))
    .map((entry) => toUnicode(entry.split(' ').slice(8).join(' ')));
}

async function stageAll(place: ConfinedCheckout, submodules: string[]): Promise<void> {
  const others = await fields(place, ['ls-files', '--others', '--exclude-standard', '-z']);
  // Git would record a repository that the agent made in a folder as a link to nowhere. With an
  // entry under it, even one whose file does not exist, it is an ordinary folder.
  const nested = others.filter((path) => path.endsWith('/'));
  await setEntries(
    place,
    nested.map((path) => `100644 ${EMPTY_BLOB}\t${path}${randomUUID()}`),
  );
  const leftOut = submodules.map((path) => `:(exclude,literal)${path}`);
  await runConfined(place, ['git', 'add', '--all', '--', '.', ...leftOut]);
}

async function writeTree(place: ConfinedCheckout, submodules: string[]): Promise<string> {
  await stageAll(place, submodules).catch(async (error: unknown) => {
    if (!isKitError(error) || !error.message.includes('index.lock')) throw error;
    // The agent was killed in the middle of a git command.
    await runConfined(place, ['rm', '-f', '.git/index.lock']);
    await stageAll(place, submodules);
  });
  const tree = (await runConfined(place, ['git', 'write-tree'])).toString().trim();
  if (!isObjectId(tree)) throw gitFailure(['write-tree'], 'it named no tree');
  return tree;
}

/** Reads a checkout with git inside the sandbox, where its hooks, settings and links can do no harm. */
export async function takeSnapshot(place: ConfinedCheckout): Promise<Snapshot> {
  const { start, merge } = place.checkout;
  const conflicts = merge ? await fields(place, ['ls-files', '--unmerged', '-z']) : [];
  const submodules = await submodulesOf(place);
  const heads = asLines(['HEAD^{commit}', 'MERGE_HEAD^{commit}']);
  const [found, dirtySubmodules, tree] = await Promise.all([
    runConfined(place, ['git', 'cat-file', '--batch-check=%(objectname)'], heads),
    dirtyAmong(place, submodules),
    writeTree(place, submodules),
  ]);
  // Staging marked the conflicts as resolved, and a later turn has to see them again.
  const unmerged = [...new Set(conflicts.map(pathOf))];
  await setEntries(place, [...unmerged.map((path) => `0 ${EMPTY_BLOB}\t${path}`), ...conflicts]);

  const parents = found.toString().split('\n').slice(0, 2).filter(isObjectId);
  const pack = await runConfined(
    place,
    ['git', 'pack-objects', '--quiet', '--revs', '--local', '--stdout'],
    asLines([tree, ...parents, `^${start}`, `^${start}^{tree}`]),
  );
  return { tree, parents, pack, unmerged: unmerged.map(toUnicode), dirtySubmodules };
}
