import { newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';

async function queuedTask() {
  const emulator = await testEmulator({ repositories: { [REPO]: {} }, mergeableNullReads: 0 });
  emulator.repository(REPO).rules = { main: { mergeQueue: true } };
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO });
  writeFiles(user.cwd, { 'tasks/a.yaml': 'title: a\nprompt: Do a\n' });
  await user.run('jules-dispatch', 'run --interval 50 --untested --merge --patience 0'.split(' '));
  const cancel = (env = {}) => user.run('jules-dispatch', ['cancel', 'last'], { env });
  return { emulator, user, cancel };
}

test('cancel says when the queue has merged the pull request, and the task is then merged', async () => {
  const { emulator, user, cancel } = await queuedTask();
  await emulator.github.drainQueue();
  expect((await cancel()).stdout).toMatch(/merged by the queue already.\nNo task/);
  const { tasks } = JSON.parse((await user.run('jules-dispatch', ['report', '--json'])).stdout);
  expect(tasks).toMatchObject([{ state: 'merged' }]);
});

test('cancel says when a pull request stays in the merge queue, and takes it out once it can', async () => {
  const { emulator, cancel } = await queuedTask();
  expect(await cancel({ GITHUB_TOKEN: 'wrong-token' })).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('may still be in the merge queue'),
  });
  expect((await cancel()).stdout).toContain('is out of the merge queue');
  expect(await emulator.github.drainQueue()).toEqual([]);
});
