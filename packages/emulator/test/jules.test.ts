import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { SHOP, setUp } from './support.js';

const query = (fields: Record<string, string>) => new URLSearchParams(fields).toString();

describe('input', () => {
  test.each([
    ['POST /sessions', { session: { prompt: 'x' } }, 400],
    ['POST /sessions', {}, 400],
    ['POST /sessions', { prompt: 'x', automationMode: 'MANUAL' }, 400],
    ['POST /sessions', { prompt: 'x', sourceContext: { source: SHOP.source } }, 400],
    [
      'POST /sessions',
      { prompt: 'x', sourceContext: { ...SHOP, source: 'sources/github/a/b' } },
      404,
    ],
    ['POST /sessions/1:sendMessage', { message: 'x' }, 400],
    ['POST /sessions/1:approvePlan', null, 400],
    ['POST /sessions/1:cancel', {}, 404],
    ['GET /sessions/2', undefined, 404],
    ['GET /sessions/%', undefined, 400],
    ['GET /sessions/1/activities?createTime=2027-01-01T00:00:00Z', undefined, 400],
    ['GET /sessions?filter=state=FAILED', undefined, 400],
    ['GET /sessions?pageSize=-1', undefined, 400],
    ['GET /sessions?pageToken=x', undefined, 400],
    ['GET /sessions?fields=sessions(nome)', undefined, 400],
    ['GET /sessions?fields=sessions(name', undefined, 400],
  ])('%s with %j is refused', async (route, body, code) => {
    const { emulator, jules } = await setUp({ repositories: { 'acme/shop': {} } });
    emulator.jules.addSession({ id: '1' });
    expect((await jules(route, body)).body.error.code).toBe(code);
    expect(emulator.jules.sessions()).toHaveLength(1);
  });

  test('any mask or filter gets an answer or a 400', async () => {
    const { emulator, jules } = await setUp();
    emulator.jules.addSession({ id: '1' });
    const words = [
      'activities',
      'id',
      'create_time',
      '__proto__',
      '"2027-01-01T00:00:00Z"',
      ' OR ',
      ' AND ',
    ];
    const text = fc.string({ unit: fc.constantFrom(...words, ...'(),./*><:"= '.split('')) });
    const property = fc.asyncProperty(
      fc.constantFrom('fields', 'filter'),
      text,
      async (name, value) => {
        const { status } = await jules(`GET /sessions/1/activities?${query({ [name]: value })}`);
        expect([200, 400]).toContain(status);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('lists', () => {
  test('sessions come newest first, at most 100 a page, each exactly once', async () => {
    const { emulator, jules } = await setUp();
    expect((await jules('GET /sessions')).body).toEqual({});
    const ids = Array.from({ length: 150 }, () => emulator.jules.addSession({ createTime: 5 }).id);
    expect((await jules('GET /sessions')).body.sessions).toHaveLength(30);
    const first = (await jules('GET /sessions?pageSize=500')).body;
    const last = (await jules(`GET /sessions?pageSize=500&pageToken=${first.nextPageToken}`)).body;
    expect([...first.sessions, ...last.sessions].map(({ id }) => id)).toEqual(ids.toReversed());
    expect(last).not.toHaveProperty('nextPageToken');
  });

  test('archived, deleted and lagging sessions are left out', async () => {
    const { emulator, jules, create, advance } = await setUp({ listLagMs: 500 });
    emulator.jules.addSession({ archived: true });
    await jules(`DELETE /${emulator.jules.addSession().name}`);
    await create();
    const count = async (filter = '') =>
      (await jules(`GET /sessions?${query({ filter })}`)).body.sessions?.length;
    expect([await count(), await count('archived = true')]).toEqual([undefined, 1]);
    advance(500);
    expect([await count(), await count('archived = true OR archived = false')]).toEqual([1, 2]);
  });

  test('the time filter is exclusive to the nanosecond, and page tokens are inclusive', async () => {
    const { emulator, jules } = await setUp();
    const times = ['00Z', '00.000000001Z', '00.500Z'].map((end) => `2027-01-01T00:00:${end}`);
    const activities = times.map((createTime, index) => ({ createTime, id: `${index}` }));
    const { name } = emulator.jules.addSession({ activities });
    const ids = async (fields: Record<string, string>) =>
      (await jules(`GET /${name}/activities?${query(fields)}`)).body.activities
        ?.map(({ id }: { id: string }) => id)
        .join('');
    const after = `create_time > "${times[0]}"`;
    expect(await ids({ filter: after })).toBe('12');
    expect(
      await ids({ filter: `create_time:* OR ${after} AND (create_time < "${times[2]}")` }),
    ).toBe('01');
    expect(await ids({ pageToken: `${Date.parse(times[2]!)}000000` })).toBe('2');
    emulator.configure({ refuseTimeFilter: true });
    expect((await jules(`GET /${name}/activities?${query({ filter: after })}`)).status).toBe(400);
  });

  test('a generated log is in order and ends by now', async () => {
    const { emulator, now } = await setUp();
    for (const createTime of [undefined, now() - 1000, now()]) {
      const { activities } = emulator.jules.addSession({ activities: 300, createTime });
      expect(new Set(activities.map((activity) => activity.createTime)).size).toBe(300);
      expect(activities.at(-1)).toHaveProperty('sessionCompleted');
      expect(Date.parse(activities.at(-1)!.createTime)).toBe(now());
    }
  });

  test('sources are those that are connected', async () => {
    const { emulator, jules } = await setUp();
    emulator.addSource('acme/hidden', { connected: false });
    const { source } = emulator.addSource('acme/thin', { branches: ['dev'] });
    const { nextPageToken } = (await jules('GET /sources?pageSize=1')).body;
    const only = { sources: [{ name: source }] };
    expect((await jules(`GET /sources?pageToken=${nextPageToken}`)).body).toMatchObject(only);
    expect((await jules(`GET /sources?filter=name=${source}`)).body).toMatchObject(only);
    expect((await jules(`GET /${source}`)).body.githubRepo.branches).toHaveLength(2);
    expect((await jules('GET /sources/github/acme/hidden')).status).toBe(404);
  });
});

test('a mask keeps only what it names, the page token included', async () => {
  const { emulator, jules } = await setUp();
  const outputs = [{ changeSet: { source: 's' } }, { pullRequest: { url: 'u', title: 't' } }];
  for (const id of ['1', '2']) emulator.jules.addSession({ id, outputs });
  const fields = 'sessions(id,outputs/pullRequest.url),sessions/state';
  expect((await jules(`GET /sessions?pageSize=1&prettyPrint=false&fields=${fields}`)).text).toBe(
    '{"sessions":[{"state":"COMPLETED","outputs":[{},{"pullRequest":{"url":"u"}}],"id":"2"}]}',
  );
});

test('waiting sessions hold slots until archived; the daily quota rolls', async () => {
  const { jules, create, advance } = await setUp({
    concurrentLimit: 1,
    dailyLimit: 2,
    planLapseMs: Infinity,
  });
  const attempt = async () => (await jules('POST /sessions', { prompt: 'x' })).body.error?.status;
  const id = await create({ requirePlanApproval: true });
  advance(1000);
  expect(await attempt()).toBe('FAILED_PRECONDITION');
  await jules(`POST /sessions/${id}:archive`);
  expect(await attempt()).toBeUndefined();
  advance(1000);
  expect(await attempt()).toBe('FAILED_PRECONDITION');
  advance(86_400_000);
  expect(await attempt()).toBeUndefined();
});
