import { clientFor, tempFolder, testEmulator } from '@jules-kit/e2e';
import { systemClock } from '@jules-kit/core';
import { findReference, referenceComment } from '@jules-kit/jules-client/internal';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { REPO } from './support.js';

const DAY = 86_400_000;
const ASKS = { question: 'Which?' };

/** A second machine, with a server of its own whose sessions ask at once. */
async function twoMachines(scripts) {
  const world = await project(scripts);
  const server = await testEmulator({ agent: () => ASKS, workMs: 10, activityLagMs: 0 });
  server.addSource(REPO);
  const runThere = (input = {}, aheadMs = 0) => {
    const clock = { ...systemClock, now: () => Date.now() + aheadMs };
    const machine = { stateDir: tempFolder(), jules: clientFor(server, { clock }) };
    return world.run(input, { machine });
  };
  const referenceOf = (index = 0) =>
    findReference(world.emulator.jules.sessions()[index].task.prompt);
  return { ...world, runThere, referenceOf, startedThere: () => server.jules.sessions().length };
}

test('a task whose session is on another machine starts only with --again', async () => {
  const { run, runThere, startedThere } = await twoMachines({ a: ASKS });
  await run();
  expect((await runThere()).tasks).toMatchObject([
    { state: 'blocked', detail: expect.stringContaining('on another machine') },
  ]);
  expect(startedThere()).toBe(0);
  await runThere({ again: true });
  expect(startedThere()).toBe(1);
});

test('that session is known before its run ends, and for a week', async () => {
  const { run, repository, runThere, startedThere } = await twoMachines({ a: ASKS });
  const text = () => repository.git(['for-each-ref', '--format=%(contents)', 'refs/jules-kit']);
  const ended = run({ wait: true, timeoutMs: 2000 });
  // The lease is still there, as after a kill.
  await expect.poll(text, { timeout: 5000 }).toMatch(/"pid".*"attempt"/);
  await ended;
  await runThere({ timeoutMs: 1000 }, 8 * DAY);
  expect(startedThere()).toBe(1);
});

test('its pull request is taken over once it is there', async () => {
  const { emulator, run, runThere, referenceOf, startedThere } = await twoMachines({ a: ASKS });
  await run();
  await emulator.github.openPull(REPO, { body: referenceComment(referenceOf()) });
  expect([(await runThere()).states, startedThere()]).toEqual([['merged'], 0]);
});

test('a machine whose sessions end with it holds nothing up', async () => {
  const { run, runThere, startedThere } = await twoMachines({ a: ASKS });
  await run({}, { machine: { losesSessions: true } });
  await runThere();
  expect(startedThere()).toBe(1);
});

test.each([
  ['dependabot/npm_and_yarn/left-pad-2.0.0', 'waiting'],
  ['a-7439826373470093109', 'merged'],
])(
  "with an App's pull request from %s that has its reference, a task is %s",
  async (head, state) => {
    const { emulator, run, runThere, referenceOf } = await twoMachines({ a: ASKS });
    await run({}, { machine: { losesSessions: true } });
    const body = referenceComment(referenceOf());
    await emulator.github.openPull(REPO, { head, body, author: 'some[bot]', edits: { b: 'x' } });
    expect((await runThere()).states).toEqual([state]);
  },
);
