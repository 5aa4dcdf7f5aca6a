import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@jules-kit/e2e';
import { describe, expect, test } from 'vitest';
import { CREATE, project, yamlOf } from './support.js';

describe('dispatch', () => {
  test('sends one file, with the flags over the task, and prints one result', async () => {
    const text = 'title: 404\nprompt: Fix it\nsource: a/b\nrequirePlanApproval: true\n';
    const { runJson, bodies, user, emulator } = await project({ 'task.yaml': text });
    const result = await runJson(['dispatch', 'task.yaml', '-s', 'acme/shop', '-b', 'develop']);
    const [{ id }] = emulator.jules.sessions();
    expect(result).toMatchObject({
      exitCode: 0,
      taskFile: join(user.cwd, 'task.yaml'),
      taskTitle: '404',
      sessionId: id,
      sessionUrl: expect.stringContaining(id),
      status: 'dispatched',
    });
    expect(bodies()).toEqual([
      {
        title: '404',
        prompt: 'Fix it',
        requirePlanApproval: true,
        automationMode: 'AUTO_CREATE_PR',
        sourceContext: {
          source: 'sources/github/acme/shop',
          githubRepoContext: { startingBranch: 'develop' },
        },
      },
    ]);
  });

  test('sends every document on standard input, and a 300 KB prompt intact', async () => {
    const { runJson, prompts } = await project();
    expect(
      (await runJson(['dispatch', '-'], { input: `${yamlOf(3)}---\n` })).summary.dispatched,
    ).toBe(3);
    const prompt = 'z: "é" #1\n'.repeat(30_000).trim();
    await runJson(['dispatch', '-', '--format', 'json'], {
      input: JSON.stringify({ title: 'Big', prompt }),
    });
    expect(prompts()).toEqual(['Do 0', 'Do 1', 'Do 2', prompt]);
    expect(await runJson(['dispatch', '-'], { input: '# nothing' })).toMatchObject({
      exitCode: 3,
      error: { code: 'NO_TASKS' },
    });
  });

  test('without a source the session is repoless, and the command says so', async () => {
    const { run, bodies } = await project();
    const { stderr } = await run(['dispatch', '-'], {
      input: yamlOf(1),
      env: { JULES_DEFAULT_SOURCE: '' },
    });
    expect(bodies()).toEqual([{ title: 'Task 0', prompt: 'Do 0' }]);
    expect(stderr).toContain('No source is set for 1 task');
  });
});

describe('batch', () => {
  test("takes tasks, settings and the log's place from --project", async () => {
    const { runJson, bodies } = await project();
    const folder = tempFolder({
      '.env': '\ufeffJULES_DEFAULT_BRANCH=develop\r\nexport JULES_AUTO_MODE="none"\r\n',
      'tasks/a.yaml': yamlOf(2),
    });
    const { logFile, results } = await runJson(['-p', folder, 'batch']);
    expect(logFile.slice(folder.length)).toMatch(/^.\.dispatch-logs.dispatch-[\dT-]+Z\.json$/);
    expect(JSON.parse(readFileSync(logFile, 'utf8'))).toEqual(results);
    expect(bodies()[0].sourceContext.githubRepoContext.startingBranch).toBe('develop');
    expect(bodies()[0]).not.toHaveProperty('automationMode');
  });

  test('--no-log writes none, and a log that cannot be written is only a warning', async () => {
    const { runJson, user } = await project({ 'tasks/a.yaml': yamlOf(1) });
    expect((await runJson(['batch', '--no-log'])).logFile).toBeNull();
    expect(existsSync(join(user.cwd, '.dispatch-logs'))).toBe(false);
    writeFileSync(join(user.cwd, '.dispatch-logs'), '');
    expect(await runJson(['batch'])).toMatchObject({
      exitCode: 0,
      warning: expect.stringContaining('Cannot write'),
    });
  });

  test.each([
    [
      'a misspelt field',
      'title: B\nprompt: p\nrequirePlanAproval: true',
      {},
      'b.yaml:3: unknown field',
    ],
    ['an unclosed quote', 'title: B\nprompt: "p\nrequirePlanApproval: true\n', {}, 'b.yaml:2:'],
    [
      'a dependency',
      '- {title: B, prompt: p, id: b}\n- {title: C, prompt: p, dependsOn: b}',
      {},
      'jules-dispatch run',
    ],
    ['a bad setting', '', { JULES_AUTO_MODE: 'manual' }, 'JULES_AUTO_MODE'],
  ])('%s exits 3 before anything is sent', async (_what, text, env, message) => {
    const { run, emulator } = await project({ 'tasks/a.yaml': yamlOf(1), 'tasks/b.yaml': text });
    expect(await run(['batch'], { env })).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining(message),
    });
    expect(emulator.log.list()).toEqual([]);
  });

  test('an empty folder is no error, and a missing one is', async () => {
    const { runJson } = await project({ 'empty/README.md': '' });
    expect(await runJson(['batch', 'empty'])).toMatchObject({ exitCode: 0, summary: { total: 0 } });
    expect(await runJson(['batch'])).toMatchObject({ exitCode: 3, error: { code: 'VALIDATION' } });
  });

  test("failed creates show the server's reason, and exit 1 for all, 4 for some, 2 for a 401", async () => {
    const { run, emulator } = await project({ 'tasks/a.yaml': yamlOf(3) });
    emulator.faults.add({ ...CREATE, status: 400, message: 'Prompt rejected', times: 4 });
    expect(await run(['batch'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Prompt rejected'),
    });
    expect((await run(['batch'])).exitCode).toBe(4);
    emulator.faults.add({ ...CREATE, status: 401, message: 'Key revoked' });
    expect(await run(['batch'])).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('Key revoked'),
    });
  });

  test('--dry-run shows the requests, checks sources and branches, and leaves no trace', async () => {
    const { run, runJson, bodies, user } = await project({ 'tasks/a.yaml': yamlOf(1) });
    const { results } = await runJson(['batch', '--dry-run']);
    expect(await run(['batch', '--dry-run', '-b', 'develp'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('Did you mean "develop"?'),
    });
    expect(await run(['batch', '--dry-run', '-s', 'acme/shpo'])).toMatchObject({
      exitCode: 3,
      stdout: expect.stringContaining('not connected'),
    });
    expect([bodies(), existsSync(user.env.XDG_STATE_HOME)]).toEqual([[], false]);
    await run(['batch']);
    expect(bodies()).toEqual([results[0].request]);
  });

  test('--parallel, --pace-ms and --timeout bound the sending', async () => {
    const { runJson, emulator } = await project({ 'tasks/a.yaml': yamlOf(4) }, { latencyMs: 20 });
    const phases = [];
    emulator.onRequest(({ method }, phase) => method === 'POST' && phases.push(phase));
    await runJson(['batch', '-n', '1']);
    expect(phases).toEqual(Array(4).fill(['before', 'after']).flat());
    const paced = await runJson(['batch', '--again', '--pace-ms', '60000', '--timeout', '500']);
    expect(paced.exitCode).toBe(5);
    expect(paced.summary.queued).toBeGreaterThanOrEqual(3);
  });

  test('a rerun reuses running sessions, and --again does not', async () => {
    const { run, runJson, prompts } = await project({ 'tasks/a.yaml': yamlOf(2) });
    await run(['batch']);
    expect((await run(['batch'])).stdout).toContain('2 of 2 dispatched (2 reused)');
    expect((await runJson(['batch', '--again'])).summary.reused).toBe(0);
    expect(prompts()).toHaveLength(4);
  });

  test.each([['batch'], ['run', '--interval', '50']])(
    'with a rotated key, %s goes on with what the earlier one sent',
    async (...args) => {
      const files = { 'tasks/a.yaml': `${yamlOf(1)}requirePlanApproval: true` };
      const options = { repositories: { 'acme/shop': {} }, workMs: 0 };
      const { run, prompts, user } = await project(files, options);
      const { exitCode } = await run(args);
      const ledgers = join(user.env.XDG_STATE_HOME, 'jules-kit', 'ledger');
      renameSync(join(ledgers, readdirSync(ledgers)[0]), join(ledgers, 'earlier-key'));
      expect([(await run(args)).exitCode, prompts().length]).toEqual([exitCode, 1]);
    },
  );

  test('an unwritable ledger stops it before anything is sent', async () => {
    const { run, bodies, user } = await project({ 'tasks/a.yaml': yamlOf(2) });
    writeFileSync(user.env.XDG_STATE_HOME, '');
    expect(await run(['batch'])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('ledger'),
    });
    expect(bodies()).toEqual([]);
  });
});

describe('quotas', () => {
  test('a full account exits 4, and --wait takes the rest to their pull requests', async () => {
    const options = { concurrentLimit: 2, repositories: { 'acme/shop': {} } };
    const { run, emulator, prompts } = await project({ 'tasks/a.yaml': yamlOf(3) }, options);
    expect(await run(['batch'])).toMatchObject({
      exitCode: 4,
      stdout: expect.stringContaining('2 of 3 dispatched, 1 queued'),
      stderr: expect.stringContaining('--wait'),
    });
    emulator.configure({ workMs: 0 });
    const { exitCode, stdout, stderr } = await run(['batch', '--wait', '--interval', '1000'], {
      env: { JULES_SETTLE_MS: '0' },
    });
    expect(exitCode).toBe(0);
    expect(stdout.match(/\/pull\/\d/g)).toHaveLength(3);
    expect(stderr).toContain('completed: Task 0');
    expect(prompts()).toHaveLength(3);
  });

  test('--max-running caps it, and runs, status and wait know the batch', async () => {
    const { run, runJson, emulator } = await project({ 'tasks/a.yaml': yamlOf(3) });
    const { batchId, exitCode } = await runJson(['batch', '--max-running', '2']);
    expect(exitCode).toBe(4);
    await run(['dispatch', '-'], { input: 'title: Later\nprompt: p' });
    expect((await run(['runs'])).stdout).toMatch(
      new RegExp(`Later\\n${batchId} +\\S+ +2 of 3 dispatched +Task 0 and 2 others`),
    );
    expect((await runJson(['runs', '--limit', '1'])).runs).toMatchObject([{ label: 'Later' }]);
    expect(await runJson(['status', batchId])).toMatchObject({
      summary: { running: 2 },
      unsent: 1,
    });
    expect((await runJson(['status', '--ids', 'last'])).results).toMatchObject([
      { title: 'Later' },
    ]);
    for (const session of emulator.jules.sessions()) emulator.jules.setState(session, 'COMPLETED');
    expect(await runJson(['wait', batchId])).toMatchObject({
      exitCode: 4,
      completed: { length: 2 },
    });
    expect((await run(['wait', 'batch-0'])).exitCode).toBe(3);
  });

  test('a --wait that ends on a question says how to go on without new sessions', async () => {
    const agent = () => ({ question: 'Which?' });
    const { run } = await project({ 'tasks/a.yaml': yamlOf(1) }, { agent, workMs: 0 });
    expect(await run(['batch', '--wait', '--interval', '1000'])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('go on with: jules-dispatch wait batch-'),
    });
  });

  test('--wait stops after --quota-wait, and lists who holds the slots', async () => {
    const { run, emulator } = await project({ 'tasks/a.yaml': yamlOf(1) }, { concurrentLimit: 1 });
    emulator.jules.addSession({ state: 'AWAITING_USER_FEEDBACK', title: 'Forgotten' });
    const { exitCode, stdout, stderr } = await run(['batch', '--wait', '--quota-wait', '0']);
    expect(exitCode).toBe(4);
    expect(stdout).toMatch(/hold slots:[^]*awaiting_user_feedback.*Forgotten/);
    expect(stderr).toContain('quota for 24 hours');
  });
});

describe('once', () => {
  const reportsEverySession = (emulator, { results }) =>
    expect(results.map(({ sessionId, title }) => `${sessionId} ${title}`).sort()).toEqual(
      emulator.jules
        .sessions()
        .map(({ id, title }) => `${id} ${title}`)
        .sort(),
    );
  const env = { JULES_SETTLE_MS: '1500' };

  test('killed twice, with replies lost, 100 tasks end as 100 sessions', async () => {
    const { run, runJson, emulator } = await project({ 'tasks/a.yaml': yamlOf(100) });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', probability: 0.1 });
    for (const [count, when] of [
      [40, 'after'],
      [70, 'before'],
    ]) {
      const child = run(['batch'], { env });
      const unhook = emulator.onRequest((_request, phase) => {
        if (phase === when && emulator.jules.sessions().length >= count) child.kill('SIGKILL');
      });
      expect((await child).signal).toBe('SIGKILL');
      unhook();
      for (const session of emulator.jules.sessions()) emulator.jules.setState(session, 'FAILED');
    }
    const last = await runJson(['batch'], { env });
    expect(last).toMatchObject({ exitCode: 0, summary: { dispatched: 100 } });
    reportsEverySession(emulator, last);
  });

  test('two processes at once share one set of sessions, equal tasks included', async () => {
    const files = { 'tasks/a.yaml': yamlOf(30), 'tasks/b.yaml': yamlOf(5) };
    const { runJson, emulator } = await project(files, { latencyMs: 60 });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', probability: 0.2 });
    const both = await Promise.all([1, 2].map(() => runJson(['batch', '-n', '4'])));
    expect(emulator.jules.sessions()).toHaveLength(35);
    for (const result of both) reportsEverySession(emulator, result);
  });

  test('Ctrl-C prints what was sent, and the rerun goes on', async () => {
    const { run, runJson, emulator } = await project({ 'tasks/a.yaml': yamlOf(3) });
    const child = run(['batch', '--json', '--pace-ms', '60000']);
    const unhook = emulator.onRequest(
      ({ method }, phase) => method === 'POST' && phase === 'after' && child.kill('SIGINT'),
    );
    const { exitCode, stdout } = await child;
    unhook();
    expect([exitCode, JSON.parse(stdout).summary.dispatched]).toEqual([130, 1]);
    reportsEverySession(emulator, await runJson(['batch']));
  });
});
