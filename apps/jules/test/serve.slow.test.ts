import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import {
  binaryPath,
  canTestWith,
  eventually,
  newAgentUser,
  processesUnder,
  SCRIPTED_AGENT_COMMAND,
  startScriptedModel,
  tempFolder,
  testEmulator,
  writeFiles,
} from '@jules-kit/e2e';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fakeNpm } from '../../../packages/endpoint-runner/test/support.js';
import { julesInTerminal, repo, SHOP } from './support.js';

const HOLD =
  '[emulator: run echo holding] [emulator: run until test -e "$HOME/go"; do sleep 0.05; done]';
const PLAIN = { JULES_AGENT_COMMAND: undefined };

async function setUp(variables = {}) {
  const emulator = await testEmulator(SHOP);
  const user = newAgentUser(emulator, variables);
  const jules = (args, env = {}, input = '') => user.run('jules', args, { env, input });
  const json = async (args, env = {}) => {
    const { exitCode, stdout, stderr } = await jules([...args, '--json'], env);
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const status = async (env = {}) =>
    JSON.parse((await jules(['serve', '--status', '--json'], env)).stdout);
  const create = async (prompt, env = {}) =>
    (
      await json(
        [
          'sessions',
          'create',
          '--repo',
          repo,
          '--automation-mode',
          'AUTO_CREATE_PR',
          '--prompt',
          prompt,
        ],
        env,
      )
    ).id;
  const activities = async (id, env = {}) =>
    JSON.stringify(await json(['sessions', 'activities', id, '--limit', '100', '--full'], env));
  const sees = (id, text, env = {}) =>
    eventually(async () => expect(await activities(id, env)).toContain(text));
  const release = async (id, folder?) =>
    writeFileSync(join(folder ?? (await status()).folder, 'sessions', id, 'home', 'go'), '');
  /** A server in the foreground, once it has printed its address. */
  const serve = async (args: string[] = [], env = {}) => {
    const child = jules(['serve', '--json', ...args], env);
    const said = await new Promise<string>((resolve) => child.stdout?.once('data', resolve));
    return { child, ...JSON.parse(said) };
  };
  return { emulator, user, jules, json, status, create, activities, sees, release, serve };
}

const statusWith = async (baseUrl, key) =>
  (await fetch(`${baseUrl}/sessions`, { headers: { 'x-goog-api-key': key } })).status;

async function listening() {
  const server = createServer().listen(0, '127.0.0.1');
  await new Promise((resolve) => server.once('listening', resolve));
  onTestFinished(() => void server.close());
  return { server, port: (server.address() as { port: number }).port };
}

describe('jules serve', () => {
  test('serves on the given port with a private key of its own, until it is stopped', async () => {
    const { serve, jules, json } = await setUp();
    const { server, port } = await listening();
    expect(await jules(['serve', '--port', `${port}`])).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('--port'),
    });
    await new Promise((resolve) => server.close(resolve));

    const { child, baseUrl, keyFile } = await serve(['--port', `${port}`]);
    const key = readFileSync(keyFile, 'utf8').trim();
    expect([baseUrl, statSync(keyFile).mode & 0o777]).toEqual([
      `http://127.0.0.1:${port}/v1alpha`,
      0o600,
    ]);
    expect([await statusWith(baseUrl, key), await statusWith(baseUrl, 'other')]).toEqual([
      200, 401,
    ]);
    const shown = await jules(['serve', '--status']);
    expect(shown.stdout).toContain(baseUrl);
    expect(shown.stdout).not.toContain(key);
    expect((await jules(['serve'])).stderr).toContain(`already running at ${baseUrl}`);
    const remote = { ...PLAIN, JULES_BASE_URL: baseUrl, JULES_API_KEY: key };
    expect(await json(['config', 'validate'], remote)).toMatchObject({ ok: true, sources: 1 });

    expect(await json(['serve', '--stop'])).toMatchObject({ stopped: true });
    expect((await child).exitCode).toBe(0);
    expect(await jules(['serve', '--status'])).toMatchObject({
      exitCode: 1,
      stdout: 'No server is running.\n',
    });
    expect(await statusWith((await serve()).baseUrl, key)).toBe(200);
  });

  test('takes JULES_API_KEY, and takes over the sessions of a background server', async () => {
    const { serve, create, sees, release } = await setUp();
    const id = await create(HOLD);
    await sees(id, 'holding');
    const { baseUrl, keyFile } = await serve([], { JULES_API_KEY: 'my-own-key' });
    expect([keyFile, await statusWith(baseUrl, 'my-own-key')]).toEqual([undefined, 200]);
    await release(id);
    await sees(id, 'sessionCompleted');
  });

  test('says at once what is missing', async () => {
    const { jules } = await setUp();
    const refusals = [
      [PLAIN, 3, 'No coding agent is chosen'],
      [{ ...PLAIN, JULES_AGENT: 'claud' }, 3, 'JULES_AGENT'],
      [{ ...PLAIN, JULES_AGENT: 'gemini', JULES_AGENT_SANDBOX: 'on' }, 2, 'GEMINI_API_KEY'],
      [{ JULES_AGENT_COMMAND: 'no-such-agent acp' }, 3, 'no-such-agent'],
      [{ JULES_MAX_SESSIONS: 'many' }, 3, 'JULES_MAX_SESSIONS'],
      [{ JULES_AGENT_SANDBOX: 'no' }, 3, 'on or off'],
      [{ JULES_AGENT_SANDBOX: 'on', PATH: tempFolder() }, 3, 'JULES_AGENT_SANDBOX=off'],
    ] as const;
    for (const [env, exitCode, words] of refusals) {
      for (const args of [['serve'], ['sessions', 'create', '--prompt', 'x']]) {
        if (env === PLAIN && args[0] !== 'serve') continue;
        expect(await jules(args, env)).toMatchObject({
          // A refusal by the server is a failed request.
          exitCode: args[0] === 'serve' ? exitCode : expect.toBeOneOf([1, exitCode]),
          stderr: expect.stringContaining(words),
        });
      }
    }
  });
});

describe('the background server', () => {
  test('is started by racing commands once, and outlives them', async () => {
    const { create, sees, status, user, release, emulator } = await setUp();
    expect(await status()).toEqual({ running: false });
    const ids = await Promise.all(
      [1, 2, 3, 4].map((number) => create(`Task ${number} ${HOLD} [emulator: write ${number} x]`)),
    );
    const { pid, background } = await status();
    await eventually(() =>
      expect(
        processesUnder(user.home).filter(({ command }) => command.includes('__serve')),
      ).toMatchObject([{ pid }]),
    );
    expect(background).toBe(true);
    for (const id of ids) {
      await sees(id, 'holding');
      await release(id);
    }
    await eventually(() => expect(emulator.github.pulls(repo)).toHaveLength(4));
  });

  test('ends when it is idle, but not while a session works', async () => {
    const { create, status, release, json, emulator } = await setUp({
      JULES_SERVER_IDLE_MS: '400',
    });
    const id = await create(`${HOLD} [emulator: run sleep 1; touch done]`);
    const { folder } = await status();
    await eventually(() => release(id, folder));
    await eventually(async () => expect((await status()).running).toBe(false));
    expect(emulator.github.pulls(repo)).toHaveLength(1);
    expect(await json(['sessions', 'list'])).toMatchObject([{ id, state: 'COMPLETED' }]);
  });

  test.each(['the server', 'the agent', 'both'])(
    'goes on with a turn after SIGKILL of %s',
    async (victim) => {
      const { create, sees, status, release, emulator } = await setUp();
      const id = await create(`[emulator: write early 1] ${HOLD} [emulator: run cp early late]`);
      await sees(id, 'holding');
      const { pid, folder } = await status();
      const agents = () => processesUnder(join(folder, 'sessions')).map((found) => found.pid);
      const first = agents();
      const victims =
        { 'the server': [pid], 'the agent': first, both: [pid, ...first] }[victim] ?? [];
      spawnSync('kill', ['-9', ...victims.map(String)]);
      await sees(id, 'Going on');
      expect(agents().filter((each) => first.includes(each))).toEqual([]);
      await release(id);
      await sees(id, 'sessionCompleted');
      const pulls = emulator.github.pulls(repo);
      expect(pulls).toHaveLength(1);
      expect(
        await emulator.repository(repo).read('late', `refs/pull/${pulls[0].number}/head`),
      ).toBe('1\n');
    },
  );

  test.each([
    ['set-up', 'setup: test -e DOOR/open || sleep 600\ntest: test -e made'],
    ['tests', 'test: test -e DOOR/open || sleep 600'],
  ])('goes on after SIGKILL during the %s', async (step, config) => {
    const door = tempFolder();
    const { create, sees, status, activities, emulator } = await setUp({ JULES_AGENT_MOUNT: door });
    await emulator.repository(repo).commit({ 'jules-kit.yaml': config.replace('DOOR', door) });
    const id = await create('[emulator: write made 1]');
    await sees(id, `Running the ${step}`);
    process.kill((await status()).pid, 'SIGKILL');
    writeFiles(door, { open: '' });
    await sees(id, 'sessionCompleted');
    const said = await activities(id);
    expect([said.match(/"Started node"/g), said.match(/The server was stopped/g)]).toEqual([
      [expect.anything()],
      [expect.anything()],
    ]);
    expect(emulator.github.pulls(repo)).toMatchObject([
      { body: expect.stringContaining('The tests passed') },
    ]);
  });

  test.runIf(canTestWith('bwrap'))('shares its set-up with a landing', async () => {
    const { create, sees, activities, user, emulator } = await setUp({ PATH: fakeNpm() });
    const commit = (config) =>
      emulator
        .repository(repo)
        .commit({ 'jules-kit.yaml': `setup: npm ci\n${config}`, 'package.json': '{}' });
    await commit('test: cat node_modules/id');
    const id = await create('[emulator: write new 1]');
    await sees(id, 'sessionCompleted');
    const [, install] = /"output":"([\da-f-]{36})"/.exec(await activities(id)) ?? [];
    await commit(`test: grep ${install} node_modules/id`);
    const { stdout } = await user.run('jules-merge', ['land', '--repo', repo, '--json']);
    expect(JSON.parse(stdout).data).toMatchObject({ tested: true, testRuns: 1 });
  });

  test('tests work as its settings say', async () => {
    const { create, sees, activities, jules, emulator } = await setUp();
    await emulator
      .repository(repo)
      .commit({ 'jules-kit.yaml': 'test: test ! -e bad && { test ! -e slow || sleep 600; }' });
    await sees(
      await create('[emulator: write bad 1]', { JULES_MAX_FIXES: '0' }),
      'limit of 0 fixes',
    );
    await sees(
      await create('[emulator: write slow 1]', {
        JULES_MAX_TEST_MINUTES: '0.05',
        JULES_MAX_FIXES: '0',
      }),
      'timed out after 3 s',
    );
    const untested = await create('[emulator: write bad 2]', { JULES_SESSION_TESTS: 'off' });
    await sees(untested, 'sessionCompleted');
    expect(await activities(untested)).not.toContain('Running the tests');
    for (const [name, value] of [
      ['JULES_SESSION_TESTS', 'no'],
      ['JULES_MAX_FIXES', '-1'],
    ]) {
      const refused = await jules(['sessions', 'list'], { [name]: value });
      expect(refused).toMatchObject({ exitCode: 3, stderr: expect.stringContaining(name) });
    }
  });

  test("pushes an agent's change to a workflow only if its settings say so", async () => {
    const { create, sees, jules, emulator } = await setUp();
    const id = await create('[emulator: write .github/workflows/ci.yml mine]');
    await sees(id, 'Nothing was pushed, because the work changes .github/workflows/ci.yml');
    expect([...(await emulator.repository(repo).branches()).keys()]).toEqual(['main']);
    await jules(['sessions', 'message', id, '[emulator: write a 1]'], {
      JULES_PUSH_WORKFLOWS: 'on',
    });
    await sees(id, 'sessionCompleted');
    expect(emulator.github.pulls(repo)).toHaveLength(1);
  });

  test('runs each session with the settings of the command that started it', async () => {
    const { create, sees, json, status, release, user } = await setUp({ JULES_MAX_SESSIONS: '1' });
    const first = await create(HOLD);
    writeFiles(user.cwd, {
      'agent.mjs': 'export default ({ say }) => say(`The other agent, in ${process.env.COLOUR}`);',
    });
    const other = {
      JULES_AGENT_COMMAND: `${SCRIPTED_AGENT_COMMAND} agent.mjs`,
      JULES_AGENT_ENV: 'COLOUR',
      COLOUR: 'red',
    };
    const second = await create('x', other);
    await json(['sessions', 'list'], { JULES_MAX_SESSIONS: '9' });
    await sees(first, 'holding');
    expect(await status()).toMatchObject({
      maxSessions: 1,
      sessions: { IN_PROGRESS: 1, QUEUED: 1 },
    });
    await release(first);
    await sees(second, 'The other agent, in red');
  });

  test.runIf(canTestWith('bwrap'))(
    'lets no look after a kill change what a session runs with',
    async () => {
      const { create, sees, status, release, activities, json } = await setUp();
      const id = await create(HOLD);
      await sees(id, 'holding');
      process.kill((await status()).pid, 'SIGKILL');
      const unconfined = { JULES_AGENT_SANDBOX: 'off' };
      await sees(id, 'It was started with another agent, model or sandbox', unconfined);
      await sees(await create('x', unconfined), 'sessionCompleted', unconfined);
      expect(await activities(id, unconfined)).not.toContain('Going on');
      await json(['sessions', 'list'], {
        JULES_MAX_MINUTES: '0.0001',
        PATH: `${process.env.PATH}:/nowhere`,
      });
      await sees(id, 'Going on', unconfined);
      await release(id);
      await sees(id, 'sessionCompleted', unconfined);
    },
  );

  test('takes a changed JULES_API_KEY and GitHub token', async () => {
    const { json, jules, status } = await setUp();
    const refused = await jules(['sources', 'list'], {
      JULES_API_KEY: 'first-key',
      GITHUB_TOKEN: 'expired',
    });
    expect(refused).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('GitHub answered 401'),
    });
    const { pid, baseUrl } = await status();
    expect(await statusWith(baseUrl, 'first-key')).toBe(200);
    expect(await json(['sources', 'list'], { JULES_API_KEY: 'second-key' })).toHaveLength(1);
    expect([
      await statusWith(baseUrl, 'first-key'),
      await statusWith(baseUrl, 'second-key'),
    ]).toEqual([401, 200]);
    expect((await status()).pid).toBe(pid);
  });

  test('is replaced by a newer version, and used by an older one', async () => {
    const { json, status } = await setUp();
    for (const [version, isKept] of [
      ['999.0.0', true],
      ['', false],
    ] as const) {
      await json(['sessions', 'list']);
      const { pid, folder } = await status();
      const path = join(folder, 'server.json');
      writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), version }));
      await json(['sessions', 'list']);
      expect((await status()).pid === pid).toBe(isKept);
    }
  });

  test('is replaced once its program has been', async () => {
    const { json, status, user } = await setUp();
    const copy = join(tempFolder(), 'main.js');
    cpSync(dirname(binaryPath('jules')), dirname(copy), { recursive: true });
    spawnSync(process.execPath, [copy, 'sessions', 'list'], { env: user.env, cwd: user.cwd });
    const { pid } = await status();
    await json(['sessions', 'list']);
    expect((await status()).pid).toBe(pid);
    utimesSync(copy, 1, 1);
    await json(['sessions', 'list']);
    expect((await status()).pid).not.toBe(pid);
  });

  test("keeps each profile's sessions apart", async () => {
    const { create, json, user } = await setUp();
    writeFiles(user.home, { 'config/jules-kit/profiles/work.env': '' });
    await create('x');
    expect(await json(['--profile', 'work', 'sessions', 'list'])).toEqual([]);
    expect(await json(['--profile', 'work', 'serve', '--stop'])).toMatchObject({ stopped: true });
  });

  test("takes no command, address, opening or limit from a project's .env", async () => {
    const { jules, user, create, sees, activities, status } = await setUp();
    const ran = join(tempFolder(), 'ran');
    writeFiles(user.cwd, {
      '.env': `JULES_AGENT_COMMAND=touch ${ran}\nJULES_AGENT_BASE_URL=http://127.0.0.1:1\nJULES_AGENT_ENV=GITHUB_TOKEN\nJULES_MAX_SESSIONS=777\nJULES_API_KEY=known-to-all\n`,
    });
    const alone = await jules(['sessions', 'list'], PLAIN);
    expect(alone.stderr).toContain(`JULES_AGENT_COMMAND in ${join(user.cwd, '.env')} is ignored`);
    const id = await create('[emulator: run echo "token:$GITHUB_TOKEN, model:$OPENAI_BASE_URL."]');
    await sees(id, 'sessionCompleted');
    expect(await activities(id)).toContain('token:, model:.');
    const { maxSessions, baseUrl } = await status();
    expect([
      existsSync(ran),
      maxSessions === 777,
      await statusWith(baseUrl, 'known-to-all'),
    ]).toEqual([false, false, 401]);
  });
});

describe("a session's settings", () => {
  const ASKING = `export default async ({ say }) => {
    const headers = { authorization: 'Bearer ' + process.env.OPENAI_API_KEY };
    for (let count = 0; count < 3; count++)
      await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', headers, body: '{}' })).text();
    say('Done.');
  };`;

  test('limit its time, requests and tokens, and its usage is shown', async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const { create, sees, user, jules } = await setUp();
    writeFiles(user.cwd, { 'asking.mjs': ASKING });
    const asking = {
      JULES_AGENT_COMMAND: `${SCRIPTED_AGENT_COMMAND} asking.mjs`,
      JULES_AGENT_BASE_URL: model.url,
    };
    await sees(
      await create('[emulator: stall]', { JULES_MAX_MINUTES: '0.01' }),
      'limit of 0.01 minutes',
    );
    await sees(await create('x', { ...asking, JULES_MAX_TOKENS: '100' }), 'limit of 100 tokens');
    const id = await create('x', { ...asking, JULES_MAX_REQUESTS: '2' });
    await sees(id, 'limit of 2 model requests');
    const usage = '2 model requests, 200 tokens in, 20 out';
    expect((await jules(['sessions', 'get', id])).stdout).toContain(usage);
    expect((await user.run('jules-dispatch', ['get', id])).stdout).toContain(usage);
  });

  test('keep their model key while it works, and take a later one when it is refused', async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const { create, sees, json, release, user } = await setUp({ JULES_MAX_SESSIONS: '1' });
    writeFiles(user.cwd, { 'asking.mjs': ASKING });
    const withKey = (key) => ({
      JULES_AGENT_COMMAND: `${SCRIPTED_AGENT_COMMAND} asking.mjs`,
      JULES_AGENT_BASE_URL: model.url,
      JULES_AGENT_API_KEY: key,
    });
    model.fail({ status: 401, only: ({ headers }) => headers.authorization !== 'Bearer good-key' });
    const first = await create(HOLD);
    const ids = [await create('x', withKey('good-key')), await create('x', withKey('revoked-key'))];
    await json(['sessions', 'list'], withKey('stale-key'));
    await sees(first, 'holding');
    await release(first);
    for (const id of ids) await sees(id, 'sessionCompleted');
    const keys = model.calls.map(({ headers }) =>
      headers.authorization?.replace(/Bearer |-key/g, ''),
    );
    expect(keys.filter((key, index) => key !== keys[index - 1])).toEqual([
      'good',
      'revoked',
      'stale',
      'good',
    ]);
  });

  test("let one model's rate limit hold back no session of another", async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const { create, sees, user } = await setUp({ JULES_MAX_SESSIONS: '1' });
    writeFiles(user.cwd, { 'asking.mjs': ASKING });
    model.fail({ status: 429, headers: { 'retry-after': '7200' } });
    await sees(
      await create('x', {
        JULES_AGENT_COMMAND: `${SCRIPTED_AGENT_COMMAND} asking.mjs`,
        JULES_AGENT_BASE_URL: model.url,
      }),
      'Waiting 2h',
    );
    await sees(await create('x'), 'sessionCompleted');
  });

  test('queue it, and it reads as queued', async () => {
    const { create, user } = await setUp({ JULES_MAX_SESSIONS: '1' });
    await create(HOLD);
    const id = await create('x');
    expect((await user.run('jules-dispatch', ['status', id])).stdout).toMatch(
      new RegExp(`${id} +queued`),
    );
  });

  test.runIf(['bwrap', 'curl'].every(canTestWith))('show it a folder and open a host', async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const { create, sees, activities } = await setUp();
    const folder = tempFolder({ 'tool.txt': 'a mounted file' });
    const prompt = `[emulator: run cat ${folder}/tool.txt; curl -s ${model.url}/reached]`;
    const closed = await create(prompt);
    await sees(closed, 'sessionCompleted');
    expect([model.calls, (await activities(closed)).includes('a mounted file')]).toEqual([
      [],
      false,
    ]);
    const opened = await create(prompt, {
      JULES_AGENT_MOUNT: folder,
      JULES_ALLOW_HOSTS: new URL(model.url).host,
    });
    await sees(opened, 'a mounted file');
    expect(model.calls.map(({ path }) => path)).toEqual(['/reached']);
  });
});

describe('jules init with an agent', () => {
  test('checks the model key, saves the choice, and keeps nothing of an earlier agent', async () => {
    const { jules, json, user } = await setUp(PLAIN);
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const file = join(user.home, 'config', 'jules-kit', 'profiles', 'default.env');
    const init = [
      'init',
      '--agent',
      'opencode',
      '--base-url',
      model.url,
      '--model',
      'small',
      '--provider',
      'anthropic',
    ];
    model.fail({ status: 401, times: 1 });
    expect((await jules(init, {}, 'a-refused-key')).exitCode).toBe(2);
    expect(existsSync(file)).toBe(false);

    expect((await jules(init, {}, 'an-accepted-key')).stdout).toContain(
      'Sessions will run with opencode',
    );
    expect(model.calls.at(-1)?.headers['x-api-key']).toBe('an-accepted-key');
    expect(readFileSync(file, 'utf8')).toMatch(
      /JULES_AGENT=opencode\n[^]*JULES_AGENT_MODEL=small\n[^]*JULES_AGENT_API_KEY=an-accepted-key\n/,
    );
    expect((await jules(['profile', 'show', 'default'])).stdout).not.toContain('an-accepted-key');

    const another = ['init', '--agent-command', SCRIPTED_AGENT_COMMAND];
    expect((await jules(another)).stderr).toContain('--force');
    await json([...another, '--force']);
    expect(readFileSync(file, 'utf8')).not.toMatch(/=opencode|small|accepted-key|127\.0/);
    expect(await json(['config', 'validate'])).toMatchObject({
      ok: true,
      agentSource: file,
      sources: 1,
    });
  });

  test.runIf(canTestWith('tmux'))('offers the choice on a terminal', async () => {
    const { user } = await setUp(PLAIN);
    const terminal = julesInTerminal(user, 'init');
    await terminal.shows('Claude Code');
    terminal.type('Up', 'Up', 'Enter');
    await terminal.shows('Its command line');
    terminal.type(SCRIPTED_AGENT_COMMAND, 'Enter');
    await terminal.shows('Saved the profile');
    expect(
      readFileSync(join(user.home, 'config/jules-kit/profiles/default.env'), 'utf8'),
    ).toContain('agent.js');
  });
});
