import { readFileSync, writeFileSync } from 'node:fs';

export interface Usage {
  /** Given by a process that times its own work. */
  ms?: number;
  cpuMs: number;
  peakBytes: number;
}

/** On Linux, `maxRSS` starts at the parent's peak, and the parent holds the emulator. */
function peakKibibytes(): number {
  if (process.platform !== 'linux') return process.resourceUsage().maxRSS;
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))?.[1]);
}

/** Leaves what this process has used so far where the benchmark looks for it. */
export function reportUsage(ms?: number): void {
  const { user, system } = process.cpuUsage();
  const usage: Usage = { ms, cpuMs: (user + system) / 1000, peakBytes: peakKibibytes() * 1024 };
  writeFileSync(setting('BENCH_USAGE_FILE'), JSON.stringify(usage));
}

export function setting(name: string): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`${name} is not set; the benchmark starts this file.`);
  return value;
}
