import { digest, invalid } from '@jules-kit/core/internal';
import type { TestRunner } from './runners.js';

/** Runs up to `jobs` tests at once, each on the least busy of some equivalent runners. */
export function pooledTests(runners: TestRunner[], jobs = runners.length): TestRunner {
  const [first] = runners;
  if (!first) throw invalid('A pool needs at least one runner.');
  if (!Number.isInteger(jobs) || jobs < 1) throw invalid('"jobs" takes a whole number from 1.');
  const loads = runners.map((runner) => ({ runner, running: 0 }));
  return {
    key: runners.length === 1 ? first.key : digest(runners.map(({ key }) => key).sort()),
    jobs,
    pushes: runners.some(({ pushes }) => pushes),
    advice: first.advice,
    run: async (job) => {
      const chosen = loads.reduce((least, next) => (next.running < least.running ? next : least));
      chosen.running++;
      return chosen.runner.run(job).finally(() => chosen.running--);
    },
  };
}
