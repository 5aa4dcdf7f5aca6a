import type { Emulator } from '@jules-kit/emulator';
import { expect, test } from 'vitest';
import { failsWith, runnerWith, onNext, REPO, shop } from './support.js';

const merges = (emulator: Emulator) => emulator.log.list({ method: 'PUT', path: /\/merge$/ });

const mergeOf = (number: number) => ({
  method: 'PUT',
  path: new RegExp(`/pulls/${number}/merge$`),
});
const beforeMerge = (emulator: Emulator, number: number, action: () => unknown) =>
  onNext(emulator, mergeOf(number), action);

/** A linear history rules out merge commits, so each pull request is merged by itself. */
async function oneByOne(count: number, options = {}) {
  const world = await shop(options);
  world.repository.rules = { main: { linearHistory: true } };
  await world.proposeFiles(count);
  return world;
}

test.each(['merge', 'squash', 'rebase'])(
  "a %s gives the tested tree, and keeps the base's work, bytes, modes and deletions",
  async (method) => {
    const { emulator, repository, propose, land } = await shop();
    const picture = Buffer.from([0, 255, 13, 10, 128]);
    const { pull } = await propose({
      'logo.bin': picture,
      'run.sh': { content: 'exit 0\n', mode: '100755' },
      'price.txt': null,
      'notes.txt': 'A\nb\nc\n',
    });
    await propose({ 'other.txt': 'x' });
    await propose({ 'late.txt': 'mine\n' });
    await repository.commit({ 'notes.txt': 'a\nb\nC\n', 'late.txt': 'theirs\n' });
    const { runner, trees } = runnerWith(failsWith());

    const report = await land({ merge: true, method }, runner);
    expect(report.outcomes).toEqual({ 1: 'merged', 2: 'merged', 3: 'conflict' });
    expect(trees).toEqual([await repository.treeId('main')]);
    const request = method === 'merge' ? undefined : { sha: pull.headSha, merge_method: method };
    expect(merges(emulator)[0]?.body).toEqual(request);
    expect(await repository.files()).toMatchObject({
      'notes.txt': 'A\nb\nC\n',
      'late.txt': 'theirs\n',
    });
    expect(await repository.read('price.txt')).toBeUndefined();
    expect(await repository.gitBytes(['show', 'main:logo.bin'])).toEqual(picture);
    expect(await repository.git(['ls-tree', 'main', 'run.sh'])).toMatch(/^100755/);
  },
);

test('a rebase that would drop what a merge commit did is held back before any test', async () => {
  const { emulator, repository, propose, land } = await shop();
  repository.mergeMethods = ['rebase'];
  const { session } = await propose({ 'a.txt': 'a' });
  await repository.commit({ 'b.txt': 'b' });
  await emulator.jules.act(session, { mergeBase: true, edits: { 'fix.txt': 'needed' } });
  const report = await land({ merge: true }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ outcomes: { 1: 'method_differs' }, testRuns: 0 });
});

test('a pull request that a squash of its parent would put in conflict is held back', async () => {
  const { emulator, land } = await shop();
  const parent = await emulator.github.openPull(REPO, { edits: { 'price.txt': 'price 2\n' } });
  await emulator.github.openPull(REPO, {
    from: parent.headRef,
    edits: { 'price.txt': 'price 3\n' },
  });
  const squashed = await land({ prs: [1, 2], method: 'squash' });
  expect(squashed.outcomes).toEqual({ 1: 'ready', 2: 'method_differs' });
  expect((await land({ prs: [1, 2] })).status).toBe('complete');
});

test('a base that moves during the tests is tested again before any merge', async () => {
  const { repository, proposeFiles, land } = await shop();
  await proposeFiles(2);
  const { runner, trees } = runnerWith(async (paths, run) => {
    if (run === 1) await repository.commit({ strict: 'x' });
    return paths.has('strict') && paths.has('2') && 'not ok';
  });
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 1: 'merged', 2: 'tests_fail' });
  expect(trees).toContain(await repository.treeId('main'));
});

test('a session that resumes during the tests keeps its pull request out', async () => {
  const { emulator, propose, land } = await shop();
  await propose({ a: 'a' });
  const { session } = await propose({ b: 'b' });
  const { runner } = runnerWith(() => (emulator.jules.setState(session, 'IN_PROGRESS'), false));
  const report = await land({ merge: true }, runner);
  expect(report).toMatchObject({ outcomes: { 1: 'merged', 2: 'session_working' }, testRuns: 2 });
});

test('a head that moves just before its merge is not merged untested', async () => {
  const { emulator, repository, land } = await oneByOne(3);
  const branch = emulator.github.pull(REPO, 2).headRef;
  beforeMerge(emulator, 2, () => repository.commit({ bug: 'x' }, { branch }));
  const report = await land({ merge: true }, runnerWith(failsWith(['bug'])).runner);
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'tests_fail', 3: 'merged' });
  expect(report).toMatchObject({ tested: true, tree: await repository.treeId('main') });
});

test('a commit that slips in under the last merge is noticed, and the real tree is tested', async () => {
  const { emulator, repository, land } = await oneByOne(1);
  beforeMerge(emulator, 1, () => repository.commit({ bug: 'x' }));
  const report = await land({ merge: true }, runnerWith(failsWith(['bug'])).runner);
  expect(report).toMatchObject({
    outcomes: { 1: 'merged' },
    status: 'stopped',
    tested: false,
    tree: await repository.treeId('main'),
  });
});

test('pushes that keep failing are not put down to a busy branch', async () => {
  const { emulator, proposeFiles, land } = await shop();
  await proposeFiles(1);
  emulator.faults.add({ method: 'POST', path: /git-receive-pack$/, status: 502, times: Infinity });
  expect((await land({ merge: true }, runnerWith(failsWith()).runner)).problem).toMatchObject({
    message: expect.stringContaining('502'),
    suggestion: expect.stringContaining('GITHUB_SERVER_URL'),
  });
});

test('a base that never rests ends the landing with nothing merged', async () => {
  const { repository, proposeFiles, land } = await shop();
  await proposeFiles(1);
  const { runner } = runnerWith(
    async (_paths, run) => (await repository.commit({ n: `${run}` }), false),
  );
  const report = await land({ merge: true }, runner);
  expect(report).toMatchObject({
    problem: { code: 'UNSETTLED', suggestion: expect.stringContaining('ignoreForTests') },
    outcomes: { 1: 'not_tried' },
    testRuns: 5,
  });
});

test('unknown mergeability and a passing 405 are waited out, with no branch touched', async () => {
  const { emulator, land, writes } = await oneByOne(2);
  emulator.configure({ mergeableNullReads: 2, baseModifiedMerges: 1 });
  expect((await land({ merge: true })).status).toBe('complete');
  expect(merges(emulator).map(({ status }) => status)).toEqual([405, 200, 200]);
  expect(writes()).toEqual(merges(emulator));
});

test('a refusal by policy is final: the pull request stays open, and the rest is tested without it', async () => {
  const { emulator, repository, land, writes } = await oneByOne(3);
  const message = 'At least 1 approving review is required';
  emulator.faults.add({ method: 'PUT', path: /pulls\/2\/merge$/, status: 405, message, times: 9 });
  const { runner, trees } = runnerWith(failsWith());
  const report = await land({ merge: true }, runner);
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'refused', 3: 'merged' });
  expect(report.pullOf(2).hold?.message).toContain(message);
  expect(writes().map(({ status }) => status)).toEqual([200, 405, 200]);
  expect(emulator.github.pull(REPO, 2).state).toBe('open');
  expect(trees.at(-1)).toBe(await repository.treeId('main'));
});

test('many missing reviews cost one more test run, and the approved pull request lands', async () => {
  const { emulator, land } = await oneByOne(7);
  for (const pull of emulator.github.pulls(REPO).slice(0, 6)) pull.needsReview = true;
  const report = await land({ merge: true }, runnerWith(failsWith()).runner);
  expect(Object.values(report.outcomes)).toEqual([...Array(6).fill('refused'), 'merged']);
  expect(report).toMatchObject({ status: 'partial', tested: true, testRuns: 2 });
  expect(merges(emulator).map(({ status }) => status)).toEqual([405, 200]);
});

test('a refusal that GitHub gives to every pull request is not tried on each', async () => {
  const { repository, proposeFiles, land } = await shop();
  await proposeFiles(5);
  repository.mergeMethods = ['merge'];
  const report = await land({ merge: true, method: 'squash' }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'partial', testRuns: 3, outcomes: { 5: 'refused' } });
  expect(report.pullOf(1).hold?.message).toBe(
    'was refused by GitHub: Squash merges are not allowed on this repository.',
  );
});

test('a commit that slips in between two merges stops the second, and each costs three requests and a fresh look at its objections', async () => {
  const { emulator, repository, land } = await oneByOne(5, { mergeableNullReads: 0 });
  beforeMerge(emulator, 1, () => repository.commit({ strict: 'x' }));
  const report = await land({ merge: true }, runnerWith(failsWith(['strict', '2'])).runner);
  expect(report).toMatchObject({ outcomes: { 1: 'merged', 2: 'tests_fail', 5: 'merged' } });
  const requests = emulator.log.list({ service: 'github' });
  const [fourth = 0, fifth = 0] = merges(emulator)
    .slice(-2)
    .map((merge) => requests.indexOf(merge));
  const made = requests.slice(fourth + 1, fifth + 1).map(({ path }) => path.split('/shop/')[1]);
  const look = ['pulls/5', 'pulls/5/reviews', 'issues/5/comments'];
  expect(made.sort()).toEqual([...look, 'pulls/5', 'branches/main', 'pulls/5/merge'].sort());
});

test('a failure between merges reports the untested part, and the next landing needs no new test', async () => {
  const { emulator, land } = await oneByOne(3);
  emulator.faults.add({ method: 'PUT', path: /pulls\/2\/merge$/, status: 401 });
  const { runner } = runnerWith(failsWith());
  expect(await land({ merge: true }, runner)).toMatchObject({
    status: 'stopped',
    tested: false,
    outcomes: { 1: 'merged', 2: 'not_tried', 3: 'not_tried' },
  });
  const rest = await land({ merge: true }, runner);
  expect(rest).toMatchObject({ status: 'complete', tested: true, testRuns: 0 });
});

test('a merge queue gets the order, and a clash with queued work is not sent back yet', async () => {
  const { emulator, repository, propose, land } = await shop();
  repository.rules = { main: { mergeQueue: true } };
  await propose({ a: 'a' });
  await propose({ 'price.txt': 'price 2\n' });
  const { session } = await propose({ 'price.txt': 'price 3\n' });
  expect((await land({ merge: true })).outcomes).toEqual({
    1: 'queued',
    2: 'queued',
    3: 'conflict',
  });
  expect(session.messages).toEqual([]);
  expect((await emulator.github.drainQueue()).map(({ number }) => number)).toEqual([1, 2]);
  expect((await land({ merge: true })).pullOf(3).sentBack).toBe('now');
});

test('two landings at once merge each pull request once', async () => {
  const { emulator, land } = await oneByOne(2);
  const { runner, trees } = runnerWith(failsWith());
  await Promise.all([land({ merge: true }, runner), land({ merge: true }, runner)]);
  expect([merges(emulator).length, trees.length]).toEqual([2, 1]);
});

test('a pull request that a rule blocks is found before the first merge, so no part of its batch lands', async () => {
  const { emulator, repository, land } = await oneByOne(3);
  emulator.github.pull(REPO, 3).needsReview = true;
  const { runner } = runnerWith((paths) => paths.has('1') && !paths.has('3') && 'not ok');
  const report = await land({ merge: true }, runner);
  expect(report.outcomes).toEqual({ 1: 'tests_fail', 2: 'merged', 3: 'refused' });
  expect(await repository.read('1')).toBeUndefined();
});

test('merges that are cut short and leave the base red say so, and open one revert', async () => {
  const { emulator, repository, land } = await oneByOne(3);
  const green = await repository.treeId('main');
  emulator.faults.add({ method: 'PUT', path: /pulls\/3\/merge$/, status: 405, times: 9 });
  const { runner } = runnerWith((paths) => paths.has('1') && !paths.has('3') && 'not ok');
  const { problem } = await land({ merge: true }, runner);
  const revert = emulator.github.pull(REPO, 4);
  expect(problem).toMatchObject({
    code: 'BASE_FAILS',
    message: expect.stringContaining('because of our merges: #1, #2 passed together with #3'),
    suggestion: expect.stringContaining(revert.url),
  });
  expect((await land({ merge: true }, runner)).problem?.suggestion).toContain(revert.url);
  await emulator.github.merge(revert, 'squash');
  expect([await repository.treeId('main'), emulator.github.pulls(REPO).length]).toEqual([green, 4]);
});

test('merges that are cut short and leave the base red are finished if the rest passes', async () => {
  const { emulator, repository, land } = await oneByOne(3);
  emulator.faults.add({ method: 'PUT', path: /pulls\/2\/merge$/, status: 405, times: 9 });
  const { runner } = runnerWith((paths) => paths.has('1') && !paths.has('3') && 'not ok');
  expect(await land({ merge: true }, runner)).toMatchObject({
    outcomes: { 1: 'merged', 2: 'refused', 3: 'merged' },
    status: 'partial',
    tested: true,
    tree: await repository.treeId('main'),
  });
});

test('a revert leaves the work of an earlier landing that was cut short and passed', async () => {
  const { emulator, repository, land } = await oneByOne(4);
  for (const number of [2, 4]) emulator.faults.add({ ...mergeOf(number), status: 405, times: 9 });
  const { runner } = runnerWith((paths) => paths.has('3') && !paths.has('4') && 'not ok');
  await land({ merge: true, prs: [1, 2] }, runner);
  const green = await repository.treeId('main');
  const { problem } = await land({ merge: true, prs: [3, 4] }, runner);
  expect(problem?.message).toContain('our merges: #3 passed together with #4,');
  expect(await repository.treeId(emulator.github.pull(REPO, 5).headSha)).toBe(green);
});

test.each([
  ['a refusal', 405],
  ['a failure that ends the landing', 401],
])(
  "a red base is found after %s and someone's push, and its one revert keeps that push",
  async (_what, status) => {
    const { emulator, repository, land } = await oneByOne(2);
    emulator.faults.add({ ...mergeOf(2), status, times: 9 });
    const push = () => repository.commit({ other: 'x' });
    if (status === 405) onNext(emulator, { ...mergeOf(1), after: true }, push);
    const { runner } = runnerWith((paths) => paths.has('1') && !paths.has('2') && 'not ok');
    const first = await land({ merge: true }, runner);
    expect(first.problem?.code).toBe(status === 405 ? 'BASE_FAILS' : 'AUTH_FAILED');
    await (status === 405 ? repository.commit({ other: 'y' }) : push());
    emulator.jules.setState(emulator.jules.sessions()[1]!, 'IN_PROGRESS');
    const { problem } = await land({ merge: true }, runner);
    expect(problem?.message).toContain('or a push beside them: #1 passed together with #2');
    expect(emulator.github.pulls(REPO)).toHaveLength(3);
    await emulator.github.merge(emulator.github.pull(REPO, 3), 'squash');
    expect(Object.keys(await repository.files()).sort()).toEqual([
      'notes.txt',
      'other',
      'price.txt',
    ]);
  },
);
