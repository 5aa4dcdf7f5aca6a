import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { testClock, testEmulator } from '@jules-kit/e2e';
import { GitHub } from '@jules-kit/pr';
import { expect, onTestFinished, test } from 'vitest';

const SHOP = { owner: 'acme', repo: 'shop' };
const QUERY = { data: { query: 'query { viewer { login } }' }, request: { repeatable: true } };

async function setUp(options = {}) {
  const clock = testClock();
  const emulator = await testEmulator({
    now: () => clock.now(),
    repositories: { 'acme/shop': {} },
    ...options,
  });
  const { GITHUB_API_URL: apiUrl, GITHUB_TOKEN: token } = emulator.env;
  const octokit = await new GitHub({ apiUrl, credentials: { token }, clock }).octokit();
  const { number } = await emulator.github.openPull('acme/shop');
  return {
    emulator,
    clock,
    octokit,
    read: () => octokit.repos.get(SHOP),
    write: () => octokit.issues.createComment({ ...SHOP, issue_number: number, body: 'Hello' }),
  };
}

test('writes are a second apart, and reads and queries do not wait', async () => {
  const { clock, octokit, read, write } = await setUp();
  await Promise.all([write(), read(), write(), octokit.request('POST /graphql', QUERY), write()]);
  expect(clock.sleeps).toEqual([1000, 2000]);
  clock.advance(1000);
  await write();
  expect(clock.sleeps).toHaveLength(2);
});

test('ten requests are open at most', async () => {
  const { emulator, read } = await setUp();
  let open = 0;
  let most = 0;
  emulator.onRequest(async (_request, phase) => {
    open += phase === 'before' ? 1 : -1;
    most = Math.max(most, open);
    if (phase === 'before') await setTimeout(100);
  });
  await Promise.all(Array.from({ length: 30 }, read));
  expect(most).toBeLessThanOrEqual(10);
  expect(most).toBeGreaterThan(1);
});

test('a read is tried again at growing distances, and a write is not', async () => {
  const { emulator, clock, read, write } = await setUp();
  emulator.faults.add({ status: 502, times: Infinity });
  await expect(read()).rejects.toMatchObject({ code: 'SERVER_ERROR' });
  expect(clock.sleeps).toEqual([1000, 4000, 9000]);
  await expect(write()).rejects.toMatchObject({ code: 'SERVER_ERROR' });
  expect(emulator.log.list({ method: 'POST' })).toHaveLength(1);
});

test.each([
  [{ status: 429, retryAfter: 7 }, 7000],
  [{ status: 403, message: 'You have exceeded a secondary rate limit.' }, 60_000],
])('a write waits twice for the limit %j', async (limit, waitMs) => {
  const { emulator, clock, write } = await setUp();
  emulator.faults.add({ ...limit, times: 5 });
  await expect(write()).rejects.toMatchObject({ code: 'RATE_LIMITED' });
  expect((await write()).status).toBe(201);
  expect(clock.sleeps.filter((ms) => ms > 1000)).toEqual(Array(4).fill(waitMs));
});

test('a spent hourly limit is waited out only in its last 90 seconds', async () => {
  const { clock, read, write } = await setUp({ githubRateLimit: 1 });
  const resetAt = Number((await write()).headers['x-ratelimit-reset']) * 1000;
  await expect(read()).rejects.toMatchObject({ code: 'RATE_LIMITED' });
  clock.advance(resetAt - clock.now() - 30_000);
  expect((await read()).status).toBe(200);
  expect(clock.sleeps).toEqual([31_000]);
});

test.each([
  [{ type: 'RATE_LIMITED', message: 'API rate limit exceeded' }, 'RATE_LIMITED', []],
  [
    { message: 'Something went wrong while executing your query.' },
    'SERVER_ERROR',
    [1000, 4000, 9000],
  ],
])('the GraphQL error %j counts as %s', async (error, code, sleeps) => {
  const server = createServer((_request, response) => {
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ errors: [error] }));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const clock = testClock();
  const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const octokit = await new GitHub({ apiUrl, clock }).octokit();
  await expect(octokit.request('POST /graphql', QUERY)).rejects.toMatchObject({ code });
  expect(clock.sleeps).toEqual(sleeps);
});
