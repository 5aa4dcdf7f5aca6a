import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { shellQuote } from '@jules-kit/core';
import { expect, onTestFinished, vi } from 'vitest';
import { tempFolder } from './temp.js';
import type { User } from './user.js';

export interface Terminal {
  screen: () => string;
  shows: (text: string) => Promise<void>;
  type: (...keys: string[]) => string;
}

export function eventually<Value>(check: () => Value | Promise<Value>): Promise<Value> {
  return vi.waitFor(check, { timeout: 60_000, interval: 50 });
}

/** Runs a program in a real terminal of 80 columns, which stays open after it. */
export function inTerminal(user: User, command: string[]): Terminal {
  const socket = join(tempFolder(), 'tmux');
  const env = { ...user.env, LANG: 'C.UTF-8', SHELL: '/bin/sh' };
  const tmux = (...args: string[]): string =>
    execFileSync('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], {
      cwd: user.cwd,
      env,
      encoding: 'utf8',
    });
  tmux(
    'new-session',
    '-d',
    '-x',
    '80',
    '-y',
    '50',
    `${command.map(shellQuote).join(' ')}; echo "exit $?"; cat`,
  );
  tmux('set-option', 'remain-on-exit', 'on');
  const processGroup = Number.parseInt(tmux('list-panes', '-F', '#{pane_pid}'), 10);
  onTestFinished(() => {
    // A hang-up alone lets the program write files while its folders are being removed.
    process.kill(-processGroup, 'SIGKILL');
    tmux('kill-server');
  });
  const screen = (): string => tmux('capture-pane', '-p', '-J');
  return {
    screen,
    shows: (text: string) => eventually(() => expect(screen()).toContain(text)),
    type: (...keys: string[]) => tmux('send-keys', ...keys),
  };
}
