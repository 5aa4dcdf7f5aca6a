import { connectHost, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';

test('a retry whose run cannot begin leaves its task failed, to be retried again', async () => {
  let script: object = { fail: 'No disk' };
  const emulator = await testEmulator({
    repositories: { [REPO]: {} },
    agent: () => script,
    mergeableNullReads: 0,
  });
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO });
  writeFiles(user.cwd, { 'tasks/a.yaml': 'title: a\nprompt: Do a\n' });
  const flags = ['--interval', '50', '--untested'];
  await user.run('jules-dispatch', ['run', ...flags]);
  await emulator.repository(REPO).commit({ 'jules-kit.yaml': 'tset: x\n' });
  const { call } = await connectHost(user, 'jules-dispatch', [
    'mcp',
    '--toolsets',
    'run',
    ...flags,
  ]);
  const counts = async () => (await call('jules_run_report', { wait: true })).data.counts;

  expect((await call('jules_retry', { failed: true })).error.message).toContain('jules-kit.yaml');
  expect(await counts()).toEqual({ failed: 1 });
  expect((await user.run('jules-dispatch', ['retry', '--failed'])).stderr).toContain('tset');
  expect(await counts()).toEqual({ failed: 1 });

  await emulator.repository(REPO).commit({ 'jules-kit.yaml': null });
  script = { edits: { a: 'x' } };
  expect((await user.run('jules-dispatch', ['retry', '--failed'])).exitCode).toBe(0);
  expect(emulator.jules.sessions()).toHaveLength(2);
});
