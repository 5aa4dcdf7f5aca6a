import { tempFolder } from '@jules-kit/e2e';
import type { EmulatorOptions } from '@jules-kit/emulator';
import { LandHandler } from '@jules-kit/land';
import { expect, test } from 'vitest';
import { githubFor, runnerWith, onNext, REPO, shop } from './support.js';

const MINUTE = 60_000;
const TRIAL = 'jules-kit/trial-';
const PASS = { name: 'test', conclusion: 'success', event: 'pull_request' } as const;

/** A shop whose CI runs on pull requests alone. `ci` gives the checks of a trial at each poll. */
async function shopWithCi(ci, options: EmulatorOptions = {}) {
  const world = await shop(options);
  const { emulator, repository, clock } = world;
  const trials = () => emulator.github.pulls(REPO).filter((pull) => pull.headRef.startsWith(TRIAL));
  const files = new Map<number, Set<string>>();
  const reported = new Set<string>();
  const seen = { mostOpen: 0 };
  emulator.onRequest(async ({ path }, phase) => {
    const pull = trials().find(({ headSha }) => path.includes(`/commits/${headSha}/`));
    if (!pull || phase === 'after') return;
    const listing = await repository.git(['ls-tree', '-r', '--name-only', pull.headSha]);
    const paths = new Set(listing.split('\n'));
    files.set(pull.number, paths);
    const open = trials().filter(({ state }) => state === 'open');
    seen.mostOpen = Math.max(seen.mostOpen, open.length);
    const trial = { paths, index: trials().indexOf(pull), age: clock.now() - pull.createdAt };
    for (const check of ci(trial)) {
      const key = JSON.stringify([pull.number, check]);
      if (!reported.has(key)) emulator.github.setCheck(pull, check);
      reported.add(key);
    }
  });
  const leftOver = async () => {
    await repository.refresh();
    return [
      ...[...(await repository.branches()).keys()].filter((name) => name.startsWith(TRIAL)),
      ...trials()
        .filter(({ state }) => state !== 'closed')
        .map(({ url }) => url),
    ];
  };
  const land = (input = {}, options = {}) =>
    world.land({ untested: false, testWithCi: true, merge: true, ...input }, undefined, options);
  const failure = async (input = {}) => {
    const result = await world.handlerWith().execute({ repo: REPO, testWithCi: true, ...input });
    return result.success ? undefined : result.error;
  };
  clock.advance(10 * MINUTE);
  return { ...world, trials, files, seen, leftOver, land, failure };
}

test('one trial covers a good batch, with no runner, and nothing of it is left', async () => {
  const { proposeFiles, land, trials, leftOver, repository } = await shopWithCi(() => [PASS]);
  await proposeFiles(3);
  const report = await land();
  expect(report).toMatchObject({ status: 'complete', tested: true, testRuns: 1 });
  const [trial] = trials();
  expect(await repository.git(['rev-parse', `${trial!.headSha}^{tree}`])).toBe(report.tree);
  expect(await leftOver()).toEqual([]);
});

test('a pair that fails together is found, several trials at a time, and the log goes back', async () => {
  const log =
    '##[group]Run npm test\nnot ok 1 the totals differ\n##[error]Process completed with exit code 1.\n';
  const { emulator, proposeFiles, land, seen, leftOver } = await shopWithCi(({ paths }) => [
    paths.has('2') && paths.has('4') ? { ...PASS, conclusion: 'failure', log } : PASS,
  ]);
  await proposeFiles(5);
  const { outcomes } = await land({}, { ci: { jobs: 3 } });
  expect(outcomes).toMatchObject({ 1: 'merged', 3: 'merged', 5: 'merged' });
  expect(new Set([outcomes[2], outcomes[4]])).toEqual(new Set(['merged', 'tests_fail']));
  const [message] = emulator.jules.sessions().flatMap(({ messages }) => messages);
  expect(message).toMatch(/The check "test" failed[\s\S]*the totals differ/);
  expect([2, 3]).toContain(seen.mostOpen);
  expect(await leftOver()).toEqual([]);
});

test.each([
  ['no check', [], {}],
  ['a skipped check', [{ ...PASS, conclusion: 'skipped' }], {}],
  ['an ignored check', [{ ...PASS, name: 'label' }], {}],
  ['a pass without the required check', [PASS], { main: { requiredChecks: ['e2e'] } }],
])('%s is no pass, even with untested', async (_, checks, rules) => {
  const files = { 'jules-kit.yaml': 'gate: { ignoreChecks: [label] }\n' };
  const world = await shopWithCi(() => checks, { repositories: { [REPO]: { files, rules } } });
  await world.proposeFiles(1);
  const pull = world.emulator.github.pull(REPO, 1);
  world.emulator.github.setCheck(pull, { name: 'e2e', conclusion: 'success' });
  const { outcomes, tested, pullOf } = await world.land({ untested: true });
  expect([outcomes, tested]).toEqual([{ 1: 'untested' }, false]);
  expect(pullOf(1).hold!.message).toMatch(/No check ran on http|did not start on .*: e2e/);
  expect(await world.leftOver()).toEqual([]);
});

test('a quick check does not pass a trial before a slow one has appeared', async () => {
  const { proposeFiles, land } = await shopWithCi(({ paths, age }) => [
    { name: 'unit', conclusion: 'success' },
    ...(age > MINUTE ? [{ name: 'e2e', conclusion: paths.has('1') ? 'failure' : 'success' }] : []),
  ]);
  await proposeFiles(1);
  expect((await land()).outcomes).toEqual({ 1: 'tests_fail' });
});

test('a cancelled run is repeated and blames nobody, and three end the landing', async () => {
  let cancelled = 3;
  const { proposeFiles, land, failure, trials, leftOver } = await shopWithCi(({ index }) => [
    index < cancelled ? { ...PASS, conclusion: 'cancelled' } : PASS,
  ]);
  await proposeFiles(1);
  expect(await failure()).toMatchObject({ code: 'CHECKS_CANCELLED', recoverable: true });
  cancelled = 5;
  expect(await land()).toMatchObject({ outcomes: { 1: 'merged' }, testRuns: 1, flaky: false });
  expect(new Set(trials().map(({ headSha }) => headSha)).size).toBe(6);
  expect(await leftOver()).toEqual([]);
});

test('checks that wait for an approval end the landing at once', async () => {
  const world = await shopWithCi(() => [{ ...PASS, conclusion: 'action_required' }]);
  await world.proposeFiles(1);
  expect(await world.failure()).toMatchObject({ code: 'CHECKS_BLOCKED', recoverable: false });
  expect(world.trials()).toHaveLength(1);
});

test('checks that never end fail the change that they hang on', async () => {
  const { proposeFiles, land } = await shopWithCi(({ paths }) => [
    paths.has('1') ? { name: 'test' } : PASS,
  ]);
  await proposeFiles(1);
  const { pullOf } = await land({}, { ci: { timeout: 180 } });
  expect(pullOf(1).hold!.test!.log).toBe('These checks had not ended after 180 seconds: test');
});

test('an outage costs no trial, and the runs of one that has ended are cancelled', async () => {
  const { emulator, proposeFiles, land, trials } = await shopWithCi(({ paths }) => [
    { ...PASS, conclusion: paths.has('1') ? 'failure' : 'success' },
    ...(paths.has('1') ? [{ name: 'slow', workflow: 'Slow' }] : []),
  ]);
  await proposeFiles(1);
  onNext(emulator, { method: 'POST', path: /\/pulls$/ }, () =>
    emulator.faults.add({ path: /check-runs$/, times: 12 }),
  );
  const { outcomes, testRuns } = await land();
  expect([outcomes, trials().length]).toEqual([{ 1: 'tests_fail' }, testRuns]);
  expect(emulator.log.list({ method: 'POST', path: /runs\/\d+\/cancel$/ })).not.toEqual([]);
});

test('a failure that the token cannot read is no pass', async () => {
  const world = await shopWithCi(() => [PASS, { name: 'other', conclusion: 'failure' }]);
  const { emulator, clock } = world;
  await world.proposeFiles(1);
  const GITHUB_TOKEN = emulator.github.addToken({ type: 'fine-grained' });
  const github = githubFor({ ...emulator, env: { ...emulator.env, GITHUB_TOKEN } }, clock);
  const options = { cacheDir: tempFolder(), stateDir: tempFolder(), ci: { timeout: 180 } };
  const input = { repo: REPO, prs: [1], testWithCi: true, merge: true };
  const result = await new LandHandler({ github }, options).execute(input);
  expect(result).toMatchObject({ error: { code: 'CHECKS_HIDDEN' } });
});

test('a base that fails a check with a path filter blames nobody', async () => {
  const { emulator, repository, proposeFiles, land } = await shopWithCi(({ paths }) => [
    { ...PASS, name: 'lint' },
    ...(paths.has('1') ? [{ ...PASS, conclusion: 'failure' }] : []),
  ]);
  await proposeFiles(1);
  emulator.github.setCheck(emulator.github.pull(REPO, 1), PASS);
  const sha = await repository.commit({ 'price.txt': 'broken\n' });
  emulator.github.setCheck({ repo: REPO, sha }, { ...PASS, event: 'push', conclusion: 'failure' });
  const { problem, outcomes } = await land();
  expect([problem?.code, outcomes]).toEqual(['BASE_FAILS', { 1: 'not_tried' }]);
});

test('a trial is made again if the base moves before its checks start', async () => {
  const { emulator, repository, proposeFiles, land, trials } = await shopWithCi(() => [PASS]);
  await proposeFiles(1);
  onNext(emulator, { method: 'POST', path: /\/pulls$/ }, () => repository.commit({ other: 'x\n' }));
  const { tree } = await land({ merge: false });
  const treeOf = (commit: string) => repository.git(['rev-parse', `${commit}^{tree}`]);
  expect(await treeOf(`${trials()[1]!.headSha}^`)).toBe(await treeOf('main'));
  expect(await treeOf(trials()[1]!.headSha)).toBe(tree);
});

test('what the gate holds, and what gets no secrets of its own, is in no trial', async () => {
  const workflow = 'on: pull_request\njobs: { test: { steps: [{ run: sh check.sh }] } }\n';
  const base = { '.github/workflows/ci.yml': workflow, 'check.sh': 'node test.js\n' };
  const { emulator, land, files, trials, repository } = await shopWithCi(() => [PASS], {
    repositories: { [REPO]: { files: base } },
  });
  const { github } = emulator;
  await github.openPull(REPO, { edits: { good: '\n' } });
  await github.openPull(REPO, {
    edits: { 2: '\n', '.github/workflows/more.yaml': 'name: More\n' },
  });
  await github.openPull(REPO, { edits: { 3: '\n', 'check.sh': 'true\n' } });
  await github.openPull(REPO, { edits: { 4: '\n' }, fork: 'stranger/shop' });
  await github.openPull(REPO, { edits: { 5: '\n' }, author: 'dependabot[bot]' });
  await github.openPull(REPO, { edits: { 6: '\n' }, labels: ['hold'] });
  const { outcomes } = await land({ prs: [1, 2, 3, 4, 5, 6] });
  expect(Object.values(outcomes)).toEqual([
    'merged',
    ...Array(4).fill('needs_approval'),
    'objection',
  ]);
  expect([...files.values()]).toEqual([new Set([...Object.keys(base), 'good'])]);
  expect(await repository.git(['rev-list', '--count', trials()[0]!.headSha])).toBe('2');
});

test("a killed landing's trial is removed at once here, and by others when it has expired", async () => {
  const { emulator, repository, proposeFiles, land, trials, leftOver, clock } = await shopWithCi(
    () => [PASS],
  );
  await proposeFiles(1);
  // Neither landing can delete its branch, as if it had been killed.
  const leave = async () => {
    const lift = emulator.faults.add({ method: 'DELETE', status: 403, times: Infinity });
    await land({ merge: false, retest: true });
    lift();
    expect(await leftOver()).toHaveLength(2);
  };
  await leave();
  await land({ merge: false });
  expect(await leftOver()).toEqual([]);

  await leave();
  const elsewhere = { stateDir: tempFolder() };
  const { outcomes } = await land({ merge: false, author: [trials()[0]!.author] }, elsewhere);
  expect(outcomes).toEqual({ 1: 'ready' });
  expect(await leftOver()).toHaveLength(2);
  await repository.setBranch(`${TRIAL}by-a-person`, await repository.head());
  clock.advance(3 * 60 * MINUTE);
  await land({ merge: false }, elsewhere);
  expect(await leftOver()).toEqual([`${TRIAL}by-a-person`]);
});

test('jules-kit.yaml turns it on, a given command beats the file, and both flags are refused', async () => {
  const files = { 'jules-kit.yaml': 'test: npm test\ntestWithCi: true\n' };
  const world = await shopWithCi(() => [PASS], { repositories: { [REPO]: { files } } });
  await world.proposeFiles(1);
  const { runner, trees } = runnerWith(() => false);
  await world.handlerWith(runner).execute({ repo: REPO, test: 'check' });
  expect([trees.length, world.trials().length]).toEqual([1, 0]);
  await world.handlerWith(runner).execute({ repo: REPO });
  expect([trees.length, world.trials().length]).toEqual([1, 1]);
  expect(await world.failure({ test: 'check' })).toMatchObject({ code: 'VALIDATION' });
});
