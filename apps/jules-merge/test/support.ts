import { spawnSync } from 'node:child_process';
import { newUser, type RunOptions, testEmulator } from '@jules-kit/e2e';
import type { Edits, EmulatorOptions } from '@jules-kit/emulator';

export const REPO = 'acme/shop';

/** A private repository, and a user who may read it. */
export async function setUp(files: Edits = { 'cart.js': 'one\n' }, options: EmulatorOptions = {}) {
  const emulator = await testEmulator({
    ...options,
    repositories: { [REPO]: { files, private: true } },
  });
  const repository = emulator.repository(REPO);
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0' });
  return {
    emulator,
    repository,
    user,
    run: (args: string[], options?: RunOptions) => user.run('jules-merge', args, options),
    session: (edits: Edits, autoPr = false, title?: string) =>
      emulator.jules.runSession({ repo: REPO, autoPr, title, script: { edits } }),
    cloneHere: () => spawnSync('git', ['clone', repository.path, '.'], { cwd: user.cwd }),
  };
}
