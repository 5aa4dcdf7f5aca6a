import { connectHost, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';
const SERVER = ['mcp', '--toolsets', 'land', '--no-sandbox'];

async function project() {
  const emulator = await testEmulator({
    repositories: { [REPO]: {} },
    agent: ({ title }) => ({ edits: { [title]: 'x' } }),
    mergeableNullReads: 0,
  });
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO });
  const propose = async (file: string) => {
    const seed = { repo: REPO, autoPr: true, script: { edits: { [file]: 'x' } } };
    return (await emulator.jules.runSession(seed)).pull!;
  };
  const landWith = async (...flags: string[]) => {
    const { call } = await connectHost(user, 'jules-dispatch', [...SERVER, ...flags]);
    return async (args = {}) => {
      const { pulls } = (await call('jules_land', { merge: true, sendBack: false, ...args })).data;
      return Object.fromEntries(pulls.map((one) => [one.number, one.hold?.reason ?? one.state]));
    };
  };
  return { user, propose, landWith };
}

test("a call's test command counts where the repository has none", async () => {
  const { propose, landWith } = await project();
  for (const file of ['a', 'bug']) await propose(file);
  const land = await landWith();
  expect(await land()).toEqual({ 1: 'untested', 2: 'untested' });
  expect(await land({ test: '! test -f bug' })).toEqual({ 1: 'merged', 2: 'tests_fail' });
});

test("the pull request of a terminal's --review run waits for its review, and no other does", async () => {
  const { user, propose, landWith } = await project();
  writeFiles(user.cwd, { 'tasks/a.yaml': 'title: a\nprompt: Do a\n' });
  await user.run('jules-dispatch', [
    'run',
    '--interval',
    '50',
    '--untested',
    '--merge',
    '--review',
  ]);
  await propose('b');
  expect(await (await landWith('--untested'))()).toEqual({ 1: 'needs_review', 2: 'merged' });
});
