import { unwrap } from '@jules-kit/core';
import { RunHandler } from '@jules-kit/land';
import { countedRequests, inSimulation, REPO, type Simulation } from './play.js';
import { LONG_DAY, MINUTE } from './workload.js';

const GOOD = { ...LONG_DAY, sharing: 0, failing: 0, paired: 0 };

async function runAll({ services, folders, day }: Simulation, options: object): Promise<void> {
  const tasks = [...day.scripts.keys()].map((title) => ({ title, prompt: title, source: REPO }));
  const input = { tasks, test: 'check', merge: true, ...options };
  const { status } = unwrap(await new RunHandler(services, folders).execute(input));
  if (status !== 'complete') throw new Error('Not every task was merged.');
}

/** All that a run of 300 good tasks asks of Jules, with 15 slots and a poll each minute. */
export function julesRequestsOfRun(): Promise<number> {
  return inSimulation({ ...GOOD, tasks: 300 }, '', async (simulation) => {
    await runAll(simulation, { maxRunning: 15, intervalMs: MINUTE });
    return simulation.emulator.log.list({ service: 'jules' }).length;
  });
}

/** What counts at GitHub from the start of a run of 30 tasks until their checks pass, half an hour after the last. */
export function requestsWhileChecksRun(): Promise<number> {
  return inSimulation({ ...GOOD, tasks: 30 }, '', async (simulation) => {
    const { emulator, clock } = simulation;
    const { github } = emulator;
    emulator.repository(REPO).rules = { main: { requiredChecks: ['ci'] } };
    const over = new AbortController();
    const running = runAll(simulation, {});
    const measure = async (): Promise<number> => {
      while (github.pulls(REPO).length < 30) await clock.sleep(MINUTE, over.signal);
      await clock.sleep(30 * MINUTE, over.signal);
      const counted = countedRequests(emulator);
      const pass = (): void => {
        for (const pull of github.pulls(REPO).filter(({ state }) => state === 'open'))
          github.setCheck(pull, { name: 'ci', conclusion: 'success' });
      };
      pass();
      // The integration pull request needs its check too.
      emulator.onRequest(({ method, path }, phase) => {
        if (phase === 'after' && method === 'POST' && path.endsWith('/pulls')) pass();
      });
      return counted;
    };
    const [counted] = await Promise.all([measure(), running.finally(() => over.abort())]);
    return counted;
  });
}
