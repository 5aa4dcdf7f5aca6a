import { once } from 'node:events';
import { landMarkdown, pooledTests, type TestRunner } from '@jules-kit/land';
import { expect, test } from 'vitest';
import { failsWith, runnerWith, REPO, shop } from './support.js';

test('each pull request that is held back has its reason, and without merge nothing changes', async () => {
  const { emulator, repository, propose, land, writes } = await shop();
  const { github, jules } = emulator;
  await propose({ 'good.txt': 'good\n' });
  const unfinished = await propose({ 'draft.txt': 'x' });
  unfinished.pull.draft = true;
  jules.setState(unfinished.session, 'FAILED');
  github.setCheck((await propose({ 'red.txt': 'x' })).pull, {
    name: 'unit',
    conclusion: 'failure',
  });
  github.setCheck((await propose({ 'slow.txt': 'x' })).pull, { name: 'unit' });
  jules.setState((await propose({ 'busy.txt': 'x' })).session, 'IN_PROGRESS');
  await propose({ 'good.txt': 'good\n' });
  await propose({ 'same.txt': 'same\n' });
  await propose({ 'price.txt': 'price 2\n' });
  const { session: stale } = await propose({ 'stale.txt': 'x' });
  await repository.commit(
    { 'same.txt': 'same\n', 'price.txt': 'price 3\n' },
    { message: 'Raise it' },
  );
  await jules.act(stale, { mergeBase: true, stale: true });
  await github.openPull(REPO, { title: "A person's work" });

  const report = await land({}, runnerWith(failsWith()).runner);
  expect(report.outcomes).toEqual({
    1: 'ready',
    2: 'draft',
    3: 'checks_failing',
    4: 'checks_pending',
    5: 'session_working',
    6: 'duplicate',
    7: 'empty',
    8: 'conflict',
    9: 'undoes_base',
  });
  expect(report).toMatchObject({ status: 'partial', tested: true, testRuns: 1 });
  expect(report.pullOf(9).hold?.message).toContain('Raise it');
  expect(writes()).toEqual([]);
  expect((await land({ prs: [9], allowUndo: true })).outcomes).toEqual({ 9: 'ready' });
});

test('a conflicted pull request is not ready, however green or pending its checks', async () => {
  const { emulator, repository, propose, land } = await shop();
  const labelled = await propose({ 'price.txt': 'price 2\n' });
  const waiting = await propose({ 'price.txt': 'price 4\n' });
  emulator.github.setCheck(labelled.pull, { name: 'labeller', conclusion: 'success' });
  emulator.github.setCheck(waiting.pull, { name: 'unit' });
  await repository.commit({ 'price.txt': 'price 3\n' });
  const report = await land({}, runnerWith(failsWith()).runner);
  expect(report.outcomes).toEqual({ 1: 'conflict', 2: 'conflict' });
  expect(report).toMatchObject({ tested: false, testRuns: 0 });
});

test('named pull requests need no session, but must be open against the base', async () => {
  const { emulator, repository, land, handlerWith } = await shop();
  await repository.commit({ 'old.txt': 'x' }, { branch: 'release' });
  for (const seed of [{}, { base: 'release' }, { state: 'closed' } as const]) {
    await emulator.github.openPull(REPO, seed);
  }
  const named = await land({ prs: [1, 2, 3] });
  expect(named.outcomes).toEqual({ 1: 'ready', 2: 'other_base', 3: 'closed' });
  expect((await land({ prs: [2], base: 'release' })).status).toBe('complete');
  const unknown = await handlerWith().execute({ repo: REPO, prs: [99] });
  expect(unknown).toMatchObject({ error: { code: 'NOT_FOUND' } });
});

test('a pull request that was merged into another branch has not landed', async () => {
  const { emulator, repository, land } = await shop();
  await repository.commit({ 'old.txt': 'x' }, { branch: 'release' });
  for (const base of ['release', 'main']) {
    await emulator.github.merge(await emulator.github.openPull(REPO, { base }));
  }
  expect((await land({ prs: [1, 2] })).outcomes).toEqual({ 1: 'other_base', 2: 'merged' });
});

test('where the base has checks, a new pull request waits a while for its own to start', async () => {
  const { emulator, repository, clock, propose, land } = await shop();
  const { pull } = await propose({ a: 'a' });
  emulator.github.setCheck({ ...pull, headSha: await repository.head() }, { name: 'unit' });
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'checks_pending' });
  clock.advance(180_000);
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'merged' });
});

test('a pull request that would bring in a draft is held back with it', async () => {
  const { emulator, land } = await shop();
  const draft = await emulator.github.openPull(REPO, { draft: true });
  await emulator.github.openPull(REPO, { from: draft.headRef });
  await emulator.github.openPull(REPO);
  const report = await land({ prs: [1, 2, 3] });
  expect(report.outcomes).toEqual({ 1: 'draft', 2: 'built_on_held', 3: 'ready' });
});

test('16 pull requests with a clash and a failing pair land 14 in at most 8 test runs', async () => {
  const { repository, propose, proposeFiles, land } = await shop();
  await proposeFiles(14);
  await propose({ 'price.txt': 'price 2\n' });
  await propose({ 'price.txt': 'price 3\n' });
  const { runner, trees } = runnerWith((paths) => paths.has('3') && paths.has('9') && 'not ok');

  const preview = await land({}, runner);
  const report = await land({ merge: true }, runner);
  expect(report.pulls.filter(({ state }) => state === 'merged')).toHaveLength(14);
  expect([preview.testRuns, report.testRuns, trees.length]).toEqual([8, 0, 8]);
  expect(report.pullOf(16).hold).toMatchObject({ reason: 'conflict', with: [15] });
  expect(report.pullOf(9).hold).toMatchObject({ with: expect.arrayContaining([3]) });
  expect(report).toMatchObject({ tested: true, tree: await repository.treeId('main') });
});

test('50 good pull requests need one test run', async () => {
  const { proposeFiles, land } = await shop();
  await proposeFiles(50);
  const report = await land({}, runnerWith(failsWith()).runner);
  expect(report).toMatchObject({ status: 'complete', testRuns: 1, pulls: { length: 50 } });
});

test('a change that clashed only with a culprit lands in its place', async () => {
  const { propose, land } = await shop();
  await propose({ 'price.txt': 'price 2\n', bug: 'x' });
  await propose({ 'price.txt': 'price 3\n' });
  const report = await land({}, runnerWith(failsWith(['bug'])).runner);
  expect(report.outcomes).toEqual({ 1: 'tests_fail', 2: 'ready' });
});

test('tests that fail on the base blame nobody, and that verdict is not remembered', async () => {
  const { proposeFiles, land, writes } = await shop();
  await proposeFiles(3);
  let broken = true;
  const { runner } = runnerWith(() => broken && 'npm: network is down');
  const report = await land({ merge: true }, runner);
  expect(report).toMatchObject({
    status: 'stopped',
    testRuns: 5,
    problem: { code: 'BASE_FAILS', log: 'npm: network is down' },
    outcomes: { 1: 'not_tried', 2: 'not_tried', 3: 'not_tried' },
  });
  expect(writes()).toEqual([]);
  broken = false;
  expect(await land({ merge: true }, runner)).toMatchObject({ status: 'complete', testRuns: 1 });
});

test('a remembered pass of the base does not vouch for a set-up that has since broken', async () => {
  const { propose, land } = await shop();
  let broken = false;
  const { runner } = runnerWith(() => broken && 'disk full');
  await propose({ first: 'x' });
  await land({ merge: true }, runner);
  await propose({ second: 'x' });
  broken = true;
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 2: 'not_tried' });
});

test('a checkout that fails is no verdict', async () => {
  const { proposeFiles, land } = await shop();
  await proposeFiles(1);
  const outcome = { exitCode: 125, timedOut: false, durationMs: 0, logTail: 'no room' };
  const report = await land({}, { key: '', run: async () => ({ ...outcome, failure: 'setup' }) });
  expect(report.problem).toMatchObject({ code: 'TEST_SETUP_FAILED', log: 'no room' });
});

test('a chance failure is reported as flaky, and everything lands', async () => {
  const { proposeFiles, land } = await shop();
  await proposeFiles(3);
  const report = await land({}, runnerWith((_paths, run) => run === 1 && 'timeout').runner);
  expect(report).toMatchObject({ status: 'complete', flaky: true, tested: true });
});

test('results are remembered for one command and one day, unless a retest is asked for', async () => {
  const { proposeFiles, land, clock } = await shop();
  await proposeFiles(1);
  const { runner } = runnerWith(failsWith());
  const runsOf = async (input = {}) => (await land(input, runner)).testRuns;
  const runs = [await runsOf(), await runsOf(), await runsOf({ test: 'other' })];
  runs.push(await runsOf({ retest: true }));
  clock.advance(25 * 3_600_000);
  expect([...runs, await runsOf()]).toEqual([1, 0, 1, 1, 1]);
});

test('aborting a call stops its landing before anything is merged', async () => {
  const { proposeFiles, handlerWith, writes } = await shop();
  await proposeFiles(1);
  const stop = new AbortController();
  const handler = handlerWith(runnerWith(() => (stop.abort(), false)).runner);
  const result = await handler.execute({ repo: REPO, test: 'check', merge: true }, stop);
  expect(result).toMatchObject({ error: { code: 'ABORTED' } });
  expect(writes()).toEqual([]);
});

test('titles stay text in Markdown', async () => {
  const { emulator, land } = await shop();
  await emulator.github.openPull(REPO, { title: 'a | <b>@team</b> [x](y)' });
  expect(landMarkdown(await land({ prs: [1] }))).toContain(
    String.raw`| a \| \<b\>@&#8203;team\</b\> \[x\](y) | ready |`,
  );
});

test('a misspelt option is refused, and nothing is merged', async () => {
  const { proposeFiles, handlerWith, writes } = await shop();
  await proposeFiles(1);
  const result = await handlerWith().execute({ repo: REPO, tests: 'false', merge: true } as never);
  expect(result).toMatchObject({
    error: { code: 'VALIDATION', suggestion: 'Did you mean "test"?' },
  });
  expect(writes()).toEqual([]);
});

test('the library takes its command from jules-kit.yaml, and does not merge without a runner for it', async () => {
  const { repository, proposeFiles, handlerWith } = await shop();
  await repository.commit({ 'jules-kit.yaml': 'test: check\n' });
  await proposeFiles(1);
  const request = { repo: REPO, merge: true };
  expect(await handlerWith().execute(request)).toMatchObject({ error: { code: 'VALIDATION' } });
  expect(await handlerWith(runnerWith(failsWith()).runner).execute(request)).toMatchObject({
    data: { status: 'complete', tested: true },
  });
});

test('a failed check blames nobody while the base is running it, unless the base never does', async () => {
  const { emulator, repository, propose, land } = await shop();
  const { pull } = await propose({ a: 'a' });
  repository.rules = { main: { requiredChecks: ['unit'] } };
  emulator.github.setCheck(pull, { name: 'unit', conclusion: 'failure' });
  expect((await land()).outcomes).toEqual({ 1: 'checks_failing' });
  emulator.github.setCheck({ repo: REPO, sha: await repository.head() }, { name: 'unit' });
  expect((await land()).outcomes).toEqual({ 1: 'checks_pending' });
});

test('a log that names a file finds its pull request at once, and spare runs name the partner', async () => {
  const { propose, proposeFiles, land } = await shop();
  await proposeFiles(4);
  await propose({ 'src/cart.js': 'x' });
  const { runner, trees } = runnerWith(
    (paths) => paths.has('2') && paths.has('src/cart.js') && 'at total (/work/src/cart.js:70:90)',
  );
  const report = await land({}, runner);
  expect(report.pullOf(5).hold?.message).toBe('passes the tests alone, but fails together with #2');
  expect(trees[1]).toBe(report.tree);
});

test('a pull request that cannot be checked out is named and sent back, and the others land', async () => {
  const { propose, proposeFiles, land } = await shop();
  await proposeFiles(2);
  const { session } = await propose({ lib: { content: '1'.repeat(40), mode: '160000' } });
  const { runner } = runnerWith(failsWith(['lib']));
  const tests: TestRunner = {
    key: '',
    run: async (job) => {
      const outcome = await runner.run(job);
      return outcome.exitCode ? { ...outcome, exitCode: 125, failure: 'setup' } : outcome;
    },
  };
  const report = await land({ merge: true }, tests);
  expect(report.outcomes).toEqual({ 1: 'merged', 2: 'merged', 3: 'tests_fail' });
  expect(report.pullOf(3).hold?.message).toBe('cannot be checked out for the tests');
  expect(session.messages).toEqual([expect.stringContaining('It cannot be checked out')]);
});

test('two chance failures in a row stop nothing', async () => {
  const { proposeFiles, land } = await shop();
  await proposeFiles(1);
  const report = await land(
    { merge: true },
    runnerWith((_paths, run) => run <= 2 && 'timeout').runner,
  );
  expect(report).toMatchObject({ status: 'complete', flaky: true, tested: true });
});

test('several jobs run at once, and one that no longer matters is cancelled', async () => {
  const { proposeFiles, land } = await shop();
  await proposeFiles(6);
  const { runner } = runnerWith(failsWith(['1']));
  const waiting: AbortSignal[] = [];
  let isSplit = false;
  const slow: TestRunner = {
    key: '',
    run: async (job) => {
      const paths = await job.git.lines(['ls-tree', '--name-only', job.commit]);
      // Of the first split, the run with four pull requests never ends by itself.
      if (!isSplit && paths.length === 2 + 4) {
        waiting.push(job.signal!);
        await once(job.signal!, 'abort');
      } else if (paths.length === 2 + 2)
        await expect.poll(() => waiting.length, { timeout: 30_000 }).toBe(1);
      isSplit ||= waiting.length > 0;
      return runner.run(job);
    },
  };
  const report = await land({ merge: true }, pooledTests([slow], 2));
  expect(report.pulls.filter(({ state }) => state === 'merged')).toHaveLength(5);
  expect([report.outcomes[1], waiting.map(({ aborted }) => aborted)]).toEqual([
    'tests_fail',
    [true],
  ]);
});
