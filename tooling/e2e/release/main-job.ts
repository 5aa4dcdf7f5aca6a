import { writeFiles, newUser, testEmulator } from '@jules-kit/e2e';
import { execa } from 'execa';
import { expect } from 'vitest';

/** Takes a task to merged code with installed binaries. `launch` gives a binary's command line. */
export async function expectMainJobToRun(launch: (binary: string) => string[], variables = {}) {
  const emulator = await testEmulator({
    repositories: { 'acme/shop': {} },
    agent: () => ({ edits: { 'cart.txt': 'fixed\n' } }),
  });
  const { cwd, env } = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', ...variables });
  writeFiles(cwd, { 'tasks/cart.yaml': 'title: Cart\nprompt: Fix the cart\nsource: acme/shop\n' });
  const json = async (binary, ...args) => {
    const [file, ...before] = launch(binary);
    const { stdout } = await execa(file, [...before, ...args, '--json'], {
      cwd,
      env,
      extendEnv: false,
    });
    return JSON.parse(stdout);
  };

  const { results } = await json('jules-dispatch', 'batch');
  const [{ sessionId }] = results;
  expect((await json('jules-dispatch', 'wait', sessionId, '--interval', '1000')).completed).toEqual(
    [sessionId],
  );
  const check = await json(
    'jules-merge',
    'check-conflicts',
    '--repo',
    'acme/shop',
    '--session',
    sessionId,
  );
  expect(check.data.status).toBe('clean');
  expect((await json('jules-merge', 'init')).success).toBe(true);
  expect((await json('jules', 'prs', 'merge', '1', '--repo', 'acme/shop')).state).toBe('merged');
  expect(String(await emulator.repository('acme/shop').read('cart.txt'))).toBe('fixed\n');
}
