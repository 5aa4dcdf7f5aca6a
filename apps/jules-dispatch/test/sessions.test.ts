import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonLines, project } from './support.js';

describe('status', () => {
  test('reports recent sessions, to a file too, and a failed session is no error', async () => {
    const { run, runJson, emulator, user } = await project();
    emulator.jules.addSession({ title: 'Too old', createTime: '2020-01-01T00:00:00Z' });
    emulator.jules.addSession({ state: 'FAILED', id: '18446744073709551615', activities: 7 });
    emulator.jules.addSession({ state: 'AWAITING_PLAN_APPROVAL', title: 'Gated \u001b[2J' });
    const report = await runJson(['status', '--scan', '2', '-o', 'rows.json']);
    expect(report).toMatchObject({
      exitCode: 0,
      summary: { total: 2, failed: 1, awaiting_plan: 1, errors: 0 },
    });
    expect(report.results[1].activities).toBe(7);
    expect(JSON.parse(readFileSync(join(user.cwd, 'rows.json'), 'utf8'))).toEqual(report.results);
    const { stdout } = await run(['status']);
    expect(stdout).toMatch(/18446744073709551615 +failed[^]*jules-dispatch approve/);
    expect(stdout).not.toMatch(/undefined|\[2J/);
  });

  test('--watch prints each refresh until all have ended, or a look-up fails', async () => {
    const { run, emulator } = await project();
    const session = emulator.jules.addSession({ state: 'IN_PROGRESS' });
    expect((await run(['status', '-w', '-i', session.id, '404'])).exitCode).toBe(1);
    const child = run(['status', '-w', '--interval', '1000', '--json']);
    child.stdout.once('data', () => emulator.jules.setState(session, 'FAILED'));
    const statuses = jsonLines((await child).stdout).map(({ results }) => results[0].status);
    expect([statuses[0], statuses.at(-1)]).toEqual(['running', 'failed']);
  });
});

describe('wait', () => {
  test.each([
    [['COMPLETED'], [], 0, 'completed'],
    [['IN_PROGRESS', 'AWAITING_PLAN_APPROVAL'], [], 0, 'actionRequired'],
    [['IN_PROGRESS', 'FAILED'], ['--fail-fast'], 1, 'failed'],
    [['FAILED', 'IN_PROGRESS'], ['--timeout', '1500', '--interval', '1000'], 5, 'stillRunning'],
  ])('%j with %j exits %i', async (states, flags, exitCode, list) => {
    const { runJson, emulator } = await project();
    const ids = states.map((state) => emulator.jules.addSession({ state }).id);
    expect(await runJson(['wait', ...ids, ...flags])).toMatchObject({
      exitCode,
      event: 'final',
      [list]: [ids.at(-1)],
    });
  });

  test('an unknown id is one error row', async () => {
    const { runJson, emulator } = await project();
    const { id } = emulator.jules.addSession();
    expect(await runJson(['wait', '404', `https://jules.google.com/session/${id}`])).toMatchObject({
      exitCode: 1,
      errors: ['404'],
      completed: [id],
    });
  });
});

describe('tail', () => {
  test('goes on through a question and a passing fault, to the pull request', async () => {
    const { run, emulator } = await project({}, { workMs: 0, repositories: { 'acme/shop': {} } });
    const script = { question: 'Which file?', edits: { 'a.txt': 'a' } };
    const { id } = await emulator.jules.runSession({ repo: 'acme/shop', autoPr: true, script });
    emulator.faults.add({ method: 'GET' });
    const child = run(['tail', id, '--json', '--interval', '1000'], {
      env: { JULES_RETRIES: '0' },
    });
    for await (const line of child)
      if (line.includes('action_required')) await run(['message', id, '-'], { input: 'a.txt' });
    const { exitCode, stdout } = await child;
    const events = jsonLines(stdout);
    const activities = events.flatMap(({ activity }) => activity ?? []);
    expect(events[0]).toMatchObject({ event: 'error', code: 'SERVER_ERROR' });
    expect(activities).toContainEqual(
      expect.objectContaining({ userMessaged: { userMessage: 'a.txt' } }),
    );
    expect(new Set(activities.map((activity) => activity.id)).size).toBe(activities.length);
    expect(events.at(-1)).toMatchObject({
      event: 'ended',
      state: 'COMPLETED',
      session: { id },
      pr: { url: expect.stringContaining('/pull/1') },
    });
    expect(exitCode).toBe(0);
  });

  test('starts with the newest 100 activities, and exits 1 for a failed session', async () => {
    const { run, emulator } = await project();
    const { id } = emulator.jules.addSession({ state: 'FAILED', activities: 150 });
    const { exitCode, stdout } = await run(['tail', id]);
    expect([exitCode, stdout.match(/^\d\d:\d\d:\d\d /gm).length]).toEqual([1, 100]);
    expect(stdout).not.toContain('undefined');
  });

  test('an interrupt is no error', async () => {
    const { run, emulator } = await project();
    const child = run(['tail', emulator.jules.addSession({ state: 'IN_PROGRESS' }).id, '--json']);
    child.stdout.once('data', () => child.kill('SIGINT'));
    const { exitCode, stdout } = await child;
    expect([exitCode, jsonLines(stdout).at(-1)]).toEqual([0, { event: 'interrupted' }]);
  });
});

test('plan, approve and cancel act on a session, which is still there afterwards', async () => {
  const { run, runJson, emulator } = await project();
  const script = { plan: ['Read it', 'Fix it'] };
  const { id } = await emulator.jules.runSession({ requirePlanApproval: true, script });
  expect((await run(['plan', id])).stdout).toMatch(/1\. Read it[^]*2\. Fix it/);
  expect((await run(['get', id])).stdout).toContain('awaiting_plan');
  const done = { exitCode: 0, ok: true, sessionId: id };
  expect(await runJson(['approve', id])).toEqual(done);
  expect(await runJson(['cancel', `sessions/${id}`])).toEqual(done);
  expect(emulator.log.list({ method: 'POST' }).map(({ path }) => path.split(':')[1])).toEqual([
    'approvePlan',
    'archive',
  ]);
  expect(await runJson(['get', id])).toMatchObject({ id, archived: true });
  expect((await runJson(['plan', id])).plan.steps).toHaveLength(2);
});

test('sources lists every page, and --verbose traces the requests without the key', async () => {
  const { run, runJson, emulator } = await project();
  for (let n = 0; n < 120; n++) emulator.addSource(`zeta/app${n}`);
  expect((await runJson(['sources'])).sources).toHaveLength(121);
  const { stdout, stderr } = await run(['sources', '-v']);
  expect(stdout).toContain('sources/github/zeta/app119');
  expect(stderr).toMatch(/GET .*\/sources.* 200/);
  expect(stderr).not.toContain(emulator.env.JULES_API_KEY);
});

test('a missing or refused key exits 2, with the error as JSON on stdout', async () => {
  const { runJson } = await project();
  expect(await runJson(['sources'], { env: { JULES_API_KEY: '' } })).toMatchObject({
    exitCode: 2,
    error: { code: 'AUTH_MISSING' },
  });
  expect(await runJson(['sources', '--api-key', 'wrong-key'])).toMatchObject({
    exitCode: 2,
    error: { code: 'AUTH_FAILED', hint: expect.stringContaining('JULES_API_KEY') },
  });
});
