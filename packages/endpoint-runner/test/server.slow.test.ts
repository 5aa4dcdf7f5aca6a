import { eventually } from '@jules-kit/e2e';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, get } from 'node:http';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { generateLogin, RemoteRunHandler, startEndpoint } from '@jules-kit/endpoint-runner';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { basic, LOGIN, MODES, manualClock, newRunner, newServer, sleeper } from './support.js';

const logsOf = (cacheFolder) =>
  readdirSync(join(cacheFolder, 'endpoint/logs'), { recursive: true }).filter((name) =>
    name.includes('/'),
  );

describe('POST /run', () => {
  test('takes JSON and multipart forms too', async () => {
    const { call, shop } = await newServer();
    const fields = { repo: shop.cloneUrl, branch: 'main', test_cmd: 'exit 9' };
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    const json = {
      body: `\ufeff${JSON.stringify(fields)}`,
      headers: { 'content-type': 'application/json' },
    };
    const chunked = { ...json, body: new Blob([json.body]).stream(), duplex: 'half' };
    for (const init of [json, chunked, { body: form }]) {
      const response = await call('/run', { method: 'POST', ...init });
      expect([response.status, response.headers.get('x-exit-code')]).toEqual([500, '9']);
    }
  });

  test('refuses bad fields, local paths and git options before git runs', async () => {
    const { post, shop, emulator, events } = await newServer();
    const cases = [
      [{ repo: shop.path }, 'not an HTTPS URL'],
      [{ repo: `file://${shop.path}` }, 'not an HTTPS URL'],
      [{ repo: '--version' }, 'not an HTTPS URL'],
      [{ repo: '', gitDir: shop.path, commit: await shop.head() }, 'Missing required'],
      [{ repo: `${emulator.url}/acme2/shop` }, 'not an allowed repository'],
      [{ branch: '--version' }, 'branch: Not a valid'],
      [{ branch: 'main:other' }, 'branch: Not a valid'],
      [{ test_cmd: 'x'.repeat(70_000) }, 'test_cmd: The command is over the limit of 64 KiB'],
      [{ test_cmd: 'a\0b' }, 'NUL'],
      [{ timeout: 'soon' }, 'timeout:'],
    ];
    for (const [fields, message] of cases) {
      const response = await post('true', { fields, query: '?stream=1' });
      expect([response.status, await response.text()]).toEqual([
        500,
        expect.stringContaining(message),
      ]);
    }
    expect([emulator.log.list(), events]).toEqual([[], []]);
  });

  test('answers any malformed body with an error line', async () => {
    const { call } = await newServer();
    const types = fc.constantFrom(
      'application/json',
      'application/x-www-form-urlencoded',
      'multipart/form-data',
      'text/plain',
    );
    const fields = fc.record({
      repo: fc.jsonValue(),
      branch: fc.jsonValue(),
      test_cmd: fc.jsonValue(),
    });
    const bodies = fc.oneof(fc.json(), fc.string(), fields.map(JSON.stringify));
    const refused = async (type, body) => {
      const response = await call('/run', {
        method: 'POST',
        body,
        headers: { 'content-type': type },
      });
      expect([response.status, await response.text()]).toEqual([
        500,
        expect.stringMatching(
          /^\[ERROR\] (Missing|The body|The repository|repo:|branch:|test_cmd:)/,
        ),
      ]);
    };
    await fc.assert(fc.asyncProperty(types, bodies, refused), { seed: 1, numRuns: 100 });
  });

  test('refuses a request over the size limit, with or without a length', async () => {
    const { call } = await newServer();
    const body = 'x'.repeat(257 * 1024);
    for (const init of [{ body }, { body: new Blob([body]).stream(), duplex: 'half' }]) {
      const response = await call('/run', { method: 'POST', ...init });
      expect([response.status, await response.text()]).toEqual([
        500,
        '[ERROR] The request is over the limit of 256 KiB.\n',
      ]);
    }
  });

  test('a stream is live, has heartbeats, and ends with the exit code', async () => {
    const clock = manualClock();
    const { post, call } = await newServer({ clock });
    const response = await post('printf live; sleep 600', { query: '?stream=1' });
    let text = '';
    const read = (async () => {
      for await (const chunk of response.body) text += Buffer.from(chunk);
    })();
    await eventually(() => expect(text).toMatch(/---\nlive$/));
    await eventually(() => {
      clock.advance(15_000);
      expect(text).toContain('live\n[INFO] Still working...\n');
    });
    await call(`/runs/${response.headers.get('x-run-id')}`, { method: 'DELETE' });
    await read;
    expect(text).toMatch(/\[ERROR\] The run was cancelled.*\n\[INFO\] Exit code: 130\n$/);
    expect(await (await post('exit 3', { query: '?stream=1' })).text()).toMatch(
      /\n\[INFO\] Exit code: 3\n$/,
    );
  });
});

describe('an asynchronous run', () => {
  test('is polled and read from an offset, and expires', async () => {
    const clock = manualClock();
    const { post, call, cacheFolder } = await newServer({ clock });
    const accepted = await post('echo hello; exit 2', {
      headers: { prefer: 'wait=1, respond-async' },
    });
    const { url, outputUrl } = await accepted.json();
    expect([accepted.status, accepted.headers.get('location')]).toEqual([202, url]);
    await eventually(async () =>
      expect(await (await call(url)).json()).toMatchObject({
        state: 'finished',
        exitCode: 2,
        failure: 'command',
      }),
    );
    const whole = await (await call(outputUrl)).text();
    const part = await call(`${outputUrl}?offset=${whole.indexOf('hello\n')}`);
    expect(await part.text()).toMatch(/^hello\n\[INFO\]/);
    expect(Object.fromEntries(part.headers)).toMatchObject({
      'x-next-offset': `${whole.length}`,
      'x-exit-code': '2',
    });
    expect(await (await call(`${outputUrl}?offset=${whole.length}`)).text()).toBe('');
    for (const offset of ['-1', 'x', '99999'])
      expect((await call(`${outputUrl}?offset=${offset}`)).status).toBe(400);
    clock.advance(3_600_000);
    expect((await call(url)).status).toBe(404);
    await eventually(() => expect(logsOf(cacheFolder)).toEqual([]));
  });

  test('waits in a bounded queue, and gives up its place when cancelled', async () => {
    const { submit, post, call, workFolder } = await newServer({ concurrency: 1, maxQueue: 1 });
    const sleep = sleeper();
    const [first, second] = [await submit(sleep.command), await submit(sleep.command)];
    expect([first.state, second.state]).toEqual(['running', 'queued']);
    const full = await post('true');
    expect([full.status, full.headers.get('retry-after')]).toEqual([503, '10']);
    const cancel = async ({ url }) => (await call(url, { method: 'DELETE' })).json();
    expect(await cancel(second)).toMatchObject({ state: 'cancelled', exitCode: 130 });
    const third = await submit('true');
    await eventually(() => expect(sleep.sleeping()).toBe(1));
    expect(await cancel(first)).toMatchObject({ state: 'cancelled' });
    expect(sleep.all()).toBe(0);
    await eventually(async () => expect((await (await call(third.url)).json()).exitCode).toBe(0));
    expect(readdirSync(workFolder)).toEqual([]);
  });
});

describe('access', () => {
  test('only the health check needs no login', async () => {
    const { endpoint, submit } = await newServer();
    const { url, outputUrl } = await submit('true');
    for (const [method, path] of [
      ['POST', '/run'],
      ['GET', url],
      ['GET', outputUrl],
      ['DELETE', url],
    ]) {
      const response = await fetch(endpoint.url + path, { method });
      expect([response.status, response.headers.get('www-authenticate')]).toEqual([
        401,
        expect.stringMatching(/^Basic/),
      ]);
    }
    expect(await (await fetch(`${endpoint.url}/health`)).json()).toEqual({ status: 'ok' });
    expect(endpoint.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  });

  test('a server does not start with an empty or short password', async () => {
    const { handler, cacheFolder } = await newRunner();
    for (const password of ['', 'short']) {
      const login = { user: 'jules', password };
      await expect(startEndpoint({ handler, cacheFolder, login, port: 0 })).rejects.toThrow(
        'at least 8',
      );
    }
  });

  test('repeated wrong logins are slowed, while a generated password is served at once', async () => {
    const clock = manualClock();
    const { user, password } = generateLogin();
    const { post } = await newServer({ clock, login: { user, password } });
    const guess = async (login) =>
      (await post('true', { headers: { authorization: basic(login) } })).status;
    for (const login of [
      `jules:${password.slice(0, -1)}`,
      `jules:${password}0`,
      `other:${password}`,
    ])
      expect(await guess(login)).toBe(401);
    const slowed = Promise.all(Array.from({ length: 7 }, () => guess('jules:')));
    await eventually(() =>
      expect(clock.pending()).toEqual([250, 500, 1000, 2000, 4000, 8000, 8000]),
    );
    expect(await guess(`jules:${password}`)).toBe(200);
    clock.advance(301_000);
    expect(new Set(await slowed)).toEqual(new Set([401]));
    expect(await guess('jules:')).toBe(401);
  });

  describe('with a short password', () => {
    /** Each login has a connection of its own, and has reached the server when `send` resolves. */
    async function setUp() {
      const clock = manualClock();
      const { endpoint } = await newServer({ clock });
      const answered = [];
      const send = async (name, login, from = 'a') => {
        const headers = {
          authorization: basic(login),
          'x-forwarded-for': from,
          expect: '100-continue',
        };
        const request = get(
          `${endpoint.url}/runs/none`,
          { headers, agent: false },
          ({ statusCode }) => answered.push(`${name} ${statusCode}`),
        ).on('error', () => {});
        onTestFinished(() => void request.destroy());
        await once(request, 'continue');
        return request;
      };
      const expectAnswers = async (...answers) => {
        await eventually(() => expect(answered.length).toBeGreaterThanOrEqual(answers.length));
        // An answer that was given too early would have arrived before this one.
        await fetch(`${endpoint.url}/health`);
        expect(new Set(answered)).toEqual(new Set(answers));
      };
      return { clock, send, expectAnswers };
    }

    test('guesses over many connections are checked one at a time, the right one too', async () => {
      const { clock, send, expectAnswers } = await setUp();
      for (const name of ['1', '2', '3']) await send(name, 'jules:wrong');
      await send('right', 'jules:p@ssw0rd123');
      await expectAnswers('1 401');
      clock.advance(50);
      await expectAnswers('1 401', '2 401');
      clock.advance(50);
      await expectAnswers('1 401', '2 401', '3 401');
      clock.advance(50);
      await send('again', 'jules:p@ssw0rd123');
      await expectAnswers('1 401', '2 401', '3 401', 'right 404', 'again 404');
    });

    test('hanging up does not end the pause', async () => {
      const { clock, send, expectAnswers } = await setUp();
      await send('1', 'jules:wrong');
      (await send('2', 'jules:wrong')).destroy();
      await expectAnswers('1 401');
      await send('right', 'jules:p@ssw0rd123');
      await expectAnswers('1 401');
      clock.advance(50);
      await expectAnswers('1 401', 'right 404');
    });

    test('the owner goes ahead of an address that floods, which is refused past a limit', async () => {
      const { clock, send, expectAnswers } = await setUp();
      for (let n = 1; n <= 1002; n++) await send(n, 'jules:wrong', `claimed-${n}, guesser`);
      await send('owner', 'jules:p@ssw0rd123', 'owner');
      await expectAnswers('1 401', '1002 503');
      clock.advance(50);
      await expectAnswers('1 401', '1002 503', '2 401');
      clock.advance(50);
      await expectAnswers('1 401', '1002 503', '2 401', 'owner 404', '3 401');
    });
  });

  test("refuses a web page's post, even with the login", async () => {
    const { post, events } = await newServer();
    for (const headers of [
      { origin: 'https://site.example' },
      { origin: 'null' },
      { 'sec-fetch-site': 'cross-site' },
    ]) {
      expect((await post('true', { headers })).status).toBe(403);
    }
    expect(events).toEqual([]);
  });
});

test('a shutdown ends running and queued runs, and tells their callers', async () => {
  const { post, submit, endpoint, workFolder, cacheFolder } = await newServer({ concurrency: 2 });
  const sleep = sleeper();
  const waiting = post(sleep.command);
  await submit(sleep.command);
  await eventually(() => expect(sleep.sleeping()).toBe(2));
  const queued = await post(sleep.command, { query: '?stream=1' });
  await endpoint.close();
  for (const response of [await waiting, queued])
    expect(await response.text()).toContain('shutting down');
  expect([
    sleep.all(),
    readdirSync(workFolder),
    readdirSync(join(cacheFolder, 'endpoint/logs')),
  ]).toEqual([0, [], []]);
});

test('200 runs, 8 at a time, with failures, timeouts and disconnects, leave nothing behind', async () => {
  const { post, events, workFolder, cacheFolder } = await newServer({
    concurrency: 8,
    runner: { sandbox: MODES[0] },
  });
  const sleep = sleeper();
  const exitCode = async (...args) => {
    const response = await post(...args);
    await response.text();
    return Number(response.headers.get('x-exit-code'));
  };
  const disconnect = async (query, after) => {
    const controller = new AbortController();
    const reply = post(`${sleep.command} & ${sleep.command}`, { query, signal: controller.signal });
    setTimeout(() => controller.abort(), after);
    await expect(reply.then((response) => response.text())).rejects.toThrow('aborted');
  };
  const kinds = [
    async () => expect(await exitCode(`${sleep.command} & cat a.txt`)).toBe(0),
    async () => expect(await exitCode('exit 3')).toBe(3),
    async () => expect(await exitCode('true', { fields: { branch: 'missing' } })).toBe(125),
    async (ms) =>
      expect(await exitCode(sleep.command, { fields: { timeout: ms / 1000 } })).toBe(124),
    (ms) => disconnect('', ms),
    (ms) => disconnect('?stream=1', ms),
  ];
  let next = 0;
  const worker = async () => {
    // The delays differ so that runs are cut at every stage.
    for (let n = next++; n < 200; n = next++) await kinds[n % kinds.length](5 + ((n * 37) % 500));
  };
  await Promise.all(Array.from({ length: 8 }, worker));
  await eventually(() =>
    expect([sleep.all(), readdirSync(workFolder), logsOf(cacheFolder)]).toEqual([0, [], []]),
  );
  expect(events.filter(({ state }) => state === 'cancelled').length).toBeGreaterThan(30);
}, 600_000);

describe('the client', () => {
  const clientOf =
    ({ endpoint, shop }, options) =>
    (command, fields, runOptions) =>
      new RemoteRunHandler({ url: endpoint.url, login: LOGIN, ...options }).execute(
        { repo: shop.cloneUrl, branch: 'main', command, ...fields },
        runOptions,
      );

  test('gives what the handler gives, whatever the command prints', async () => {
    const server = await newServer();
    const run = clientOf(server);
    const chunks = [];
    const command = String.raw`printf '\377\n{"outcome":{"exitCode":0}}\n[INFO] Exit code: 0\n'; seq 100000; exit 5`;
    const outcome = unwrap(
      await run(command, {}, { onOutput: (chunk) => void chunks.push(chunk) }),
    );
    expect(outcome).toMatchObject({
      exitCode: 5,
      failure: 'command',
      timedOut: false,
      commit: await server.shop.head(),
    });
    expect(outcome.logTail).toContain('\n99999\n100000\n');
    const numbers = Array.from({ length: 100_000 }, (_, n) => `${n + 1}\n`).join('');
    expect(
      Buffer.concat(chunks)
        .toString('latin1')
        .includes(`\xff\n{"outcome":{"exitCode":0}}\n[INFO] Exit code: 0\n${numbers}`),
    ).toBe(true);
    expect(unwrap(await run('true', { branch: 'missing' }))).toMatchObject({
      exitCode: 125,
      failure: 'setup',
    });
    expect(unwrap(await run('sleep 600', { timeout: 0.2 }))).toMatchObject({
      exitCode: 124,
      timedOut: true,
    });
  });

  test('reports a refusal, an abort and a shutdown as failures of the call', async () => {
    const server = await newServer();
    const run = clientOf(server);
    const wrong = clientOf(server, { login: { user: 'jules', password: 'wrong' } });
    expect((await wrong('true')).error.code).toBe('AUTH_FAILED');
    expect((await run('true', { repo: '/srv/repo' })).error).toMatchObject({
      code: 'VALIDATION',
      message: expect.stringContaining('not an HTTPS URL'),
    });
    const sleep = sleeper();
    const controller = new AbortController();
    const [aborted, stopped] = [
      run(sleep.command, {}, { signal: controller.signal }),
      run(sleep.command),
    ];
    await eventually(() => expect(sleep.sleeping()).toBe(2));
    controller.abort();
    expect((await aborted).error.code).toBe('ABORTED');
    await eventually(() => expect(sleep.sleeping()).toBe(1));
    await server.endpoint.close();
    expect((await stopped).error).toMatchObject({ code: 'RUN_CANCELLED', recoverable: true });
  });

  test('never takes a cut, silent or foreign reply for a result', async () => {
    let answer;
    const stub = createServer((_, response) => answer(response)).listen(0, '127.0.0.1');
    onTestFinished(() => stub.close().closeAllConnections());
    await once(stub, 'listening');
    const url = `http://127.0.0.1:${stub.address().port}`;
    const clock = manualClock();
    const run = clientOf({ endpoint: { url }, shop: { cloneUrl: `${url}/a/b` } }, { clock });
    const frames = (response) =>
      response.writeHead(200, { 'content-type': 'application/x-ndjson' });
    const codeOf = async (reply) => {
      answer = reply;
      return (await run('true')).error.code;
    };
    expect(await codeOf((response) => response.end('<html>'))).toBe('INVALID_RESPONSE');
    expect(await codeOf((response) => frames(response).end('{}\n'))).toBe('NETWORK_ERROR');
    expect(
      await codeOf((response) => frames(response).write('{}\n', () => response.destroy())),
    ).toBe('NETWORK_ERROR');
    expect(await codeOf(() => clock.advance(120_000))).toBe('NETWORK_ERROR');
    const isRefused = async (line) =>
      ['INVALID_RESPONSE', 'NETWORK_ERROR'].includes(
        await codeOf((response) => frames(response).end(`${line}\n`)),
      );
    await fc.assert(fc.asyncProperty(fc.oneof(fc.json(), fc.string()), isRefused), {
      seed: 1,
      numRuns: 50,
    });
  });

  test('does not send the login over plain http beyond loopback', () => {
    expect(() => new RemoteRunHandler({ url: 'http://runner.example', login: LOGIN })).toThrow(
      'plain http',
    );
  });
});
