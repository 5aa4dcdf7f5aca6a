import { clientFor, tempFolder, testEmulator } from '@jules-kit/e2e';
import { systemClock } from '@jules-kit/core';
import { findReference, referenceComment } from '@jules-kit/jules-client/internal';
import { PreviewRunHandler } from '@jules-kit/land';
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
  const time = { aheadMs: 0 };
  const clock = { ...systemClock, now: () => Date.now() + time.aheadMs };
  const runThere = (input = {}, more = {}) => {
    const machine = { stateDir: tempFolder(), jules: clientFor(server, { clock }) };
    return world.run(input, { machine, ...more });
  };
  const blockers = async (input = {}) => {
    const services = { ...world.services, jules: clientFor(server) };
    const handler = new PreviewRunHandler(services, { ...world.folders, stateDir: tempFolder() });
    const { data } = await handler.execute({ tasks: world.tasksWith(), test: 'check', ...input });
    return data.tasks.map(({ blocker }) => blocker);
  };
  const referenceOf = (index = 0) =>
    findReference(world.emulator.jules.sessions()[index].task.prompt);
  return {
    ...world,
    server,
    time,
    runThere,
    referenceOf,
    blockers,
    startedThere: () => server.jules.sessions().length,
  };
}

test('a task whose session is on another machine waits, unless it is sent with --again', async () => {
  const { run, runThere, startedThere } = await twoMachines({ a: ASKS });
  await run();
  expect((await runThere()).tasks).toMatchObject([
    { state: 'blocked', detail: expect.stringContaining('on another machine') },
  ]);
  expect(startedThere()).toBe(0);
  await runThere({ again: true });
  expect(startedThere()).toBe(1);
});

test('a dry run shows what another machine holds up, and pushes nothing', async () => {
  const { emulator, run, tasksWith, blockers } = await twoMachines({ a: ASKS, b: ASKS });
  let whileLeased;
  emulator.onRequest(async ({ method, path }, phase) => {
    if (method === 'POST' && path.endsWith('/sessions') && phase === 'before')
      whileLeased ??= await blockers();
  });
  await run({ tasks: tasksWith().slice(0, 1) });
  const held = 'Another run, on this machine, is at work on 1 task of these';
  expect(whileLeased).toEqual([held, held]);

  const pushes = () => emulator.log.list().filter(({ path }) => path.endsWith('receive-pack'));
  const before = pushes().length;
  expect(await blockers()).toEqual([expect.stringContaining('on another machine'), undefined]);
  expect(await blockers({ again: true })).toEqual([undefined, undefined]);
  expect([before > 0, pushes().length]).toEqual([true, before]);
});

test('a retry starts that task here, and no other', async () => {
  const { run, runThere, server, startedThere } = await twoMachines({ a: ASKS, b: ASKS });
  await run();
  const machine = { stateDir: tempFolder(), jules: clientFor(server) };
  await runThere({}, { machine });
  const retry = { tasks: ['a'] };
  const { states } = await runThere({}, { machine: { ...machine, retry } });
  expect([states, startedThere()]).toEqual([['waiting', 'blocked'], 1]);
});

test('that session is known before its run ends, and for a week', async () => {
  const { emulator, run, repository, time, runThere, startedThere } = await twoMachines({
    a: ASKS,
  });
  const text = () => repository.git(['for-each-ref', '--format=%(contents)', 'refs/jules-kit']);
  const texts: string[] = [];
  emulator.onRequest(async ({ path }, phase) => {
    if (path.endsWith('receive-pack') && phase === 'after') texts.push(await text());
  });
  await run();
  // What a kill would leave.
  expect(texts).toContainEqual(expect.stringMatching(/"pid".*"attempt"/));
  time.aheadMs = 8 * DAY;
  await runThere();
  expect(startedThere()).toBe(1);
});

test('a run that stays takes over a pull request that comes meanwhile', async () => {
  const { emulator, server, run, tasksWith, time, runThere, referenceOf } = await twoMachines({
    a: ASKS,
    b: {},
  });
  await run({ tasks: tasksWith().slice(0, 1) });
  let opening;
  const open = async () => {
    await emulator.github.openPull(REPO, { body: referenceComment(referenceOf()) });
    time.aheadMs = 300_000;
  };
  const onEvent = ({ tasks }) => {
    if (tasks?.[0]?.state === 'blocked') opening ??= open();
    if (tasks?.[0]?.state === 'merged') server.jules.setState(server.jules.sessions()[0], 'FAILED');
  };
  expect((await runThere({ wait: true }, { onEvent })).states).toEqual(['merged', 'failed']);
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
