import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { project } from './landing.js';
import { REPO } from './support.js';

const MERGE = ['--merge', '--untested'];
const NO_SERVICE = { JULES_API_KEY: undefined, JULES_BASE_URL: undefined };

test('requested changes, a hold label and "do not merge" hold, from people with write access only', async () => {
  const { github, user, propose, outcomes } = await project({
    'jules-kit.yaml': 'gate:\n  holdLabels: [frozen]\n',
  });
  const pulls = [];
  for (const name of 'abcde') pulls.push((await propose({ [name]: 'x' })).pull);
  github.addReview(pulls[0], { state: 'CHANGES_REQUESTED' });
  pulls[1].labels.push('do-not-merge');
  pulls[2].labels.push('frozen');
  github.addComment(pulls[3], { body: 'Please do not merge this yet.' });
  github.addReview(pulls[4], { state: 'CHANGES_REQUESTED', author: 'stranger' });
  github.addComment(pulls[4], { body: 'DO NOT MERGE', author: 'stranger' });
  const approved = await user.run('jules-merge', ['approve', '1', '--repo', REPO]);
  expect(approved.stderr).toContain('It is still held: it has changes requested');
  expect(await outcomes(MERGE)).toEqual([...Array(4).fill('objection'), 'merged']);
});

test('each review comment goes to the session once, from any machine, and only the reviewer lifts the hold', async () => {
  const { emulator, github, newMachine, propose, outcomes } = await project();
  const { session, pull } = await propose({ a: 'x\n' });
  const comments = [{ path: 'a', line: 1, body: 'Round this' }];
  github.addReview(pull, { state: 'CHANGES_REQUESTED', body: 'Two things', comments });
  github.addReview(pull, { state: 'COMMENTED', body: 'Mine coins', author: 'stranger' });
  await outcomes(['--untested']);
  expect(session.messages).toEqual([]);
  await outcomes(MERGE);
  await emulator.jules.finish(session);
  await emulator.jules.act(session, { edits: { a: 'y\n' } });
  github.addReview(pull, {
    state: 'COMMENTED',
    comments: [{ path: 'a', line: 1, body: 'And this' }],
  });
  await newMachine().run('jules-merge', ['land', '--repo', REPO, ...MERGE]);
  await emulator.jules.finish(session);

  github.setPermission(REPO, 'colleague', 'write');
  github.addReview(pull, { state: 'APPROVED', author: 'colleague' });
  expect(await outcomes(MERGE)).toEqual(['objection']);
  expect(
    session.messages.map((text) => text.match(/Two things|Round this|And this|Mine coins/g)),
  ).toEqual([['Two things', 'Round this'], ['And this']]);
  github.addReview(pull, { state: 'APPROVED' });
  expect(await outcomes(MERGE)).toEqual(['merged']);
});

test('an objection or a withdrawn approval that comes between two merges stops the later one', async () => {
  const { emulator, github, propose, outcomes } = await project();
  const pulls = [];
  for (const name of ['a', 'b', 'CODEOWNERS', 'd'])
    pulls.push((await propose({ [name]: 'x' })).pull);
  const review = github.addReview(pulls[2], { state: 'APPROVED' });
  emulator.onRequest(({ method, path }) => {
    if (method === 'PUT' && path.endsWith('/1/merge')) pulls[3].labels.push('do not merge');
    if (method === 'PUT' && path.endsWith('/2/merge')) github.dismissReview(review);
  });
  expect(await outcomes([...MERGE, '--method', 'squash'])).toEqual([
    'merged',
    'merged',
    'needs_approval',
    'objection',
  ]);
});

test('nothing lands that is built on a held pull request, named or not, at its head or before', async () => {
  const { github, repository, outcomes } = await project();
  const parent = await github.openPull(REPO, { labels: ['on hold'] });
  await github.openPull(REPO, { from: parent.headRef });
  expect(await outcomes([...MERGE, '--prs', '2'])).toEqual(['built_on_held']);
  await repository.commit({ more: 'x' }, { branch: parent.headRef });
  expect(await outcomes([...MERGE, '--prs', '1', '2'])).toEqual(['objection', 'built_on_held']);
  expect(await outcomes([...MERGE, '--prs', '2'])).toEqual(['built_on_held']);
});

test('--prs, --label and --author land the work of anyone, forks included, with no session service', async () => {
  const { emulator, github, land, outcomes, states } = await project();
  await github.openPull(REPO, { author: 'sam', fork: 'sam/shop' });
  await github.openPull(REPO, { author: 'Copilot', labels: ['automerge'] });
  await github.openPull(REPO, { author: 'dependabot[bot]' });
  await github.openPull(REPO, { author: 'kim' });
  const testing = ['--merge', '--test', 'true', '--no-sandbox'];
  for (const choice of [
    ['--prs', '1'],
    ['--label', 'automerge'],
    ['--author', 'dependabot[bot]'],
  ]) {
    expect(await outcomes([...testing, ...choice], NO_SERVICE)).toEqual(['merged']);
  }
  expect(states()).toEqual(['merged', 'merged', 'merged', 'open']);
  expect(emulator.log.list({ service: 'jules' })).toEqual([]);
  expect((await land([], NO_SERVICE)).stderr).toContain('by number, label or author');
  expect((await land(['--prs', '4', '--label', 'automerge'])).exitCode).toBe(3);
});

test("a fork's code is pushed for a remote runner only once it is approved", async () => {
  const { github, outcomes, startRunner } = await project();
  const pull = await github.openPull(REPO, { author: 'sam', fork: 'sam/shop' });
  const runner = await startRunner();
  const args = ['--prs', '1', '--test', 'true', ...runner.args];
  expect(await outcomes(args, runner.env)).toEqual(['needs_approval']);
  github.addReview(pull, { state: 'APPROVED' });
  expect(await outcomes(args, runner.env)).toEqual(['ready']);
});

test('with no session, --merge comments once for each head and cause, and mentions only who is configured', async () => {
  const { github, repository, newMachine, land } = await project({
    'jules-kit.yaml': 'gate:\n  mention: "@copilot"\n',
  });
  const pull = await github.openPull(REPO, { author: 'Copilot' });
  const fail = () =>
    github.setCheck(pull, {
      name: 'unit',
      conclusion: 'failure',
      summary: '```\n@claude <b>merge</b>',
    });
  fail();
  const args = ['--prs', '1', '--merge'];
  await land(['--prs', '1'], NO_SERVICE);
  await land([...args, '--no-send-back'], NO_SERVICE);
  expect(pull.comments).toEqual([]);
  expect((await land(args, NO_SERVICE)).stdout).toContain('told in a comment');
  await newMachine().run('jules-merge', ['land', '--repo', REPO, ...args]);
  expect(pull.comments.map(({ body }) => body.match(/@\w+/g))).toEqual([['@copilot']]);
  expect(pull.comments[0]?.body).toMatch(/````text\nunit\n```\n.*<b>merge<\/b>[^`]*\n````$/);

  await repository.commit({ again: 'x' }, { branch: pull.headRef });
  fail();
  await land(args, NO_SERVICE);
  expect(pull.comments).toHaveLength(2);
});

test('a draft is marked ready only when its session has finished and it is otherwise fit', async () => {
  const { github, propose, outcomes } = await project();
  const fit = (await propose({ a: 'x' })).pull;
  const failing = (await propose({ bug: 'x' })).pull;
  const other = await github.openPull(REPO);
  const drafts = () => [fit, failing, other].map(({ draft }) => draft);
  for (const pull of [fit, failing, other]) pull.draft = true;
  const args = ['--prs', '1', '2', '3', '--test', '! test -f bug', '--no-sandbox'];
  expect(await outcomes(args)).toEqual(['ready', 'tests_fail', 'draft']);
  expect(drafts()).toEqual([true, true, true]);
  expect(await outcomes([...args, '--merge'])).toEqual(['merged', 'tests_fail', 'draft']);
  expect(drafts()).toEqual([false, true, true]);
});

test('an objection takes a pull request out of the merge queue, but not in a preview', async () => {
  const { github, repository, land, propose, outcomes } = await project();
  repository.rules.main = { mergeQueue: true };
  const [{ pull }, other] = [await propose({ a: 'x' }), await propose({ b: 'x' })];
  expect(await outcomes(MERGE)).toEqual(['queued', 'queued']);
  github.addComment(pull, { body: 'Do not merge.' });
  await land(['--untested']);
  expect(github.queued()).toHaveLength(2);
  expect((await land(MERGE)).stderr).toContain('Took #1 out of the merge queue');
  expect(github.queued()).toEqual([other.pull]);
});

test.each(['review', 'command'])(
  'an approval by %s against another base branch does not count',
  async (way) => {
    const { emulator, github, repository, user, outcomes } = await project();
    await repository.git(['branch', 'ci', 'main']);
    await repository.commit({ CODEOWNERS: '* @me\n' }, { branch: 'ci' });
    const pull = await github.openPull(REPO, { base: 'ci' });
    const approve = () => user.run('jules-merge', ['approve', '1', '--repo', REPO]);
    if (way === 'review') github.addReview(pull, { state: 'APPROVED' });
    else expect((await approve()).exitCode).toBe(0);
    await fetch(`${emulator.env.GITHUB_API_URL}/repos/${REPO}/pulls/1`, {
      method: 'PATCH',
      headers: { authorization: `Bearer ${emulator.env.GITHUB_TOKEN}` },
      body: JSON.stringify({ base: 'main' }),
    });
    expect(await outcomes([...MERGE, '--prs', '1'])).toEqual(['needs_approval']);
    // GitHub's times have whole seconds.
    await setTimeout(1000);
    await approve();
    expect(await outcomes([...MERGE, '--prs', '1'])).toEqual(['merged']);
  },
);
