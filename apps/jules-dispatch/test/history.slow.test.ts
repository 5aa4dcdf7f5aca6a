import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newUser, tempFolder, testEmulator, writeFiles } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

const REPO = 'acme/shop';
const TEST = [
  '--no-sandbox',
  '--test',
  'if test -f bug; then echo "not ok 1 - cart total"; seq 3000; exit 1; fi',
];

async function project(tasks, scripts = {}, options = {}) {
  const emulator = await testEmulator({
    repositories: { [REPO]: {} },
    agent: ({ title }) => ({ edits: { [title.split(' ')[0]]: 'x' }, ...scripts[title] }),
    mergeableNullReads: 0,
    ...options,
  });
  const user = newUser({
    ...emulator.env,
    GITHUB_PACE_MS: '0',
    JULES_DEFAULT_SOURCE: REPO,
    JULES_SETTLE_MS: '0',
  });
  const write = (list) =>
    writeFiles(user.cwd, {
      'tasks/all.json': JSON.stringify(list.map((one) => ({ prompt: 'Do it', ...one }))),
    });
  write(tasks);
  const cli = (...args) => user.run('jules-dispatch', args);
  const json = async (...args) => JSON.parse((await cli(...args, '--json')).stdout);
  const run = (...args) => cli('run', '--interval', '50', '--untested', ...args);
  const started = (count) =>
    expect.poll(() => emulator.jules.sessions().length, { timeout: 60_000 }).toBe(count);
  return { emulator, user, write, cli, json, run, started };
}

test('after a run, runs, report and why tell of it without a request, and retry finishes it', async () => {
  const scripts = { 'ask me': { question: 'Which file?' } };
  const tasks = [
    { title: 'good' },
    { title: 'bug in the cart', id: 'cart' },
    { title: 'next', dependsOn: ['cart'] },
  ];
  const { emulator, user, write, cli, json, run } = await project(tasks, scripts, { usage: true });
  const flags = [
    '--merge',
    ...TEST,
    '--max-repairs',
    '0',
    '--max-attempts',
    '1',
    '--notify',
    'cat >> told',
  ];
  const first = await run(...flags);
  expect(first.stdout).toContain('jules-dispatch why cart');
  expect(first.stdout).not.toContain('same command again');
  write([...tasks, { title: 'ask me' }]);
  await run(...flags);

  emulator.log.reset();
  const [latest, earlier] = (await json('runs')).runs;
  expect([latest, earlier]).toMatchObject([
    {
      kind: 'run',
      total: 4,
      running: false,
      states: { merged: 1, failed: 1, blocked: 1, waiting: 1 },
    },
    { total: 3 },
  ]);
  const report = await json('report');
  const tested = (text) => text.match(/^Tests (?:pass|fail)/gm).length;
  expect(report).toMatchObject({
    runId: latest.batchId,
    status: 'partial',
    sessionsSpent: 3,
    usage: { costUsd: expect.closeTo(0.1) },
  });
  expect(report.testRuns).toBeGreaterThanOrEqual(tested(first.stderr));
  expect(report.durationMs).toBeGreaterThan(0);
  expect((await cli('report', 'last')).stdout).toMatch(
    /^run-.*\n4 tasks[^]*Waiting for you[^]*Which file[^]*Failed[^]*Merged/,
  );
  expect((await cli('report', '--markdown')).stdout).toMatch(/### Waiting for you[^]*### Merged/);

  const { number } = emulator.jules.sessions()[1].pull;
  const why = await json('why', 'cart');
  for (const name of [
    `#${number}`,
    emulator.github.pull(REPO, number).url,
    'Bug in the cart',
    'the cart',
  ])
    expect(await json('why', name)).toEqual(why);
  expect(why.timeline.filter(({ text }) => text.startsWith('Gave up'))).toHaveLength(1);
  expect(readFileSync(why.timeline.findLast(({ logFile }) => logFile).logFile, 'utf8')).toContain(
    '\n1500\n',
  );
  expect((await cli('why', 'cart')).stdout).toMatch(
    /Session \d+ started[^]*Tests fail[^]*not ok 1 - cart total[^]*Full log: \/[^]*retry cart/,
  );
  expect(await cli('why', 'nothing')).toMatchObject({ exitCode: 3 });
  expect(await cli('retry', 'good')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('is merged'),
  });
  expect(emulator.log.list()).toEqual([]);
  expect(emulator.github.pull(REPO, number).comments).toHaveLength(1);

  const status = await json('status', 'last');
  expect(status).toMatchObject({ summary: { total: 3 }, runs: [{ runId: latest.batchId }] });
  expect(await cli('wait', 'last')).toMatchObject({
    exitCode: 4,
    stdout: expect.stringContaining('1 failed'),
  });

  scripts['bug in the cart'] = { edits: { cart: 'x' } };
  const retried = await user.run('jules-dispatch', ['retry', '--failed'], {
    cwd: tempFolder(),
    env: { JULES_DEFAULT_SOURCE: '' },
  });
  expect(retried.stdout).toContain('3 merged, 1 waiting for you');
  expect(emulator.github.pull(REPO, number).state).toBe('closed');
  expect(
    readFileSync(join(user.cwd, 'told'), 'utf8')
      .match(/task_failed|run_ended/g)
      .sort(),
  ).toEqual([...Array(3).fill('run_ended'), 'task_failed']);
});

test('approve takes a run or several ids, and wait follows a run that another terminal has', async () => {
  const plans = ['a', 'b', 'c'].map((title) => ({ title, requirePlanApproval: true }));
  const scripts = { bad: { fail: 'No' } };
  const { emulator, cli, json, run } = await project([...plans, { title: 'bad' }], scripts);
  const running = run('--merge', '--wait');
  await expect
    .poll(async () => (await json('report')).tasks?.map(({ state }) => state).join(), {
      timeout: 60_000,
    })
    .toBe('waiting,waiting,waiting,failed');
  const [first] = emulator.jules.sessions();
  expect(await cli('approve', first.id, '404')).toMatchObject({
    exitCode: 4,
    stdout: `Approved the plan of session ${first.id}.\n`,
  });
  scripts.bad = { takesMs: 1500 };
  expect((await cli('retry', 'bad')).stdout).toContain('still going');
  expect(await json('approve', 'last')).toMatchObject({ ok: true, results: { length: 2 } });
  await expect
    .poll(async () => (await json('runs')).runs[0].states.waiting, { timeout: 60_000 })
    .toBeUndefined();
  expect(await cli('wait', 'last')).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('4 merged'),
  });
  expect((await running).exitCode).toBe(0);
});

test.each([
  ['run', ['--merge', '--untested']],
  ['batch', ['--wait']],
])('cancel stops a %s that is under way, and retry takes it up again', async (command, flags) => {
  const scripts = { slow: { takesMs: 600_000 } };
  const { emulator, cli, json, started } = await project(
    [{ title: 'slow' }, { title: 'queued' }],
    scripts,
  );
  const running = cli(command, ...flags, '--interval', '1000', '--max-running', '1');
  await started(1);
  await expect
    .poll(async () => (await json('runs')).runs[0].dispatched, { timeout: 60_000 })
    .toBe(1);
  expect((await cli('cancel', 'last')).stdout).toContain('Cancelled 2 tasks');
  expect((await running).exitCode).toBe(4);
  expect(emulator.jules.sessions()).toMatchObject([{ archived: true }]);
  delete scripts.slow;
  const [{ batchId }] = (await json('runs')).runs;
  for (const exitCode of [0, 3])
    expect((await cli('retry', '--failed', '--run', batchId)).exitCode).toBe(exitCode);
  expect(emulator.jules.sessions()).toHaveLength(3);
});

test('--dry-run gives the order and what would start, and leaves no trace', async () => {
  const tasks = [
    { title: 'top', dependsOn: ['mid'] },
    { title: 'mid', id: 'mid', dependsOn: ['low'] },
    { title: 'low', id: 'low' },
  ];
  const { emulator, user, write, run } = await project(tasks);
  expect((await run('--dry-run', '--merge')).stdout).toMatch(
    /1 +start +low.*\n2 +start +mid +after low.*\n3 +start +top[^]*1 task would start now, and 2 more/,
  );
  expect(existsSync(join(user.env.XDG_STATE_HOME, 'jules-kit', 'ledger'))).toBe(false);
  expect(
    emulator.log
      .list()
      .filter(({ method, path }) => method !== 'GET' && !path.includes('upload-pack')),
  ).toEqual([]);
  write([tasks[2]]);
  await run('--merge');
  write(tasks);
  expect(JSON.parse((await run('--dry-run', '--json')).stdout).tasks).toMatchObject([
    { id: 'mid', wave: 1, action: 'start' },
    { id: 'low', action: 'skip' },
    { title: 'top', wave: 2 },
  ]);
});

test.each([
  ['run', ['--untested']],
  ['batch', ['--wait']],
])('%s keeps --budget, says what it waits for, and stops at --patience', async (command, flags) => {
  const { emulator, cli } = await project([{ title: 'a' }, { title: 'b' }], {}, { usage: true });
  const go = (...more) =>
    cli(command, ...flags, '--interval', '1000', '--max-running', '1', ...more);
  const bounded = await go('--budget', '1k');
  expect([bounded.exitCode, emulator.jules.sessions().length]).toEqual([4, 1]);
  expect(bounded.stdout + bounded.stderr).toContain('The budget of 1k is spent');
  emulator.faults.add({ method: 'POST', path: '/sessions', times: Infinity });
  const stuck = await go('--patience', '500');
  expect(stuck).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('Waiting for up to 1s'),
  });
});

test('a temporary folder that cannot be used is named before a session is spent', async () => {
  const { emulator, user } = await project([{ title: 'a' }]);
  const env = { TMPDIR: join(user.cwd, 'tasks', 'all.json') };
  expect(await user.run('jules-dispatch', ['run'], { env })).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('TMPDIR'),
  });
  expect(emulator.jules.sessions()).toEqual([]);
});
