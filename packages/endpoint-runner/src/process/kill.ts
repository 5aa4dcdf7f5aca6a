import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { systemClock, systemCodeOf } from '@jules-kit/core';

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
function readProcessFile(pid: string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function findMarked(marker: string, since: number): number[] {
  const earliest =
    (uptime() - (Date.now() - since) / 1000 - CLOCK_SLACK_SECONDS) * TICKS_PER_SECOND;
  const children = new Map<number, number[]>();
  const found = new Set<number>();
  for (const pid of readdirSync('/proc').filter((name) => /^\d+$/.test(name))) {
    const stat = readProcessFile(pid, 'stat');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, parent, startedAt] = [fields[0], Number(fields[1]), Number(fields[19])];
    if (state === 'Z' || !(startedAt >= earliest)) continue;
    children.set(parent, [...(children.get(parent) ?? []), Number(pid)]);
    if (readProcessFile(pid, 'environ').split('\0').includes(marker)) found.add(Number(pid));
  }
  for (const pid of found) for (const child of children.get(pid) ?? []) found.add(child);
  return [...found];
}

/**
 * Ends the processes started after `since` that inherited the variable `marker`, and their
 * children. This reaches daemons that left their group, and orphans of a crash. Linux only.
 */
export async function killMarked(marker: string, since: number): Promise<void> {
  if (process.platform !== 'linux') return;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const pids = findMarked(marker, since);
    if (pids.length === 0) return;
    for (const pid of pids) signalProcess(pid, 'SIGKILL');
    await systemClock.sleep(5);
  }
}
