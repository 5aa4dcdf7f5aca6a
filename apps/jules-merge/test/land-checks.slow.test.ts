import { expect, test } from 'vitest';
import { project } from './landing.js';
import { REPO } from './support.js';

test('a superseded failure, an ignored check and our own job keep nothing from merging', async () => {
  const { github, propose, outcomes } = await project({
    'jules-kit.yaml': 'gate:\n  ignoreChecks: [coverage]\n',
  });
  const { pull, session } = await propose({ a: 'x' });
  github.setCheck(pull, { name: 'verify', workflow: 'CI', suite: 1, conclusion: 'failure' });
  github.setCheck(pull, { name: 'verify', workflow: 'CI', suite: 2, conclusion: 'success' });
  github.setCheck(pull, { name: 'coverage', conclusion: 'failure' });
  github.setCheck(pull, { name: 'land', workflow: 'Land', runId: 77 });
  expect(await outcomes(['--merge'])).toEqual(['checks_pending']);
  expect(await outcomes(['--merge'], { GITHUB_RUN_ID: '77', GITHUB_JOB: 'land' })).toEqual([
    'merged',
  ]);
  expect(session.messages).toEqual([]);
});

test('a check that waits for a person or fails on the base too blames nobody; a new failure is sent back', async () => {
  const { github, repository, land, propose, outcomes } = await project();
  const [waiting, shared, own] = [
    await propose({ a: 'x' }),
    await propose({ b: 'x' }),
    await propose({ c: 'x' }),
  ];
  github.setCheck(waiting.pull, { name: 'deploy', conclusion: 'action_required' });
  for (const target of [{ repo: REPO, sha: await repository.head() }, shared.pull, own.pull]) {
    github.setStatus(target, { context: 'audit', state: 'failure' });
  }
  github.setStatus(own.pull, { context: 'unit', state: 'failure' });
  expect((await land([])).stdout).toContain('#2 has checks that fail on main too: audit');
  expect(await outcomes(['--merge'])).toEqual([
    'checks_action_required',
    'base_checks_failing',
    'checks_failing',
  ]);
  expect([...waiting.session.messages, ...shared.session.messages]).toEqual([]);
  expect(own.session.messages.map((text) => text.match(/unit|audit/g))).toEqual([['unit']]);
});

test('with no passing test or check it is untested, unless --untested; a skipped or hidden check is no pass', async () => {
  const { github, land, propose, outcomes } = await project();
  await propose({ a: 'x' });
  github.setCheck((await propose({ b: 'x' })).pull, { name: 'unit', conclusion: 'skipped' });
  github.setCheck((await propose({ c: 'x' })).pull, { name: 'other CI', conclusion: 'success' });
  const fineGrained = { GITHUB_TOKEN: github.addToken({ type: 'fine-grained' }) };
  expect(await outcomes(['--merge'], fineGrained)).toEqual(Array(3).fill('untested'));
  expect((await land([], fineGrained)).stdout).toMatch(/--untested[^]*cannot read check runs/);
  expect(await outcomes(['--merge'])).toEqual(['untested', 'untested', 'merged']);
  expect(await outcomes(['--merge', '--untested'])).toEqual(['merged', 'merged']);
});

test('a remembered failure holds whatever the flags and checks, until the lines change or a command passes', async () => {
  const { emulator, github, repository, propose, outcomes } = await project();
  const first = await propose({ bug: 'x' });
  const second = await propose({ 'other-bug': 'x' });
  await outcomes(['--test', '! ls *bug', '--no-sandbox']);
  await repository.commit({ later: 'x' });
  await emulator.jules.act(first.session, { mergeBase: true });
  github.setCheck(first.pull, { name: 'labeller', conclusion: 'success' });
  const anyway = ['--merge', '--untested', '--retest', '--no-send-back'];
  expect(await outcomes(anyway)).toEqual(['tests_fail', 'tests_fail']);
  await emulator.jules.act(second.session, { edits: { 'other-bug': null, fixed: 'x' } });
  expect(await outcomes(anyway)).toEqual(['tests_fail', 'merged']);
  await outcomes(['--test', 'true', '--no-sandbox']);
  expect(await outcomes(anyway)).toEqual(['merged']);
});

test('a push after a preview is tested again, and the report says that the head moved', async () => {
  const { emulator, land, propose, outcomes } = await project();
  const { session, pull } = await propose({ a: 'x' });
  const args = ['--test', 'true', '--no-sandbox'];
  expect(await outcomes(args)).toEqual(['ready']);
  const previewed = pull.headSha.slice(0, 7);
  await emulator.jules.act(session, { edits: { b: 'x' } });
  const { stdout } = await land([...args, '--merge']);
  expect(stdout).toContain(`its head moved from ${previewed} to ${pull.headSha.slice(0, 7)}`);
  expect(stdout).toMatch(/1 of 1 pull request merged[^]*\(1 test run\)/);
});

const FAILING_TESTS = `const { test } = require('node:test');
for (let n = 1; n <= 37; n++) test('case ' + n, () => { throw new Error('cause ' + n + '!'); });\n`;

test.each(['here', 'on a remote runner'])(
  'of 37 failures %s, the first and the summary are quoted, and the checkout has the tags',
  async (where) => {
    const { repository, land, propose, startRunner } = await project();
    await repository.git(['tag', 'v1.2.3', 'main']);
    await repository.commit({ later: 'x' });
    const { session } = await propose({ 'many.test.js': FAILING_TESTS });
    const runner = where === 'here' ? { args: ['--no-sandbox'], env: {} } : await startRunner();
    const command = 'git describe --tags | grep ^v1.2.3- && node --test --test-reporter=tap';
    const { stdout } = await land(['--merge', '--test', command, ...runner.args], runner.env);
    for (const text of [stdout, session.messages[0]]) expect(text).toMatch(/cause 1![^]*# fail 37/);
  },
);

test("a failed Actions job's log is quoted, from its first failure", async () => {
  const { github, land, propose } = await project();
  const { session, pull } = await propose({ a: 'x' });
  const reason = 'npm error Missing: left-pad@1.3.0 from lock file';
  const log = `${'set-up\n'.repeat(900)}npm error code EUSAGE\n${reason}\n${'npm error [--flag]\n'.repeat(900)}`;
  github.setCheck(pull, { name: 'build', conclusion: 'failure', log });
  const { stdout } = await land(['--merge']);
  for (const text of [stdout, session.messages[0]]) expect(text).toContain(reason);
});

test('a failing check that the token cannot read holds, though the test command passes', async () => {
  const { github, propose, outcomes } = await project();
  github.setCheck((await propose({ a: 'x' })).pull, { name: 'other App', conclusion: 'failure' });
  github.setCheck((await propose({ b: 'x' })).pull, { name: 'other App', conclusion: 'success' });
  const fineGrained = { GITHUB_TOKEN: github.addToken({ type: 'fine-grained' }) };
  const args = ['--merge', '--test', 'true', '--no-sandbox'];
  expect(await outcomes(args, fineGrained)).toEqual(['checks_pending', 'merged']);
});

test('a failure that came from the base waits until the base passes, and is then sent back with it', async () => {
  const { github, repository, propose, outcomes } = await project();
  const { pull, session } = await propose({ a: 'x' });
  const tip = async () => ({ repo: REPO, sha: await repository.head() });
  github.setStatus(await tip(), { context: 'audit', state: 'failure' });
  github.setStatus(pull, { context: 'audit', state: 'failure' });
  await repository.commit({ fix: 'x' });
  expect(await outcomes(['--merge'])).toEqual(['base_checks_failing']);
  expect(session.messages).toEqual([]);
  github.setStatus(await tip(), { context: 'audit', state: 'success' });
  expect(await outcomes(['--merge'])).toEqual(['checks_failing']);
  expect(session.messages).toEqual([
    expect.stringMatching(/since been fixed on main[^]*main has been merged into your checkout/),
  ]);
});

test.each([[[]], [['--test', 'true', '--no-sandbox']]])(
  'a finished draft whose checks skip drafts is marked ready, and waits for them (%j)',
  async (args) => {
    const { github, propose, outcomes } = await project();
    const { pull } = await propose({ a: 'x' });
    pull.draft = true;
    github.setCheck(pull, { name: 'unit', workflow: 'CI', suite: 1, conclusion: 'skipped' });
    expect([await outcomes(['--merge', ...args]), pull.draft]).toEqual([['checks_pending'], false]);
    github.setCheck(pull, { name: 'unit', workflow: 'CI', suite: 2, conclusion: 'success' });
    expect(await outcomes(['--merge', ...args])).toEqual(['merged']);
  },
);

test('a remembered failure holds what is built on it, though only that is named', async () => {
  const { github, outcomes } = await project();
  const parent = await github.openPull(REPO, { edits: { bug: 'x' } });
  await github.openPull(REPO, { from: parent.headRef });
  await outcomes(['--prs', '1', '--test', '! test -f bug', '--no-sandbox']);
  expect(await outcomes(['--merge', '--untested', '--prs', '2'])).toEqual(['built_on_held']);
});
