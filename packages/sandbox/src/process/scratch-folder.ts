import { lstat, mkdir, mkdtemp, readdir, realpath } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { digest } from '@jules-kit/core/internal';
import type { RunFolders } from '../types.js';
import { killMarked, MARKER, markOf, signalProcess } from './kill.js';
import { removeFolder } from './remove-folder.js';

const NAME = /^jules-(?:run|logs)-(\d+)-(\w{4})(\w{4})-\w{6}$/;

// Containers can share a folder but not process ids, and a restarted one gets the same id again.
const hostTag = (): string => digest(hostname()).slice(0, 4);
const startTag = (): string => digest(performance.timeOrigin).slice(0, 4);

/** A private folder whose name tells which process owns it, and the processes that work in it. */
export class ScratchFolder {
  private constructor(
    readonly path: string,
    private readonly createdAt: number,
  ) {}

  static async create(parent: string, kind: 'run' | 'logs'): Promise<ScratchFolder> {
    await mkdir(parent, { recursive: true, mode: 0o700 });
    const prefix = `jules-${kind}-${process.pid}-${hostTag()}${startTag()}-`;
    return new ScratchFolder(await mkdtemp(join(await realpath(parent), prefix)), Date.now());
  }

  /** Removes this user's folders in `parent` whose owner has gone. Live runners keep theirs. */
  static async removeLeftovers(parent: string): Promise<void> {
    const removeIfOrphan = async (name: string): Promise<void> => {
      const [, pid, host, start] = NAME.exec(name) ?? [];
      if (host !== hostTag()) return;
      const alive =
        Number(pid) === process.pid ? start === startTag() : signalProcess(Number(pid), 0);
      if (alive) return;
      const stats = await lstat(join(parent, name));
      if (!stats.isDirectory() || stats.uid !== (process.getuid?.() ?? stats.uid)) return;
      await new ScratchFolder(join(await realpath(parent), name), stats.birthtimeMs).remove();
    };
    const names = await readdir(parent).catch((): string[] => []);
    // Another runner may be removing the same folder, and a failed removal must not stop this run.
    await Promise.allSettled(names.filter((name) => NAME.test(name)).map(removeIfOrphan));
  }

  /** Where a run's folders go. They are not made here. */
  get folders(): RunFolders {
    const inside = (name: string): string => join(this.path, name);
    return {
      checkout: inside('repo'),
      home: inside('home'),
      temp: inside('tmp'),
      readOnly: inside('read-only'),
    };
  }

  /** The variable that ties a process to this folder. */
  get marker(): Record<string, string> {
    return { [MARKER]: markOf(this.folders) };
  }

  async remove(): Promise<void> {
    await killMarked(markOf(this.folders), this.createdAt);
    await removeFolder(this.path);
  }
}
