import { join } from 'node:path';
import { invalid } from '@jules-kit/core/internal';
import type { RunJob } from '@jules-kit/endpoint-runner';
import { prepareCheckout } from '@jules-kit/git';
import { progress } from '../session/activities.js';
import type { TestResult } from '../session/events.js';
import { sourceOf } from './checkout.js';
import { baseOf, makeFolders, runCommands } from './commands.js';
import { type Job, obstacleOf } from './job.js';

/**
 * Tests the saved work in a checkout of its own, as a landing would: nothing that the agent left
 * outside its patch can help, and nothing that the tests write can reach the patch.
 */
export async function testWork(job: Job): Promise<TestResult> {
  const { stored, setup } = job;
  const { source: origin, checkout, work, tested } = stored.state;
  if (!origin || !work || !checkout?.baseBranch) throw invalid('There is no work to test.');
  const source = await sourceOf(job, origin.repo, checkout.baseBranch);
  const base = baseOf(source, work.base);
  const commands = { base, setup: checkout.commands?.setup, command: checkout.commands?.test };
  const checkOut: RunJob['checkOut'] = async ({ path, folders }, signal) => {
    await makeFolders(folders);
    await prepareCheckout({
      folders: { ...folders, trusted: join(path, 'trusted.git') },
      branch: checkout.branch,
      remoteBranch: false,
      saved: { head: work.head, pack: await stored.packOf(work) },
      mergeBase: false,
      identity: await setup.identity(),
      source,
      signal,
    });
    return work.head;
  };

  const { exitCode, failure, log } = await runCommands(job, 'Running the tests', {
    ...commands,
    checkOut,
  });
  if (exitCode === 0) return { type: 'tests_passed' };
  if (failure === 'setup') return { type: 'tests_not_run' };
  const wasTried = tested?.result === 'fixing' && tested.base === work.base;
  const control = wasTried
    ? undefined
    : await runCommands(job, 'Running the tests on the base, to compare', {
        ...commands,
        checkOut: base.checkOut,
      }).catch((error: unknown) => {
        const obstacle = obstacleOf(error, job.signal);
        if (obstacle.type !== 'failed') throw error;
        // The work has failed its tests all the same.
        job.record(progress(obstacle.reason));
        return undefined;
      });
  return { type: 'tests_failed', exitCode, log, baseFails: control?.failure === 'command' };
}
