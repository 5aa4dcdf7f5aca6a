import { unwrap } from '@jules-kit/core';
import { simulation } from '@jules-kit/e2e';
import { generatePatch } from '@jules-kit/emulator';
import {
  ArchiveSessionsHandler,
  ListSessionsHandler,
  ListSessionsInputSchema,
  PlanPruneHandler,
} from '@jules-kit/jules-client/internal';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const HOUR = 3_600_000;

describe('listing', () => {
  test.each([
    ['90m', 1],
    ['3h', 2],
    ['1w', 3],
    ['2027-01-04', 2],
    ['2027-01-04T09:30:00+02:00', 1],
  ])('since %s gives %i', async (since, count) => {
    const { emulator, client, clock } = await simulation();
    for (const hours of [200, 30, 2, 1])
      emulator.jules.addSession({ createTime: clock.now() - hours * HOUR });
    expect(unwrap(await new ListSessionsHandler(client).execute({ since })).sessions).toHaveLength(
      count,
    );
  });

  test.each([
    [1000, 2],
    [250_000, 3],
  ])('takes whole sessions with patches of %i bytes in %i pages', async (bytes, pages) => {
    const { emulator, client } = await simulation({ gzip: false });
    const patch = generatePatch(bytes);
    for (let index = 0; index < 70; index++) emulator.jules.addSession({ patch });
    const { sessions } = unwrap(await new ListSessionsHandler(client).execute({ detail: 'full' }));
    expect([sessions.length, emulator.log.totals().requests]).toEqual([70, pages]);
  });

  test('takes no text as a time that is not plainly one', () => {
    const texts = fc.string({
      unit: fc.constantFrom(...'0127-/:.TZ dhwm'.split('')),
      maxLength: 12,
    });
    const property = fc.property(texts, (since) => {
      const taken = ListSessionsInputSchema.safeParse({ since }).success;
      return !taken || /^(?:\d+[dhwm]|\d{4}-\d\d-\d\d)$/.test(since);
    });
    fc.assert(property, { seed: 4, numRuns: 2000 });
    expect(ListSessionsInputSchema.safeParse({ since: '2027-02-30' }).success).toBe(false);
  });
});

describe('pruning', () => {
  test('keeps a COMPLETED session that is working again or hides a question', async () => {
    const { emulator, client, clock } = await simulation();
    const done = emulator.jules.addSession();
    const asking = emulator.jules.addSession({
      activities: [{ agentMessaged: { agentMessage: 'Which?' } }],
    });
    const resumed = emulator.jules.addSession();
    clock.advance(48 * HOUR);
    emulator.jules.addActivity(resumed, { userMessaged: { userMessage: 'More' } });
    const plan = async (input: object) => {
      const { archive, kept } = unwrap(await new PlanPruneHandler(client).execute(input));
      return [archive, kept].map((entries) => entries.map(({ sessionId }) => sessionId));
    };
    expect(await plan({ state: ['COMPLETED'] })).toEqual([[done.id], [resumed.id, asking.id]]);
    expect(await plan({ olderThan: '1d' })).toEqual([[asking.id, done.id], [resumed.id]]);
  });

  test('stops archiving once the key is refused, and accounts for every session', async () => {
    const { emulator, client } = await simulation();
    const sessionIds = Array.from({ length: 40 }, () => emulator.jules.addSession().id);
    emulator.faults.add({ status: 401, skip: 5, times: 99 });
    const { archived, failed } = unwrap(
      await new ArchiveSessionsHandler(client).execute({ sessionIds }),
    );
    expect([archived.length, failed.length]).toEqual([5, 35]);
    expect(emulator.log.totals().requests).toBeLessThanOrEqual(13);
  });
});
