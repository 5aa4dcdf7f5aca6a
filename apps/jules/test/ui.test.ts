import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import {
  newAgentUser,
  newUser,
  killUnder,
  tempFolder,
  testEmulator,
  writeFiles,
} from '@jules-kit/e2e';
import { describe, expect, it, onTestFinished } from 'vitest';

const REPO = 'acme/shop';
const WAIT = { timeout: 60_000, interval: 100 };

/** With `node:http`, because `fetch` sends no other Host. */
async function send(url, { method = 'GET', headers = {}, body = '' } = {}) {
  const [response] = await once(request(url, { method, headers }).end(body), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function serve(user, args: string[] = [], env = {}) {
  const server = user.run('jules', ['ui', ...args], { env });
  onTestFinished(() => killUnder(user.cwd, ' __work '));
  const url = String((await once(server.stdout, 'data'))[0]).trim();
  const { origin, port } = new URL(url);
  const exchange = (link) =>
    send(`${origin}/api/sign-in`, {
      method: 'POST',
      headers: { origin },
      body: JSON.stringify({ secret: link.split('#secret=')[1] }),
    });
  const signedIn = await exchange(url);
  const [setCookie] = signedIn.headers['set-cookie'];
  const headers = {
    cookie: setCookie.split(';')[0],
    'x-jules-token': JSON.parse(signedIn.body).data.token,
  };
  const read = async (name, input = {}) =>
    JSON.parse(
      (
        await send(`${origin}/api/${name}?input=${encodeURIComponent(JSON.stringify(input))}`, {
          headers,
        })
      ).body,
    );
  const act = async (name, input) =>
    JSON.parse(
      (
        await send(`${origin}/api/${name}`, {
          method: 'POST',
          headers: { ...headers, origin },
          body: JSON.stringify(input),
        })
      ).body,
    );
  const needs = async () => (await read('overview')).data.needs;
  return { server, url, origin, port, exchange, setCookie, headers, read, act, needs };
}

async function world() {
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: { 'README.md': 'Shop\n' } } },
  });
  return { emulator, user: newAgentUser(emulator) };
}

describe('jules ui', () => {
  it('answers only its own page, on loopback, with both the cookie and the token', async () => {
    const { user } = await world();
    const { origin, port, url, headers, setCookie, exchange, read, act } = await serve(user);
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#secret=[\w-]{43}$/);
    expect(setCookie).toMatch(/; Path=\/api; HttpOnly; SameSite=Strict/);
    expect((await exchange('#secret=wrong')).status).toBe(401);
    expect((await exchange('#secret=')).status).toBe(401);

    const status = async (given, method = 'GET') =>
      (
        await send(`${origin}/api/${method === 'GET' ? 'overview' : 'needs'}`, {
          method,
          headers: given,
        })
      ).status;
    expect(await status(headers)).toBe(200);
    expect(await status({ ...headers, host: `localhost:${port}` })).toBe(200);
    expect(await status({})).toBe(401);
    expect(await status({ cookie: headers.cookie })).toBe(401);
    expect(await status({ ...headers, cookie: '' })).toBe(401);
    expect(await status({ origin }, 'POST')).toBe(401);
    expect(await status({ ...headers, host: `shop.example:${port}` })).toBe(403);
    for (const other of ['http://shop.example', 'http://127.0.0.1:1', 'null'])
      for (const method of ['GET', 'POST'])
        expect(await status({ ...headers, origin: other }, method)).toBe(403);
    expect(await status(headers, 'POST')).toBe(403);

    const shell = await send(`${origin}/session/1`);
    expect(shell.headers['content-security-policy']).toMatch(
      /^default-src 'none';.*frame-ancestors 'none'.*require-trusted-types-for/,
    );
    expect(shell.headers['content-security-policy']).not.toMatch(/unsafe|http|data:/);
    expect((await send(`${origin}/assets/main.mjs`)).status).toBe(200);
    expect((await send(`${origin}/assets/..%2Fmain.js`)).status).toBe(404);
    expect((await read('start', { text: 'x' })).error.code).toBe('NOT_FOUND');
    expect((await read('constructor')).error.code).toBe('NOT_FOUND');
    expect((await read('run', { run: '../x' })).error.message).toContain('no batch or run');
    expect((await act('start', { text: ' ' })).error.code).toBe('NO_TASKS');
    expect((await act('start', { text: 'x', sandbox: false })).error.code).toBe('VALIDATION');
  });

  it.runIf(process.platform === 'linux')(
    'opens a browser with a link that works once, unless told not to',
    async () => {
      const { user } = await world();
      const programs = tempFolder({ 'xdg-open': '#!/bin/sh\necho "$1" >> "$HOME/opened"\n' });
      chmodSync(join(programs, 'xdg-open'), 0o755);
      const env = { DISPLAY: 'none', PATH: programs + delimiter + process.env.PATH };
      const file = join(user.home, 'opened');
      await serve(user, ['--no-open'], env);
      await serve(user, [], { PATH: env.PATH });
      const { exchange, origin, url } = await serve(user, [], env);
      await expect
        .poll(() => existsSync(file) && readFileSync(file, 'utf8'), WAIT)
        .toContain(origin);
      const [opened, ...others] = readFileSync(file, 'utf8').trim().split('\n');
      expect(others).toEqual([]);
      expect([
        (await exchange(opened)).status,
        (await exchange(opened)).status,
        (await exchange(url)).status,
      ]).toEqual([200, 401, 200]);
    },
  );

  it("takes --port, keeps its port and its sign-ins over a restart, and is where a session's URL leads", async () => {
    const { user } = await world();
    const first = await serve(user, ['--port', '0']);
    const taken = await user.run('jules', ['ui', '--port', first.port]);
    expect([taken.exitCode, taken.stderr]).toEqual([
      3,
      expect.stringContaining('Choose another --port'),
    ]);
    const { id, url } = JSON.parse(
      (await user.run('jules', ['sessions', 'create', '--prompt', 'Hello', '--json'])).stdout,
    );
    expect(await send(url)).toMatchObject({
      status: 302,
      headers: { location: `${first.origin}/session/${id}` },
    });

    first.server.kill('SIGINT');
    expect((await first.server).exitCode).toBe(0);
    expect(await send(url)).toMatchObject({
      status: 200,
      body: expect.stringContaining('jules ui'),
    });
    const second = await serve(user);
    expect(second.origin).toBe(first.origin);
    expect((await first.read('overview')).success).toBe(true);
    expect((await second.exchange(first.url)).status).toBe(401);

    second.server.kill('SIGINT');
    await second.server;
    const servers = join(user.home, 'state/jules-kit/servers');
    const record = join(servers, readdirSync(servers)[0], 'page.json');
    writeFileSync(
      record,
      JSON.stringify({ ...JSON.parse(readFileSync(record, 'utf8')), seenAt: Date.now() - 601_000 }),
    );
    await serve(user);
    expect((await first.read('overview')).error.code).toBe('SIGNED_OUT');
  });

  it('says what to set when there is no agent', async () => {
    const { exitCode, stderr } = await newUser({ JULES_BASE_URL: undefined }).run('jules', ['ui']);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('jules init')]);
  });

  it('approves no plan that was not shown', async () => {
    const { user } = await world();
    const { act, needs } = await serve(user);
    await user.run('jules', [
      'sessions',
      'create',
      '--prompt',
      '[emulator: plan First]',
      '--approve-plan',
    ]);
    await expect.poll(needs, WAIT).toMatchObject([{ kind: 'plan', steps: [{ title: 'First' }] }]);
    const [{ id, sessionId }] = await needs();
    await user.run('jules', ['sessions', 'message', sessionId, '[emulator: plan Second]']);
    await expect.poll(async () => (await needs()).some((need) => need.id !== id), WAIT).toBe(true);
    expect((await act('needs', { action: 'approve', needs: [{ id }] })).data).toMatchObject([
      { id, error: { code: 'NEED_GONE' } },
    ]);
    expect(await needs()).toMatchObject([{ kind: 'plan' }]);
  });

  it('tests its own runs with its flags, and retries another with the flags of that one', async () => {
    const { user, emulator } = await world();
    const { act, read, needs } = await serve(
      user,
      ['--no-sandbox', '--env', 'SHOP', '--interval', '100'],
      { SHOP: 'open' },
    );
    const started = await act('start', {
      source: REPO,
      text: '[emulator: write a.txt a]',
      test: 'test "$SHOP" = open',
      merge: true,
    });
    await expect.poll(() => emulator.github.pulls(REPO)[0]?.state, WAIT).toBe('merged');
    expect(
      (await read('log', { run: started.data.runId, name: '../../page.json' })).error.code,
    ).toBe('NOT_FOUND');

    writeFiles(user.cwd, {
      'tasks.yaml': `{ title: Broken, prompt: "[emulator: fail No disk]", source: ${REPO} }`,
    });
    await user.run('jules-dispatch', [
      'run',
      'tasks.yaml',
      '--interval',
      '100',
      '--notify',
      'cat >> told',
    ]);
    const told = () => readFileSync(join(user.cwd, 'told'), 'utf8').match(/task_failed|run_ended/g);
    expect(told()).toEqual(['task_failed', 'run_ended']);
    const [{ id }] = await needs();
    expect((await act('needs', { action: 'retry', needs: [{ id }] })).data).toEqual([{ id }]);
    await expect.poll(told, WAIT).toEqual(['task_failed', 'run_ended', 'task_failed', 'run_ended']);
  });

  it('takes a session that a person cancelled for no failure', async () => {
    const { user } = await world();
    const { act, read, needs } = await serve(user, ['--interval', '100']);
    const { runId: run } = (await act('start', { source: REPO, text: '[emulator: ask Which?]' }))
      .data;
    await expect.poll(needs, WAIT).toMatchObject([{ kind: 'question' }]);
    await act('session', { action: 'cancel', sessionId: (await needs())[0].sessionId });
    await expect
      .poll(async () => (await read('run', { run })).data, WAIT)
      .toMatchObject({ running: false, counts: { cancelled: 1 } });
    expect(await needs()).toEqual([]);
  });

  it('follows a batch that no process waits for, and retries one that waited', async () => {
    const { user } = await world();
    const { act, read, needs } = await serve(user);
    const task = (title) =>
      `{ title: ${title}, prompt: "[emulator: fail ${title}]", source: ${REPO} }`;
    writeFiles(user.cwd, { 'sent.yaml': task('Sent'), 'waited/task.yaml': task('Waited') });
    await user.run('jules-dispatch', ['dispatch', 'sent.yaml']);
    await expect
      .poll(needs, WAIT)
      .toMatchObject([{ title: 'Sent', kind: 'failure', actions: ['dismiss'] }]);
    await user.run('jules-dispatch', ['batch', 'waited', '--wait', '--interval', '1000']);
    const [, waited] = await needs();
    expect((await act('needs', { action: 'retry', needs: [{ id: waited.id }] })).data).toEqual([
      { id: waited.id },
    ]);
    await expect
      .poll(async () => (await read('overview')).data.runs.map(({ counts }) => counts.failed), WAIT)
      .toEqual([1, 1, 1]);
    const after = await needs();
    expect(after.map(({ title }) => title)).toEqual(['Sent', 'Waited']);
    expect(after[1].sessionId).not.toBe(waited.sessionId);
  });
});
