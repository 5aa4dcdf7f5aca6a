import {
  checkPullRequests,
  connectHost,
  eventually,
  newAgentUser,
  newUser,
  killUnder,
  processesUnder,
  testEmulator,
  writeFiles,
} from '@jules-kit/e2e';
import type { Script } from '@jules-kit/emulator';
import { describe, expect, onTestFinished, test } from 'vitest';

const REPO = 'acme/shop';
const SERVER = ['mcp', '--toolsets', 'core,run,land', '--no-sandbox', '--interval', '100'];
const tasksNamed = (...ids: string[]) => ids.map((id) => ({ id, title: id, prompt: `Do ${id}` }));

async function project(
  settings?: string,
  scripts: Record<string, Script> = {},
  onOurServer = false,
) {
  const emulator = await testEmulator({
    repositories: {
      [REPO]: { files: { 'README.md': 'Shop\n', ...(settings && { 'jules-kit.yaml': settings }) } },
    },
    agent: ({ title }) => ({ edits: { [title]: 'x' }, ...scripts[title] }),
    mergeableNullReads: 0,
  });
  const variables = { GITHUB_PACE_MS: '0', JULES_DEFAULT_SOURCE: REPO };
  const user = onOurServer
    ? newAgentUser(emulator, variables)
    : newUser({ ...emulator.env, ...variables });
  const workers = () => processesUnder(user.cwd).filter(({ command }) => command.includes(' mcp '));
  onTestFinished(() => killUnder(user.cwd, ' mcp '));
  const host = async (...flags: string[]) => {
    const { call, client } = await connectHost(user, 'jules-dispatch', [...SERVER, ...flags]);
    const data = async (name: string, args = {}, options = {}) => {
      const reply = await call(name, args, options);
      expect(reply.error).toBeUndefined();
      return reply.data;
    };
    const ended = async () => {
      for (let since: string | undefined; ; ) {
        const report = await data('jules_run_report', { wait: true, since });
        if (!report.running) return data('jules_run_report');
        since = report.nextSince;
      }
    };
    return { call, client, data, ended };
  };
  const states = () => emulator.github.pulls(REPO).map(({ state }) => state);
  return { emulator, user, host, states, workers };
}

// MCP_FULL_TIMES=1 makes each test run take 20 s.
const TEST_SECONDS = process.env.MCP_FULL_TIMES ? 20 : 6;

test('a client with a 5 s timeout takes ten tasks to merged code through longer test runs', async () => {
  const { emulator, host, states } = await project(
    `test: sleep ${TEST_SECONDS} && ! test -f bug\n`,
    {
      t3: { edits: { t3: 'x', bug: 'x' }, onMessage: { edits: { bug: null } } },
      t5: { question: 'Which file?' },
    },
  );
  const { data } = await host();
  let timeouts = 0;
  const impatient = (name: string, args: object) =>
    data(name, args, { timeout: 5000 }).catch((error) => {
      if (!/timed out/.test(error.message)) throw error;
      timeouts++;
      return impatient(name, args);
    });
  const tasks = tasksNamed(...Array.from({ length: 10 }, (_, n) => `t${n}`));
  const startedAt = Date.now();
  const { runId: run } = await impatient('jules_run', {
    tasks: tasks.map((task, n) => (n === 9 ? { ...task, dependsOn: ['t0'] } : task)),
    merge: true,
  });
  let report;
  do {
    const since = report?.nextSince;
    report = await impatient('jules_run_report', { run, wait: true, timeoutMs: 3000, since });
    for (const { sessionId } of report.tasks.filter(({ needs }) => needs === 'question'))
      await impatient('jules_send_message', { sessionId, text: 'Any' });
    if (!report.running && report.counts.waiting) await impatient('jules_run', { run });
  } while (report.running || report.counts.waiting);

  expect(report).toMatchObject({ status: 'complete', counts: { merged: 10 }, repairs: 1 });
  expect([states(), emulator.jules.sessions().length]).toEqual([Array(10).fill('merged'), 10]);
  expect(JSON.stringify(await data('jules_why', { task: 't3' }))).toContain('Sent back');
  if (process.env.MCP_FULL_TIMES)
    console.log({ ms: Date.now() - startedAt, testRuns: report.testRuns, timeouts });
}, 600_000);

describe('jules_run', () => {
  test('has one worker however often it is called, and outlives the host', async () => {
    const { emulator, user, host, states, workers } = await project('test: "true"\n');
    emulator.configure({ workMs: Infinity });
    const [one, other] = [await host(), await host()];
    const args = { tasks: tasksNamed('a', 'b'), merge: true };
    const replies = await Promise.all([one.data('jules_run', args), other.data('jules_run', args)]);
    expect(replies.filter(({ started }) => started)).toHaveLength(1);
    expect(await one.data('jules_run', { ...args, merge: false })).toMatchObject({
      runId: replies[0].runId,
      started: false,
      merge: true,
      warnings: [expect.stringContaining('at work already')],
    });
    await Promise.all([one.client.close(), other.client.close()]);
    await eventually(() =>
      expect([workers().length, emulator.jules.sessions().length]).toEqual([1, 2]),
    );
    emulator.configure({ workMs: 0 });
    for (const session of emulator.jules.sessions()) await emulator.jules.finish(session);
    await user.run('jules-dispatch', ['wait', 'last', '--interval', '1000']);
    expect(states()).toEqual(['merged', 'merged']);
    await eventually(() => expect(workers()).toEqual([]));
  });

  test('works on our own server, and merges only once it is told to', async () => {
    const { host, states } = await project('test: "true"\n', {}, true);
    const { data, ended } = await host();
    const { runId } = await data('jules_run', { tasks: tasksNamed('a') });
    expect([(await ended()).counts, states()]).toEqual([{ ready: 1 }, ['open']]);
    await data('jules_run', { run: runId, merge: true });
    expect([(await ended()).counts, states()]).toEqual([{ merged: 1 }, ['merged']]);
  });

  test('refuses what cannot work, and any argument that would replace the tests, before a session is spent', async () => {
    const { emulator, host } = await project();
    const { call } = await host();
    const [task] = tasksNamed('a');
    for (const [args, text] of [
      [{ tasks: [{ ...task, branch: 'nowhere' }] }, 'nowhere'],
      [{ tasks: [{ ...task, source: 'none' }] }, 'no repository'],
      [{ tasks: [] }, 'no tasks'],
      [{}, 'either tasks'],
      [{ tasks: [task], test: 'true' }, 'Unknown argument'],
      [{ tasks: [task], untested: true }, 'Unknown argument'],
    ])
      expect((await call('jules_run', args)).error.message).toContain(text);
    expect(emulator.jules.sessions()).toEqual([]);
  });

  test.each([
    [[], 'waiting'],
    [['--untested'], 'merged'],
    [['--setup', 'touch ready', '--test', 'test -f ready'], 'merged'],
    [['--test', 'true', '--review'], 'waiting'],
  ])('with the flags %j, a task ends as %s', async (flags, state) => {
    const { data, ended } = await (await project()).host(...flags);
    const { warnings } = await data('jules_run', { tasks: tasksNamed('a'), merge: true });
    expect(warnings).toHaveLength(flags.length === 0 ? 1 : 0);
    expect((await ended()).counts).toEqual({ [state]: 1 });
  });

  test('--test-with-ci tests runs and landings, and no call replaces it', async () => {
    const { emulator, host } = await project();
    checkPullRequests(emulator, REPO);
    const { call, data, ended } = await host('--test-with-ci');
    await data('jules_run', { tasks: tasksNamed('a'), merge: true });
    expect((await ended()).counts).toEqual({ merged: 1 });
    await emulator.jules.runSession({ repo: REPO, autoPr: true, script: { edits: { b: 'x' } } });
    expect((await call('jules_land', { test: 'true' })).error.message).toContain('cannot replace');
    expect(await data('jules_land', {})).toMatchObject({ tested: true, testRuns: 1 });
    const trials = emulator.github.pulls(REPO).filter(({ title }) => title.includes('trial'));
    expect(trials).toHaveLength(2);
  });

  test("keeps the server's budget", async () => {
    const { emulator, host } = await project();
    const { data, ended } = await host('--budget', '5usd');
    await data('jules_run', { tasks: tasksNamed('a') });
    expect((await ended()).problems[0].message).toContain('no budget can be kept');
    expect(emulator.jules.sessions()).toEqual([]);
  });
});

describe('jules_retry', () => {
  const WIDE = ['run', '--interval', '100', '--merge', '--untested'];

  test("does not gain the flags of a terminal's run", async () => {
    const scripts: Record<string, Script> = { a: { fail: 'No disk' } };
    const { user, host, states } = await project(undefined, scripts);
    writeFiles(user.cwd, { 'tasks/all.json': JSON.stringify(tasksNamed('a')) });
    await user.run('jules-dispatch', WIDE);
    delete scripts.a;
    const { data, ended } = await host();
    expect(await data('jules_retry', { failed: true })).toMatchObject({
      started: true,
      merge: false,
    });
    await ended();
    await data('jules_run', { run: 'last', merge: true });
    expect([(await ended()).counts, states()]).toEqual([{ waiting: 1 }, ['open']]);
  });

  test("keeps a terminal's --review when its tasks are sent again", async () => {
    const { user, host, states } = await project();
    writeFiles(user.cwd, { 'tasks/all.json': JSON.stringify(tasksNamed('a', 'b')) });
    await user.run('jules-dispatch', [...WIDE, '--review']);
    const { data, ended } = await host('--untested');
    const { warnings } = await data('jules_run', { tasks: tasksNamed('a'), merge: true });
    expect([(await ended()).counts, states()]).toEqual([{ waiting: 1 }, ['open', 'open']]);
    expect(warnings.join()).toContain('--review');
    await data('jules_run', { tasks: tasksNamed('c'), merge: true });
    expect((await ended()).counts).toEqual({ merged: 1 });
  });

  test('is refused for a run of issues, whose task stays as it is', async () => {
    const { emulator, user, host } = await project(undefined, { a: { fail: 'No disk' } });
    emulator.github.openIssue(REPO, { title: 'a', labels: ['jules'] });
    await user.run('jules-dispatch', [...WIDE, '--issues', 'jules']);
    const { call, data } = await host();
    const retried = await call('jules_retry', { failed: true });
    expect((await data('jules_run_report')).counts).toEqual({ failed: 1 });
    for (const { error } of [retried, await call('jules_run', { run: 'last' })])
      expect(error.message).toContain('takes its tasks from issues');
  });

  test('is refused while a terminal is at work on the run, which jules_cancel_run ends', async () => {
    const { emulator, user, host } = await project(undefined, {
      a: { fail: 'No disk' },
      b: { question: 'Why?' },
    });
    writeFiles(user.cwd, { 'tasks/all.json': JSON.stringify(tasksNamed('a', 'b')) });
    const terminal = user.run('jules-dispatch', [...WIDE, '--wait']);
    const { call, data } = await host();
    await eventually(async () =>
      expect((await data('jules_run_report')).counts).toEqual({ failed: 1, waiting: 1 }),
    );
    const first = await data('jules_run_report', { state: 'failed' });
    expect(first.tasks).toMatchObject([{ id: 'a' }]);
    expect((await data('jules_run_report', { since: first.nextSince })).tasks).toMatchObject([
      { id: 'b' },
    ]);
    expect((await call('jules_retry', { tasks: ['a'] })).error.message).toContain('other flags');
    await data('jules_cancel_run', { run: 'last' });
    expect((await terminal).exitCode).toBe(4);
    expect(emulator.jules.sessions().map(({ archived }) => Boolean(archived))).toEqual([
      false,
      true,
    ]);
  });

  test('does not replace a pull request that is held for a person, also after a cancel', async () => {
    const { emulator, host } = await project('test: "true"\n', {
      a: { edits: { CODEOWNERS: '* @me\n' } },
    });
    const { call, data, ended } = await host();
    await data('jules_run', { tasks: tasksNamed('a'), merge: true });
    await ended();
    expect((await call('jules_retry', { tasks: ['a'] })).error.message).toContain(
      'held for a person',
    );
    await data('jules_cancel_run', { run: 'last' });
    expect((await call('jules_retry', { failed: true })).error.message).toContain(
      'held for a person',
    );
    expect(emulator.jules.sessions()).toHaveLength(1);
  });
});

describe('jules_land', () => {
  test("takes a batch, waits for checks, and loses no test run to the host's timeout", async () => {
    const { emulator, host, states } = await project('test: sleep 2\n');
    const { data } = await host();
    const { batchId } = await data('jules_dispatch', { tasks: tasksNamed('a', 'b') });
    await data('jules_monitor', { sessionIds: [batchId], wait: true, intervalMs: 1000 });
    await emulator.jules.runSession({ repo: REPO, autoPr: true, script: { edits: { c: 'x' } } });
    const slow = emulator.github.pull(REPO, 2);
    emulator.github.setStatus(slow, { context: 'ci', state: 'pending' });
    expect((await data('jules_scan_conflicts', { sessions: [batchId] })).changes).toHaveLength(2);

    const args = { sessions: [batchId], merge: true, waitForChecks: true };
    await expect(data('jules_land', args, { timeout: 500 })).rejects.toThrow(/timed out/);
    await eventually(() => expect(states()).toEqual(['merged', 'open', 'open']));
    emulator.github.setStatus(slow, { context: 'ci', state: 'success' });
    expect(await data('jules_land', args)).toMatchObject({
      status: 'complete',
      testRuns: 2,
      pulls: [{ state: 'merged' }, { state: 'merged' }],
    });
    expect(states()).toEqual(['merged', 'merged', 'open']);
  });

  test("replaces no command of the repository's, and never takes sessions without pull requests for all", async () => {
    const { emulator, host, states } = await project('test: "! test -f bug"\n');
    await emulator.jules.runSession({ repo: REPO, autoPr: true, script: { edits: { bug: 'x' } } });
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS' });
    const { call } = await host();
    for (const [args, text] of [
      [{ test: 'true' }, 'cannot replace'],
      [{ setup: 'exit 0' }, 'cannot replace'],
      [{ untested: true }, '--untested'],
      [{ allowUndo: true }, '--allow-undo'],
      [{ sessions: [id] }, 'None of these sessions'],
    ])
      expect(JSON.stringify((await call('jules_land', { merge: true, ...args })).error)).toContain(
        text,
      );
    expect(states()).toEqual(['open']);
  });
});
