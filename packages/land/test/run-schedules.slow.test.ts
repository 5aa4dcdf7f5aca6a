import { clientFor, fastClock, tempFolder } from '@jules-kit/e2e';
import { RunHandler } from '@jules-kit/land';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { project } from './run-support.js';
import { failsWith, githubFor, runnerWith, REPO } from './support.js';

const CALL = fc.record({
  /** Counted in requests, like the start of an outage. */
  diesAt: fc.integer({ min: 1, max: 70 }),
  outage: fc.option(
    fc.record({ at: fc.nat(50), service: fc.constantFrom('jules', 'github', 'git') }),
  ),
  hasState: fc.constantFrom(true, true, false),
});
const SCHEDULES = fc.sample(
  fc.record({
    rounds: fc.array(fc.array(CALL, { minLength: 1, maxLength: 2 }), {
      minLength: 1,
      maxLength: 3,
    }),
    lost: fc.constantFrom(0, 0.2, 0.4),
    requestIds: fc.boolean(),
  }),
  { seed: 13, numRuns: Number(process.env.RUN_SCHEDULES ?? 8), unbiased: true },
);

test.each(SCHEDULES.map((schedule, seed) => ({ seed, ...schedule })))(
  'through kills, lost replies, outages and lost state, schedule $seed merges each task once',
  async ({ seed, rounds, lost, requestIds }) => {
    const clock = fastClock(60);
    const scripts = { a: {}, bug: { onMessage: { edits: { bug: null, fixed: 'x' } } }, later: {} };
    const { emulator, repository, folders, tasksWith } = await project(scripts, {
      clock,
      requestIds,
      workMs: 5000,
      listLagMs: 2000,
    });
    for (const method of ['POST', 'PUT'])
      for (const service of ['jules', 'github'])
        emulator.faults.add({ service, method, kind: 'lose-reply', probability: lost, seed });
    const input = {
      tasks: tasksWith({ later: { dependsOn: ['a'] } }),
      merge: true,
      test: 'check',
      intervalMs: 5000,
    };

    // Every write of the ledger asks the time first, so a process whose clock throws leaves what a
    // killed one does.
    const call = async ({ diesAt, outage, hasState }) => {
      const kill = new AbortController();
      const own = { ...clock, now: () => (kill.signal.throwIfAborted(), clock.now()) };
      let requests = 0;
      const remove = emulator.onRequest(() => {
        if (++requests === 2 * diesAt + (seed % 2)) kill.abort();
        if (requests !== 2 * outage?.at) return;
        void clock
          .sleep(60_000)
          .then(emulator.faults.add({ service: outage.service, times: Infinity }));
      });
      const services = {
        github: githubFor(emulator, own),
        jules: clientFor(emulator, { clock: own }),
        tests: runnerWith(failsWith(['bug'])).runner,
      };
      const stateDir = hasState ? folders.stateDir : tempFolder();
      const result = await new RunHandler(services, { ...folders, stateDir }).execute(input, {
        signal: kill.signal,
      });
      remove();
      return result;
    };
    for (const calls of rounds) await Promise.all(calls.map(call));

    expect(await call({ hasState: true })).toMatchObject({ data: { status: 'complete' } });
    expect(
      emulator.jules
        .sessions()
        .map(({ task, messages }) => `${task.title} ${messages.length}`)
        .sort(),
    ).toEqual(['a 0', 'bug 1', 'later 0']);
    expect(emulator.github.pulls(REPO).map(({ state }) => state)).toEqual(Array(3).fill('merged'));
    expect(Object.keys(await repository.files()).sort()).toEqual([
      'a',
      'fixed',
      'later',
      'price.txt',
    ]);
  },
);
