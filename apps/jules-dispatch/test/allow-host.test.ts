import { canTestWith, connectHost, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { describe, expect, test } from 'vitest';

const REPO = 'acme/shop';

/** A project whose tests pass only if they reach the emulator's port. */
async function project() {
  const emulator = await testEmulator({
    repositories: { [REPO]: {} },
    agent: () => ({ edits: { a: 'x' } }),
    mergeableNullReads: 0,
  });
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO });
  const { host, hostname, port } = new URL(emulator.url);
  const states = () => emulator.github.pulls(REPO).map(({ state }) => state);
  return { emulator, user, states, host, command: `: < /dev/tcp/${hostname}/${port}` };
}

describe.runIf(canTestWith('bwrap'))('--allow-host opens a port to the tests', () => {
  test('of run', async () => {
    const { user, states, host, command } = await project();
    writeFiles(user.cwd, { 'tasks/a.yaml': 'title: A\nprompt: Do it\n' });
    const args = ['run', '--interval', '50', '--merge', '--test', command, '--allow-host', host];
    await user.run('jules-dispatch', args);
    expect(states()).toEqual(['merged']);
  });

  test('of the land toolset', async () => {
    const { emulator, user, states, host, command } = await project();
    await emulator.jules.runSession({ repo: REPO, autoPr: true, script: { edits: { a: 'x' } } });
    const land = async (...flags) => {
      const { call } = await connectHost(user, 'jules-dispatch', [
        'mcp',
        '--toolsets',
        'land',
        '--untested',
        ...flags,
      ]);
      await call('jules_land', { repo: REPO, test: command, merge: true });
      return states();
    };
    expect(await land()).toEqual(['open']);
    expect(await land('--allow-host', host)).toEqual(['merged']);
  });
});
