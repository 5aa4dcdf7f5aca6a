import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { shellQuote } from '@jules-kit/core';
import type { Emulator } from '@jules-kit/emulator';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { canTestWith } from './programs.js';
import { binaryPath, newUser, SCRIPTED_AGENT, type User } from './user.js';

export const SCRIPTED_AGENT_COMMAND = [process.execPath, SCRIPTED_AGENT].map(shellQuote).join(' ');

function inspect(read: () => string): string {
  try {
    return read();
  } catch {
    // The process has ended, or is another user's.
    return '';
  }
}

/** The processes that work in a folder or name it in their arguments. Linux only. */
export function processesUnder(folder: string): { pid: number; command: string }[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({
      pid: Number(pid),
      command: inspect(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8')).replaceAll('\0', ' '),
      cwd: inspect(() => readlinkSync(`/proc/${pid}/cwd`)),
    }))
    .filter(({ command, cwd }) => cwd.startsWith(folder) || command.includes(folder))
    .filter(({ command }) => !/^(?:\S*sh -c command -p )?rm -rf/.test(command))
    .map(({ pid, command }) => ({ pid, command }));
}

/** Kills those of them whose command line holds `word`. */
export function killUnder(folder: string, word: string): void {
  for (const { pid, command } of processesUnder(folder))
    if (command.includes(word)) inspect(() => String(process.kill(pid, 'SIGKILL')));
}

/** A person with no Jules key or address, whose sessions run the scripted agent on our server. */
export function newAgentUser(emulator: Emulator, variables: User['env'] = {}): User {
  const user = newUser({
    ...emulator.env,
    JULES_BASE_URL: undefined,
    JULES_API_KEY: undefined,
    JULES_AGENT_COMMAND: SCRIPTED_AGENT_COMMAND,
    JULES_AGENT_SANDBOX: canTestWith('bwrap') ? undefined : 'off',
    GITHUB_PACE_MS: '0',
    ...variables,
  });
  onTestFinished(async () => {
    const args = [binaryPath('jules'), 'serve', '--stop'];
    await execa(process.execPath, args, { env: user.env, extendEnv: false, cwd: user.home });
  });
  return user;
}
