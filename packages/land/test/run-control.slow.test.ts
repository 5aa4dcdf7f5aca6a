import { once } from 'node:events';
import { systemClock, unwrap } from '@jules-kit/core';
import { CancelRunHandler, Ledger, RetryHandler, RunReportHandler } from '@jules-kit/dispatch';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { onNext, REPO } from './support.js';

async function controlled(scripts, options) {
  const world = await project(scripts, options);
  const { jules } = world.services;
  const ledger = new Ledger(world.folders.stateDir, jules);
  const cancel = async (run = 'last') =>
    unwrap(await new CancelRunHandler(jules, ledger).execute({ run }));
  const retry = async (input) => unwrap(await new RetryHandler(jules, ledger).execute(input));
  const states = () => world.emulator.github.pulls(REPO).map(({ state }) => state);
  return { ...world, ledger, cancel, retry, states };
}

test('a cancel during a create stops that session, and an edit does not undo it', async () => {
  const { emulator, run, cancel } = await controlled({ a: {}, b: {} }, { workMs: Infinity });
  const remove = emulator.onRequest(async ({ method, path }, phase) => {
    if (method !== 'POST' || path !== '/sessions' || phase !== 'after') return;
    remove();
    await cancel();
  });
  expect((await run()).states).toEqual(['failed', 'failed']);
  expect((await run({ fields: { a: { prompt: 'Do more' } } })).states).toEqual([
    'failed',
    'failed',
  ]);
  expect(emulator.jules.sessions()).toMatchObject([{ archived: true }]);
});

test('a cancel during a test run merges nothing, and a retry lands the same pull request', async () => {
  const { run, cancel, retry, states } = await controlled({ a: {} });
  // Its session has finished by the first poll, and no later one comes in time.
  await run({ merge: false, test: 'other' });
  const verdict = async () => (await cancel(), false);
  expect((await run({ intervalMs: 600_000 }, { verdict })).states).toEqual(['failed']);
  expect(states()).toEqual(['open']);
  await retry({ failed: true });
  expect(await run()).toMatchObject({ states: ['merged'], sessionsSpent: 1 });
});

test('a cancel between the last read and the push merges nothing', async () => {
  const { emulator, run, cancel, states } = await controlled({ a: {} });
  await run({ merge: false, test: 'other' });
  const reviews = { method: 'GET', path: /\/reviews$/ };
  const verdict = () => (onNext(emulator, reviews, cancel), false);
  expect((await run({ intervalMs: 600_000 }, { verdict })).states).toEqual(['failed']);
  expect(states()).toEqual(['open']);
});

test('a cancel between two squashes still has the base tested, and its revert opened', async () => {
  const { emulator, run, cancel, states } = await controlled({ a: {}, b: {} });
  await run({ merge: false, test: 'other' });
  onNext(emulator, { method: 'PUT', path: /\/merge$/, after: true }, cancel);
  const verdict = (paths) => paths.has('a') !== paths.has('b') && 'not ok';
  await run({ method: 'squash' }, { verdict });
  expect(states().sort()).toEqual(['merged', 'open', 'open']);
  expect(emulator.github.pull(REPO, 3).title).toMatch(/^Revert #\d$/);
});

test('a cancel stops a test run that no longer matters', async () => {
  const { run, cancel } = await controlled({ a: {} });
  const stopped = [];
  const tests = {
    key: 'endless',
    run: async ({ signal }) => {
      const aborted = once(signal, 'abort');
      await cancel();
      await aborted;
      throw signal.reason;
    },
  };
  const onEvent = ({ event }) => event?.type === 'test_cancelled' && stopped.push(event.pulls);
  const { states } = await run({}, { machine: { tests }, onEvent });
  expect([states, stopped]).toEqual([['failed'], [[1]]]);
});

test('a cancel ends the wait for the checks of an integration pull request', async () => {
  const { emulator, repository, run, cancel, states } = await controlled({ a: {}, b: {} });
  await run({ merge: false, test: 'other' });
  repository.rules = { main: { requiredChecks: ['ci'] } };
  for (const pull of emulator.github.pulls(REPO))
    emulator.github.setCheck(pull, { name: 'ci', conclusion: 'success' });
  onNext(emulator, { method: 'POST', path: /\/pulls$/ }, cancel);
  expect((await run()).states).toEqual(['failed', 'failed']);
  expect(states()).toEqual(['open', 'open', 'closed']);
});

test('a repair that waits out an outage is dropped by a cancel', async () => {
  const { emulator, run, cancel } = await controlled({ bug: {} });
  emulator.faults.add({ path: /:sendMessage$/, status: 429, retryAfter: 9999, times: Infinity });
  let cancelling;
  const onEvent = ({ waitingFor }) => waitingFor && (cancelling ??= cancel());
  expect((await run({}, { onEvent })).tasks).toMatchObject([{ detail: 'Cancelled.' }]);
  expect(emulator.jules.sessions()[0].messages).toEqual([]);
});

test('a task that was given up and then merged by hand is not done again by a retry', async () => {
  const { emulator, run, retry } = await controlled({ bug: {} });
  expect((await run({ maxRepairs: 0, maxAttempts: 1 })).states).toEqual(['failed']);
  await emulator.github.merge(emulator.github.pull(REPO, 1));
  await retry({ failed: true });
  expect(await run()).toMatchObject({
    tasks: [{ state: 'merged', prNumber: 1 }],
    sessionsSpent: 1,
  });
});

test('a cancel or a retry of a run leaves a later --again run alone', async () => {
  const { run, cancel, retry } = await controlled({ a: { question: 'Which?' } });
  const { runId } = await run();
  await run({ again: true });
  await expect(retry({ tasks: ['a'], run: runId })).rejects.toThrow('started anew');
  expect(await cancel(runId)).toMatchObject({ tasks: [], sessions: { length: 1 } });
  expect((await run()).states).toEqual(['waiting']);
});

test('the time of a run leaves out the hours in which nothing was at work', async () => {
  let ahead = 0;
  const clock = { ...systemClock, now: () => Date.now() + ahead };
  const { run, cancel, retry, ledger } = await controlled({ a: { question: 'Which?' } }, { clock });
  await run();
  for (const act of [cancel, () => retry({ failed: true }), run]) {
    ahead += 9 * 3_600_000;
    await act();
  }
  expect(unwrap(await new RunReportHandler(ledger).execute({})).durationMs).toBeLessThan(3_600_000);
});
