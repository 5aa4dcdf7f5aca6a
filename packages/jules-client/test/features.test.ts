import { KitError, unwrap } from '@jules-kit/core';
import { clientFor, simulation, testClock, testEmulator } from '@jules-kit/e2e';
import {
  FEATURES_HEADER,
  JulesClient,
  MonitorHandler,
  SERVER_FEATURES,
  totalUsage,
  usageText,
} from '@jules-kit/jules-client/internal';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { serve } from './serve.js';

const CREATE = { method: 'POST', path: '/sessions' };
const HOUR = 3_600_000;
const TASK = { prompt: 'Tidy' };

const locationOf = ({ env }) => ({ baseUrl: env.JULES_BASE_URL, apiKey: env.JULES_API_KEY });
const keysOf = (emulator, match = CREATE) =>
  emulator.log.list(match).map(({ headers }) => headers['idempotency-key']);

/** A client that finds an emulator as it would the embedded server. */
async function embedded(options = {}) {
  const { emulator, clock } = await simulation({ requestIds: true, usage: true, ...options });
  const locate = vi.fn(async () => locationOf(emulator));
  const connect = () => new JulesClient({ account: 'local', locate, clock });
  const rowOf = async ({ id }) =>
    unwrap(await new MonitorHandler(connect()).execute({ sessionIds: [id] })).sessions[0];
  return { emulator, clock, locate, connect, client: connect(), rowOf };
}

describe('a located server', () => {
  it('is found again after no answer, and after a refused key', async () => {
    const { emulator, client, locate } = await embedded();
    expect(client.account).toBe('local');
    expect(SERVER_FEATURES.filter((feature) => !client.offers(feature))).toEqual([]);
    locate.mockResolvedValueOnce({ baseUrl: 'http://127.0.0.1:1', apiKey: 'old' });
    locate.mockResolvedValueOnce({ ...locationOf(emulator), apiKey: 'old' });
    await client.startSession(TASK);
    await client.listSessions();
    expect(locate.mock.calls.map(([{ stale }]) => stale)).toEqual([false, true, true, false]);
    expect(emulator.jules.sessions()).toHaveLength(1);
  });

  it('gets a 401 twice at most', async () => {
    const { emulator, client, locate } = await embedded();
    locate.mockResolvedValue({ ...locationOf(emulator), apiKey: 'old' });
    await expect(client.startSession(TASK)).rejects.toMatchObject({ code: 'AUTH_FAILED' });
    expect(emulator.log.list()).toHaveLength(2);
  });

  it('that cannot be found is a failure that did nothing', async () => {
    const { client, locate } = await embedded();
    locate.mockRejectedValue(
      new KitError('SERVER_ERROR', 'It did not start.', { suggestion: 'Look.' }),
    );
    await expect(client.startSession(TASK)).rejects.toMatchObject({
      code: 'SERVER_ERROR',
      message: 'It did not start.',
      suggestion: 'Look.',
    });
    expect(() => new JulesClient({ account: '../up', locate })).toThrow('account');
  });
});

describe('request ids', () => {
  it.each([{ kind: 'lose-reply' }, { kind: 'lose-reply', status: 503 }, { kind: 'drop' }])(
    'settle %o by sending again at once',
    async (fault) => {
      const { emulator, client, clock } = await embedded({ queuedMs: 0 });
      const started = clock.now();
      emulator.faults.add({ ...CREATE, ...fault });
      emulator.faults.add({ path: /sendMessage/, ...fault });
      const { id } = await client.startSession(TASK);
      await client.sendMessage(id, 'More');
      expect(emulator.jules.sessions().map(({ messages }) => messages)).toEqual([['More']]);
      expect(emulator.log.list({ method: 'GET' })).toEqual([]);
      expect(clock.now()).toBe(started);
      expect((await client.startSession(TASK)).id).not.toBe(id);
    },
  );

  it('leave the outcome unknown when no resend gets through', async () => {
    const { emulator, client } = await embedded();
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    emulator.faults.add({ ...CREATE, status: 429, times: Infinity });
    await expect(client.startSession(TASK)).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
    expect(new Set(keysOf(emulator)).size).toBe(1);
  });

  it('are sent only once they are announced', async () => {
    const { emulator, client } = await simulation();
    await client.startSession(TASK);
    await client.startSession(TASK);
    emulator.configure({ requestIds: true });
    await client.startSession(TASK);
    await client.startSession(TASK);
    expect(keysOf(emulator).map(Boolean)).toEqual([false, false, false, true]);
  });

  it('give way to a search when the body has changed since', async () => {
    const { emulator, client, connect, clock } = await embedded();
    emulator.addSource('acme/shop', { branches: ['old'] });
    const task = { ...TASK, source: 'acme/shop' };
    const sentAt = clock.now();
    const { id } = await client.startSession(
      { ...task, branch: 'old' },
      { requestId: () => 'one' },
    );
    expect((await connect().recoverSession(task, sentAt, { sentWith: 'one' })).id).toBe(id);
    expect(emulator.jules.sessions()).toHaveLength(1);
  });
});

it('asks for the base to be merged only where that is offered', async () => {
  const { emulator, client } = await simulation({ mergeBase: false });
  const { id } = emulator.jules.addSession();
  await expect(client.sendMessage(id, 'Merge', { mergeBase: true })).rejects.toThrow(
    'cannot merge',
  );
  expect(emulator.log.list({ method: 'POST' })).toEqual([]);
});

describe('usage', () => {
  it.each([true, false])('is asked for only where it is offered (%s)', async (usage) => {
    const emulator = await testEmulator({ usage });
    const { id } = await emulator.jules.runSession();
    const { sessions } = unwrap(
      await new MonitorHandler(clientFor(emulator)).execute({ sessionIds: [id] }),
    );
    expect(sessions[0].usage && usageText(sessions[0].usage)).toBe(
      usage ? '1 model request, 12,000 tokens in, 500 out, $0.05' : undefined,
    );
    expect(emulator.log.list().filter(({ status }) => status !== 200)).toEqual([]);
  });

  it('has no total cost when one part has none', () => {
    const part = { requests: 1, inputTokens: 2, outputTokens: 3 };
    expect(totalUsage([part, { ...part, costUsd: 1 }])).toEqual({
      requests: 2,
      inputTokens: 4,
      outputTokens: 6,
    });
  });
});

describe('exact states', () => {
  it('let a session be queued for hours, and count silence from when it starts', async () => {
    const { emulator, clock, rowOf } = await embedded();
    const session = emulator.jules.addSession({ state: 'IN_PROGRESS' });
    // The emulator hides the activities of a queued session, which reads as having none.
    emulator.jules.setState(session, 'QUEUED');
    clock.advance(5 * HOUR);
    expect(await rowOf(session)).toMatchObject({
      status: 'running',
      queued: true,
      lastActivity: 'Queued',
      attention: undefined,
    });
    emulator.jules.setState(session, 'IN_PROGRESS');
    expect((await rowOf(session)).stalled).toBeUndefined();
    clock.advance(HOUR);
    expect((await rowOf(session)).stalled).toBe(true);
  });

  it('take COMPLETED at its word', async () => {
    const { emulator, client, rowOf } = await embedded({ pullRequestLagMs: Infinity });
    emulator.addSource('acme/shop');
    const session = await client.startSession({
      ...TASK,
      source: 'acme/shop',
      autoMode: 'AUTO_CREATE_PR',
    });
    await emulator.jules.finish(session.id);
    emulator.configure({ activityLagMs: 0 });
    const { sessions } = unwrap(
      await new MonitorHandler(client).execute({ sessionIds: [session.id] }),
    );
    expect(sessions[0]).toMatchObject({ status: 'completed', outcome: 'patch' });
    const spoke = emulator.jules.addSession({
      activities: [{ agentMessaged: { agentMessage: 'Fine.' } }],
    });
    expect((await rowOf(spoke)).status).toBe('completed');
  });
});

describe('failures', () => {
  it.each([true, false])(
    "take the server's advice only where it announces features (%s)",
    async (announces) => {
      const details = [
        { '@type': 'type.googleapis.com/google.rpc.LocalizedMessage', message: 'Set a model key.' },
      ];
      const { baseUrl: url } = await serve((_request, response) =>
        response
          .writeHead(401, announces ? { [FEATURES_HEADER]: 'usage, later' } : {})
          .end(JSON.stringify({ error: { details } })),
      );
      const error = await new JulesClient({ apiKey: 'key', baseUrl: url })
        .startSession(TASK)
        .catch((thrown) => thrown);
      expect(error.suggestion === 'Set a model key.').toBe(announces);
      expect(error.message + error.suggestion).not.toMatch(/google/i);
    },
  );

  it("at Google's address name the announcement and the command that switches", async () => {
    // The request ends at this proxy, which opens no tunnel.
    const { server, baseUrl: url } = await serve();
    const asked = [];
    server.on('connect', (request, socket) => {
      asked.push(request.url);
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    });
    for (const name of ['HTTPS_PROXY', 'https_proxy', 'npm_config_https_proxy'])
      vi.stubEnv(name, url);
    for (const name of ['NO_PROXY', 'no_proxy', 'npm_config_no_proxy']) vi.stubEnv(name, '');
    onTestFinished(() => void vi.unstubAllEnvs());
    const client = new JulesClient({ apiKey: 'made-up', retries: 0, clock: testClock() });
    const { sessions } = unwrap(await new MonitorHandler(client).execute({ sessionIds: ['1'] }));
    expect(sessions[0].error).toMatch(/ends on 2026-12-31.*jules init --agent claude/);
    expect(asked).toEqual(['jules.googleapis.com:443']);
  });
});
