import { DispatchHandler, Ledger } from '@jules-kit/dispatch';
import { fastClock } from '@jules-kit/e2e';
import { type People, type RunEvent, runMarkdown } from '@jules-kit/land';
import { issueLinksOf } from '@jules-kit/pr/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { REPO, type Verdict } from './support.js';

const after = (id: string) => ({ dependsOn: [id] });

test('a dependent task starts from the merged code, and a finished run does nothing again', async () => {
  const seen = { edits: (files: object) => ({ seen: Object.keys(files).join() }) };
  const { emulator, repository, run } = await project({ second: seen, first: {} });
  const fields = { second: after('first') };
  expect(await run({ fields })).toMatchObject({ status: 'complete', sessionsSpent: 2 });
  expect(await repository.read('seen')).toBe('first,price.txt');

  expect(await run({ fields })).toMatchObject({ states: ['merged', 'merged'], testRuns: 0 });
  expect(emulator.jules.sessions()).toHaveLength(2);
  await run({ again: true });
  expect(emulator.jules.sessions()).toHaveLength(4);
});

test('a task that got its session before its dependency does not land ahead of it', async () => {
  const { emulator, run } = await project({ early: {}, base: { question: 'Which?' } });
  await run({ merge: false });
  const fields = { early: after('base') };
  expect((await run({ fields })).states).toEqual(['blocked', 'waiting']);
  const people: People = { ask: async () => ({ message: 'That one' }) };
  expect((await run({ fields }, { people })).states).toEqual(['merged', 'merged']);
  expect(emulator.jules.sessions()).toHaveLength(2);
});

test('a dependency on another branch is refused, unless the task names its own', async () => {
  const { repository, execute, run } = await project({ a: {}, b: {} });
  await repository.commit({ old: 'x' }, { branch: 'release' });
  const fields = { a: { branch: 'release' }, b: after('a') };
  expect(await execute({ fields })).toMatchObject({
    error: { message: expect.stringContaining('lands on release') },
  });
  const waiting = { ...fields, b: { ...after('a'), branch: 'main' } };
  expect((await run({ fields: waiting })).states).toEqual(['merged', 'merged']);
});

test('without merge, it waits for checks before it says what would land', async () => {
  const { emulator, repository, run } = await project({ a: {} });
  repository.rules = { main: { requiredChecks: ['ci'] } };
  const onEvent = (event: RunEvent) => {
    if (event.type !== 'tasks' || !event.tasks[0]?.detail.includes('pending')) return;
    emulator.github.setCheck(emulator.github.pull(REPO, 1), { name: 'ci', conclusion: 'success' });
  };
  expect((await run({ merge: false }, { onEvent })).states).toEqual(['ready']);
});

test('without merge, it tests once, changes nothing and does not wait for dependents', async () => {
  const { emulator, run } = await project({ a: {}, bug: {}, later: {} });
  const fields = { later: after('a') };
  expect(await run({ fields, merge: false })).toMatchObject({
    status: 'partial',
    states: ['ready', 'held', 'blocked'],
  });
  expect(emulator.jules.sessions().flatMap(({ messages }) => messages)).toEqual([]);
  await emulator.github.merge(emulator.jules.sessions()[0]!.pull!);
  expect((await run({ fields, merge: false })).states).toEqual(['merged', 'held', 'ready']);
});

test('tasks go through the slots that Jules allows, or through fewer', async () => {
  const scripts = { a: {}, b: {}, c: {}, d: {} };
  const walled = await project(scripts, { concurrentLimit: 2, workMs: 2000, clock: fastClock(20) });
  expect(await walled.run({ merge: false })).toMatchObject({ status: 'complete', testRuns: 1 });

  const { emulator, run } = await project(scripts);
  let most = 0;
  emulator.onRequest(() => {
    most = Math.max(most, emulator.jules.sessions().filter((one) => one.holdsSlot).length);
  });
  await run({ merge: false, maxRunning: 1 });
  expect(most).toBe(1);
});

test('a quota that stays spent ends the run, and names who holds the slots', async () => {
  const { emulator, run } = await project({ a: {} }, { concurrentLimit: 1 });
  const holder = emulator.jules.addSession({ state: 'IN_PROGRESS' });
  expect(await run({ quotaWaitMs: 0 })).toMatchObject({
    states: ['queued'],
    problems: [{ code: 'QUOTA_REFUSED' }],
    slotHolders: [{ sessionId: holder.id }],
  });
});

test('a session that a batch started is taken over', async () => {
  const { emulator, services, folders, tasksWith, run } = await project({ a: {} });
  const ledger = new Ledger(folders.stateDir, services.jules);
  await new DispatchHandler(services.jules, ledger).execute({ tasks: tasksWith() });
  expect((await run()).states).toEqual(['merged']);
  expect(emulator.jules.sessions()).toHaveLength(1);
});

test('a clash starts the task again where the server cannot merge the base, and all usage counts', async () => {
  const priced = (price) => ({ edits: { 'price.txt': `price ${price}\n` } });
  const { emulator, run } = await project(
    { a: priced(2), b: priced(3) },
    { mergeBase: false, usage: true },
  );
  const report = await run({ test: undefined, untested: true });
  expect(report).toMatchObject({ states: ['merged', 'merged'], sessionsSpent: 3 });
  expect(emulator.jules.sessions().flatMap(({ messages }) => messages)).toEqual([]);
  expect(runMarkdown(report)).toContain(
    '0 repairs, 0 test runs, 3 model requests, 36,000 tokens in, 1,500 out, $0.15.',
  );
});

test('failing checks are repaired by the same session', async () => {
  const { emulator, run } = await project({ a: { onMessage: { edits: { a: 'mended' } } } });
  emulator.onRequest(() => {
    const [session] = emulator.jules.sessions();
    if (!session?.pull) return;
    const conclusion = session.patch?.includes('mended') ? 'success' : 'failure';
    emulator.github.setCheck(session.pull, { name: 'lint', conclusion });
  });
  expect((await run()).tasks).toMatchObject([
    { state: 'merged', repairs: 1, sessions: { length: 1 } },
  ]);
});

test.each([
  ['pushes nothing', {}],
  ['pushes stale work', { mergeBase: true, stale: true }],
  ['falls silent', { stall: true }],
])('when a repair %s, the task starts again and its old PR is closed', async (_name, onMessage) => {
  const { emulator, repository, run } = await project({
    a: (prompt) =>
      prompt.includes('earlier attempt')
        ? { edits: (files) => ({ 'price.txt': `${files['price.txt']}and mine\n` }) }
        : { edits: { 'price.txt': 'mine\n' }, onMessage },
  });
  let meddling: Promise<unknown> | undefined;
  emulator.onRequest(() => {
    const [pull] = emulator.github.pulls(REPO);
    if (pull) pull.body = 'Fixes #41, and see acme/docs#7.';
    return pull && (meddling ??= repository.commit({ 'price.txt': 'theirs\n', human: 'x' }));
  });
  const report = await run({ stallMs: 'stall' in onMessage ? 3000 : undefined });

  expect(report).toMatchObject({
    sessionsSpent: 2,
    tasks: [{ state: 'merged', repairs: 1, prNumber: 2 }],
  });
  expect(await repository.files()).toEqual({ 'price.txt': 'theirs\nand mine\n', human: 'x' });
  const [old, next] = emulator.github.pulls(REPO);
  expect(old).toMatchObject({
    state: 'closed',
    comments: [{ body: expect.stringContaining(next!.url) }],
  });
  expect(emulator.jules.sessions()[1]?.task.prompt).toMatch(
    /^Do a\n[^]*Fixes #41, acme\/docs#7[^]*\+mine/,
  );
});

test('attempts are bounded, the last PR stays open, and dependents say why they wait', async () => {
  const onMessage = (_text: string, count: number) => ({ edits: { bug: `try ${count}` } });
  const { emulator, run } = await project({ bug: { onMessage }, later: {} });
  const input = { fields: { later: after('bug') }, maxAttempts: 2, maxRepairs: 1 };
  for (const report of [await run(input), await run(input)]) {
    expect(report.tasks).toMatchObject([
      { state: 'failed', repairs: 2, detail: 'Gave up after 2 attempts: #2 fails the tests' },
      { state: 'blocked', detail: expect.stringContaining('bug (failed)') },
    ]);
    expect(runMarkdown(report)).toMatch(/### Failed\n[^]*2 attempts, 2 repairs[^]*### Not started/);
  }
  expect(emulator.github.pulls(REPO).map(({ state }) => state)).toEqual(['closed', 'open']);
  expect(emulator.jules.sessions().map(({ messages }) => messages.length)).toEqual([1, 1]);
});

test('a session that fails or changes nothing is reported, not merged', async () => {
  const { run } = await project({ a: { fail: 'Out of disk' }, b: { edits: undefined }, c: {} });
  expect((await run()).tasks).toMatchObject([
    { state: 'failed', detail: 'Its session failed: Out of disk' },
    { state: 'failed', detail: 'Its session finished without a change.' },
    { state: 'merged' },
  ]);
});

const NEEDY = { plan: { plan: ['Read', 'Write'] }, ask: { question: 'Which file?' }, free: {} };
const GATED = { plan: { requirePlanApproval: true } };

test('plans and questions wait while the rest lands, and each is notified once', async () => {
  const { emulator, run } = await project(NEEDY);
  const requests: unknown[] = [];
  const people = { notify: async (request: unknown) => void requests.push(request) };
  await run({ fields: GATED }, { people });
  expect((await run({ fields: GATED }, { people })).tasks).toMatchObject([
    { state: 'waiting', needs: 'plan' },
    { state: 'waiting', needs: 'question', detail: 'Which file?' },
    { state: 'merged' },
  ]);
  expect(requests).toHaveLength(2);
  expect(requests).toContainEqual(
    expect.objectContaining({
      steps: [expect.objectContaining({ title: 'Read' }), expect.anything()],
    }),
  );
  expect(emulator.log.list({ path: /:(approvePlan|sendMessage)$/ })).toEqual([]);
});

test("a person's answers are passed on, and other tasks land while the person thinks", async () => {
  const { repository, run } = await project(NEEDY);
  const ask: People['ask'] = async ({ kind }) => {
    await expect.poll(() => repository.read('free'), { timeout: 60_000, interval: 200 }).toBe('x');
    return kind === 'plan' ? { approve: true } : { message: 'That one' };
  };
  expect((await run({ fields: GATED }, { people: { ask } })).status).toBe('complete');
});

test('the run outlasts a session that is slow to show an approval', async () => {
  const { emulator, services, run } = await project({ plan: {} });
  emulator.faults.add({ path: /:approvePlan$/, status: 200 });
  let looks = 0;
  const onEvent = ({ type }: RunEvent) => {
    const [swallowed] = emulator.log.list({ path: /:approvePlan$/ });
    if (type !== 'tasks' || !swallowed || ++looks !== 4) return;
    void services.jules.approvePlan(emulator.jules.sessions()[0]!.id);
  };
  const people: People = { ask: async () => ({ approve: true }) };
  expect((await run({ fields: GATED }, { people, onEvent })).states).toEqual(['merged']);
});

test('a prompt is withdrawn when its plan is approved elsewhere', async () => {
  const { services, run } = await project({ plan: {} });
  const ask: People['ask'] = async ({ sessionId }, signal) => {
    const withdrawn = new Promise((resolve) => signal.addEventListener('abort', resolve));
    await services.jules.approvePlan(sessionId);
    await withdrawn;
    return { message: 'Too late' };
  };
  expect((await run({ fields: GATED }, { people: { ask } })).tasks).toMatchObject([
    { state: 'merged' },
  ]);
});

test('waiting sessions that hold every slot end the run', async () => {
  const { run } = await project({ plan: {}, free: {} }, { concurrentLimit: 1 });
  expect((await run({ fields: GATED })).states).toEqual(['waiting', 'queued']);
});

test('pending checks and a merge queue are waited for, but not for ever', async () => {
  const { emulator, repository, run } = await project({ a: {} });
  repository.rules = { main: { requiredChecks: ['ci'], mergeQueue: true } };
  expect((await run({ patienceMs: 0 })).tasks).toMatchObject([
    { state: 'waiting', detail: expect.stringContaining('pending checks: ci') },
  ]);
  const onEvent = (event: RunEvent) => {
    if (event.type === 'landing' && event.event.type === 'queued')
      void emulator.github.drainQueue();
    if (event.type !== 'tasks' || !event.tasks[0]?.detail.includes('pending')) return;
    emulator.github.setCheck(emulator.github.pull(REPO, 1), { name: 'ci', conclusion: 'success' });
  };
  expect((await run({}, { onEvent })).states).toEqual(['merged']);
});

test('a refusal by policy waits for a person, and starts nothing again', async () => {
  const { emulator, repository, run } = await project({ a: {} });
  repository.rules = { main: { requiredReviews: 1 } };
  emulator.faults.add({ method: 'PUT', path: /merge$/, status: 405, message: 'Review required' });
  expect(await run()).toMatchObject({ states: ['waiting'], sessionsSpent: 1 });
  expect(emulator.github.pull(REPO, 1).state).toBe('open');
});

test('while the tests fail on the base, no repair or further session is spent', async () => {
  const { emulator, run } = await project({ a: {}, b: {} });
  const broken = () =>
    run({ maxRunning: 1, patienceMs: 200 }, { verdict: () => 'no such command' });
  for (const report of [await broken(), await broken()]) {
    expect(report).toMatchObject({
      states: ['waiting', 'blocked'],
      problems: [{ code: 'BASE_FAILS', log: 'no such command' }],
    });
  }
  expect(emulator.jules.sessions().map(({ messages }) => messages)).toEqual([[]]);
  expect((await run()).states).toEqual(['merged', 'merged']);
});

test('a task may mend a base that fails its tests', async () => {
  const { run } = await project({ fix: {}, b: {} });
  const verdict: Verdict = (paths) => !paths.has('fix') && 'not ok';
  expect((await run({ maxRunning: 1 }, { verdict })).states).toEqual(['merged', 'merged']);
});

test.each([
  [{ a: after('b'), b: after('a') }, 'cycle'],
  [{ a: after('c') }, 'no task has that id'],
  [{ b: { source: 'none' } }, 'no repository'],
  [{ b: { autoMode: 'NONE' } }, 'no pull request'],
  [{ b: { branch: 'nowhere' } }, 'no branch nowhere'],
])('tasks that cannot land are refused before any session: %j', async (fields, words) => {
  const { emulator, execute } = await project({ a: {}, b: {} });
  expect(await execute({ fields })).toMatchObject({
    error: { message: expect.stringContaining(words) },
  });
  expect(emulator.jules.sessions()).toEqual([]);
});

test('issue links are found whole in any text', () => {
  const link = fc.constantFrom('Closes #3', 'fixed acme/x#12', 'https://github.com/a/b/issues/9');
  const property = fc.property(fc.string(), link, fc.string(), (before, text, rest) => {
    expect(issueLinksOf(`${before}\n${text} ${rest}`)).toContain(text);
  });
  fc.assert(property, { seed: 7 });
});

test('a repair that falls silent is not started again while someone objects to its pull request', async () => {
  const { emulator, run } = await project({
    bug: {
      onMessage: () => {
        emulator.github.pull(REPO, 1).labels.push('do-not-merge');
        return { stall: true };
      },
    },
  });
  expect(await run({ stallMs: 1500 })).toMatchObject({ states: ['waiting'], sessionsSpent: 1 });
});
