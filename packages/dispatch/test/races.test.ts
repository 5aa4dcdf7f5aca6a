import { KitError } from '@jules-kit/core';
import { Ledger } from '@jules-kit/dispatch';
import { tempFolder, testClock } from '@jules-kit/e2e';
import { expect, test } from 'vitest';

/**
 * Runs `work` in two ledgers on one folder, once for each point at which the second can cut in.
 * The ledger asks the time between each read and the write that rests on it, so a rival that
 * starts from the clock lands where otherwise only another process could.
 */
async function atEveryStep(scenario) {
  for (let step = 0; ; step++) {
    const [folder, clock] = [tempFolder(), testClock()];
    const open = (now = () => clock.now()) =>
      new Ledger(folder, { account: 'a', clock: { ...clock, now } });
    const { work, check } = await scenario(open);
    let [reads, rival] = [0, undefined];
    const first = await work(
      open(() => {
        if (reads++ === step) rival = work(open());
        return clock.now();
      }),
    );
    if (!rival) return expect(step).toBeGreaterThan(3);
    check(first, await Promise.resolve(rival));
  }
}

function service() {
  const made: string[] = [];
  const effect = {
    exclusive: true,
    send: async (beforeSend) => {
      await beforeSend();
      made.push(`session ${made.length}`);
      return { id: made.at(-1) };
    },
    recover: async () => made[0] && { id: made[0] },
  };
  return { made, effect };
}

test('two processes that open the same tasks get one batch', () =>
  atEveryStep((open) => ({
    work: ({ batches }) =>
      batches.open({
        fingerprints: ['a', 'b'],
        label: '',
        again: true,
        hasSession: () => false,
        hasEnded: () => true,
      }),
    check: (first, second) => expect([first, second]).toEqual([...open().batches.all(), first]),
  })));

test.each([
  ['is new', undefined],
  ['was lost on its way', (beforeSend) => beforeSend()],
  ['lost its reply', (beforeSend, effect) => effect.send(beforeSend)],
])('two processes make one session for a key that %s', (_what, earlier) =>
  atEveryStep(async (open) => {
    const { made, effect } = service();
    const send = async (beforeSend) => {
      await earlier(beforeSend, effect);
      throw new KitError('OUTCOME_UNKNOWN', 'Lost');
    };
    if (earlier)
      await expect(open().once.perform('key', { ...effect, send })).rejects.toThrow('Lost');
    return {
      work: async ({ once }) => (await once.perform('key', effect)).receipt.id,
      check: (first, second) => expect([first, second]).toEqual([...made, 'session 0']),
    };
  }),
);
