import { execFileSync } from 'node:child_process';
import {
  binaryPath,
  inTerminal,
  newUser,
  type RunOptions,
  testEmulator,
  type User,
} from '@jules-kit/e2e';
import type { EmulatorOptions } from '@jules-kit/emulator';
import { expect } from 'vitest';

export const repo = 'acme/shop';
export const HOLD = { workMs: Infinity };
export const SHOP = { repositories: { [repo]: { files: { 'cart.js': 'one\n' } } } };

/** An emulator that knows `acme/shop`, with git only when `repositories` is given, and a user. */
export async function setUp(options: EmulatorOptions = {}, variables: User['env'] = {}) {
  const emulator = await testEmulator(options);
  if (!options.repositories) emulator.addSource(repo);
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', TZ: 'UTC', ...variables });
  /** A string is split at spaces. */
  const jules = (args: string | string[], run?: RunOptions) =>
    user.run(
      'jules',
      [args].flatMap((given) => (typeof given === 'string' ? given.split(' ') : given)),
      run,
    );
  const text = async (args: string | string[], run?: RunOptions) => {
    const { exitCode, stdout, stderr } = await jules(args, run);
    expect({ exitCode, stderr: exitCode ? stderr : '' }).toEqual({ exitCode: 0, stderr: '' });
    return stdout;
  };
  const json = async (args: string | string[], run?: RunOptions) =>
    JSON.parse(await text(typeof args === 'string' ? `${args} --json` : [...args, '--json'], run));
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...args], {
      cwd: user.cwd,
      env: user.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  // From the folder, because a blocking git would wait for this process's own server.
  const clone = () => {
    const { path, cloneUrl } = emulator.repository(repo);
    git('clone', path, '.');
    git('remote', 'set-url', 'origin', cloneUrl);
  };
  const creates = () =>
    emulator.log.list({ method: 'POST', path: '/sessions' }).map(({ body }) => body);
  return { emulator, user, jules, text, json, git, clone, creates };
}

export function julesInTerminal(user: User, args: string) {
  return inTerminal(user, [process.execPath, binaryPath('jules'), ...args.split(' ')]);
}
