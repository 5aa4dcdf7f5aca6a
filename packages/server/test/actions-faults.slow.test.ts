import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { eventually } from '@jules-kit/e2e';
import { describe, expect, test } from 'vitest';
import { DISPATCHES, onActions } from './actions-support.js';
import { confined, patchOf, write } from './support.js';

const TASK = write('tax.js', 'rate');
const conclusions = (runs) => runs.map(({ conclusion }) => conclusion);

/** Resolves once the agent of a job has written `half.js`, and waits. */
async function halfWay({ create, emulator }) {
  const id = await create(`${write('half.js', 'half')} [emulator: stall] ${TASK}`);
  const folder = dirname(emulator.repository('acme/shop').path);
  await eventually(() =>
    expect(readdirSync(folder, { recursive: true }).join()).toContain('half.js'),
  );
  return id;
}

describe.runIf(confined)('a dispatch', () => {
  test('whose reply is lost finds its job, also when the list is late', async () => {
    const { create, settled, runs, emulator, pulls } = await onActions();
    emulator.configure({ runListLagMs: 400 });
    emulator.faults.add({ ...DISPATCHES, kind: 'lose-reply' });
    await settled(await create(TASK));
    expect([runs().length, pulls().length]).toEqual([1, 1]);
  });

  test('that never arrived is sent again, three times at most', async () => {
    const { create, settled, runs, emulator, told, send } = await onActions();
    emulator.faults.add({ ...DISPATCHES, kind: 'drop', times: 10 });
    const id = await create(TASK);
    await settled(id, 'FAILED');
    expect(await told(id)).toContain('Gave up after 3 jobs. GitHub started no run');
    expect(emulator.log.list(DISPATCHES)).toHaveLength(9);
    await send(id, 'Go on');
    await settled(id);
    expect(runs()).toHaveLength(1);
  });

  test('that turns up after it was sent again runs one agent', async () => {
    const { create, settled, runs, emulator, hold, started } = await onActions();
    const release = hold();
    emulator.configure({ runListLagMs: Infinity });
    emulator.faults.add({ ...DISPATCHES, kind: 'lose-reply' });
    emulator.onRequest(() => runs().length === 2 && emulator.configure({ runListLagMs: 0 }));
    const id = await create(TASK);
    await started(2);
    await eventually(() => expect(runs()[1]!.conclusion).toBe('cancelled'));
    release();
    await settled(id);
    expect(runs().map(({ jobs }) => jobs.length)).toEqual([1, 0]);
  });

  test('that is refused names the permission', async () => {
    const { create, settled, emulator, told } = await onActions();
    emulator.faults.add({ ...DISPATCHES, status: 403 });
    const id = await create(TASK);
    await settled(id, 'FAILED');
    expect(await told(id)).toContain('need write access to Actions');
  });
});

describe.runIf(confined)('a job', () => {
  test('is found again by the next server, and a message waits for the turn after it', async () => {
    const { create, settled, runs, server, start, hold, started, send, shop, pulls, actions } =
      await onActions();
    const release = hold();
    const id = await create(TASK);
    await started();
    await send(id, write('later.js', 'later'));
    await server.close();
    release();
    await actions.idle();
    await start();
    await settled(id);
    expect(conclusions(runs())).toEqual(['success', 'success']);
    expect(Object.keys(await shop.files(pulls()[0]!.headRef))).toEqual(
      expect.arrayContaining(['tax.js', 'later.js']),
    );
  });

  test('goes on while GitHub cannot be read', async () => {
    const { create, settled, runs, emulator, told } = await onActions();
    emulator.faults.add({ path: /runs$/, times: 4 });
    emulator.faults.add({ path: /artifact-storage/, kind: 'cut-body' });
    const id = await create(TASK);
    await settled(id);
    expect(await told(id)).toMatch(/cannot be read for now[^]*could not be downloaded/);
    expect(runs()).toHaveLength(1);
  });

  test('that is lost gives its true reason, and is tried three times', async () => {
    const { create, settled, actions, runs, told, send } = await onActions();
    for (const kind of ['cancel', 'timeout', 'lose-runner'] as const) actions.addFault({ kind });
    const id = await create(TASK);
    await settled(id, 'FAILED');
    expect((await told(id)).split('\n').filter((line) => /another job|Gave up/.test(line))).toEqual(
      [
        expect.stringMatching(
          /another job\. The job was cancelled: .*runs\/\d+ .*emulator-maintainer/,
        ),
        expect.stringMatching(/another job\. The job ran out of time/),
        expect.stringMatching(/Gave up after 3 jobs\. The job failed.*lost communication/),
      ],
    );
    actions.addFault({ kind: 'lose-artifact' });
    await send(id, 'Go on');
    await settled(id);
    expect(await told(id)).toContain('its artifact is missing');
    expect(runs()).toHaveLength(5);
  });

  test('that was cancelled is not said to be, where the token cannot tell', async () => {
    const { create, actions, sees, server, start, emulator } = await onActions();
    const { GITHUB_API_URL: apiUrl, GITHUB_SERVER_URL: serverUrl } = emulator.env;
    const token = emulator.github.addToken({ type: 'fine-grained' });
    await server.close();
    await start({ github: { apiUrl, serverUrl, credentials: { token }, paceMs: 0 } });
    actions.addFault({ kind: 'timeout', times: 3 });
    await sees(await create(TASK), 'The job was cancelled, or ran out of time');
  });

  test('that times out hands its work so far to the next', async () => {
    const world = await onActions();
    const id = await halfWay(world);
    world.actions.strike(world.runs()[0]!.jobs[0]!, 'timeout');
    expect(patchOf(await world.settled(id)).unidiffPatch).toMatch(/\+half[^]*\+rate/);
    expect(await world.told(id)).toContain('The job ran out of time');
  });

  test('is cancelled by an archive, which keeps its work, and by a delete', async () => {
    const world = await onActions();
    const { call, settled, runs, told, create, hold, started, actions } = world;
    const id = await halfWay(world);
    await call('POST', `sessions/${id}:archive`, {});
    expect(patchOf(await settled(id, 'PAUSED')).unidiffPatch).toContain('+half');
    await call('POST', `sessions/${id}:unarchive`, {});
    await settled(id);
    expect(await told(id)).not.toContain('another job');

    hold();
    const other = await create(TASK);
    await started(3);
    await call('DELETE', `sessions/${other}`);
    await actions.idle();
    expect(conclusions(runs())).toEqual(['cancelled', 'success', 'cancelled']);
  });

  test('is cancelled while its session waits out a fault', async () => {
    const { create, emulator, hold, sees, call, runs, settled, started, actions } =
      await onActions();
    hold();
    const id = await create(TASK);
    await started();
    await sees(id, 'is running');
    emulator.faults.add({ path: /runs$/, status: 401 });
    await settled(id, 'FAILED');
    await call('POST', `sessions/${id}:archive`, {});
    await actions.idle();
    expect(conclusions(runs())).toEqual(['cancelled']);
  });

  test('that fails before its turn names the step', async () => {
    const { create, settled, told, actions } = await onActions();
    actions.machineEnv.PATH = '/nowhere';
    const id = await create(TASK);
    await settled(id, 'FAILED');
    expect(await told(id)).toContain('The job failed at "Install jules-kit"');
  });
});
