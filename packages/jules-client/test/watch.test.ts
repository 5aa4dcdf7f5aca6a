import { unwrap } from '@jules-kit/core';
import { clientFor, simulation, tempFolder, testEmulator } from '@jules-kit/e2e';
import { generatePatch } from '@jules-kit/emulator';
import {
  findPatch,
  MonitorHandler,
  RecentStatusHandler,
  SessionWatcher,
  TailHandler,
} from '@jules-kit/jules-client';
import { describe, expect, it } from 'vitest';

const MINUTE = 60_000;
const ACTIVITIES = { path: /activities/ };
const wait = async (client, sessionIds, more = {}, options = {}) =>
  unwrap(await new MonitorHandler(client).execute({ sessionIds, wait: true, ...more }, options));
const addWorking = (emulator, count, seed = {}) =>
  Array.from(
    { length: count },
    () => emulator.jules.addSession({ state: 'IN_PROGRESS', activities: 3, ...seed }).id,
  );

describe('polling', () => {
  it('costs one list page and one recent page each, then only the list', async () => {
    const { emulator, client } = await simulation();
    const ids = addWorking(emulator, 20, { activities: 300, patch: generatePatch(9000) });
    const watcher = new SessionWatcher(client);
    await watcher.poll(ids);
    expect(emulator.log.totals().requests).toBe(21);
    expect(emulator.log.totals().bytes).toBeLessThan(20 * 30_000);

    emulator.log.reset();
    emulator.jules.setState(ids[4], 'PAUSED');
    const views = await watcher.poll(ids);
    expect(views.map(({ row }) => row.status)).toEqual(
      ids.map((_, index) => (index === 4 ? 'paused' : 'running')),
    );
    expect(emulator.log.list().map(({ path }) => path)).toEqual([
      '/sessions',
      `/sessions/${ids[4]}/activities`,
    ]);
  });

  it('reads a few old sessions by id, and does not page to them again', async () => {
    const { emulator, client, clock } = await simulation();
    const ids = addWorking(emulator, 6);
    clock.advance(MINUTE);
    for (let count = 0; count < 1000; count++) emulator.jules.addSession();
    const watcher = new SessionWatcher(client);
    await watcher.poll(ids);
    expect(emulator.log.list({ path: '/sessions' })).toHaveLength(1);
    emulator.log.reset();
    await watcher.poll(ids);
    expect(
      emulator.log
        .list()
        .map(({ path }) => path)
        .sort(),
    ).toEqual(ids.map((id) => `/sessions/${id}`).sort());
  });

  it('reads only the last few patches from a server that refuses masks', async () => {
    const { emulator, client } = await simulation({ refuseMasks: true, gzip: false });
    const ids = addWorking(emulator, 5, { activities: 300, patch: generatePatch(9000) });
    const views = await new SessionWatcher(client).poll(ids);
    expect(views.map(({ row }) => row.lastActivity)).toEqual(ids.map(() => 'Running the tests'));
    expect(emulator.log.list(ACTIVITIES)).toHaveLength(5);
    expect(emulator.log.totals().bytes).toBeLessThan(5 * 80_000);
  });

  it.each([-400 * 24 * 60, -60, 0, 200])(
    'costs one page each when the logs end %i minutes from now',
    async (minutes) => {
      const { emulator, client, clock } = await simulation();
      const start = clock.now() + (minutes - 100) * MINUTE;
      const activities = Array.from({ length: 300 }, (_, index) => ({
        progressUpdated: {},
        createTime: start + index * 20_000,
      }));
      const { id } = emulator.jules.addSession({
        state: 'IN_PROGRESS',
        activities,
        createTime: start,
      });
      const times = { createTime: start, updateTime: start + 100 * MINUTE };
      const [createTime, updateTime] = Object.values(times).map((ms) => new Date(ms).toISOString());
      await new SessionWatcher(client).observe({
        id,
        state: 'IN_PROGRESS',
        createTime,
        updateTime,
      });
      // An hour's silence is first told from work under an `updateTime` that stands still.
      expect(emulator.log.list(ACTIVITIES)).toHaveLength(minutes === -60 ? 2 : 1);
    },
  );

  it('follows a log whose activities all have one time', async () => {
    const { emulator, client, clock } = await simulation();
    const at = (event) => ({ ...event, createTime: clock.now() });
    const events = [
      ...Array.from({ length: 50 }, () => ({ progressUpdated: {} })),
      { sessionCompleted: {} },
    ];
    const { id } = emulator.jules.addSession({ activities: events.map(at) });
    const look = async () =>
      (await new SessionWatcher(client, { wholeLogs: true }).poll([id]))[0].row;
    expect(await look()).toMatchObject({ status: 'completed', activities: 51 });
    emulator.jules.addActivity(id, at({ userMessaged: { userMessage: 'More' } }));
    expect(await look()).toMatchObject({ status: 'running', activities: 52 });
  });

  it('corrects a status that was read before the completion event showed', async () => {
    const { emulator, client, clock } = await simulation();
    const { id } = emulator.jules.addSession({
      activities: [{ agentMessaged: { agentMessage: 'Done' } }],
    });
    const session = await client.getSession(id);
    const watcher = new SessionWatcher(client);
    expect((await watcher.observe(session)).row.status).toBe('awaiting_user_feedback');
    clock.advance(1000);
    emulator.jules.addActivity(id, { sessionCompleted: {} });
    expect((await watcher.observe(session)).row.status).toBe('completed');
  });

  it('counts silence from the moment that a paused session resumes', async () => {
    const { emulator, client, clock } = await simulation();
    const [id] = addWorking(emulator, 1, { state: 'PAUSED' });
    const watcher = new SessionWatcher(client);
    const stalledAfter = async (ms) => {
      clock.advance(ms);
      return (await watcher.poll([id]))[0].row.stalled;
    };
    await stalledAfter(300 * MINUTE);
    emulator.jules.setState(id, 'IN_PROGRESS');
    expect([
      await stalledAfter(0),
      await stalledAfter(29 * MINUTE),
      await stalledAfter(2 * MINUTE),
    ]).toEqual([undefined, undefined, true]);
  });

  it('keeps all watchers of a client within one budget', async () => {
    const { emulator, client } = await simulation({ latencyMs: 5 }, { concurrency: 3 });
    const ids = addWorking(emulator, 12);
    let [inFlight, most] = [0, 0];
    emulator.onRequest((_request, phase) => {
      inFlight += phase === 'before' ? 1 : -1;
      most = Math.max(most, inFlight);
    });
    await Promise.all([1, 2, 3].map(() => new SessionWatcher(client).poll(ids)));
    expect(most).toBeLessThanOrEqual(3);
  });

  it('reports the newest sessions with true activity counts', async () => {
    const { emulator, client } = await simulation();
    addWorking(emulator, 3, { activities: 400 });
    const [newest] = addWorking(emulator, 1, { activities: 250 });
    const { sessions } = unwrap(
      await new RecentStatusHandler(client).execute({ limit: 2, countActivities: true }),
    );
    expect(sessions).toMatchObject([{ sessionId: newest, activities: 250 }, { activities: 400 }]);
  });
});

describe('a wait', () => {
  it('ends when all have ended, with one error row for an unknown id', async () => {
    const { emulator, client } = await simulation({ workMs: 25_000 });
    const ids = Array.from({ length: 48 }, () => emulator.jules.startSession({ script: {} }).id);
    const failing = emulator.jules.startSession({ script: { fail: 'No' } }).id;
    const { sessions, wait: summary } = await wait(client, ['404', ...ids, failing]);
    expect(summary).toMatchObject({
      completed: ids,
      failed: [failing],
      errors: ['404'],
      stillRunning: [],
      timedOut: false,
    });
    expect(sessions[0]).toMatchObject({
      sessionId: '404',
      status: 'error',
      errorCode: 'NOT_FOUND',
    });
    expect(emulator.log.list({ path: '/sessions/404' })).toHaveLength(1);
  });

  it('ends for a question or, when asked, the first failure', async () => {
    const { emulator, client } = await simulation();
    const [slow] = addWorking(emulator, 1);
    const asking = emulator.jules.startSession({ script: { question: 'Which?' } }).id;
    const failing = emulator.jules.startSession({ script: { fail: true } }).id;
    expect((await wait(client, [slow, asking])).wait).toMatchObject({
      actionRequired: [asking],
      awaitingUserFeedback: [asking],
      stillRunning: [slow],
      timedOut: false,
    });
    expect((await wait(client, [slow, failing], { failFast: true })).wait).toMatchObject({
      failed: [failing],
      timedOut: false,
    });
    expect((await wait(client, [slow, failing])).wait?.timedOut).toBe(true);
  });

  it('does not stop again for a plan that was just approved', async () => {
    const { client } = await simulation({ stateLagMs: 25_000 });
    const { id } = await client.startSession({ prompt: 'Fix it', requirePlanApproval: true });
    expect((await wait(client, [id])).wait?.awaitingPlan).toEqual([id]);
    await client.approvePlan(id);
    expect((await wait(client, [id])).wait?.completed).toEqual([id]);
  });

  it('does not report an ending that was undone while it waited for others', async () => {
    const { emulator, client } = await simulation();
    const revived = emulator.jules.addSession().id;
    const [slow] = addWorking(emulator, 1);
    const onEvent = () => {
      emulator.jules.setState(revived, 'IN_PROGRESS');
      emulator.jules.setState(slow, 'FAILED');
    };
    expect(
      (await wait(client, [revived, slow], { timeoutMs: MINUTE }, { onEvent })).wait,
    ).toMatchObject({
      completed: [],
      failed: [slow],
      stillRunning: [revived],
    });
  });

  it('says so when a row is only the last known one', async () => {
    const { emulator, client } = await simulation();
    const ids = addWorking(emulator, 1);
    emulator.faults.add({ status: 503, skip: 2, times: 999 });
    const { sessions } = await wait(client, ids, { timeoutMs: MINUTE });
    expect(sessions).toMatchObject([{ status: 'running', errorCode: 'SERVER_ERROR' }]);
  });

  it("times out while another caller's requests hold the whole budget", async () => {
    const emulator = await testEmulator();
    const client = clientFor(emulator, { concurrency: 1, timeoutMs: 600_000 });
    emulator.faults.add({ kind: 'hang' });
    const stop = new AbortController();
    const hog = client.getSession('2', { signal: stop.signal }).catch(() => {});
    expect((await wait(client, ['1'], { timeoutMs: 1 })).wait?.timedOut).toBe(true);
    stop.abort();
    await hog;
  });

  it.each([
    ['AUTO_CREATE_PR', 'pull_request'],
    ['NONE', 'patch'],
  ])(
    'in another process knows that a task had %s, and ends with its %s',
    async (autoMode, outcome) => {
      const cacheDir = tempFolder();
      const { emulator, client, clock } = await simulation(
        { repositories: { 'acme/shop': {} }, pullRequestLagMs: 25_000 },
        { cacheDir },
      );
      const { id } = await client.startSession({ prompt: 'Fix it', source: 'acme/shop', autoMode });
      const { sessions } = await wait(clientFor(emulator, { clock, cacheDir }), [id]);
      expect(sessions).toMatchObject([{ status: 'completed', outcome }]);
      expect(clock.sleeps).toHaveLength(autoMode === 'NONE' ? 1 : 3);
    },
  );

  it('does not take the acknowledgement of an answer for a new question', async () => {
    const { emulator, client, clock } = await simulation();
    const { id } = await emulator.jules.runSession({ script: { question: 'Which file?' } });
    clock.advance(1000);
    await client.sendMessage(id, 'cart.js');
    // The agent moves on between the read of the state and the read of the activities.
    emulator.onRequest((_request, phase) => phase === 'after' && clock.advance(40));
    expect((await wait(client, [id])).wait).toMatchObject({ actionRequired: [], completed: [id] });
  });

  it('sleeps no longer than its timeout', async () => {
    const { emulator, client, clock } = await simulation();
    const ids = addWorking(emulator, 1);
    expect((await wait(client, ids, { timeoutMs: 1000, intervalMs: 10_000 })).wait).toMatchObject({
      timedOut: true,
      stillRunning: ids,
    });
    expect(clock.sleeps).toEqual([1000]);
  });

  it('times out even when the server never answers', async () => {
    const emulator = await testEmulator();
    emulator.faults.add({ kind: 'hang', times: 99 });
    expect((await wait(clientFor(emulator), ['1'], { timeoutMs: 1 })).wait).toMatchObject({
      timedOut: true,
      errors: ['1'],
    });
  });

  it('ends as stalled after 30 silent minutes, with the patch to hand', async () => {
    const { emulator, client } = await simulation({ repositories: { 'acme/shop': {} } });
    const { id } = await emulator.jules.runSession({
      repo: 'acme/shop',
      script: { edits: { 'a.txt': 'a\n' }, stall: true },
    });
    const { sessions, wait: summary } = await wait(client, [id], {
      intervalMs: MINUTE,
      timeoutMs: 60 * MINUTE,
    });
    expect(summary).toMatchObject({ actionRequired: [id], stalled: [id], timedOut: false });
    expect(sessions[0]).toMatchObject({
      status: 'running',
      stalled: true,
      attention: expect.stringContaining('patch'),
    });
    expect(emulator.log.list(ACTIVITIES).length).toBeLessThanOrEqual(3);
    expect((await findPatch(client, id))?.unidiffPatch).toContain('a.txt');
  });

  it('does not call a session stalled whose state stands still while it works', async () => {
    const { emulator, client } = await simulation();
    const [id] = addWorking(emulator, 1);
    const onEvent = () => emulator.jules.addActivity(id, { progressUpdated: {} });
    const { wait: summary } = await wait(
      client,
      [id],
      { intervalMs: 5 * MINUTE, timeoutMs: 90 * MINUTE },
      { onEvent },
    );
    expect(summary).toMatchObject({ stalled: [], stillRunning: [id], timedOut: true });
  });

  it('outlasts an outage, but not a refused key', async () => {
    const { emulator, client } = await simulation({ workMs: 15_000 });
    const { id } = emulator.jules.startSession({ script: {} });
    emulator.faults.add({ status: 503, skip: 2, times: 12 });
    expect((await wait(client, [id])).wait?.completed).toEqual([id]);
    const refused = await new MonitorHandler(clientFor(emulator, { apiKey: 'wrong' })).execute({
      sessionIds: [id],
      wait: true,
    });
    expect(refused).toMatchObject({ error: { code: 'AUTH_FAILED' } });
  });

  it('stops polling on an abort', async () => {
    const { emulator, client } = await simulation();
    const stop = new AbortController();
    const result = await new MonitorHandler(client).execute(
      { sessionIds: addWorking(emulator, 1), wait: true },
      { signal: stop.signal, onEvent: () => stop.abort() },
    );
    expect(result).toMatchObject({ error: { code: 'ABORTED' } });
    expect(emulator.log.totals().requests).toBe(2);
  });

  it('holds for a pull request that trails COMPLETED, where one is expected', async () => {
    const { emulator, client, clock } = await simulation({
      repositories: { 'acme/shop': {} },
      pullRequestLagMs: 20_000,
    });
    const { id } = emulator.jules.startSession({ repo: 'acme/shop', autoPr: true });
    const watcher = new SessionWatcher(client, { expectsPullRequest: () => true });
    clock.advance(5000);
    expect((await watcher.poll([id]))[0].row).toMatchObject({
      state: 'COMPLETED',
      status: 'running',
    });
    clock.advance(20_000);
    expect((await watcher.poll([id]))[0].row).toMatchObject({
      status: 'completed',
      outcome: 'pull_request',
    });
  });
});

describe('a tail', () => {
  it('gives the backlog, then each new activity once, through a burst and a question', async () => {
    const { emulator, client, clock } = await simulation();
    const [id] = addWorking(emulator, 1, { activities: 150 });
    const shown = [];
    const added = [];
    let polls = 0;
    emulator.onRequest(({ path }, phase) => {
      if (phase !== 'before' || path !== `/sessions/${id}`) return;
      polls++;
      const add = (activity) => {
        clock.advance(1);
        added.push(emulator.jules.addActivity(id, activity).id);
      };
      if (polls === 2) for (let count = 0; count < 260; count++) add({ progressUpdated: {} });
      if (polls === 3) emulator.jules.setState(id, 'AWAITING_USER_FEEDBACK');
      if (polls === 5) add({ sessionCompleted: {} });
      if (polls === 5) emulator.jules.setState(id, 'COMPLETED');
    });
    const onEvent = (event) =>
      shown.push(event.type === 'activity' ? event.activity.id : event.session.status);
    const { session } = unwrap(
      await new TailHandler(client).execute({ sessionId: id, backlog: 20 }, { onEvent }),
    );
    expect(session.status).toBe('completed');
    expect(shown.slice(20)).toEqual([
      'running',
      ...added.slice(0, 260),
      'awaiting_user_feedback',
      added[260],
      'completed',
    ]);
  });

  it('gives up after five faults in a row', async () => {
    const { emulator, client } = await simulation({}, { retries: 0 });
    const [id] = addWorking(emulator, 1);
    emulator.faults.add({ status: 503, skip: 2, times: 99 });
    expect(await new TailHandler(client).execute({ sessionId: id })).toMatchObject({
      error: { code: 'SERVER_ERROR' },
    });
    expect(emulator.log.totals().requests).toBe(7);
  });
});
