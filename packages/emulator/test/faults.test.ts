import { generatePatch } from '@jules-kit/emulator';
import { expect, test } from 'vitest';
import { setUp } from './support.js';

test.each([
  [{ status: 429 }, 429, 0],
  [{ kind: 'drop' }, 'broken', 0],
  [{ kind: 'html', status: 502 }, 502, 0],
  [{ kind: 'lose-reply' }, 'broken', 1],
  [{ kind: 'lose-reply', status: 503 }, 503, 1],
  [{ kind: 'cut-body' }, 'broken', 1],
  [{ kind: 'slow-body', delayMs: 5 }, 200, 1],
] as const)('%j gives %s and %i sessions, once', async (fault, outcome, sessions) => {
  const { emulator, jules } = await setUp();
  emulator.faults.add({ service: 'jules', method: 'POST', path: '/sessions', ...fault });
  const create = () =>
    jules('POST /sessions', { prompt: 'x' }).then(
      ({ status }) => status,
      () => 'broken',
    );
  expect((await jules('GET /sessions')).status).toBe(200);
  expect(await create()).toBe(outcome);
  expect(emulator.jules.sessions()).toHaveLength(sessions);
  expect(await create()).toBe(200);
});

test('a request can hang until the emulator closes', async () => {
  const { emulator, jules } = await setUp();
  emulator.faults.add({ kind: 'hang' });
  const arrived = new Promise((resolve) => emulator.onRequest(resolve));
  const outcome = jules('GET /sessions').catch(() => 'cut off');
  await arrived;
  await jules('GET /sessions');
  expect(emulator.log.list().map(({ status }) => status)).toEqual([0, 200]);
  await emulator.close();
  expect(await outcome).toBe('cut off');
});

test('a page can lead back to itself', async () => {
  const { emulator, jules, github } = await setUp();
  emulator.jules.addSession();
  emulator.faults.add({ kind: 'repeat-page-token', times: Infinity });
  const { body } = await jules('GET /sessions');
  expect((await jules(`GET /sessions?pageToken=${body.nextPageToken}`)).body).toEqual(body);
  const { headers } = await github('GET /repos/acme/shop/pulls');
  expect(headers.get('link')).toContain('page=1>; rel="next"');
});

test('a seed decides which requests a probable fault strikes', async () => {
  const statuses = async (seed: number) => {
    const { emulator, jules } = await setUp();
    emulator.faults.add({ probability: 0.5, seed, skip: 4 });
    for (let count = 0; count < 20; count++) await jules('GET /sessions');
    return emulator.log.list().map(({ status }) => status);
  };
  const first = await statuses(1);
  expect(first.indexOf(503)).toBeGreaterThanOrEqual(4);
  expect(await statuses(1)).toEqual(first);
  expect(await statuses(2)).not.toEqual(first);
});

test('hooks run on both sides of the handling', async () => {
  const { emulator, create } = await setUp();
  const seen: string[] = [];
  const remove = emulator.onRequest((_request, phase) =>
    seen.push(`${phase} ${emulator.jules.sessions().length}`),
  );
  await create();
  remove();
  await create();
  expect(seen).toEqual(['before 0', 'after 1']);
});

test('replies are delayed, labelled, compressed and counted', async () => {
  const { emulator, jules, github } = await setUp({ latencyMs: 50 });
  emulator.jules.addSession({ patch: generatePatch(9000) });
  const start = performance.now();
  const { text, headers } = await jules('GET /sessions');
  expect(performance.now() - start).toBeGreaterThan(45);
  await github('GET /user');
  expect(headers.get('date')).toBe('Mon, 04 Jan 2027 09:00:00 GMT');
  expect(headers.get('x-simulation')).toContain('not Jules');
  const totals = emulator.log.totals('jules');
  const wireBytes = Number(headers.get('content-length'));
  expect(totals).toEqual({ requests: 1, bytes: text.length, wireBytes });
  expect(wireBytes).toBeLessThan(text.length / 2);
  emulator.log.reset();
  expect(emulator.log.totals().requests).toBe(0);
});
