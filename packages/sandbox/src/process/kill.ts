import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { resolve } from 'node:path';
import { digest, systemClock, systemCodeOf } from '@jules-kit/core/internal';
import type { RunFolders } from '../types.js';

export const MARKER = 'JULES_RUN_ID';
const TICKS_PER_SECOND = 100;
const CLOCK_SLACK_SECONDS = 5;
const MAX_ROUNDS = 100;

/** Sends a signal, and tells whether the process or group exists. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal);
  } catch (error) {
    return systemCodeOf(error) !== 'ESRCH';
  }
}

/** Ends a process that was spawned detached, and everything in its group. */
export function killGroup(pid: number): void {
  if (process.platform === 'win32') {
    spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
  } else signalProcess(-pid, 'SIGKILL');
}

/** Processes end at any time, and other users' are closed to us. */
function readProcessFile(pid: string | number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of a process's status that follow its name, or none once it has ended. */
function statusOf(pid: string | number): string[] {
  const stat = readProcessFile(pid, 'stat');
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat === '' || fields[0] === 'Z' ? [] : fields;
}

/** Waits for a process that is being killed and is not our child. Linux only. */
export async function waitUntilGone(pid: number): Promise<void> {
  for (let round = 0; round < MAX_ROUNDS && statusOf(pid).length > 0; round++) {
    await systemClock.sleep(1 + round);
  }
}

function findMarked(mark: string, since: number): number[] {
  const earliest =
    (uptime() - (Date.now() - since) / 1000 - CLOCK_SLACK_SECONDS) * TICKS_PER_SECOND;
  const children = new Map<number, number[]>();
  const found = new Set<number>();
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const fields = statusOf(pid);
    const [parent, startedAt] = [Number(fields[1]), Number(fields[19])];
    if (!(startedAt >= earliest)) continue;
    children.set(parent, [...(children.get(parent) ?? []), Number(pid)]);
    const variables = `\0${readProcessFile(pid, 'environ')}`;
    if (variables.includes(`\0${MARKER}=${mark}`)) found.add(Number(pid));
  }
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

/**
 * Ends the processes started after `since` whose marker begins with `mark`, and their
 * children. This reaches daemons that left their group, and orphans of a crash. Linux only.
 */
export async function killMarked(mark: string, since: number): Promise<void> {
  if (process.platform !== 'linux') return;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const pids = findMarked(mark, since);
    if (pids.length === 0) return;
    for (const pid of pids) signalProcess(pid, 'SIGKILL');
    await systemClock.sleep(5);
  }
}

/** How the marker of every process in these folders begins. */
export function markOf({ checkout }: Pick<RunFolders, 'checkout'>): string {
  return digest(resolve(checkout)).slice(0, 16);
}

/** Ends every process that was started in these folders, also by an owner that was killed. */
export function killLeftovers(folders: Pick<RunFolders, 'checkout'>): Promise<void> {
  return killMarked(markOf(folders), 0);
}
