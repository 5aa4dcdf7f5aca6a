import { connectHost, eventually, newUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import type { Edits, Script } from '@jules-kit/emulator';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';
const SETTINGS = 'test: "! test -f bug"\nrules: Use tabs.\n';

/** Each task is named by its title. Unless scripted, it adds a file of that name. */
async function project(files: Edits, scripts: Record<string, Script> = {}, more = '') {
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: { 'README.md': 'Shop\n', ...files } } },
    agent: ({ title }) => ({ edits: { [title]: 'x' }, ...scripts[title] }),
    mergeableNullReads: 0,
  });
  const user = newUser({ ...emulator.env, GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO });
  const tasks = Object.keys(scripts).map(
    (id) => `- { id: ${id}, title: ${id}, prompt: Do ${id} }\n`,
  );
  writeFiles(user.cwd, { 'tasks/all.yaml': tasks.join('') + more });
  const start = (...args: string[]) =>
    user.run('jules-dispatch', ['run', '--interval', '50', '--no-sandbox', '--json', ...args]);
  const run = async (...args: string[]) => {
    const { stdout, stderr } = await start(...args);
    const report = JSON.parse(stdout);
    return { ...report, stderr, states: report.tasks?.map(({ state }) => state) };
  };
  const prompts = () => emulator.jules.sessions().map(({ prompt }) => prompt);
  return {
    emulator,
    github: emulator.github,
    repository: emulator.repository(REPO),
    user,
    start,
    run,
    prompts,
  };
}

test('with jules-kit.yaml, run needs no test flag; scratch files are repaired, and a gate change waits at no cost', async () => {
  const { user, run, prompts } = await project(
    { 'jules-kit.yaml': SETTINGS },
    {
      messy: { edits: { fix: 'x', 'fix.orig': 'x' }, onMessage: { edits: { 'fix.orig': null } } },
      owners: { edits: { CODEOWNERS: '* @me\n' } },
    },
    '- { title: next, prompt: Do next, dependsOn: [owners] }\n',
  );
  const first = await run('--merge');
  expect(first).toMatchObject({
    states: ['merged', 'waiting', 'blocked'],
    sessionsSpent: 2,
    tasks: [
      { repairs: 1 },
      { repairs: 0, detail: expect.stringContaining('jules-merge approve') },
      {},
    ],
  });
  await user.run('jules-merge', ['approve', `${first.tasks[1].prNumber}`, '--repo', REPO]);
  expect(await run('--merge')).toMatchObject({ status: 'complete', sessionsSpent: 3 });
  expect(prompts()).toEqual(Array(3).fill(expect.stringMatching(/^Do \w+\n[^]*Use tabs\.$/)));
});

test('a repair that weakens the test script waits for a person', async () => {
  const scriptOf = (command: string) => `{\n  "scripts": {\n    "test": "${command}"\n  }\n}\n`;
  const { run } = await project(
    { 'package.json': scriptOf('! test -f bug') },
    { bug: { onMessage: { edits: { 'package.json': scriptOf('! test -f bug || true') } } } },
  );
  const report = await run('--merge', '--test', 'npm test');
  expect(report).toMatchObject({ states: ['waiting'], sessionsSpent: 1, tasks: [{ repairs: 1 }] });
});

test('run warns before the first session that nothing will be tested; --untested and --review decide', async () => {
  const { emulator, start, run } = await project({}, { a: {} });
  let said = '';
  const first = start('--merge');
  first.stderr?.on('data', (chunk) => (said += chunk));
  const remove = emulator.onRequest(async ({ method, path }) => {
    if (method === 'POST' && path.endsWith('/sessions'))
      await eventually(() => expect(said).toContain('--untested'));
  });
  expect(JSON.parse((await first).stdout).tasks).toMatchObject([
    { state: 'waiting', detail: expect.stringContaining('untested') },
  ]);
  remove();
  expect((await run('--merge', '--untested', '--review')).tasks[0].detail).toContain(
    'waits for a review',
  );
  expect(await run('--merge', '--untested')).toMatchObject({
    states: ['merged'],
    sessionsSpent: 1,
  });
});

test('a check that waits for a person, one that fails on the base, and a review spend nothing', async () => {
  const { emulator, github, repository, run } = await project({}, { a: {}, b: {}, c: {} });
  const { tasks } = await run('--untested');
  const [a, b, c] = tasks.map(({ prNumber }) => github.pull(REPO, prNumber));
  github.setCheck(a, { name: 'deploy', conclusion: 'action_required' });
  for (const target of [b, { repo: REPO, sha: await repository.head() }]) {
    github.setStatus(target, { context: 'audit', state: 'failure' });
  }
  github.addReview(c, { state: 'CHANGES_REQUESTED', body: 'Rename it' });
  const report = await run('--merge', '--patience', '0');
  expect(report).toMatchObject({ states: Array(3).fill('waiting'), sessionsSpent: 3 });
  expect(report.tasks).toMatchObject([
    { repairs: 0, detail: expect.stringContaining('wait for a person: deploy') },
    { repairs: 0, detail: expect.stringContaining('fail on main too: audit') },
    { repairs: 0, detail: expect.stringContaining('changes requested') },
  ]);
  const messages = tasks.map(({ sessionId }) => emulator.jules.session(sessionId).messages);
  expect(messages).toEqual([[], [], [expect.stringContaining('Rename it')]]);
});

test('a mistake in jules-kit.yaml starts no session', async () => {
  const { user, start, prompts } = await project({ 'jules-kit.yaml': 'rule: x\n' }, { a: {} });
  for (const { stdout, stderr } of [
    await start('--merge'),
    await user.run('jules-dispatch', ['batch']),
  ]) {
    expect(stdout + stderr).toContain('jules-kit.yaml:1');
  }
  expect(prompts()).toEqual([]);
});

test('batch sends the rules, and finds a lost create although they have changed since', async () => {
  const { emulator, repository, user, prompts } = await project(
    { 'jules-kit.yaml': SETTINGS },
    { a: {} },
  );
  const first = user.run('jules-dispatch', ['batch']);
  emulator.onRequest(async (_request, phase) => {
    if (phase === 'after' && prompts().length > 0 && first.kill('SIGKILL')) await first;
  });
  expect((await first).signal).toBe('SIGKILL');
  await repository.commit({ 'jules-kit.yaml': 'rules: Use spaces.\n' });
  expect((await user.run('jules-dispatch', ['batch'])).exitCode).toBe(0);
  expect(prompts()).toEqual([expect.stringContaining('Use tabs.')]);
});

test.each([
  [{ GITHUB_TOKEN: undefined }, false],
  [{ GITHUB_TOKEN: 'wrong-token' }, true],
])('with %j, batch goes on without rules', async (env, warns) => {
  const { user, prompts } = await project({ 'jules-kit.yaml': SETTINGS }, { a: {} });
  const { stderr } = await user.run('jules-dispatch', ['batch'], { env });
  expect([prompts(), stderr.includes('Cannot read the rules')]).toEqual([['Do a'], warns]);
});

const SERVER = ['mcp', '--toolsets', 'core,land', '--no-sandbox'];

test('MCP follows jules-kit.yaml and shows the gate, and no argument lifts a hold for a person', async () => {
  const { emulator, github, user, prompts } = await project({ 'jules-kit.yaml': SETTINGS });
  for (const edits of [{ a: 'x' }, { bug: 'x' }, { CODEOWNERS: '* @me\n' }])
    await github.openPull(REPO, { edits });
  const { call } = await connectHost(user, 'jules-dispatch', SERVER);
  const target = { repo: REPO, prs: [1, 2, 3] };
  const held = { hold: { reason: 'needs_approval', policy: 'person' } };
  expect(await call('jules_scan_conflicts', target)).toMatchObject({
    data: { changes: [{}, {}, { gate: held.hold }] },
  });

  const reviewing = await connectHost(user, 'jules-dispatch', [...SERVER, '--review']);
  expect(
    await reviewing.call('jules_land', { repo: REPO, prs: [1], merge: true, review: false }),
  ).toMatchObject({
    data: { pulls: [{ hold: { reason: 'needs_review' } }] },
  });
  expect(await call('jules_land', { ...target, merge: true })).toMatchObject({
    data: { tested: true, pulls: [{ state: 'merged' }, { hold: { reason: 'tests_fail' } }, held] },
  });
  const lenient = {
    repo: REPO,
    prs: [3],
    merge: true,
    untested: true,
    allowUndo: true,
  };
  const wide = await connectHost(user, 'jules-dispatch', [...SERVER, '--untested', '--allow-undo']);
  expect(await wide.call('jules_land', lenient)).toMatchObject({ data: { pulls: [held] } });
  expect(await call('jules_land', { ...lenient, approve: [3] })).toMatchObject({ success: false });

  await call('jules_dispatch', { tasks: [{ title: 'b', prompt: 'Do b' }] });
  expect(prompts()).toEqual([expect.stringContaining('Use tabs.')]);
  expect(emulator.github.pull(REPO, 3).state).toBe('open');
});

test('MCP leaves blank optional fields out at any depth, also in JSON text', async () => {
  const { user, prompts } = await project({});
  const { call } = await connectHost(user, 'jules-dispatch');
  const blanks = { source: '', branch: '', autoMode: null, requirePlanApproval: null };
  const task = (title: string) => ({ title, prompt: title, ...blanks });
  for (const tasks of [[task('a')], task('b'), JSON.stringify([task('c')])]) {
    expect(await call('jules_dispatch', { tasks })).toMatchObject({ success: true });
  }
  expect(prompts()).toEqual(['a', 'b', 'c']);
});

test('MCP names a variable that the host did not expand', async () => {
  const { user } = await project({});
  user.env.JULES_API_KEY = `\${JULES_API_KEY}`;
  const { call } = await connectHost(user, 'jules-dispatch');
  expect(await call('jules_list_sources')).toMatchObject({
    error: {
      code: 'AUTH_MISSING',
      message: expect.stringMatching(/JULES_API_KEY.*did not expand/),
    },
  });
});

test('a credential that is left in the history costs no second repair: the task starts again', async () => {
  const leak = { k: `ghp_${'x7Kq92LmZp4Rt8Vb3Nc6Yd1Hs5Jw0Fg9AeUi'}\n` };
  const { emulator, run } = await project(
    { 'jules-kit.yaml': SETTINGS },
    { leak: { edits: leak, onMessage: { edits: { k: 'none\n' } } } },
  );
  await run('--merge', '--max-attempts', '2');
  expect(emulator.jules.sessions().map(({ messages }) => messages.length)).toEqual([1, 1]);
});
