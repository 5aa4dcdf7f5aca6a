import { existsSync } from 'node:fs';
import { lstat, lutimes, readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { isRecord, parseJson } from '@jules-kit/core/internal';
import { type Files, type Footprint, lineage } from './inputs.js';

const GIT_HEAD = '.git/HEAD';

/** An install that reads one of these runs the project's own code, which can depend on anything. */
const BUILD_FILE = /^(?:pyproject\.toml|setup\.py|binding\.gyp|\.pnpmfile\.[cm]js)$/;
const INSTALL_SCRIPT =
  /^(?:(?:pre|post)?(?:install|prepare|dependencies)|prepublish|pnpm:devPreinstall)$/;

/** Gives the time of the path's last change, which this itself moves. */
async function markUnread(path: string): Promise<bigint> {
  await lutimes(path, 0, (await lstat(path)).mtime);
  return (await lstat(path, { bigint: true })).ctimeNs;
}

async function wasRead(path: string): Promise<boolean> {
  return (await lstat(path)).atimeMs > 0;
}

/** False on a file system that is mounted with `noatime` or `nodiratime`. */
async function recordsReads(checkout: string): Promise<boolean> {
  const [file, folder] = [join(checkout, GIT_HEAD), join(checkout, '.git')];
  await Promise.all([file, folder].map(markUnread));
  await Promise.all([readFile(file), readdir(folder)]);
  return (await wasRead(file)) && wasRead(folder);
}

async function runsOwnCode(checkout: string, path: string): Promise<boolean> {
  const name = posix.basename(path);
  if (!/^package\.(?:json5?|yaml)$/.test(name)) return BUILD_FILE.test(name);
  const manifest = parseJson(await readFile(join(checkout, path), 'utf8'));
  if (!isRecord(manifest)) return true;
  const scripts = isRecord(manifest.scripts) ? Object.keys(manifest.scripts) : [];
  // npm builds with a binding.gyp even where no script says so.
  const isAddon = existsSync(join(checkout, posix.dirname(path), 'binding.gyp'));
  return isAddon || scripts.some((script) => INSTALL_SCRIPT.test(script));
}

const holdsPackages = (folder: string): boolean =>
  posix.basename(folder) === 'node_modules' || existsSync(join(folder, 'pyvenv.cfg'));

/**
 * Starts to watch a fresh checkout, by its access times. After an install, the returned function
 * gives its footprint, or throws the reason why that install has to run every time.
 */
export async function watchCheckout(
  checkout: string,
  files: Files,
): Promise<() => Promise<Footprint>> {
  const at = (path: string): string => join(checkout, path);
  const tracked = new Set([...files.keys()].flatMap(lineage));
  const folders = ['.', ...[...tracked].filter((path) => !files.has(path))];
  const watched = [...files.keys(), GIT_HEAD];
  const canWatch = await recordsReads(checkout);
  const changeTimes = await Promise.all(watched.map(at).map(markUnread));
  await Promise.all(folders.map(at).map(markUnread));
  const readAmong = async (paths: string[]): Promise<string[]> => {
    const marks = await Promise.all(paths.map(at).map(wasRead));
    return paths.filter((_, index) => marks[index]);
  };

  return async () => {
    if (!canWatch) throw new Error('this file system does not record which files are read');
    for (const [index, path] of watched.entries()) {
      const stats = await lstat(at(path), { bigint: true }).catch(() => undefined);
      if (stats?.ctimeNs !== changeTimes[index]) throw new Error(`it changes ${path}`);
    }
    const [read, listed] = [await readAmong(watched), await readAmong(folders)];
    if (read.includes(GIT_HEAD)) throw new Error('it runs git');
    for (const path of read)
      if (await runsOwnCode(checkout, path)) throw new Error(`it runs code from ${path}`);
    const entries = await Promise.all(
      folders.map(async (folder) =>
        (await readdir(at(folder))).map((name) => posix.join(folder, name)),
      ),
    );
    const outputs = entries.flat().filter((path) => !tracked.has(path) && path !== '.git');
    const other = outputs.find((path) => !holdsPackages(at(path)));
    if (other) throw new Error(`it writes ${other}`);
    return { files: read, folders: listed, outputs };
  };
}
