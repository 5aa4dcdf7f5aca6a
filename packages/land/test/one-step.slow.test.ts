import type { Emulator } from '@jules-kit/emulator';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { failsWith, runnerWith, onNext, REPO, shop } from './support.js';

const PUSH = { method: 'POST', path: /git-receive-pack$/ };
const OPEN = { method: 'POST', path: /\/pulls$/, after: true };
const statesOf = ({ github }: Emulator) => github.pulls(REPO).map(({ state }) => state);

const beforePush = (emulator: Emulator, action: () => unknown) => onNext(emulator, PUSH, action);

/** Requires the check `ci` on up-to-date branches, and has it judge each head as it appears. */
async function strictShop(count: number, fails = (_paths: string[], _number: number) => false) {
  const world = await shop({ mergeableNullReads: 0 });
  const { emulator, repository } = world;
  repository.rules = { main: { requiredChecks: ['ci'], upToDate: true } };
  await world.proposeFiles(count);
  const judged = new Set<string>();
  emulator.onRequest(async () => {
    for (const pull of emulator.github.pulls(REPO).filter(({ headSha }) => !judged.has(headSha))) {
      const sha = pull.headSha;
      const failed = fails(Object.keys(await repository.files(sha)), pull.number);
      const conclusion = failed ? 'failure' : 'success';
      emulator.github.setCheck({ repo: REPO, sha }, { name: 'ci', conclusion });
      judged.add(sha);
    }
  });
  return world;
}

test('a branch with no rules gets a batch in one push, with a merge commit for each', async () => {
  const { emulator, repository, clock, proposeFiles, land, writes } = await shop();
  await proposeFiles(3);
  const report = await land({ merge: true }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'complete', tree: await repository.treeId('main') });
  expect(writes().map(({ service }) => service)).toEqual(['git']);
  expect(statesOf(emulator)).toEqual(['merged', 'merged', 'merged']);
  const log = await repository.git(['log', '--first-parent', '-3', '--format=%s|%ct', 'main']);
  const commits = log.split('\n').map((line) => line.split('|'));
  expect(commits.map(([subject]) => subject)).toEqual(
    [3, 2, 1].map((number) => `Merge pull request #${number} from acme/change-${number}`),
  );
  expect(Math.abs(Number(commits[0]?.[1]) * 1000 - clock.now())).toBeLessThan(60_000);
});

test('a commit that slips in before the push keeps the batch off the base', async () => {
  const { emulator, repository, proposeFiles, land } = await shop();
  await proposeFiles(2);
  beforePush(emulator, () => repository.commit({ strict: 'x' }));
  const report = await land({ merge: true }, runnerWith(failsWith(['strict', '2'])).runner);
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'tests_fail' });
  expect(await repository.read('strict')).toBe('x');
});

test('a head that moves just before the push is not called merged, and is tested anew', async () => {
  const { emulator, repository, proposeFiles, land } = await shop();
  await proposeFiles(2);
  beforePush(emulator, () => repository.commit({ bug: 'x' }, { branch: 'change-2' }));
  const report = await land({ merge: true }, runnerWith(failsWith(['bug'])).runner);
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'tests_fail' });
});

test('a push whose reply is lost counts as made, and a refused one gives way to single merges', async () => {
  const { emulator, proposeFiles, land, writes } = await shop();
  await proposeFiles(4);
  emulator.faults.add({ ...PUSH, kind: 'lose-reply' });
  expect((await land({ merge: true, prs: [1, 2] })).status).toBe('complete');
  emulator.faults.add({ ...PUSH, status: 403, times: 9 });
  expect((await land({ merge: true, prs: [3, 4] })).status).toBe('complete');
  expect(writes().filter(({ method }) => method === 'PUT')).toHaveLength(2);
});

test('a rule that is added during the tests keeps the batch from being pushed', async () => {
  const { repository, proposeFiles, land, writes } = await shop();
  await proposeFiles(2);
  const { runner } = runnerWith(
    () => ((repository.rules = { main: { requiredReviews: 1 } }), false),
  );
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 1: 'refused', 2: 'refused' });
  expect(writes().filter(({ service }) => service === 'git')).toEqual([]);
});

test("the base's merge=union is followed only where we make the commit", async () => {
  const { repository, propose, land } = await shop();
  await repository.commit({ '.gitattributes': 'notes.txt merge=union\n' });
  for (const line of ['d', 'e']) await propose({ 'notes.txt': `a\nb\nc\n${line}\n` });
  expect((await land({ method: 'squash' })).outcomes).toEqual({ 1: 'ready', 2: 'conflict' });
  const report = await land({ merge: true }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'complete', tested: true, testRuns: 1 });
  expect(await repository.read('notes.txt')).toBe('a\nb\nc\nd\ne\n');
});

test('a branch with rules gets one integration pull request, even if they want branches up to date', async () => {
  const { emulator, repository, land, writes } = await strictShop(3);
  const report = await land({ merge: true }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'complete', tested: true, testRuns: 1 });
  expect(report.tree).toBe(await repository.treeId('main'));
  expect(statesOf(emulator)).toEqual(Array(4).fill('merged'));
  expect(writes().filter(({ method }) => method === 'PUT')).toHaveLength(1);
  expect([...(await repository.branches()).keys()].join()).not.toContain('jules-kit/');
});

test('where the checks of a batch fail, the pull request that they fail for is found', async () => {
  const { emulator, land } = await strictShop(
    3,
    (paths) => paths.includes('1') && paths.includes('2'),
  );
  const report = await land({ merge: true });
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'checks_failing', 3: 'merged' });
  expect(statesOf(emulator).filter((state) => state === 'open')).toHaveLength(1);
});

test('a batch takes no pull request past a rule that blocks it', async () => {
  const { emulator, land } = await strictShop(2);
  emulator.github.pull(REPO, 2).needsReview = true;
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'merged', 2: 'refused' });
});

test('squashes under a rule that wants branches up to date update each in turn', async () => {
  const { repository, land } = await strictShop(3);
  const report = await land({ merge: true, method: 'squash' }, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'complete', tested: true, testRuns: 1 });
  expect(await repository.git(['log', '-3', '--format=%s', 'main'])).toBe(
    'Change 3 (#3)\nChange 2 (#2)\nChange 1 (#1)',
  );
});

test('a batch whose checks never start is closed, and its pull requests are merged one by one', async () => {
  const { emulator, repository, proposeFiles, land } = await shop();
  repository.rules = { main: { requiredChecks: ['ci'] } };
  await proposeFiles(2);
  for (const pull of emulator.github.pulls(REPO))
    emulator.github.setCheck(pull, { name: 'ci', conclusion: 'success' });
  expect((await land({ merge: true })).status).toBe('complete');
  expect(statesOf(emulator)).toEqual(['merged', 'merged', 'closed']);
});

test('a batch takes no pull request that GitHub has not judged', async () => {
  const { emulator, repository, proposeFiles, land } = await shop({ mergeableNullReads: 6 });
  repository.rules = { main: { requiredReviews: 0 } };
  await proposeFiles(2);
  emulator.github.pull(REPO, 2).needsReview = true;
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'merged', 2: 'refused' });
  expect(statesOf(emulator)).toEqual(['merged', 'open']);
});

test('pull requests that are behind share a batch only under rules that we check ourselves', async () => {
  const { emulator, repository, land } = await strictShop(4);
  await repository.commit({ other: 'x' });
  expect((await land({ merge: true, prs: [1, 2] })).status).toBe('complete');
  Object.assign(repository.rules.main!, { requiredReviews: 0, resolvedThreads: true });
  emulator.github.pull(REPO, 4).hasOpenThread = true;
  expect((await land({ merge: true })).outcomes).toEqual({ 3: 'merged', 4: 'refused' });
  expect(statesOf(emulator)).toEqual(['merged', 'merged', 'merged', 'open', 'merged']);
});

/** Its one pull request merges only by the base's `merge=union`. */
async function unionShop(rules: object) {
  const world = await shop({ mergeableNullReads: 0 });
  const { repository, propose } = world;
  await repository.commit({ '.gitattributes': 'notes.txt merge=union\n' });
  await propose({ 'notes.txt': 'a\nb\nc\nd\n' });
  await repository.commit({ 'notes.txt': 'a\nb\nc\ne\n' });
  repository.rules = { main: rules };
  return { ...world, pull: world.emulator.github.pull(REPO, 1) };
}

test.each([
  [false, 'merged'],
  [true, 'conflict'],
])(
  'a conflict that only GitHub sees, where threads must be resolved (%s), ends as %s',
  async (resolvedThreads, outcome) => {
    const { pull, land } = await unionShop({ requiredReviews: 0, resolvedThreads });
    pull.hasOpenThread = true;
    expect((await land({ merge: true })).outcomes).toEqual({ 1: outcome });
  },
);

test('a conflict that only GitHub sees is reported where it keeps checks from starting', async () => {
  const { emulator, pull, land } = await unionShop({ requiredChecks: ['ci'] });
  expect((await land()).outcomes).toEqual({ 1: 'conflict' });
  emulator.github.setCheck(pull, { name: 'ci', status: 'in_progress' });
  expect((await land()).outcomes).toEqual({ 1: 'checks_pending' });
});

test.each<[string, (emulator: Emulator) => unknown]>([
  ['refused', ({ github }) => (github.pull(REPO, 2).needsReview = true)],
  [
    'checks_failing',
    ({ github }) => github.setCheck(github.pull(REPO, 2), { name: 'lint', conclusion: 'failure' }),
  ],
  ['session_working', ({ jules }) => jules.setState(jules.sessions()[1]!, 'IN_PROGRESS')],
])(
  'a pull request that becomes %s while its batch waits for checks is not merged',
  async (reason, change) => {
    const { emulator, repository, land } = await strictShop(2);
    onNext(emulator, OPEN, () => change(emulator));
    expect((await land({ merge: true })).outcomes).toEqual({ 1: 'merged', 2: reason });
    expect(await repository.read('2')).toBeUndefined();
  },
);

test('a session that resumes while its updated branch waits for checks is not merged', async () => {
  const { emulator, land } = await strictShop(2);
  const { jules } = emulator;
  onNext(emulator, { method: 'PUT', path: /update-branch$/ }, () =>
    jules.setState(jules.sessions()[1]!, 'IN_PROGRESS'),
  );
  const { outcomes } = await land({ merge: true, method: 'squash' });
  expect(outcomes).toEqual({ 1: 'merged', 2: 'session_working' });
});

test('no merge is asked of an integration pull request that a rule blocks', async () => {
  const { emulator, repository, proposeFiles, land, writes } = await shop();
  repository.rules = { main: { requiredReviews: 0 } };
  await proposeFiles(2);
  onNext(emulator, OPEN, () => (emulator.github.pull(REPO, 3).needsReview = true));
  expect((await land({ merge: true })).status).toBe('complete');
  const merges = writes().filter(({ method }) => method === 'PUT');
  expect(merges.map(({ path }) => path.split('/').at(-2))).toEqual(['1', '2']);
});

test('one chance failure of its checks does not split a batch', async () => {
  const { emulator, land } = await strictShop(2, (_paths, number) => number === 3);
  const { runner } = runnerWith((paths) => paths.has('1') !== paths.has('2') && 'not ok');
  expect(await land({ merge: true }, runner)).toMatchObject({ status: 'complete', testRuns: 1 });
  expect(statesOf(emulator)).toEqual(['merged', 'merged', 'closed', 'merged']);
});

test('a batch that is split blames no change for lacking another', async () => {
  const { emulator, land } = await strictShop(2, (_paths, number) => [3, 4].includes(number));
  const { runner } = runnerWith((paths) => paths.has('1') && !paths.has('2') && 'not ok');
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 1: 'merged', 2: 'merged' });
  const titles = emulator.github.pulls(REPO).map(({ title }) => title);
  expect(titles.slice(4)).toEqual(['Merge #2', 'Merge #1']);
});

test('batches grow again after a merge', async () => {
  const { emulator, land } = await strictShop(4, (_paths, number) => [5, 6, 7].includes(number));
  expect((await land({ merge: true })).status).toBe('complete');
  const titles = emulator.github.pulls(REPO).map(({ title }) => title);
  expect(titles.slice(7)).toEqual(['Merge #1', 'Merge #2 to #4']);
});

test('a change goes back only after two failures of its merge, and then with the base', async () => {
  const { emulator, repository, land } = await strictShop(2, (_paths, number) =>
    [3, 5, 6].includes(number),
  );
  await repository.commit({ other: 'x' });
  expect((await land({ merge: true, prs: [1] })).outcomes).toEqual({ 1: 'merged' });
  expect((await land({ merge: true, prs: [2] })).outcomes).toEqual({ 2: 'checks_failing' });
  const [first, second] = emulator.jules.sessions().map(({ messages }) => JSON.stringify(messages));
  expect(first).toBe('[]');
  expect(second).toContain('The current main has been merged into your checkout');
});

test('if GitHub cannot be read after the push, the next landing says what was merged', async () => {
  const { emulator, repository, proposeFiles, land } = await shop();
  await proposeFiles(2);
  beforePush(emulator, async () => {
    await repository.commit({ bug: 'x' }, { branch: 'change-2' });
    emulator.faults.add({ method: 'GET', path: /\/pulls/, status: 500, times: Infinity });
  });
  const { runner } = runnerWith(failsWith(['bug']));
  expect(await land({ merge: true }, runner)).toMatchObject({
    status: 'stopped',
    outcomes: { 1: 'unknown', 2: 'unknown' },
    tree: await repository.treeId('main'),
  });
  emulator.faults.clear();
  const { outcomes } = await land({ merge: true, prs: [1, 2] }, runner);
  expect(outcomes).toEqual({ 1: 'merged', 2: 'tests_fail' });
});

const moment = fc.noBias(fc.integer({ min: 1, max: 4 }));
const SCHEDULES = fc.sample(
  fc.record({ pushAt: moment, killAt: moment, flakeAt: moment, faultAt: moment }),
  { seed: 7, numRuns: 2 },
);
const ROUTES = [
  { route: 'a push', rules: {} },
  { route: 'an integration pull request', rules: { main: { requiredReviews: 0 } } },
];

test.each(ROUTES.flatMap((route) => SCHEDULES.map((schedule) => ({ ...route, ...schedule }))))(
  'through $route, no push, lost reply, kill or flake leaves a red tip or a wrong blame (%#)',
  async ({ rules, pushAt, killAt, flakeAt, faultAt }) => {
    const { emulator, repository, proposeFiles, handlerWith, land } = await shop();
    repository.rules = rules;
    await proposeFiles(4);
    // The first passes only together with the second.
    const isRed = (paths: Set<string>) => paths.has('4') || (paths.has('1') && !paths.has('2'));
    const { runner } = runnerWith(async (paths, run) => {
      if (run === pushAt) await repository.commit({ unrelated: 'x' });
      return (isRed(paths) || run === flakeAt) && 'not ok';
    });
    const stop = new AbortController();
    const tips = new Set<string>();
    let writes = 0;
    emulator.onRequest(async ({ service, method, path }) => {
      if (service === 'git' ? !PUSH.path.test(path) : method === 'GET') return;
      tips.add(await repository.head());
      if (++writes === killAt) stop.abort();
      if (writes === faultAt) emulator.faults.add({ ...PUSH, kind: 'lose-reply' });
    });
    await handlerWith(runner).execute({ repo: REPO, test: 'check', merge: true }, stop);
    const prs = [1, 2, 3, 4];
    const { outcomes } = await land({ merge: true, prs }, runner);
    expect(outcomes).toMatchObject({ 1: 'merged', 2: 'merged', 3: 'merged' });
    expect(await repository.read('4')).toBeUndefined();
    for (const tip of tips.add(await repository.head()))
      expect(isRed(new Set(Object.keys(await repository.files(tip))))).toBe(false);
  },
);
