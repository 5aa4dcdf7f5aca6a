import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { loadTasks, PlanTasksHandler } from '@jules-kit/dispatch';
import { tempFolder, writeFiles } from '@jules-kit/e2e';
import { Settings } from '@jules-kit/terminal';
import { describe, expect, test } from 'vitest';
import { plannerProviders } from '../src/planner-settings.js';
import { CREATE, modelServer, project } from './support.js';

const TASKS = [
  { title: 'Cart', prompt: 'Test the cart:\n```js\nadd({})\n```' },
  { title: '1.10', prompt: 'Test the checkout' },
];
const PLAN = JSON.stringify({ tasks: TASKS, rationale: 'By module' });

async function withModel(answer = () => PLAN, files = {}, options = {}) {
  const setup = await project(files, options);
  const model = await modelServer(answer);
  setup.user.env.LLM_BASE_URL = model.url;
  const asked = (index = 0) =>
    model.requests[index].body.messages.map(({ content }) => content).join('\n');
  return { ...setup, ...model, asked };
}

describe('plan-tasks', () => {
  test('asks a keyless local server, without a Jules key, and saves tasks that batch sends', async () => {
    const { run, runJson, requests, asked, bodies } = await withModel(undefined, {
      'notes.md': 'Use vitest',
    });
    const args = [
      'plan-tasks',
      '-',
      '-n',
      '3',
      '-b',
      'develop',
      '--context',
      'Lost',
      '--context-file',
      'notes.md',
      '-o',
      'tasks/plan.yaml',
    ];
    expect(await runJson(args, { input: 'Add tests', env: { JULES_API_KEY: '' } })).toEqual({
      exitCode: 0,
      model: 'gpt-4o-mini',
      tasks: TASKS.map((task) => ({ ...task, source: 'acme/shop', branch: 'develop' })),
      rationale: 'By module',
      usage: { promptTokens: 10, completionTokens: 5, totalTokens: 15 },
    });
    expect(requests[0]).toMatchObject({
      url: '/v1/chat/completions',
      body: { temperature: 0.2, response_format: { type: 'json_object' } },
    });
    expect(requests[0].headers).not.toHaveProperty('authorization');
    expect(asked()).toMatch(/different files[^]*at most 3 tasks[^]*Add tests[^]*Use vitest/);
    await run(['batch', '-n', '1']);
    expect(bodies()).toMatchObject(TASKS);
    expect((await run(args, { input: 'x' })).stderr).toContain('exists already');
    expect((await run([...args, '--force'], { input: 'x' })).exitCode).toBe(0);
  });

  test.each([
    ['a fence', `Here {it} is:\n\`\`\`json\n${PLAN}\n\`\`\`\nDone.`],
    ['reasoning', `<think>{maybe}</think>Sure: ${PLAN}`],
    ['a bare list', JSON.stringify(TASKS)],
    [
      'fields of its own',
      JSON.stringify({ tasks: TASKS.map((task) => ({ ...task, source: 'else/where' })) }),
    ],
  ])('accepts an answer with %s', async (_what, answer) => {
    const { runJson, requests } = await withModel(() => answer);
    expect((await runJson(['plan-batch', 'x'])).tasks).toEqual(
      TASKS.map((task) => ({ ...task, source: 'acme/shop' })),
    );
    expect(requests).toHaveLength(1);
  });

  test('has a bad answer repaired once, and no more', async () => {
    const { runJson, requests, asked } = await withModel((_body, count) =>
      count === 1 ? '{"tasks":[{"title":"A"}]}' : PLAN,
    );
    expect(await runJson(['plan-tasks', 'x'])).toMatchObject({
      exitCode: 0,
      usage: { totalTokens: 30 },
    });
    expect(asked(1)).toContain('tasks.0.prompt');
    expect(await runJson(['plan-tasks', 'x', '--max', '1'])).toMatchObject({
      exitCode: 1,
      error: { code: 'PLANNER_FAILED' },
    });
    expect(requests).toHaveLength(4);
  });

  test('drops the parameters that a provider refuses, and outlasts a passing fault', async () => {
    const { runJson, requests } = await withModel((body, count) => {
      const refused = ['response_format', 'temperature'].find((field) => field in body);
      if (refused) return { status: 400, body: { error: { message: `Unsupported: ${refused}` } } };
      return count === 3 ? { status: 503, body: {} } : PLAN;
    });
    expect((await runJson(['plan-tasks', 'x'])).exitCode).toBe(0);
    expect(Object.keys(requests[3].body)).toEqual(['model', 'messages']);
  });

  test('gives the file list of a checkout, unless it is of another repository', async () => {
    const shared = JSON.stringify({
      tasks: TASKS.map((task) => ({ ...task, files: ['src/cart.js'] })),
    });
    const { run, user, asked } = await withModel(() => shared, { 'src/cart.js': '' });
    const long = 'generated-'.repeat(10);
    writeFiles(
      user.cwd,
      Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`vendor/lib/${long}${n}`, ''])),
    );
    for (const args of ['init', 'add .', 'remote add origin https://github.com/acme/shop']) {
      execFileSync('git', args.split(' '), { cwd: user.cwd, env: user.env, stdio: 'pipe' });
    }
    writeFiles(user.cwd, { 'untracked.txt': '' });
    expect((await run(['plan-tasks', 'x'])).stdout).toContain('Several tasks change src/cart.js');
    expect(asked()).toContain('src/cart.js\nvendor/lib/ (300 files)');
    expect(asked()).not.toContain('untracked');
    await run(['plan-tasks', 'x', '-s', 'acme/blog']);
    expect(asked(1)).not.toContain('cart.js');
  });

  test('says what is wrong with the set-up, the input or the server', async () => {
    const echo = { status: 401, body: { error: { message: 'Bad key my-planner-key' } } };
    const { run, runJson } = await withModel((_body, count) => (count === 1 ? echo : undefined));
    expect(await runJson(['plan-tasks', 'x'], { env: { LLM_BASE_URL: '' } })).toMatchObject({
      exitCode: 2,
      error: { code: 'AUTH_MISSING' },
    });
    expect(await runJson(['plan-tasks', ' '])).toMatchObject({
      exitCode: 3,
      error: { code: 'EMPTY_DESC' },
    });
    expect(await run(['plan-tasks', 'x', '--llm-key', 'my-planner-key'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Bad key [REDACTED]'),
    });
    expect((await run(['plan-tasks', 'x'], { env: { LLM_TIMEOUT_MS: '50' } })).exitCode).toBe(5);
  });
});

describe('a plan with dependsOn', () => {
  const ordered = (prompt = 'Add the table') =>
    JSON.stringify({
      tasks: [
        { id: 1, title: 'Schema', prompt, files: ['db.sql'], dependsOn: null },
        { id: 2, title: 'API', prompt: 'Serve it', files: ['api.js'], dependsOn: [1] },
        { id: 3, title: 'Page', prompt: 'Show it', files: ['db.sql', 'a.md'], dependsOn: 2 },
        { id: 4, title: 'Docs', prompt: 'Tell of it', files: ['a.md'] },
      ],
    });

  test('is saved for run, with ids that no other plan has', async () => {
    const { run, runJson, user } = await withModel((_body, count) => ordered(`Table ${count}`));
    const { stdout, stderr } = await run(['plan-tasks', 'x', '-o', 'plan.yaml']);
    expect(stdout).toMatch(/2\. API \(after 1\)[^]*Several tasks change a\.md;/);
    expect(stderr).toContain('jules-dispatch run plan.yaml');
    const [schema, api, page, docs] = await loadTasks(join(user.cwd, 'plan.yaml'));
    expect([api.dependsOn, page.dependsOn, docs.id]).toEqual([[schema.id], [api.id], undefined]);
    const [next] = (await runJson(['plan-tasks', 'x'])).tasks;
    expect(next.id).toMatch(/^schema-/);
    expect(next.id).not.toBe(schema.id);
  });

  test.each([
    ['a cycle', { id: 'a', dependsOn: ['a'] }, 'in a cycle'],
    ['an unknown id', { dependsOn: ['b'] }, 'no task has that id'],
  ])('is repaired when it has %s', async (_what, fields, complaint) => {
    const bad = JSON.stringify([{ ...TASKS[0], ...fields }]);
    const { runJson, asked } = await withModel((_body, count) => (count === 1 ? bad : PLAN));
    expect((await runJson(['plan-tasks', 'x'])).tasks).toMatchObject(TASKS);
    expect(asked(1)).toContain(complaint);
  });

  test.each([
    [['plan-tasks', '--independent'], 0],
    [['auto', '--dry-run'], 0],
    [['auto', '--yes'], 2],
  ])('is sent back to the model by %j', async (args, sessions) => {
    const { run, asked, bodies } = await withModel((_body, count) =>
      count === 1 ? ordered() : PLAN,
    );
    expect((await run([...args, 'x'])).exitCode).toBe(0);
    expect(asked(0)).not.toContain('dependsOn');
    expect(asked(1)).toContain('"API" has dependsOn, but all tasks start at once');
    expect(bodies()).toHaveLength(sessions);
  });
});

describe('keys', () => {
  // These addresses are only worked out here; no request is made.
  test.each([
    [{ OPENROUTER_API_KEY: 'key-router' }, 'https://openrouter.ai/api/v1', 'openai/gpt-4o-mini'],
    [
      { LLM_API_KEY: 'sk-or-key', OPENAI_BASE_URL: 'https://a.example' },
      'https://openrouter.ai/api/v1',
      'openai/gpt-4o-mini',
    ],
    [
      { OPENAI_API_KEY: 'key-openai', OPENROUTER_MODEL: 'other' },
      'https://api.openai.com/v1',
      'gpt-4o-mini',
    ],
    [{ LLM_API_KEY: 'key-llm', OPENAI_MODEL: 'chosen' }, 'https://api.openai.com/v1', 'chosen'],
  ])('%j defaults to %s', async (env, baseUrl, model) => {
    const folder = tempFolder();
    const settings = () => Settings.load({ flags: {}, env, projectDir: folder, configDir: folder });
    const providers = await plannerProviders({ settings, out: { hide: () => {} } });
    expect(providers).toEqual([{ baseUrl, model, apiKey: Object.values(env)[0] }]);
  });

  test('an address given with the request gets only the key that was set for it', async () => {
    const [first, second, stranger] = await Promise.all(
      [1, 2, 3].map(() => modelServer(() => PLAN)),
    );
    const planner = new PlanTasksHandler({
      providers: [
        { baseUrl: first.url, apiKey: 'key-first', model: 'a' },
        { baseUrl: second.url, apiKey: 'key-second', model: 'b' },
      ],
    });
    for (const baseUrl of [`${second.url}/`, stranger.url, `${first.url}/other`]) {
      await planner.execute({ description: 'x', baseUrl });
    }
    expect(
      [first, second, stranger].map(({ requests }) =>
        requests.map(({ headers }) => headers.authorization),
      ),
    ).toEqual([[undefined], ['Bearer key-second'], [undefined]]);
  });

  test.each([
    [{ LLM_API_KEY: 'key-llm', OPENAI_API_KEY: 'key-openai' }, 'LLM_BASE_URL', 'Bearer key-llm'],
    [{ OPENAI_API_KEY: 'key-openai', OPENROUTER_API_KEY: 'key-router' }, 'LLM_BASE_URL', undefined],
    [{ OPENAI_API_KEY: 'key-openai' }, 'OPENAI_BASE_URL', 'Bearer key-openai'],
    [{ LLM_API_KEY: 'key-llm' }, 'OPENAI_BASE_URL', 'Bearer key-llm'],
    [
      { OPENROUTER_API_KEY: 'key-router', OPENAI_BASE_URL: 'http://127.0.0.1:1' },
      'OPENROUTER_BASE_URL',
      'Bearer key-router',
    ],
    [
      { AI_INTEGRATIONS_OPENROUTER_API_KEY: 'key-hosted' },
      'AI_INTEGRATIONS_OPENROUTER_BASE_URL',
      'Bearer key-hosted',
    ],
  ])('with %j, the server at %s gets %s', async (keys, variable, authorization) => {
    const { run, requests, url } = await withModel();
    await run(['plan-tasks', 'x'], { env: { LLM_BASE_URL: '', ...keys, [variable]: url } });
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([authorization]);
  });

  test("a project's address gets no key from the environment", async () => {
    const { run, requests, url, user } = await withModel();
    writeFiles(user.cwd, { '.env': `OPENAI_BASE_URL=${url}` });
    const { exitCode } = await run(['plan-tasks', 'x'], {
      env: { LLM_BASE_URL: '', OPENAI_API_KEY: 'key-openai' },
    });
    expect([exitCode, requests]).toEqual([3, []]);
  });

  test('flags beat the variables, and the app headers are sent', async () => {
    const { run, requests, url } = await withModel();
    const env = {
      LLM_BASE_URL: 'http://127.0.0.1:1',
      LLM_MODEL: 'a',
      LLM_APP_TITLE: 'Shop',
      LLM_APP_REFERER: 'https://shop.example',
    };
    await run(
      ['--llm-base-url', url, '--llm-model', 'b', '--llm-key', 'key-flag', 'plan-tasks', 'x'],
      { env },
    );
    expect(requests[0]).toMatchObject({
      body: { model: 'b' },
      headers: {
        authorization: 'Bearer key-flag',
        'x-title': 'Shop',
        'http-referer': 'https://shop.example',
      },
    });
  });
});

describe('auto', () => {
  test('sends nothing without a confirmation, or in a dry run', async () => {
    const { runJson, requests, bodies } = await withModel();
    expect(await runJson(['auto', 'x'])).toMatchObject({
      exitCode: 3,
      error: { code: 'CONFIRMATION_REQUIRED' },
    });
    expect(requests).toEqual([]);
    expect(await runJson(['auto', 'x', '--dry-run'])).toMatchObject({
      tasks: TASKS,
      dispatched: false,
    });
    expect(bodies()).toEqual([]);
  });

  test('does not keep a plan that Jules rejected', async () => {
    const { run, emulator, requests } = await withModel();
    emulator.faults.add({ ...CREATE, status: 400, message: 'Prompt rejected', times: 2 });
    expect((await run(['auto', 'x', '-y'])).exitCode).toBe(1);
    expect([(await run(['auto', 'x', '-y'])).exitCode, requests.length]).toEqual([0, 2]);
  });

  test('goes on with the same plan, and plans anew once that has ended', async () => {
    const reworded = (_body, count) =>
      JSON.stringify({ tasks: TASKS.map(({ title }) => ({ title, prompt: `Wording ${count}` })) });
    const { runJson, emulator, prompts, user } = await withModel(
      reworded,
      {},
      { concurrentLimit: 1 },
    );
    user.env.JULES_SETTLE_MS = '0';
    const auto = async () => {
      const result = await runJson(['auto', 'Add tests', '-y', '--parallel', '1']);
      for (const session of emulator.jules.sessions()) emulator.jules.setState(session, 'FAILED');
      return result;
    };
    expect(await auto()).toMatchObject({
      exitCode: 4,
      plan: { tasks: { length: 2 } },
      results: [{ taskFile: '<auto>' }, { status: 'queued' }],
    });
    expect(await auto()).toMatchObject({ exitCode: 0, summary: { dispatched: 2, reused: 1 } });
    await auto();
    expect(prompts()).toEqual(['Wording 1', 'Wording 1', 'Wording 2']);
  });
});
