import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { clientFor, collect, simulation, tempFolder } from '@jules-kit/e2e';
import { generatePatch } from '@jules-kit/emulator';
import {
  describeActivity,
  findPatch,
  GetPlanHandler,
  InteractHandler,
} from '@jules-kit/jules-client';
import { describe, expect, it } from 'vitest';

const interact = async (client, sessionId, more = {}) =>
  unwrap(await new InteractHandler(client).execute({ sessionId, ...more }));
const idsOf = (activities) => activities.map(({ id }) => id);
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith('.json'));

describe('the activity log', () => {
  it.each([10, 250, 999])('gives the newest %i, oldest first', async (count) => {
    const { emulator, client } = await simulation();
    const { id } = emulator.jules.addSession({ activities: 300, patch: generatePatch(500) });
    const all = await collect(client.activities(id));
    expect(idsOf(await client.logs.recent({ id }, { count }))).toEqual(idsOf(all.slice(-count)));
    expect(await client.logs.recent({ id }, { count, full: true })).toEqual(all.slice(-count));
  });

  it.each([20_000, 1])(
    'is read once, then by what is new, in another process too (%i ms apart)',
    async (activityGapMs) => {
      const cacheDir = tempFolder();
      const { emulator, client, clock } = await simulation({}, { cacheDir });
      const { id } = emulator.jules.addSession({
        state: 'IN_PROGRESS',
        activities: 1000,
        activityGapMs,
        patch: generatePatch(9000),
      });
      const first = await interact(client, id);
      expect(first).toMatchObject({ activityTotal: 1000, plan: { steps: expect.any(Array) } });
      expect(emulator.log.totals().bytes).toBeLessThan(400_000);

      emulator.log.reset();
      clock.advance(10);
      emulator.jules.addActivity(id, { agentMessaged: { agentMessage: 'Nearly there' } });
      const second = await interact(clientFor(emulator, { cacheDir, clock }), id, {
        activityCount: 3,
      });
      expect(second).toMatchObject({
        activityTotal: 1001,
        plan: first.plan,
        activities: [{}, {}, { message: 'Nearly there' }],
      });
      expect(emulator.log.totals().requests).toBe(2);
    },
  );

  it.each([
    ['at an even pace', (index) => index * 20_000, {}],
    ['many in each instant', (index) => Math.floor(index / 70) * 1000, {}],
    ['with a long pause', (index) => index * 1000 + (index > 900 ? 80_000_000 : 0), {}],
    ['where the filter is refused', (index) => index * 20_000, { refuseTimeFilter: true }],
  ])('is read in slices as it would be in order: %s', async (_, timeOf, settings) => {
    const { emulator, client, clock } = await simulation(settings);
    const createTime = clock.now() - timeOf(1234);
    const activities = Array.from({ length: 1234 }, (_, index) => ({
      createTime: createTime + timeOf(index),
      ...(index % 300 === 0
        ? { planGenerated: { plan: { id: `${index}` } } }
        : { progressUpdated: {} }),
    }));
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS', createTime, activities });
    const log = await client.logs.read({ id });
    const requests = emulator.log.list();
    const all = emulator.jules.session(id).activities;
    expect(log).toMatchObject({ whole: true, total: 1234 });
    expect(idsOf(log.recent)).toEqual(idsOf(all.slice(-100)));
    expect(log.latest.plan.planGenerated.plan.id).toBe('1200');
    expect(requests.filter(({ query }) => query.filter?.includes('<')).length).toBeGreaterThan(3);
    expect(requests.length).toBeLessThan(settings.refuseTimeFilter ? 50 : 28);
  });

  it('reads only its end when the last half hour holds too few', async () => {
    const { emulator, client } = await simulation();
    const { id } = emulator.jules.addSession({ activities: 3000 });
    emulator.jules.setState(id, 'COMPLETED');
    expect(await client.logs.recent(await client.getSession(id), { count: 100 })).toHaveLength(100);
    expect(emulator.log.totals().requests).toBeLessThan(6);
  });

  it('counts an activity that appears late with an earlier time', async () => {
    const { emulator, client, clock } = await simulation();
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS', activities: 30 });
    await interact(client, id);
    emulator.jules.addActivity(id, {
      progressUpdated: { title: 'Late' },
      createTime: clock.now() - 5000,
    });
    expect((await interact(client, id)).activityTotal).toBe(31);
  });

  it('is stored privately, by account and without patches, and is rebuilt when damaged', async () => {
    const cacheDir = tempFolder();
    const { emulator, client, clock } = await simulation({ refuseMasks: true }, { cacheDir });
    const { id } = emulator.jules.addSession({ activities: 20, patch: generatePatch(9000) });
    await interact(client, id);
    const [file] = filesIn(cacheDir);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(file).toContain(client.account);
    expect(readFileSync(file, 'utf8')).not.toContain('unidiffPatch');
    for (const damage of ['{"whole":tr', '{"whole":true,"recent":7}']) {
      writeFileSync(file, damage);
      expect((await interact(clientFor(emulator, { cacheDir, clock }), id)).activityTotal).toBe(20);
    }
    const blocked = clientFor(emulator, { cacheDir: join(file, 'under-a-file'), clock });
    expect((await interact(blocked, id)).activityTotal).toBe(20);
  });

  it('describes untitled and unknown kinds, and keeps their data', async () => {
    const { emulator, client } = await simulation();
    const activities = [
      { progressUpdated: {} },
      { userMessaged: { userMessage: 'Hi' } },
      { critiqueAdded: { score: 3 } },
    ];
    const { id } = emulator.jules.addSession({ state: 'IN_PROGRESS', activities });
    const recent = await client.logs.recent({ id }, { count: 10 });
    expect(recent.map(describeActivity)).toEqual(['Working', 'Hi', '(critiqueAdded)']);
    expect(recent[2].critiqueAdded).toEqual({ score: 3 });
  });

  it('gives the latest plan, or null', async () => {
    const { emulator, client } = await simulation();
    const planned = (id) => ({ planGenerated: { plan: { id } } });
    const activities = [
      planned('old'),
      planned('new'),
      ...Array.from({ length: 300 }, () => ({ progressUpdated: {} })),
    ];
    const planOf = async (seed) =>
      unwrap(
        await new GetPlanHandler(client).execute({ sessionId: emulator.jules.addSession(seed).id }),
      ).plan;
    expect(await planOf({ activities })).toEqual({ id: 'new', steps: [] });
    expect(await planOf({ activities: [] })).toBeNull();
  });
});

describe('finding a patch', () => {
  it.each([
    [{}, { from: 'outputs', stale: false }],
    [{ emptyOutputs: true }, { from: 'activities', stale: false }],
    [
      { emptyOutputs: true, patchless: true },
      { from: 'activities', stale: true },
    ],
  ])('with %o gives it %o', async (settings, expected) => {
    const { emulator, client } = await simulation({
      repositories: { 'acme/shop': {} },
      ...settings,
    });
    const session = await emulator.jules.runSession({ repo: 'acme/shop' });
    const baseCommitId = await emulator.repository('acme/shop').head('main');
    expect(await findPatch(client, session.id)).toMatchObject({
      ...expected,
      unidiffPatch: session.patch,
      baseCommitId,
    });
  });

  it('downloads it once, however often the log repeats it', async () => {
    const { emulator, client } = await simulation({ emptyOutputs: true });
    const { id } = emulator.jules.addSession({
      activities: 200,
      patch: generatePatch(100_000),
      baseCommitId: 'a'.repeat(40),
    });
    expect((await findPatch(client, id))?.from).toBe('activities');
    expect(emulator.log.totals().bytes).toBeLessThan(200_000);
    expect(await findPatch(client, emulator.jules.addSession().id)).toBeUndefined();
  });
});
