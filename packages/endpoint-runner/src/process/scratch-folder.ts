import { execFile } from 'node:child_process';
import { lstat, mkdir, mkdtemp, readdir, realpath, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { digest } from '@jules-kit/core';
import { killMarked, signalProcess } from './kill.js';

const MARKER = 'JULES_RUN_ID';
const NAME = /^jules-(?:run|logs)-(\d+)-(\w{4})(\w{4})-\w{6}$/;

// Containers can share a folder but not process ids, and a restarted one gets the same id again.
const hostTag = (): string => digest(hostname()).slice(0, 4);
const startTag = (): string => digest(performance.timeOrigin).slice(0, 4);

// Tools such as Go leave folders that their owner may not write to. Node's own removal also
// fails on very deep trees, and holds a whole node_modules in memory.
const REMOVE_SCRIPT =
  'command -p rm -rf "$0" 2>/dev/null || { command -p chmod -R u+rwx "$0"; command -p rm -rf "$0"; }';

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
      await new ScratchFolder(resolve(parent, name), stats.birthtimeMs).remove();
    };
    const names = await readdir(parent).catch((): string[] => []);
    // Another runner may be removing the same folder, and one that resists must not stop this one.
    await Promise.allSettled(names.filter((name) => NAME.test(name)).map(removeIfOrphan));
  }

  /** The variable that ties a process to this folder. */
  get marker(): Record<string, string> {
    return { [MARKER]: basename(this.path) };
  }

  killProcesses(): Promise<void> {
    return killMarked(`${MARKER}=${basename(this.path)}`, this.createdAt);
  }

  async remove(): Promise<void> {
    await this.killProcesses();
    if (process.platform === 'win32')
      await rm(this.path, { recursive: true, force: true, maxRetries: 5 });
    else await promisify(execFile)('/bin/sh', ['-c', REMOVE_SCRIPT, this.path]);
  }
}
