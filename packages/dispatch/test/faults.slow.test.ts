import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { DispatchHandler, expandBatches } from '@jules-kit/dispatch/internal';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { account, CREATE, DEFAULTS, task } from './support.js';

const MAX_ROUNDS = 25;

const processes = fc.record({
  diesAt: fc.option(fc.integer({ min: 1, max: 250 }), { freq: 4 }),
  parallel: fc.integer({ min: 1, max: 5 }),
  wait: fc.boolean(),
  reversed: fc.boolean(),
});

const schedules = fc.sample(
  fc.record({
    // Few names, so that many batches hold equal tasks.
    names: fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 3, maxLength: 6 }),
    rounds: fc.array(fc.array(processes, { minLength: 1, maxLength: 2 }), {
      minLength: 2,
      maxLength: 4,
    }),
    concurrentLimit: fc.constantFrom(2, 3, Infinity),
    listLagMs: fc.constantFrom(0, 4000),
    lost: fc.constantFrom(0, 0.2, 0.5),
    throttled: fc.constantFrom(0, 0.3),
    outageAt: fc.option(fc.nat(30)),
  }),
  { seed: 2027, numRuns: 200, unbiased: true },
);

test.each(schedules.map((schedule, seed) => ({ seed, ...schedule })))(
  'schedule $seed ends with one session for each task',
  async ({ seed, names, rounds, concurrentLimit, listLagMs, lost, throttled, outageAt }) => {
    const { emulator, clock, connect, prompts } = await account({
      workMs: 20_000,
      concurrentLimit,
      listLagMs,
    });
    emulator.faults.add({ ...CREATE, kind: 'lose-reply', probability: lost, seed });
    emulator.faults.add({ ...CREATE, kind: 'drop', probability: lost / 2, seed });
    emulator.faults.add({ status: 429, probability: throttled, seed });
    if (outageAt !== null) emulator.faults.add({ skip: outageAt, times: 25 });
    const tasks = names.map((name) => task(name, { autoMode: 'NONE' }));

    // Every read and write of the ledger asks the time first, so a process whose clock has begun
    // to throw records and sends nothing more, as after a kill. Its requests in flight still arrive.
    const run = async ({ diesAt, reversed, ...options }) => {
      let steps = diesAt ?? Infinity;
      const now = () => {
        if (--steps < 0) throw new Error('killed');
        return clock.now();
      };
      const { client, ledger } = connect({
        clock: { now, sleep: (ms, signal) => clock.sleep(ms, signal) },
        retries: 2,
      });
      const input = { ...options, tasks: reversed ? tasks.toReversed() : tasks };
      const result = await new DispatchHandler(client, ledger, DEFAULTS).execute(input);
      const effects = join(ledger.folder, 'effects.jsonl');
      if (steps < 0 && existsSync(effects))
        appendFileSync(effects, '\n{"v":1,"at":17,"set":[["batch-');
      return result.data?.summary.dispatched === tasks.length ? [result.data.results] : [];
    };

    const steady = [{ diesAt: null, parallel: 3, wait: true, reversed: false }];
    // A process can die in its wait with everything sent. To send again then is to ask for more.
    const { ledger } = connect();
    const isDispatched = () => ledger.batches.all().some(({ finishedAt }) => finishedAt);
    let finished = [];
    for (let round = 0; !isDispatched() && round < MAX_ROUNDS; round++) {
      finished = (await Promise.all((rounds[round] ?? steady).map(run))).flat();
      clock.advance(5000);
    }

    const sessions = emulator.jules.sessions();
    expect(prompts()).toEqual(tasks.map(({ prompt }) => prompt).sort());
    expect(expandBatches(ledger, ['last']).sessionIds.sort()).toEqual(
      sessions.map(({ id }) => id).sort(),
    );
    for (const results of finished) {
      const reported = results.map(({ sessionId, title }) => `${sessionId} ${title}`);
      expect(reported.sort()).toEqual(sessions.map(({ id, title }) => `${id} ${title}`).sort());
    }
  },
);
