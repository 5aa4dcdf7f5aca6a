import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fastClock, tempFolder } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { REPO } from './support.js';

const MINUTE = 60_000;
const PACE = { intervalMs: MINUTE, stallMs: 2e9 };
const IN_ORDER = { ...PACE, method: 'squash', fields: { b: { dependsOn: ['a'] } } };

async function night(scripts = { a: {}, b: {} }, options = {}) {
  const clock = fastClock(500);
  const world = await project(scripts, { clock, workMs: MINUTE, ...options });
  // A run goes on where its lease is refused. At this speed, one could run out during its own push.
  await world.repository.git(['config', '--add', 'receive.hideRefs', 'refs/jules-kit']);
  const waits = new Set();
  const onEvent = ({ waitingFor }) => waitingFor && waits.add(waitingFor);
  /** Calls `begin` at the first request that fits, and what it returns so many minutes later. */
  const during = (fits, minutes, begin) => {
    const remove = world.emulator.onRequest((request, phase) => {
      if (phase !== 'after' || !fits(request)) return;
      remove();
      void clock.sleep(minutes * MINUTE).then(begin());
    });
  };
  return { ...world, clock, during, onEvent, waited: () => [...waits].join('\n') };
}

const isCreate = ({ method, path }) => method === 'POST' && path === '/sessions';
const MOMENTS = {
  'as the run begins': ({ service }) => service === 'github',
  'while a session works': isCreate,
  'after a merge': ({ method }) => method === 'PUT',
};

test.each(
  [['jules'], ['github', 'git']].flatMap((services) =>
    Object.keys(MOMENTS).map((moment) => [services, moment]),
  ),
)(
  'an outage of %s for 15 minutes, %s, is waited out and costs no attempt',
  async (services, moment) => {
    const { emulator, run, during, onEvent, waited } = await night();
    during(MOMENTS[moment], 15, () => {
      for (const service of services) emulator.faults.add({ service, times: Infinity });
      return () => emulator.faults.clear();
    });
    expect(await run({ ...IN_ORDER, maxAttempts: 1 }, { onEvent })).toMatchObject({
      status: 'complete',
      problems: [],
    });
    expect(emulator.jules.sessions()).toHaveLength(2);
    expect(waited()).toMatch(/Waiting for up to 12h.*503/);
  },
);

test('creates that are throttled for 15 minutes are waited out', async () => {
  const { emulator, clock, run } = await night({ a: {} });
  const throttle = { method: 'POST', path: '/sessions', status: 429, times: Infinity };
  void clock.sleep(15 * MINUTE).then(emulator.faults.add(throttle));
  expect(await run(PACE)).toMatchObject({ status: 'complete', sessionsSpent: 1 });
});

test.each(['jules', 'github'])(
  'no answer from %s at the first run is an error',
  async (service) => {
    const { emulator, execute } = await night({ a: {} });
    emulator.faults.add({ service, kind: 'drop', times: Infinity });
    expect(await execute(PACE)).toMatchObject({ error: { code: 'NETWORK_ERROR' } });
  },
);

test('a spent rate limit is waited out', async () => {
  const { emulator, run, during, onEvent, waited } = await night();
  during(isCreate, 20, () => {
    emulator.configure({ githubRateLimit: 1 });
    return () => emulator.configure({ githubRateLimit: 5000 });
  });
  expect(await run(IN_ORDER, { onEvent })).toMatchObject({ status: 'complete', sessionsSpent: 2 });
  expect(waited()).toContain('rate limit');
});

test('a base that is broken for 90 minutes is announced, seldom tested, and blamed on no task', async () => {
  const { repository, run, during, onEvent, waited } = await night();
  await repository.commit({ bug: 'x' });
  during(isCreate, 90, () => () => repository.commit({ bug: null }));
  const notices = [];
  const people = { announce: async (notice) => void notices.push(notice) };
  const report = await run(IN_ORDER, { onEvent, people });
  expect(report).toMatchObject({
    status: 'complete',
    tasks: [{ repairs: 0 }, { repairs: 0 }],
    sessionsSpent: 2,
  });
  expect(report.testRuns).toBeLessThanOrEqual(12);
  expect(waited()).toContain('on the base alone');
  expect(notices).toMatchObject([{ event: 'base_failing', repo: REPO, base: 'main' }]);
});

test('an outage past the patience ends the run with its tasks intact', async () => {
  const { emulator, run, during } = await night();
  during(isCreate, 0, () => void emulator.faults.add({ service: 'jules', times: Infinity }));
  expect(await run({ ...PACE, patienceMs: 5 * MINUTE, maxRunning: 1 })).toMatchObject({
    states: ['running', 'queued'],
    problems: [{ code: 'SERVER_ERROR' }],
  });
  emulator.faults.clear();
  expect(await run(PACE)).toMatchObject({ status: 'complete', sessionsSpent: 2 });
});

test('a test command that does not exist is not waited for', async () => {
  const { run } = await night({ a: {} });
  const tests = {
    key: 'none',
    run: async () => ({ exitCode: 127, logTail: 'sh: check: not found' }),
  };
  expect(await run(PACE, { machine: { tests } })).toMatchObject({
    states: ['waiting'],
    problems: [{ code: 'BASE_FAILS' }],
  });
});

test('a cache folder that cannot be used is found before any session', async () => {
  const { emulator, execute } = await project({ a: {} });
  const file = join(tempFolder(), 'file');
  writeFileSync(file, '');
  expect(await execute({}, { machine: { cacheDir: join(file, 'cache') } })).toMatchObject({
    error: { code: 'WRITE_FAILED', suggestion: expect.stringContaining('XDG_CACHE_HOME') },
  });
  expect(emulator.log.list()).toEqual([]);
});

test('tasks that wait for checks cost no counted request at GitHub, and none for each session', async () => {
  const { emulator, repository, clock, run } = await night({ a: {}, b: {}, c: {}, d: {}, e: {} });
  repository.rules = { main: { requiredChecks: ['ci'] } };
  let [since, landings, requests] = [undefined, 0, undefined];
  const onEvent = ({ type, tasks, event }) => {
    if (
      type === 'tasks' &&
      tasks.length > 0 &&
      tasks.every(({ detail }) => detail.includes('pending'))
    )
      since ??= clock.now();
    if (!since || event?.type !== 'planning' || requests) return;
    if (++landings === 3) emulator.log.reset();
    if (landings < 8) return;
    requests = emulator.log.list();
    for (const pull of emulator.github.pulls(REPO))
      emulator.github.setCheck(pull, { name: 'ci', conclusion: 'success' });
  };
  expect((await run(PACE, { onEvent })).status).toBe('complete');
  const paths = (keep) => requests.filter(keep).map(({ path }) => path);
  expect(paths(({ service, status }) => service === 'github' && status !== 304)).toEqual([]);
  expect(paths(({ service }) => service === 'jules')).toEqual(Array(5).fill('/sessions'));
});

test.each(['0.1usd', '$0.10', '25k'])(
  'a budget of %s stops new sessions, and a larger one goes on',
  async (budget) => {
    const { run } = await project({ a: {}, b: {}, c: {} }, { usage: true });
    expect(await run({ budget, maxRunning: 1 })).toMatchObject({
      states: ['merged', 'merged', 'blocked'],
      problems: [{ code: 'BUDGET_SPENT' }],
    });
    expect((await run({ budget: '1M' })).status).toBe('complete');
  },
);

test('a spent budget stops repairs, and a server that reports no usage keeps none', async () => {
  const { emulator, run, execute } = await project({ bug: {} }, { usage: true });
  expect((await run({ budget: '1k' })).tasks).toMatchObject([
    { state: 'waiting', repairs: 0, detail: '#1 fails the tests. The budget of 1k is spent.' },
  ]);
  expect((await execute({ budget: '20' })).error.message).toContain('20usd');
  emulator.configure({ usage: false });
  const plain = await project({ a: {} });
  expect((await plain.execute({ budget: '1k' })).error.message).toContain('does not report usage');
  expect(plain.emulator.jules.sessions()).toEqual([]);
});
