import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import {
  clientFor,
  connectHost,
  eventually,
  newUser,
  testEmulator,
  writeFiles,
} from '@jules-kit/e2e';
import { generatePatch } from '@jules-kit/emulator';
import { describe, expect, it, onTestFinished } from 'vitest';

const CREATE = { method: 'POST', path: '/sessions' };
const tasksNamed = (...titles) => titles.map((title) => ({ title, prompt: `Do ${title}` }));

async function setUp(options = {}, variables = {}, flags = []) {
  const emulator = await testEmulator({ repositories: { 'acme/shop': {} }, ...options });
  const user = newUser({ ...emulator.env, JULES_DEFAULT_SOURCE: 'acme/shop', ...variables });
  const { call } = await connectHost(user, 'jules-dispatch', ['mcp', ...flags]);
  const data = async (name, args = {}) => {
    const reply = await call(name, args);
    expect(reply.error).toBeUndefined();
    return reply.data;
  };
  return { emulator, user, call, data };
}

it('a host takes five tasks through a plan and a question to five pull requests', async () => {
  const agent = ({ title, id }) =>
    title === 'unclear' ? { question: 'Which file?', edits: { [id]: 'x' } } : undefined;
  const { emulator, data } = await setUp({ agent });
  const documents = ['a', 'b', 'c', 'unclear', 'gated'].map(
    (title) => `title: ${title}\nprompt: Do ${title}\n`,
  );
  const { summary, results } = await data('jules_dispatch', {
    tasks: `${documents.join('---\n')}requirePlanApproval: true\n`,
  });
  expect(summary).toMatchObject({ total: 5, dispatched: 5, failed: 0 });
  expect(results.map(({ taskFile, taskTitle }) => `${taskFile} ${taskTitle}`)).toEqual(
    ['a', 'b', 'c', 'unclear', 'gated'].map((title) => `<mcp> ${title}`),
  );

  const sessionIds = results.map(({ sessionId }) => sessionId);
  const acted = [];
  let monitored;
  do {
    monitored = await data('jules_monitor', { sessionIds, wait: true, intervalMs: 1000 });
    for (const sessionId of monitored.wait.actionRequired) {
      const { status, plan, activities } = await data('jules_interact', { sessionId });
      acted.push(
        status === 'awaiting_plan'
          ? `${plan.steps.length > 0 && 'plan'}`
          : activities.at(-1).agentMessaged,
      );
      if (status === 'awaiting_plan') await data('jules_approve_plan', { sessionId });
      else await data('jules_send_message', { sessionId, text: 'cart.js' });
    }
  } while (monitored.wait.completed.length < 5);

  expect(acted.toSorted((a, b) => a.localeCompare(b))).toEqual(['plan', 'Which file?']);
  expect(monitored.sessions.map(({ prUrl }) => prUrl)).toEqual(
    sessionIds.map((id) => emulator.jules.session(id).pull.url),
  );
});

describe('dispatching', () => {
  it('sends the same request as the library and each command', async () => {
    const { emulator, user, data } = await setUp();
    const task = {
      title: 'Cart',
      prompt: 'Fix it',
      source: 'acme/shop',
      branch: 'main',
      autoMode: 'AUTO_CREATE_PR',
      requirePlanApproval: true,
    };
    writeFiles(user.cwd, { 'tasks/cart.json': JSON.stringify(task) });
    await clientFor(emulator).startSession(task);
    await data('jules_dispatch_task', task);
    await data('jules_dispatch', { tasks: task, again: true });
    await data('jules_dispatch_batch', {
      tasks: JSON.stringify([task]),
      format: 'json',
      again: 'true',
    });
    await user.run('jules-dispatch', ['dispatch', 'tasks/cart.json', '--again']);
    await user.run('jules-dispatch', ['batch', '--again']);
    const flags = [
      '--title',
      'Cart',
      '--prompt',
      'Fix it',
      '--repo',
      'acme/shop',
      '--automation-mode',
      'AUTO_CREATE_PR',
      '--approve-plan',
    ];
    await user.run('jules', ['sessions', 'create', ...flags]);
    const bodies = emulator.log.list(CREATE).map(({ body }) => body);
    expect(bodies).toEqual(Array.from({ length: 7 }, () => bodies[0]));
    expect(bodies[0]).toMatchObject({
      automationMode: 'AUTO_CREATE_PR',
      requirePlanApproval: true,
    });
  });

  it('goes on where a cancelled call stopped, and shares its ledger with the CLI', async () => {
    const { emulator, user, call, data } = await setUp({ workMs: Infinity });
    const tasks = tasksNamed(...'abcdefgh'.split(''));
    const cancel = new AbortController();
    emulator.onRequest(() => emulator.jules.sessions().length === 3 && cancel.abort());
    await expect(
      call('jules_dispatch', { tasks, parallel: 1, paceMs: 200 }, { signal: cancel.signal }),
    ).rejects.toThrow(/abort/i);
    const { summary, results } = await data('jules_dispatch', { tasks });
    expect(summary.dispatched).toBe(8);
    expect(summary.reused).toBeGreaterThanOrEqual(3);

    writeFiles(user.cwd, { 'tasks/all.json': JSON.stringify(tasks) });
    const again = JSON.parse((await user.run('jules-dispatch', ['batch', '--json'])).stdout);
    expect(again.results.map(({ sessionId }) => sessionId)).toEqual(
      results.map(({ sessionId }) => sessionId),
    );
    expect(emulator.jules.sessions()).toHaveLength(8);
  });

  it('paces creates, and starts repoless tasks only where that is meant', async () => {
    const { emulator, call, data } = await setUp({}, { JULES_DEFAULT_SOURCE: '' });
    const tasks = tasksNamed('a', 'b', 'c');
    expect((await call('jules_dispatch', { tasks })).error.message).toContain('no repository');
    const before = Date.now();
    await data('jules_dispatch', {
      tasks: tasks.map((task) => ({ ...task, source: 'none' })),
      paceMs: '300',
    });
    const creates = emulator.log.list(CREATE);
    expect(creates.map(({ body }) => body)).toEqual(tasksNamed('a', 'b', 'c'));
    expect(creates[2].time - before).toBeGreaterThanOrEqual(598);
  });

  it('refuses a branch that does not exist, and takes it once it is pushed', async () => {
    const { emulator, call, data } = await setUp();
    const tasks = [...tasksNamed('a'), { title: 'b', prompt: 'Do b', branch: 'next' }];
    expect((await call('jules_dispatch', { tasks })).error.message).toContain('no branch "next"');
    expect(emulator.jules.sessions()).toEqual([]);
    await emulator.repository('acme/shop').commit({ new: 'x' }, { branch: 'next' });
    expect((await data('jules_dispatch', { tasks })).summary.dispatched).toBe(2);
  });

  it('gives a batch id that works where a session id does', async () => {
    const { emulator, user, call, data } = await setUp({ workMs: Infinity });
    const tasks = tasksNamed('a', 'b').map((task) => ({ ...task, requirePlanApproval: true }));
    const { batchId: sessionId } = await data('jules_dispatch', { tasks });
    await eventually(async () =>
      expect((await data('jules_monitor', { sessionIds: [sessionId] })).counts).toEqual({
        awaiting_plan: 2,
      }),
    );
    expect((await call('jules_interact', { sessionId })).error.recovery_hint).toContain(
      emulator.jules.sessions()[1].id,
    );
    expect((await data('jules_approve_plan', { sessionId })).sessions).toHaveLength(2);
    expect((await data('jules_approve_plan', { sessionId })).sessions).toHaveLength(2);
    expect((await data('jules_status', { sessionIds: ['last'] })).results).toHaveLength(2);
    await data('jules_cancel_session', { sessionId });
    expect(emulator.jules.sessions().map(({ archived }) => archived)).toEqual([true, true]);

    const { results } = await data('jules_dispatch', { tasks: tasksNamed('c') });
    expect((await data('jules_interact', { sessionId: 'last' })).session.id).toBe(
      results[0].sessionId,
    );
    for (const name of ['last', results[0].sessionId]) {
      expect((await call('jules_approve_plan', { sessionId: name })).error.code).toBe(
        'NO_PLAN_WAITING',
      );
      expect((await user.run('jules-dispatch', ['approve', name])).exitCode).toBe(1);
    }
  });

  it('leaves tasks queued at the quota, and is no success when every create fails', async () => {
    const { call, data } = await setUp({ concurrentLimit: 2, workMs: Infinity });
    const missing = await call('jules_dispatch', {
      tasks: { title: 'a', prompt: 'b', source: 'acme/shoq' },
    });
    expect(missing).toMatchObject({
      success: false,
      error: { message: expect.stringContaining('not connected') },
      data: { summary: { failed: 1 } },
    });
    expect(
      await data('jules_dispatch', { tasks: tasksNamed('a', 'b', 'c'), parallel: 1 }),
    ).toMatchObject({
      summary: { dispatched: 2, queued: 1 },
      stopped: { code: 'QUOTA_REFUSED', suggestion: expect.stringContaining('again') },
    });
    expect(await call('jules_dispatch_task', { title: 'd', prompt: 'e' })).toMatchObject({
      success: false,
      data: { status: 'queued' },
    });
  });
});

describe('reading', () => {
  it('takes ids as a JSON string without losing digits, with one row for an unknown id', async () => {
    const { emulator, data } = await setUp();
    emulator.jules.addSession({ id: '8123456789012345679' });
    const { sessions } = await data('jules_monitor', {
      sessionIds: '[8123456789012345679, "sessions/404"]',
      wait: 'true',
    });
    expect(sessions).toMatchObject([
      { sessionId: '8123456789012345679', status: 'completed' },
      { sessionId: '404', status: 'error' },
    ]);
  });

  it('polls 50 sessions with no news in a few words, and waits only for what is new', async () => {
    const { emulator, call, data } = await setUp();
    const sessions = Array.from({ length: 50 }, (_, n) =>
      emulator.jules.addSession({ state: n === 0 ? 'AWAITING_PLAN_APPROVAL' : 'IN_PROGRESS' }),
    );
    const args = { sessionIds: sessions.map(({ id }) => id), wait: true, timeoutMs: 500 };
    const first = await data('jules_monitor', args);
    expect([first.sessions.length, first.wait.timedOut]).toEqual([50, false]);
    const quiet = await call('jules_monitor', { ...args, since: first.nextSince });
    expect(quiet.data).toMatchObject({
      sessions: [],
      counts: { running: 49, awaiting_plan: 1 },
      wait: { timedOut: true },
    });
    expect(JSON.stringify(quiet).length).toBeLessThan(400);
    emulator.jules.setState(sessions[7], 'FAILED');
    expect(await data('jules_monitor', { ...args, since: quiet.data.nextSince })).toMatchObject({
      sessions: [{ sessionId: sessions[7].id, status: 'failed' }],
      wait: { failed: [sessions[7].id], stillRunning: [] },
    });
    expect((await data('jules_monitor', { ...args, since: 'forgotten' })).sessions).toHaveLength(
      50,
    );
  });

  it('filters lists by repository and state, and loses nothing between pages', async () => {
    const { emulator, data } = await setUp({ repositories: { 'acme/shop': {}, 'acme/blog': {} } });
    const ids = Array.from({ length: 30 }, (_, n) =>
      emulator.jules.addSession({
        repo: n % 2 ? 'acme/blog' : 'acme/shop',
        state: n % 3 ? 'COMPLETED' : 'FAILED',
      }),
    ).map(({ id }) => id);
    const args = { repo: 'Acme/Shop', state: 'failed', pageSize: 3 };
    const first = await data('jules_list_sessions', args);
    const second = await data('jules_list_sessions', { ...args, pageToken: first.nextPageToken });
    expect(
      [first, second].map(({ sessions }) => sessions.map(({ id }) => ids.indexOf(id))),
    ).toEqual([
      [24, 18, 12],
      [6, 0],
    ]);
    expect((await data('jules_list_sources', { repo: 'acme/blog' })).sources).toMatchObject([
      { name: 'sources/github/acme/blog' },
    ]);
  });

  it('serves the older names in their own shapes', async () => {
    const { emulator, data } = await setUp();
    const { id: sessionId } = emulator.jules.addSession({
      activities: 120,
      title: 'Cart',
      patch: generatePatch(2000),
      repo: 'acme/shop',
    });
    expect(JSON.stringify(await data('jules_get_session', { sessionId }))).not.toContain(
      'unidiffPatch',
    );
    expect(
      (await data('jules_get_session', { sessionId, full: true })).outputs[0].changeSet.gitPatch
        .unidiffPatch,
    ).toContain('diff --git');
    const first = await data('jules_list_activities', { sessionId, pageSize: 100 });
    const second = await data('jules_list_activities', {
      sessionId,
      pageToken: first.nextPageToken,
    });
    expect([first.activities.length, second.activities.length, second.nextPageToken]).toEqual([
      100,
      20,
      undefined,
    ]);
    expect((await data('jules_get_plan', { sessionId })).plan.steps[0].title).toEqual(
      expect.any(String),
    );
    expect(await data('jules_status', { sessionIds: [sessionId] })).toMatchObject({
      results: [
        { sessionId, title: 'Cart', state: 'COMPLETED', status: 'completed', activities: 120 },
      ],
    });
    expect(await data('jules_wait_for_completion', { sessionIds: [sessionId] })).toMatchObject({
      completed: [sessionId],
      timedOut: false,
    });
    expect(await data('jules_interact', { sessionId, activityCount: 2 })).toMatchObject({
      session: { id: sessionId, source: 'sources/github/acme/shop', branch: 'main' },
      activityTotal: 120,
      activities: [{}, { completed: true }],
    });
  });

  it('keeps a list of huge sessions within bounds, and pages it', async () => {
    const { emulator, call } = await setUp();
    for (let count = 0; count < 60; count++)
      emulator.jules.addSession({
        prompt: 'long '.repeat(5000),
        title: 'Long',
        patch: generatePatch(50_000),
      });
    const reply = await call('jules_list_sessions');
    expect(JSON.stringify(reply).length).toBeLessThan(50_000);
    expect(reply.data.sessions).toHaveLength(50);
    expect(
      (await call('jules_list_sessions', { cursor: reply.truncated.cursor })).data.rest[0].path,
    ).toBe('data.sessions.0.prompt');
    expect(
      (await call('jules_list_sessions', { pageToken: reply.data.nextPageToken })).data.sessions,
    ).toHaveLength(10);
  });

  it('cancels by archiving', async () => {
    const { emulator, data } = await setUp();
    const { id: sessionId } = emulator.jules.addSession({ state: 'IN_PROGRESS', activities: 4 });
    expect(await data('jules_cancel_session', { sessionId })).toEqual({ sessionId });
    expect(await data('jules_interact', { sessionId })).toMatchObject({
      status: 'cancelled',
      activityTotal: 4,
    });
  });
});

describe('the planner tools', () => {
  async function standIn() {
    const requests = [];
    const server = createServer((request, response) => {
      void json(request).then((body) => {
        requests.push({ body, key: request.headers.authorization });
        const content = JSON.stringify({ tasks: tasksNamed(`one ${requests.length}`, 'two') });
        response.end(JSON.stringify({ choices: [{ message: { content } }] }));
      });
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { requests, url: `http://127.0.0.1:${server.address().port}/v1` };
  }

  it("give a key to its own provider, and not to a call's address", async () => {
    const [own, other] = [await standIn(), await standIn()];
    const { emulator, data } = await setUp(
      {},
      { OPENROUTER_API_KEY: 'marker-router-key', OPENROUTER_BASE_URL: own.url },
    );
    expect(
      (await data('jules_plan_tasks', { description: 'Split it', model: 'small' })).tasks,
    ).toHaveLength(2);
    await data('jules_plan_tasks', { description: 'Split it', baseUrl: other.url });
    expect(own.requests).toMatchObject([
      { key: 'Bearer marker-router-key', body: { model: 'small' } },
    ]);
    expect(other.requests).toMatchObject([{ key: undefined }]);
    expect(emulator.jules.sessions()).toEqual([]);
  });

  it('dispatch a plan once, however often the call is repeated', async () => {
    const planner = await standIn();
    const { emulator, data } = await setUp(
      { workMs: Infinity },
      { LLM_API_KEY: 'planner-key', LLM_BASE_URL: planner.url },
    );
    expect(await data('jules_auto', { description: 'Split it' })).toMatchObject({
      plan: { tasks: [{}, {}] },
      summary: { dispatched: 2 },
      results: [{ taskFile: '<mcp-auto>' }, {}],
    });
    expect((await data('jules_auto', { description: 'Split it' })).summary.reused).toBe(2);
    expect(emulator.jules.sessions()).toHaveLength(2);
  });
});

describe('the land toolset', () => {
  it('scans, reads a diff in pages, and lands only when told to merge', async () => {
    const { emulator, call, data } = await setUp({}, { GITHUB_PACE_MS: '0' }, [
      '--toolsets',
      'core,land',
      '--no-sandbox',
      '--untested',
    ]);
    const propose = (edits) =>
      emulator.jules.runSession({ repo: 'acme/shop', autoPr: true, script: { edits } });
    const large = await propose({
      'large.txt': 'a long line of text, and a few more words\n'.repeat(3000),
    });
    await propose({ 'README.md': 'one\n' });
    await propose({ 'README.md': 'two\n' });
    const repo = 'acme/shop';

    expect(await data('jules_scan_conflicts', { repo })).toMatchObject({
      status: 'conflict',
      pairs: [{ a: '#2', b: '#3' }],
    });

    let reply = await call('jules_get_diff', { sessionId: large.id });
    expect(reply.data.files).toMatchObject([{ path: 'large.txt', additions: 3000 }]);
    let patch = reply.data.unidiffPatch;
    while (reply.truncated) {
      reply = await call('jules_get_diff', { sessionId: large.id, cursor: reply.truncated.cursor });
      patch = patch.slice(0, reply.data.rest[0].from) + reply.data.rest[0].text;
    }
    expect(patch).toBe(large.patch);

    const repository = emulator.repository(repo);
    const before = await repository.head('main');
    const landing = { repo, prs: '[1, 2]', test: 'test -f large.txt' };
    expect(await data('jules_land', landing)).toMatchObject({ finished: true, testRuns: 1 });
    expect(await repository.head('main')).toBe(before);
    await data('jules_land', { ...landing, merge: true });
    expect(String(await repository.read('README.md'))).toBe('one\n');
  });
});
