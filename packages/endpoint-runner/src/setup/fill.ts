import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, oneLine } from '@jules-kit/core/internal';
import { runShell } from '@jules-kit/sandbox';
import { splitInstall } from './commands.js';
import { type Archive, type Entry, pack, type Selection } from './entry.js';
import { type Files, type Footprint, finderOf, inputsOf } from './inputs.js';
import { findMentions, hasPlainPaths } from './relocate.js';
import { type Place, runtimeOf } from './tools.js';
import { watchCheckout } from './watch.js';

/** Where package managers keep, in a home, what they download. None holds a project's own build. */
export const DOWNLOAD_FOLDERS = [
  '.npm/_cacache',
  '.cache/node/corepack',
  '.cache/node-gyp',
  '.cache/pnpm',
  '.local/share/pnpm/store',
  '.cache/yarn',
  '.yarn/berry/cache',
  '.bun/install/cache',
  '.cache/pip',
  '.cache/uv',
  '.cache/pypoetry/artifacts',
  '.cache/pypoetry/cache',
  'go/pkg/mod',
  '.cargo/registry',
  '.cargo/git',
  '.gradle/caches/modules-2',
  '.gradle/wrapper',
];

const NOT_INSTALLED = [...DOWNLOAD_FOLDERS, '.npm'];

export interface Fill {
  /** A fresh checkout of the base, with an empty home. */
  place: Place;
  files: Files;
  setup: string;
  /** Where the archives go. */
  folder: string;
  maxArchiveBytes: number;
  note(text: string): Promise<void> | void;
}

async function archive(
  { place, folder, maxArchiveBytes: maxBytes }: Fill,
  name: string,
  selection: Selection,
  mentions: string[] = [],
): Promise<Archive[]> {
  if (selection.paths.length === 0) return [];
  const sha256 = await pack(place, { ...selection, path: join(folder, name), maxBytes });
  return [{ name, root: selection.root, sha256, mentions }];
}

async function keepInstalled(
  fill: Fill,
  watched: Footprint,
  runtime: string,
): Promise<Entry['installed']> {
  const { checkout, home } = fill.place.folders;
  const from = { checkout, home };
  if (!hasPlainPaths(from)) throw new Error('the temporary folder has an unusual name');
  const inHome = (await readdir(home)).filter((name) => !NOT_INSTALLED.includes(name));
  const archives: Archive[] = [];
  // A file system that clones a file, as Btrfs and XFS do, does not mark it as read.
  const originalsOf = finderOf(fill.files);
  const copied = new Set<string[]>();
  for (const part of [
    { root: 'checkout' as const, paths: watched.outputs },
    { root: 'home' as const, paths: inHome, leftOut: NOT_INSTALLED },
  ]) {
    const mentions = await findMentions(from, part, (content) => copied.add(originalsOf(content)));
    archives.push(...(await archive(fill, `${part.root}.tar`, part, mentions)));
  }
  const footprint = { ...watched, files: [...watched.files, ...[...copied].flat()] };
  return { archives, footprint, inputs: inputsOf(fill.files, footprint), runtime, from };
}

/** Runs the base's set-up and packs what it gave. Undefined if it failed before it gave anything. */
export async function fillEntry(
  fill: Fill,
): Promise<Pick<Entry, 'downloads' | 'installed'> | undefined> {
  const { sandbox, folders, signal } = fill.place;
  const passes = async (command: string): Promise<boolean> => {
    const exitCode = await runShell(sandbox, { command, folders, signal, onOutput: () => {} });
    signal.throwIfAborted();
    return exitCode === 0;
  };
  const without = (what: string) => async (error: unknown) => {
    signal.throwIfAborted();
    await fill.note(`${what}, because ${oneLine(messageOf(error))}.`);
    return undefined;
  };

  const { install, rest } = splitInstall(fill.setup);
  let installed: Entry['installed'];
  if (install) {
    const runtime = await runtimeOf(fill.place, install);
    const watching = watchCheckout(folders.checkout, fill.files);
    await watching.catch(() => {});
    if (!(await passes(install))) return undefined;
    installed = await watching
      .then(async (footprintOf) => keepInstalled(fill, await footprintOf(), runtime))
      .catch(without('The install will run every time'));
  }
  if (rest && !(await passes(rest)) && !install) return undefined;
  const paths = DOWNLOAD_FOLDERS.filter((name) => existsSync(join(folders.home, name)));
  const downloads = await archive(fill, 'downloads.tar', { root: 'home', paths }).catch(
    without('What the set-up downloads is not kept'),
  );
  // What was installed may rest on what was downloaded.
  return downloads ? { downloads, installed } : { downloads: [] };
}
