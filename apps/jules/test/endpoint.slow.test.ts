import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { canTestWith, eventually, newUser, tempFolder, writeFiles } from '@jules-kit/e2e';
import { describe, expect, onTestFinished, test } from 'vitest';
import {
  basic,
  hasSandbox,
  isLinux,
  newEmulator,
  sleeper,
} from '../../../packages/endpoint-runner/test/support.js';

const PASSWORD = 'p@ssw0rd123';
const SANDBOX = hasSandbox ? [] : ['--no-sandbox'];
const exec = promisify(execFile);

async function setUp(variables = {}) {
  const { emulator, shop } = await newEmulator();
  const temp = tempFolder();
  const user = newUser({
    ...emulator.env,
    TMPDIR: temp,
    JULES_ENDPOINT_PASSWORD: PASSWORD,
    ...variables,
  });
  const start = (args, env) => user.run('jules', ['endpoint', 'serve', ...args], { env });
  const serve = async (
    args = SANDBOX,
    { env, allow = ['--allow-repo', `${emulator.url}/acme`] } = {},
  ) => {
    const child = start(['--port', '0', ...allow, ...args], env);
    const ended = child.then(({ stderr }) => Promise.reject(new Error(stderr)));
    const banner = String(await Promise.race([once(child.stdout, 'data'), ended]));
    const [url] = /http:\/\/[\w.]+:\d+/.exec(banner);
    const run = (command, more = [], options = {}) =>
      user.run(
        'jules',
        ['endpoint', 'run', url, '--repo', 'acme/shop', '--branch', 'main', ...more, command],
        options,
      );
    const post = (fields, headers) =>
      fetch(`${url}/run`, {
        method: 'POST',
        headers: { authorization: basic(`jules:${PASSWORD}`), ...headers },
        body: new URLSearchParams({ repo: shop.cloneUrl, branch: 'main', ...fields }),
      });
    const stop = (signal = 'SIGTERM') => {
      child.kill(signal);
      return child;
    };
    return { child, banner, url, run, post, stop };
  };
  return { emulator, shop, user, temp, start, serve };
}

describe.runIf(canTestWith('curl'))('with curl', () => {
  const curl = async (url, login, fields) => {
    const form = fields.flatMap((field) => ['--data-urlencode', field]);
    const { stdout } = await exec('curl', [
      '-si',
      '--noproxy',
      '*',
      '-X',
      'POST',
      `${url}/run`,
      '-u',
      login,
      ...form,
    ]);
    const [head, body] = stdout.split('\r\n\r\n');
    return { status: Number(head.split(' ')[1]), head, body };
  };

  test('a pass is 200, and a failure, a bad request and a wrong login are told apart', async () => {
    const { serve, shop, temp } = await setUp();
    const { url } = await serve();
    const fields = (command) => [`repo=${shop.cloneUrl}`, 'branch=main', `test_cmd=${command}`];
    const passed = await curl(url, `jules:${PASSWORD}`, fields('cat a.txt'));
    expect(passed.status).toBe(200);
    expect(passed.head).toMatch(/content-type: text\/plain[^]*x-exit-code: 0/i);
    expect(
      passed.body
        .replaceAll(temp, '/tmp')
        .replace(/jules-run-[\w-]+/g, 'jules-run-X')
        .split('\n'),
    ).toEqual([
      '[INFO] Created temporary directory at: /tmp/jules-run-X',
      `[INFO] Cloning repository: ${shop.cloneUrl} (branch: main)`,
      `[INFO] HEAD is now at ${await shop.head()}`,
      '[INFO] Repository cloned. Current working directory: /tmp/jules-run-X/repo',
      '[INFO] ---',
      '[INFO] Executing command: cat a.txt',
      '[INFO] ---',
      'one',
      '[INFO] ---',
      '[INFO] Command finished with exit code 0.',
      '[INFO] Cleaning up temporary directory...',
      '',
    ]);
    expect(await curl(url, `jules:${PASSWORD}`, fields('cat a.txt && exit 4'))).toMatchObject({
      status: 500,
      head: expect.stringMatching(/x-exit-code: 4/i),
      body: expect.stringContaining('\none\n'),
    });
    expect(await curl(url, `jules:${PASSWORD}`, fields('true').slice(1))).toMatchObject({
      status: 500,
      body: "[ERROR] Missing required environment variables.\n[ERROR] Please provide 'repo', 'branch', and 'test_cmd' in the POST data.\n",
    });
    expect((await curl(url, 'jules:wrong', fields('true'))).status).toBe(401);
  });

  test('a generated password is shown once, and the printed instructions work with it', async () => {
    const { serve, shop } = await setUp({
      JULES_ENDPOINT_PASSWORD: undefined,
      JULES_ENDPOINT_USER: "o'brien",
    });
    const { banner, stop } = await serve();
    const [, password] = /Password: ([0-9a-f]{48}) /.exec(banner);
    const script = /curl [^]*<shell command>'/
      .exec(banner)[0]
      .replace(/<HTTPS.*>/, shop.cloneUrl)
      .replace(/<branch.*>/, 'main')
      .replace('<shell command>', 'cat a.txt');
    const { stdout } = await exec('sh', ['-c', script], {
      env: { PATH: process.env.PATH, JULES_ENDPOINT_PASSWORD: password },
    });
    expect(stdout).toMatch(/\none\n[^]*\n\[INFO\] Exit code: 0\n$/);
    const all = await stop();
    expect((all.stdout + all.stderr).split(password)).toHaveLength(2);
  });
});

test.runIf(canTestWith('openssl'))(
  'by default, an HTTPS repository is read without credentials, and a private host or plain http is refused',
  async () => {
    const { serve, emulator, shop } = await setUp();
    const folder = tempFolder();
    const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=IP:127.0.0.1'];
    const make = [
      'req',
      '-x509',
      '-newkey',
      'rsa:2048',
      '-nodes',
      '-keyout',
      'key',
      '-out',
      'cert',
    ];
    execFileSync('openssl', [...make, ...subject], { cwd: folder, stdio: 'ignore' });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
    const front = createServer({ key, cert }, (incoming, outgoing) => {
      const { method, headers, url } = incoming;
      incoming.pipe(
        request(emulator.url + url, { method, headers }, (reply) =>
          reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
        ),
      );
    }).listen(0, '127.0.0.1');
    onTestFinished(() => front.close().closeAllConnections());
    await once(front, 'listening');
    const origin = `https://127.0.0.1:${front.address().port}`;
    const env = { GIT_SSL_CAINFO: join(folder, 'cert'), GITHUB_SERVER_URL: origin, NO_PROXY: '*' };
    const fields = { repo: `${origin}/acme/shop.git`, test_cmd: 'true' };
    if (hasSandbox) {
      const closed = await serve([], { allow: [], env });
      expect(await (await closed.post(fields)).text()).toContain('which is not a public host');
    }
    const { post } = await serve(SANDBOX, { allow: ['--allow-host', new URL(origin).host], env });

    expect(await (await post({ test_cmd: 'true' })).text()).toContain('not an allowed repository');
    expect(emulator.log.list()).toEqual([]);
    expect((await post(fields)).status).toBe(200);
    shop.private = true;
    expect(await (await post(fields)).text()).toContain('must be listed by its --allow-repo');
    expect(emulator.log.list().filter(({ headers }) => headers.authorization)).toEqual([]);
  },
);

describe('jules endpoint run', () => {
  test("streams the log and exits with the command's code", async () => {
    const { serve, shop } = await setUp();
    shop.private = true;
    const { run } = await serve();
    const command = String.raw`printf '\033[31mred\033[0m\n'; exit 42`;
    expect(await run(command)).toMatchObject({
      exitCode: 42,
      stdout: expect.stringContaining('---\nred\n'),
      stderr: '',
    });
    expect((await run(command, ['--raw'])).stdout).toContain('\u001b[31mred');
    const { stdout, exitCode } = await run('sleep 600', ['--json', '--timeout', '0.3']);
    expect([exitCode, JSON.parse(stdout)]).toMatchObject([124, { exitCode: 124, timedOut: true }]);
  });

  test('exits 2 without the right login', async () => {
    const { run } = await (await setUp()).serve();
    for (const password of ['', 'not-the-one']) {
      const { exitCode, stderr } = await run('true', [], {
        env: { JULES_ENDPOINT_PASSWORD: password },
      });
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining('JULES_ENDPOINT_PASSWORD')]);
    }
  });

  test('shows output while the command runs, and Ctrl-C ends the remote run', async () => {
    const { serve, temp } = await setUp();
    const sleep = sleeper();
    const client = (await serve()).run(`cat a.txt; ${sleep.command}`);
    let seen = '';
    client.stdout.on('data', (chunk) => (seen += chunk));
    await eventually(() => expect(seen).toMatch(/\none\n$/));
    client.kill('SIGINT');
    expect((await client).exitCode).toBe(130);
    await eventually(() => expect([sleep.all(), readdirSync(temp)]).toEqual([0, []]));
  });
});

describe('jules endpoint serve', () => {
  test('passes only the named variables and paths, and prints no secret', async () => {
    const { serve, emulator } = await setUp({ WANTED: 'yes' });
    const shared = tempFolder({ data: 'mounted' });
    const { run, stop } = await serve([...SANDBOX, '--env', 'WANTED', '--mount', shared]);
    const { stdout } = await run(`env; cat ${shared}/data`);
    expect(stdout).toMatch(/^WANTED=yes$[^]*^mounted$/m);
    const server = await stop();
    expect(server.stderr).toMatch(
      /running, .*acme\/shop.git main: env.*\n.* finished, exit code 0\n/,
    );
    for (const secret of [PASSWORD, emulator.env.GITHUB_TOKEN, emulator.env.JULES_API_KEY]) {
      expect(stdout + server.stdout + server.stderr).not.toContain(secret);
    }
  });

  test.runIf(hasSandbox)('opens a local port only for --allow-host or its setting', async () => {
    const { serve, emulator, user } = await setUp();
    const { host } = new URL(emulator.url);
    writeFiles(user.cwd, { '.env': `JULES_ALLOW_HOSTS=${host}\n` });
    const reach = async (args, env) => {
      const { run, stop } = await serve(args, { env });
      const { exitCode, stdout } = await run('git ls-remote origin');
      return { exitCode, stdout, warnings: (await stop()).stderr };
    };
    expect(await reach([])).toEqual({
      exitCode: 128,
      stdout: expect.stringContaining('--allow-host'),
      warnings: expect.stringMatching(/JULES_ALLOW_HOSTS in .*\.env is ignored/),
    });
    expect(await reach(['--allow-host', 'db.test', '--allow-host', host])).toMatchObject({
      exitCode: 0,
    });
    expect(await reach([], { JULES_ALLOW_HOSTS: `db.test, ${host},` })).toMatchObject({
      exitCode: 0,
    });
  });

  test('applies the limits and the address that it is given', async () => {
    const { serve } = await setUp();
    const timed = await serve([...SANDBOX, '--timeout', '0.2', '--host', 'localhost', '--json']);
    expect(JSON.parse(timed.banner)).toMatchObject({
      url: expect.stringMatching(/^http:\/\/localhost:/),
      sandbox: hasSandbox,
    });
    expect((await timed.run('sleep 600')).exitCode).toBe(124);
    const { run, post } = await serve([
      ...SANDBOX,
      '--max-output',
      '0.1',
      '--concurrency',
      '1',
      '--max-queue',
      '0',
    ]);
    expect((await run('yes')).exitCode).toBe(137);
    const submit = async () =>
      (await post({ test_cmd: 'sleep 600' }, { prefer: 'respond-async' })).status;
    expect([await submit(), await submit()]).toEqual([202, 503]);
  });

  test('refuses bad settings before it listens', async () => {
    const { start, emulator } = await setUp();
    const cases = [
      [['--port', new URL(emulator.url).port], {}, 'Choose another --port'],
      [['--port', '0', '--allow-repo', 'acme'], {}, 'not an HTTPS URL'],
      [['--port', '0', '--env', 'ABSENT'], {}, 'ABSENT is not set'],
      [['--port', '0', '--env', 'A=b'], {}, 'without a value'],
      [['--port', '0', '--allow-host', 'https://db'], {}, 'Expected a host or host:port'],
      [
        ['--port', '0'],
        { JULES_ALLOW_HOSTS: 'db,localhost' },
        'JULES_ALLOW_HOSTS in the environment: "localhost" needs a port',
      ],
      [['--port', '0'], { JULES_ENDPOINT_PASSWORD: 'short' }, 'at least 8'],
    ];
    for (const [args, env, message] of cases) {
      expect(await start(SANDBOX.concat(args), env)).toMatchObject({
        exitCode: 3,
        stdout: '',
        stderr: expect.stringContaining(message),
      });
    }
  });

  test("does not take its password from a project's .env", async () => {
    const { serve, user } = await setUp({ JULES_ENDPOINT_PASSWORD: undefined });
    writeFiles(user.cwd, { '.env': `JULES_ENDPOINT_PASSWORD=${PASSWORD}\n` });
    const { post, stop } = await serve();
    expect((await post({ test_cmd: 'true' })).status).toBe(401);
    expect((await stop()).stderr).toContain('.env is ignored');
  });

  test('without bubblewrap, starts only with --no-sandbox, and says what that means', async () => {
    const { start, serve } = await setUp({ PATH: tempFolder() });
    const refused = await start(['--port', '0']);
    expect([refused.exitCode, refused.stderr]).toEqual([
      3,
      expect.stringMatching(/--no-sandbox.*all of your files/),
    ]);
    expect((await (await serve(['--no-sandbox'])).stop()).stderr).toContain('all of your files');
  });

  test('SIGTERM ends the runs and removes their folders', async () => {
    const { serve, temp } = await setUp();
    const { run, stop } = await serve();
    const sleep = sleeper();
    const client = run(`${sleep.command} & ${sleep.command}`);
    await eventually(() => expect(sleep.sleeping()).toBe(2));
    expect((await stop()).exitCode).toBe(0);
    expect(await client).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('shutting down'),
    });
    expect([sleep.all(), readdirSync(temp)]).toEqual([0, []]);
  });

  test.runIf(isLinux).each([[SANDBOX], [['--no-sandbox']]])(
    "removes a crash's leftovers, and not a live server's runs %j",
    async (args) => {
      const { serve, temp, user } = await setUp();
      const [crashing, live] = [await serve(args), await serve(args)];
      const [lost, kept] = [sleeper(), sleeper()];
      await crashing.post(
        { test_cmd: `setsid ${lost.command} & ${lost.command}` },
        { prefer: 'respond-async' },
      );
      await live.post({ test_cmd: kept.command }, { prefer: 'respond-async' });
      await eventually(() => expect([lost.sleeping(), kept.sleeping()]).toEqual([2, 1]));
      await crashing.stop('SIGKILL');
      expect(readdirSync(temp)).toHaveLength(2);
      await (await serve(args)).stop();
      expect([lost.all(), kept.sleeping(), readdirSync(temp).length]).toEqual([0, 1, 1]);
      await live.stop();
      expect(readdirSync(join(user.env.XDG_CACHE_HOME, 'jules-kit/endpoint/logs'))).toEqual([]);
    },
  );

  test.runIf(isLinux)('stays under 150 MB while a command prints 1 GB', async () => {
    const { post, child } = await (await setUp()).serve();
    const response = await post({ test_cmd: 'head -c 1000000000 /dev/zero' });
    let bytes = 0;
    for await (const chunk of response.body) bytes += chunk.length;
    expect([response.status, Math.floor(bytes / 1e4)]).toEqual([200, 1e5]);
    const [, peakKiB] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'));
    expect(peakKiB * 1024).toBeLessThan(150e6);
  });
});

describe('--tunnel, with a stand-in for cloudflared', () => {
  /** A PATH that has the stand-in and cannot lead to the real program. */
  function standIn(script) {
    const bin = tempFolder(script ? { cloudflared: `#!/bin/sh\n${script}\n` } : {});
    if (script) chmodSync(join(bin, 'cloudflared'), 0o755);
    symlinkSync(execFileSync('which', ['sleep'], { encoding: 'utf8' }).trim(), join(bin, 'sleep'));
    return bin;
  }
  const announce = `echo 'INF Terms: https://www.cloudflare.com/website-terms/' >&2; echo 'INF |  https://calm-otter.trycloudflare.com  |' >&2`;

  test('prints the public URL, gives it no secret, and stops it with the server', async () => {
    const sleep = sleeper();
    const bin = standIn(
      `echo "$* $JULES_ENDPOINT_PASSWORD$GITHUB_TOKEN" > "$0.args"; ${announce}; exec ${sleep.command}`,
    );
    const { banner, url, stop } = await (await setUp({ PATH: bin })).serve([
      '--no-sandbox',
      '--tunnel',
    ]);
    expect(banner).toMatch(
      /Public URL: https:\/\/calm-otter.trycloudflare.com\n[^]*calm-otter.trycloudflare.com\/run/,
    );
    expect(readFileSync(join(bin, 'cloudflared.args'), 'utf8')).toBe(
      `tunnel --no-autoupdate --url ${url} \n`,
    );
    expect([(await stop()).exitCode, sleep.all()]).toEqual([0, 0]);
  });

  test.each([
    ['is missing', undefined, 3, 'cloudflared is not on PATH'],
    [
      'fails',
      `echo 'failed: Post "https://api.trycloudflare.com/tunnel"' >&2; exit 1`,
      1,
      'cloudflared stopped. failed: Post',
    ],
    ['stops later', announce, 1, 'cloudflared stopped'],
  ])('stops the server when it %s', async (_, script, exitCode, message) => {
    const { start } = await setUp({ PATH: standIn(script) });
    const result = await start(['--port', '0', '--no-sandbox', '--tunnel']);
    expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
    expect(result.stdout).not.toContain('api.trycloudflare');
  });
});
