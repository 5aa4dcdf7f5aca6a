import { unwrap } from '@jules-kit/core';
import { CancelRunHandler, Ledger } from '@jules-kit/dispatch';
import { dequeuer } from '@jules-kit/land';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { failsWith, onNext, REPO, runnerWith, shop } from './support.js';

const QUEUE = { main: { mergeQueue: true } };
const mergedBy = async ({ github }) => (await github.drainQueue()).map(({ number }) => number);

test('one that fails the tests with newer work on the base leaves the queue', async () => {
  const { emulator, repository, propose, land } = await shop();
  repository.rules = QUEUE;
  await propose({ a: 'a' });
  await propose({ b: 'b' });
  const { runner } = runnerWith(failsWith(['a', 'newer']));
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 1: 'queued', 2: 'queued' });
  repository.rules = {};
  await repository.commit({ newer: 'x' });
  repository.rules = QUEUE;
  expect((await land({ merge: true }, runner)).outcomes).toEqual({ 1: 'tests_fail', 2: 'queued' });
  expect(await mergedBy(emulator)).toEqual([2]);
});

test('so does one whose check fails or whose approval is withdrawn', async () => {
  const { emulator, repository, propose, land } = await shop();
  repository.rules = QUEUE;
  const { github } = emulator;
  const [one, two] = [await propose({ a: 'a' }), await propose({ CODEOWNERS: '* @me\n' })];
  const review = github.addReview(two.pull, { state: 'APPROVED' });
  expect((await land({ merge: true })).outcomes).toEqual({ 1: 'queued', 2: 'queued' });
  github.setCheck(one.pull, { name: 'unit', conclusion: 'failure' });
  github.dismissReview(review);
  await land({ merge: true });
  expect(await mergedBy(emulator)).toEqual([]);
});

async function queuedRun() {
  const world = await project({ a: {} });
  world.repository.rules = QUEUE;
  const { jules, github } = world.services;
  const ledger = new Ledger(world.folders.stateDir, jules);
  const cancel = async (dequeue?) =>
    unwrap(await new CancelRunHandler(jules, ledger, dequeue).execute({ run: 'last' }));
  return { ...world, cancel, dequeue: dequeuer(github) };
}

test('a cancel takes its pull requests out of the queue, and can be repeated if that fails', async () => {
  const { emulator, run, cancel, dequeue } = await queuedRun();
  await run({ patienceMs: 0 });
  emulator.faults.add({ path: /graphql$/, status: 403 });
  expect((await cancel(dequeue)).dequeued).toMatchObject([{ error: { status: 403 } }]);
  expect((await cancel(dequeue)).dequeued).toEqual([{ prUrl: emulator.github.pull(REPO, 1).url }]);
  expect((await cancel(dequeue)).dequeued).toEqual([]);
  expect(await mergedBy(emulator)).toEqual([]);
});

test('a run takes out one that was cancelled on its way into the queue', async () => {
  const { emulator, run, cancel } = await queuedRun();
  onNext(emulator, { method: 'PUT', path: /merge-async$/ }, () => cancel());
  expect((await run()).tasks).toMatchObject([{ detail: 'Cancelled.' }]);
  expect(await mergedBy(emulator)).toEqual([]);
});
