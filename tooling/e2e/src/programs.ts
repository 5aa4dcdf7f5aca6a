import { spawnSync } from 'node:child_process';

/** Whether tests that need a program should run. CI installs them all, so there none is skipped. */
export function canTestWith(program: string): boolean {
  if (process.env.JULES_KIT_ALL_TOOLS === '1') return true;
  return spawnSync(program, ['--version']).error === undefined;
}
