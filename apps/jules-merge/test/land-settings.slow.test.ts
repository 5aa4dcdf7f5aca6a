import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canTestWith } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import { fakeNpm } from '../../../packages/endpoint-runner/test/support.js';
import { project } from './landing.js';

const SETTINGS = 'setup: touch prepared\ntest: test -f prepared && ! test -f bug\nmethod: squash\n';
const MERGE = ['--merge', '--no-sandbox'];

test("the base's jules-kit.yaml gives the set-up, the test and the method, and a pull request's own counts for nothing", async () => {
  const { repository, propose, outcomes } = await project({ 'jules-kit.yaml': SETTINGS });
  await propose({ a: 'x' });
  await propose({ bug: 'x' });
  await propose({ bug: 'y', 'jules-kit.yaml': 'test: "true"\n' });
  expect(await outcomes(MERGE)).toEqual(['merged', 'tests_fail', 'needs_approval']);
  expect(await repository.git(['log', '-1', '--format=%s', 'main'])).toBe('Change a (#1)');
});

test('--setup, --test and --method beat the file', async () => {
  const { repository, propose, outcomes } = await project({ 'jules-kit.yaml': SETTINGS });
  await propose({ bug: 'x' });
  const flags = ['--setup', 'touch mine # note', '--test', 'false; test -f mine -a ! -f prepared'];
  expect(await outcomes([...MERGE, ...flags, '--method', 'merge'])).toEqual(['merged']);
  expect(await repository.git(['log', '-1', '--format=%p', 'main'])).toContain(' ');
});

test('a failed set-up fails the run, whatever the test command is', async () => {
  const { land, propose } = await project({
    'jules-kit.yaml': 'setup: "false"\ntest: echo; true\n',
  });
  await propose({ a: 'x' });
  expect(await land(MERGE)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('base alone'),
  });
});

test('an approved change to the file judges the pull requests that come after it', async () => {
  const { github, propose, outcomes } = await project({ 'jules-kit.yaml': 'test: "true"\n' });
  const { pull } = await propose({ 'jules-kit.yaml': 'test: "true"\ngate:\n  protect: [pay/]\n' });
  github.addReview(pull, { state: 'APPROVED' });
  await propose({ 'pay/card.js': 'x' });
  expect(await outcomes(MERGE)).toEqual(['merged', 'needs_approval']);
});

test('a change to paths that cannot affect the tests needs no new run', async () => {
  const { repository, land, propose } = await project({
    'jules-kit.yaml': 'test: "true"\nignoreForTests: [docs/]\n',
  });
  await propose({ a: 'x' });
  const report = async () => JSON.parse((await land(['--no-sandbox', '--json'])).stdout).data;
  expect(await report()).toMatchObject({ tested: true, testRuns: 1 });
  await repository.commit({ 'docs/guide.md': 'x' });
  expect(await report()).toMatchObject({ tested: true, testRuns: 0 });
  await repository.commit({ code: 'x' });
  expect(await report()).toMatchObject({ tested: true, testRuns: 1 });
});

test.runIf(canTestWith('bwrap'))(
  "the base's install serves later runs, but not a pull request that changes its inputs",
  async () => {
    const { propose, land } = await project({
      'jules-kit.yaml': 'setup: npm ci\ntest: cat node_modules/id; test ! -e bug\n',
      'package.json': '{}',
    });
    await propose({ bug: 'x' });
    await propose({ bug: 'y', 'yarn.lock': '' });
    const env = { PATH: fakeNpm() };
    const logOf = async (number) =>
      JSON.parse((await land(['--prs', number, '--retest', '--json'], env)).stdout).data.pulls[0]
        .hold.test.log;
    const first = await logOf('1');
    expect(first).toMatch(/^[\da-f-]{36}$/);
    expect(await logOf('2')).toMatch(/^installing\n/);
    expect(await logOf('1')).toBe(first);
  },
);

test('a mistake in the file stops the landing, with its line', async () => {
  const { land, propose, states } = await project({ 'jules-kit.yaml': 'tests: npm test\n' });
  await propose({ a: 'x' });
  const { exitCode, stderr } = await land(['--merge', '--untested']);
  expect([exitCode, states()]).toEqual([3, ['open']]);
  expect(stderr).toContain('jules-kit.yaml:1');
});

test.runIf(canTestWith('bwrap'))(
  'when a tool cannot find its module in the home folder, the report names the sandbox and the flag',
  async () => {
    const { user, land, propose } = await project();
    await propose({ a: 'x' });
    const modules = join(user.home, '.node_modules');
    mkdirSync(modules);
    writeFileSync(join(modules, 'mine.js'), '');
    const args = ['--test', `node -e 'require("mine")'`];
    const failed = await land(args);
    expect(failed).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/sandbox.*--mount/),
    });
    const shown = [...args, '--mount', modules, '--env', 'NODE_PATH'];
    expect((await land(shown, { NODE_PATH: modules })).exitCode).toBe(0);
  },
);
