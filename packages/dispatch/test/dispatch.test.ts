import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { DispatchHandler, Ledger, PreviewHandler, TaskStarter } from '@jules-kit/dispatch';
import { describe, expect, test } from 'vitest';
import { account, CREATE, DEFAULTS, HOUR, task, tasksUpTo } from './support.js';

const idsOf = ({ results }) => results.map(({ sessionId }) => sessionId);

describe('sending', () => {
  test('results keep the input order, and the pool is refilled past a slow create', async () => {
    const { emulator, send } = await account();
    let release = () => {};
    const othersAreIn = new Promise<void>((resolve) => (release = resolve));
    let inFlight = 0;
    let most = 0;
    emulator.onRequest(async ({ body }, phase) => {
      most = Math.max(most, (inFlight += phase === 'before' ? 1 : -1));
      if (body.prompt === 'Do 5') release();
      if (body.prompt === 'Do 0') await othersAreIn;
    });
    const data = await send(tasksUpTo(6), { parallel: 2 });
    expect(idsOf(data).map((id) => emulator.jules.session(id).prompt)).toEqual(
      tasksUpTo(6).map(({ prompt }) => prompt),
    );
    expect(most).toBe(2);
  });

  test('paceMs spaces the creates of all workers', async () => {
    const { send, clock } = await account();
    const start = clock.now();
    await send(tasksUpTo(5), { paceMs: 700 });
    expect(clock.now() - start).toBe(4 * 700);
  });

  test('an override beats the task, which beats the default, and none means repoless', async () => {
    const { send, creates } = await account();
    await send([task(1, { branch: 'develop', autoMode: 'NONE' }), task(2, { source: 'none' })], {
      parallel: 1,
    });
    await send([task(3, { source: 'a/b', branch: 'x', requirePlanApproval: true })], {
      source: 'acme/shop',
      branch: 'main',
    });
    const at = (startingBranch) => ({
      source: 'sources/github/acme/shop',
      githubRepoContext: { startingBranch },
    });
    expect(creates().map(({ body }) => body)).toEqual([
      { ...task(1), sourceContext: at('develop') },
      task(2),
      {
        ...task(3),
        sourceContext: at('main'),
        automationMode: 'AUTO_CREATE_PR',
        requirePlanApproval: true,
      },
    ]);
  });

  test.each([503, undefined])('a session whose reply is lost (%s) is found', async (status) => {
    const { emulator, send, prompts } = await account();
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', status, times: 2 });
    const data = await send([task(1), task(1), task(2)]);
    expect(prompts()).toEqual(['Do 1', 'Do 1', 'Do 2']);
    expect(new Set(idsOf(data)).size).toBe(3);
  });

  test('a create that cannot be settled is unknown, and the next call finds it', async () => {
    const { emulator, send, prompts } = await account();
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    emulator.faults.add({ method: 'GET', times: Infinity });
    expect((await send([task(1)])).results[0].status).toBe('unknown');
    emulator.faults.clear();
    expect((await send([task(1)])).results[0]).toMatchObject({
      status: 'dispatched',
      reused: true,
    });
    expect(prompts()).toEqual(['Do 1']);
  });

  test('a refused key stops the batch at once', async () => {
    const { emulator, execute, creates } = await account();
    emulator.faults.add({ ...CREATE, status: 401, times: Infinity });
    expect(await execute({ tasks: tasksUpTo(50), parallel: 2 })).toMatchObject({
      error: { code: 'AUTH_FAILED' },
    });
    expect(creates().length).toBeLessThanOrEqual(2);
  });

  test('an outage leaves the rest queued', async () => {
    const { emulator, send } = await account();
    emulator.faults.add({ ...CREATE, status: 500, times: Infinity });
    const data = await send(tasksUpTo(30), { parallel: 1 });
    expect(data).toMatchObject({
      summary: { failed: 10, queued: 20 },
      stopped: { code: 'SERVER_ERROR' },
    });
  });

  test('an unknown source is asked about once, and fails only its own tasks', async () => {
    const { send, creates } = await account();
    const misspelt = tasksUpTo(5).map((one) => ({ ...one, source: 'acme/shpo' }));
    const data = await send([...misspelt, task('ok')], { parallel: 1 });
    expect(data.summary).toMatchObject({ failed: 5, dispatched: 1 });
    expect(data.results[4].error).toContain('Did you mean acme/shop?');
    expect(creates()).toHaveLength(2);
  });

  test('a 404 for one branch does not fail the other tasks of that source', async () => {
    const { emulator, send } = await account();
    emulator.faults.add({ ...CREATE, status: 404, times: 2 });
    const data = await send([task(1, { branch: 'gone' }), task(2)], { parallel: 1 });
    expect(data.results.map(({ status }) => status)).toEqual(['failed', 'dispatched']);
  });

  test('an unwritable ledger, or a dependency, stops it before anything is sent', async () => {
    const { emulator, execute, stateDir } = await account();
    const dependent = await execute({
      tasks: [task(1, { id: 'a' }), task(2, { dependsOn: ['a'] })],
    });
    expect(dependent.error.suggestion).toContain('jules-dispatch run');
    writeFileSync(join(stateDir, 'ledger'), '');
    expect(await execute({ tasks: [task(1)] })).toMatchObject({ error: { code: 'LEDGER_FAILED' } });
    expect(emulator.log.list()).toEqual([]);
  });
});

describe('sending the same tasks again', () => {
  /** Two of four tasks have sessions, which have ended. */
  async function cutShort() {
    const setup = await account({ concurrentLimit: 2 });
    const first = await setup.send(tasksUpTo(4), { parallel: 1 });
    setup.endAll();
    setup.emulator.configure({ concurrentLimit: Infinity });
    return { ...setup, first };
  }

  test('reuses unfinished sessions, and starts anew those that ended or were deleted', async () => {
    const { emulator, send, connect } = await account();
    const [running, ended, deleted] = idsOf(await send(tasksUpTo(3)));
    emulator.jules.setState(ended, 'FAILED');
    await connect().client.deleteSession(deleted);
    const second = await send(tasksUpTo(3));
    expect(second.results.map(({ reused }) => reused)).toEqual([true, undefined, undefined]);
    expect(idsOf(second)[0]).toBe(running);
  });

  test('sends nothing when it cannot tell whether a session has ended', async () => {
    const { emulator, send, execute, prompts } = await account();
    await send([task(1)]);
    emulator.faults.add({ method: 'GET', times: Infinity });
    expect((await execute({ tasks: [task(1)] })).error.message).toContain('Cannot tell');
    expect(prompts()).toHaveLength(1);
  });

  test('resumes a batch that was cut short, in any order, although its sessions ended', async () => {
    const { send, first, prompts } = await cutShort();
    const second = await send(tasksUpTo(4).reverse());
    expect(second).toMatchObject({ batchId: first.batchId, summary: { dispatched: 4, reused: 2 } });
    expect(prompts()).toHaveLength(4);
  });

  test('an edited batch resumes too, and then starts anew every night', async () => {
    const { send, endAll } = await cutShort();
    const edited = [...tasksUpTo(3), task('edited')];
    expect((await send(edited)).summary.reused).toBe(2);
    for (let night = 0; night < 3; night++) {
      endAll();
      expect((await send(edited)).summary.reused).toBe(0);
    }
  });

  test('a subset does not make the whole batch forget its sessions', async () => {
    const { send, endAll, prompts } = await cutShort();
    expect((await send([task(0), task(2)])).summary.reused).toBe(1);
    endAll();
    expect((await send(tasksUpTo(4))).summary.reused).toBe(3);
    expect(prompts()).toHaveLength(4);
  });

  test('a long batch is remembered for as long as it is resumed', async () => {
    const { send, clock, endAll, prompts } = await account({ dailyLimit: 1 });
    for (let round = 0; round < 4; round++) {
      await send(tasksUpTo(4), { parallel: 1 });
      endAll();
      clock.advance(25 * 24 * HOUR);
    }
    expect(prompts()).toEqual(['Do 0', 'Do 1', 'Do 2', 'Do 3']);
  });

  test('a rejected task can be corrected, and does not hold up an hourly job', async () => {
    const { send, clock, endAll } = await account();
    const tasks = [task(1), task(2, { source: 'acme/gone' })];
    await send(tasks);
    endAll();
    clock.advance(HOUR);
    expect((await send(tasks)).summary).toMatchObject({ reused: 0, dispatched: 1, failed: 1 });
    expect((await send([task(1), task(2)])).summary).toMatchObject({ reused: 1, dispatched: 2 });
  });

  test('a batch in which Jules could not be reached has not finished dispatching', async () => {
    const { emulator, send, endAll } = await account();
    emulator.faults.add({ ...CREATE, status: 500, skip: 1, times: Infinity });
    expect((await send(tasksUpTo(2), { parallel: 1 })).summary.failed).toBe(1);
    emulator.faults.clear();
    endAll();
    expect((await send(tasksUpTo(2))).summary).toMatchObject({ reused: 1, dispatched: 2 });
  });

  test('a job whose list changes each time starts anew after one run was cut short', async () => {
    const { send, endAll } = await cutShort();
    const reused = [];
    for (const hour of [1, 2, 3]) {
      reused.push((await send([task(0), task(`report ${hour}`)])).summary.reused);
      endAll();
    }
    expect(reused).toEqual([1, 0, 0]);
  });

  test('a wait that ran out of time with everything sent does not ask for a repeat', async () => {
    const { send, endAll } = await account();
    const { stopped } = await send([task(1)], {
      wait: true,
      budgetMs: 600_000,
      intervalMs: 600_000,
    });
    expect(stopped).toMatchObject({
      code: 'TIMEOUT',
      suggestion: expect.stringMatching(/^Nothing/),
    });
    endAll();
    expect((await send([task(1)])).summary.reused).toBe(0);
  });

  test('again forces new sessions, but resumes itself when cut short', async () => {
    const { emulator, send, prompts } = await account({ concurrentLimit: 3 });
    await send(tasksUpTo(2));
    expect((await send(tasksUpTo(2), { again: true })).summary).toMatchObject({
      reused: 0,
      queued: 1,
    });
    emulator.configure({ concurrentLimit: Infinity });
    expect((await send(tasksUpTo(2), { again: true })).summary.reused).toBe(1);
    expect((await send(tasksUpTo(2), { again: true })).summary.reused).toBe(0);
    expect(prompts()).toHaveLength(6);
  });

  test('a batch takes over the session that was forced for its unknown task', async () => {
    const { emulator, send, prompts } = await account();
    emulator.faults.add({ ...CREATE, kind: 'drop', skip: 1 });
    emulator.faults.add({ method: 'GET', times: Infinity });
    expect((await send(tasksUpTo(2), { parallel: 1 })).summary.unknown).toBe(1);
    await send([task(1)], { again: true });
    expect((await send(tasksUpTo(2))).summary.reused).toBe(2);
    expect(prompts()).toEqual(['Do 0', 'Do 1']);
  });

  test("a new key gets its account's ledger, and another account's key does not", async () => {
    const { stateDir, connect, first } = await cutShort();
    const { client, ledger } = connect();
    const batchesOf = async (client) => (await Ledger.open(stateDir, client)).batches.all();
    const earlierKey = join(stateDir, 'ledger', 'earlier-key');
    renameSync(ledger.folder, earlierKey);
    const found = await Promise.all([client, client].map(batchesOf));
    expect(found.flat().map(({ id }) => id)).toEqual([first.batchId, first.batchId]);

    const stranger = await account();
    stranger.emulator.jules.addSession({ id: '1' });
    expect(await batchesOf(stranger.connect().client)).toEqual([]);

    rmSync(earlierKey, { recursive: true });
    await (await Ledger.open(stateDir, client)).checkWritable();
    expect(await batchesOf(client)).toEqual([]);
  });

  test('the spelling of a source is not identity; the source, gate and account are', async () => {
    const { emulator, send, stateDir, connect, clock } = await account();
    emulator.addSource('acme/blog');
    await send([task(1)]);
    const reused = async (fields) => (await send([task(1, fields)])).summary.reused;
    expect(await reused({ source: 'https://github.com/ACME/Shop', taskFile: 'moved.yaml' })).toBe(
      1,
    );
    expect(await reused({ source: 'acme/blog' })).toBe(0);
    expect(await reused({ requirePlanApproval: true })).toBe(0);
    expect(
      new Ledger(stateDir, connect({ apiKey: 'another', clock }).client).batches.all(),
    ).toEqual([]);
  });

  test('overlapping batches at once share the tasks that they have in common', async () => {
    const { send, prompts } = await account();
    await Promise.all([send(tasksUpTo(5)), send(tasksUpTo(7).slice(3)), send(tasksUpTo(5))]);
    expect(prompts()).toEqual(tasksUpTo(7).map(({ prompt }) => prompt));
  });

  test('a key gives the same session for good', async () => {
    const { connect, endAll } = await account();
    const start = () => {
      const { client, ledger } = connect();
      return new TaskStarter(client, ledger).start('mine/1', task(1));
    };
    const first = await start();
    endAll();
    expect(await start()).toEqual({ ...first, reused: true });
  });

  test('a preview says what would be reused, and changes nothing', async () => {
    const { connect, creates } = await cutShort();
    const { client, ledger } = connect();
    const tasks = [task(0), task(3), task(4, { branch: 'develp' })];
    const { results } = unwrap(
      await new PreviewHandler(client, ledger, DEFAULTS).execute({ tasks }),
    );
    expect(results.map(({ action }) => action)).toEqual(['reuse', 'create', 'create']);
    expect(results[2].problem).toContain('Did you mean "develop"?');
    expect([creates().length, ledger.batches.all().length]).toEqual([3, 1]);
  });
});

describe('a time budget', () => {
  test('leaves the rest queued, and the same call goes on', async () => {
    const { send, prompts } = await account();
    const call = () => send(tasksUpTo(8), { paceMs: 20_000, budgetMs: 45_000, parallel: 1 });
    expect(await call()).toMatchObject({
      summary: { dispatched: 4, queued: 4 },
      stopped: { code: 'TIMEOUT' },
    });
    expect((await call()).summary).toMatchObject({ dispatched: 8, reused: 4 });
    expect(prompts()).toHaveLength(8);
  });

  test('also ends a wait for another call, and the search for a lost reply', async () => {
    const { emulator, connect, prompts } = await account({ now: Date.now });
    const { client, ledger } = connect({ clock: undefined });
    const handler = new DispatchHandler(client, ledger, DEFAULTS);
    const tasks = [task(1)];
    emulator.faults.add({ ...CREATE, kind: 'lose-reply' });
    emulator.faults.add({ method: 'GET', kind: 'hang', times: Infinity });
    const host = new AbortController();
    const first = handler.execute({ tasks }, { signal: host.signal });
    await expect
      .poll(() => emulator.log.list({ method: 'GET' }), { timeout: 30_000 })
      .toHaveLength(1);

    const outOfTime = { summary: { queued: 1 }, stopped: { code: 'TIMEOUT' } };
    expect(unwrap(await handler.execute({ tasks, budgetMs: 50 }))).toMatchObject(outOfTime);
    host.abort();
    expect(unwrap(await first).stopped.code).toBe('ABORTED');
    expect(unwrap(await handler.execute({ tasks, budgetMs: 50 }))).toMatchObject(outOfTime);
    emulator.faults.clear();
    expect(unwrap(await handler.execute({ tasks })).summary.reused).toBe(1);
    expect(prompts()).toHaveLength(1);
  });
});
