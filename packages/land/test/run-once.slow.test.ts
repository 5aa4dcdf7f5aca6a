import {
  DispatchHandler,
  fingerprintsOf,
  Ledger,
  sessionTaskOf,
} from '@jules-kit/dispatch/internal';
import { clientFor, fastClock, tempFolder, testEmulator } from '@jules-kit/e2e';
import { findReference, referenceComment } from '@jules-kit/jules-client/internal';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { project } from './run-support.js';
import { REPO } from './support.js';

const FOUR = { a: {}, b: {}, c: {}, d: {} };
const fresh = (more = {}) => ({
  machine: { cacheDir: tempFolder(), stateDir: tempFolder(), ...more },
});
const warningsIn = (warnings) => ({
  onEvent: (event) => event.type === 'warning' && warnings.push(event.message),
});
const mergesOf = ({ github }) => github.pulls(REPO).filter(({ state }) => state === 'merged');

test('a batch of the same tasks takes over the sessions of a run, unless it is told not to', async () => {
  const { emulator, services, folders, tasksWith, run } = await project({
    done: {},
    asks: { question: 'Which?' },
  });
  await run();
  const batch = new DispatchHandler(services.jules, new Ledger(folders.stateDir, services.jules));
  const withoutIds = tasksWith().map(({ id: _id, ...task }) => task);
  for (const tasks of [tasksWith(), withoutIds])
    expect((await batch.execute({ tasks })).data.summary.reused).toBe(2);
  expect(emulator.jules.sessions()).toHaveLength(2);
  expect((await batch.execute({ tasks: tasksWith(), again: true })).data.summary.reused).toBe(0);
});

test('three runs with empty state folders spend one session on each task', async () => {
  const { emulator, run } = await project(FOUR);
  expect((await run({ merge: false }, fresh())).states).toEqual(Array(4).fill('ready'));
  for (const testRuns of [1, 0])
    expect(await run({}, fresh())).toMatchObject({
      status: 'complete',
      sessionsSpent: 4,
      testRuns,
    });
  expect([emulator.jules.sessions().length, mergesOf(emulator).length]).toEqual([4, 4]);
  expect(await emulator.repository(REPO).git(['for-each-ref', 'refs/jules-kit'])).toBe('');
});

test('of two machines at once, one waits for the other and says so', async () => {
  const { emulator, run } = await project(FOUR);
  const waits = new Set();
  const onEvent = ({ waitingFor }) => waitingFor && waits.add(waitingFor);
  const reports = await Promise.all([1, 2].map(() => run({}, { ...fresh(), onEvent })));
  expect(reports).toMatchObject([{ status: 'complete' }, { status: 'complete' }]);
  expect([emulator.jules.sessions().length, mergesOf(emulator).length]).toEqual([4, 4]);
  expect([...waits]).toEqual([expect.stringContaining('is at work on 4 tasks')]);
});

test('a machine with another server lands, or starts anew, the pull requests that it finds', async () => {
  const { emulator, run } = await project({ a: {}, bug: {} });
  await run({ merge: false });
  // As our own server writes it.
  for (const { pull, task } of emulator.jules.sessions()) {
    pull.body += `\n\n${referenceComment(findReference(task.prompt))}`;
  }
  const other = await testEmulator({ workMs: Infinity });
  other.addSource(REPO);
  const report = await run({ stallMs: 500 }, fresh({ jules: clientFor(other) }));
  expect(report.tasks).toMatchObject([
    { state: 'merged', sessions: [] },
    { sessions: { length: 1 } },
  ]);
  expect(other.jules.sessions().map(({ prompt }) => findReference(prompt).attempt)).toEqual([2]);
});

test('fresh jobs do not get the repairs and attempts of a task anew', async () => {
  const onMessage = (_text, count) => ({ edits: { bug: `try ${count}` } });
  const { emulator, run } = await project({ bug: { onMessage } });
  for (let job = 0; job < 2; job++)
    expect((await run({ maxAttempts: 2, maxRepairs: 1 }, fresh())).states).toEqual(['failed']);
  expect(emulator.jules.sessions().map(({ messages }) => messages.length)).toEqual([1, 1]);
  expect(emulator.github.pull(REPO, 2).comments).toMatchObject([
    { body: expect.stringContaining('Gave up after 2 attempts: #2 fails the tests') },
  ]);
});

test.each([
  ['the same', () => ({})],
  ['an empty', fresh],
])(
  'with %s state folder, an edit starts no task with an id again, and is reported',
  async (_name, machine) => {
    const { emulator, run } = await project({ done: {}, asks: { question: 'Which?' } });
    await run();
    const warnings = [];
    const fields = { done: { title: 'Done' }, asks: { prompt: 'Do more' } };
    const report = await run({ fields }, { ...machine(), ...warningsIn(warnings) });
    expect(report.states).toEqual(['merged', 'waiting']);
    expect(warnings).toEqual([
      expect.stringContaining('"done" has changed since it was merged'),
      expect.stringContaining('"asks" has changed since its session began'),
    ]);
    expect(emulator.jules.sessions()).toHaveLength(2);
  },
);

test('a failed task gets a new session once it is edited, and an id is of one branch', async () => {
  const { emulator, repository, run } = await project({
    a: (prompt) => (prompt.includes('better') ? {} : { fail: 'No' }),
  });
  await repository.commit({ old: 'x' }, { branch: 'release' });
  expect((await run()).states).toEqual(['failed']);
  const fields = { a: { prompt: 'Do better' } };
  expect((await run({ fields })).states).toEqual(['merged']);
  expect((await run({ fields, branch: 'release' })).states).toEqual(['merged']);
  expect(emulator.jules.sessions()).toHaveLength(3);
});

test('without the state folder, an edit restarts a failed task, and the budget counts what was spent', async () => {
  const a = (prompt) => (prompt.includes('better') ? {} : { fail: 'No' });
  const { emulator, run } = await project({ a, b: {}, c: {} }, { usage: true });
  const input = { budget: '20k', maxRunning: 1 };
  for (let job = 0; job < 2; job++)
    expect((await run(input, fresh())).states).toEqual(['failed', 'merged', 'blocked']);
  expect((await run({ fields: { a: { prompt: 'Do better' } } }, fresh())).status).toBe('complete');
  expect(emulator.jules.sessions()).toHaveLength(4);
});

test('naming the default branch makes no new task', async () => {
  const { emulator, run } = await project(
    { a: {} },
    { repositories: { [REPO]: { defaultBranch: 'master' } } },
  );
  for (const branch of [undefined, 'master'])
    expect((await run({ branch })).status).toBe('complete');
  expect(emulator.jules.sessions()).toHaveLength(1);
});

test('a task keeps its session when it gets, changes or loses its id', async () => {
  const { emulator, run } = await project({ a: { question: 'Which?' } });
  for (const id of [undefined, 'one', 'two', undefined]) await run({ fields: { a: { id } } });
  expect(emulator.jules.sessions()).toHaveLength(1);
});

test('an --again run that was cut short does not take the earlier merge for its own', async () => {
  const { emulator, run } = await project({ a: {} }, { clock: fastClock(20) });
  await run();
  emulator.configure({ dailyLimit: 1 });
  expect((await run({ again: true, quotaWaitMs: 0 })).states).toEqual(['queued']);
  emulator.configure({ dailyLimit: Infinity });
  expect((await run({ merge: false })).tasks).toMatchObject([
    { sessionId: emulator.jules.sessions()[1].id },
  ]);
});

test('records in format 1 go on: a merged task, a session at work, and a create without a reply', async () => {
  const clock = fastClock(20);
  const { emulator, services, folders, tasksWith, run } = await project(
    { merged: {}, working: {}, lost: {} },
    { clock },
  );
  const requests = tasksWith().map((task) => sessionTaskOf(task));
  const ledger = new Ledger(folders.stateDir, services.jules);
  const [runs, effects] = ['runs', 'effects'].map((name) => ledger.journal(name, z.unknown()));
  const sentAt = clock.now();
  const [working] = await Promise.all(
    requests.slice(1).map((task) => services.jules.startSession(task)),
  );
  const states = [
    { state: 'done', receipt: { id: '1' } },
    { state: 'done', receipt: { id: working.id } },
    { state: 'sending', sentAt },
  ];
  for (const [index, fingerprint] of fingerprintsOf(requests).entries()) {
    const key = `run/${index}`;
    runs.set(fingerprint, {
      attempts: [{ key, repairs: [] }],
      notified: [],
      ...(index === 0 && { merged: true }),
    });
    effects.set(key, states[index]);
  }
  const jules = clientFor(emulator, { clock });
  expect(await run({}, { machine: { jules } })).toMatchObject({
    status: 'complete',
    sessionsSpent: 3,
  });
  expect(emulator.jules.sessions()).toHaveLength(2);
});
