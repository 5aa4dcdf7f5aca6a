import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isKitError, toFailure } from '@jules-kit/core/internal';
import { ignoreLeftovers, LocalRepository, type PreparedCheckout } from '@jules-kit/git/internal';
import { CONFIG_FILE, MISSPELT_FILE, readProjectConfig } from '@jules-kit/project/internal';
import { progress } from '../session/activities.js';
import type { Checkout } from '../session/state.js';
import { baseOf, runCommands, type Source } from './commands.js';
import { type Job, reasonOf } from './job.js';

const MAX_LEFTOVERS = 20;

/** The base's commands. Call it only on a checkout in which nothing has run. */
export async function readCommands(
  job: Job,
  { start, baseTip }: PreparedCheckout,
): Promise<Checkout['commands']> {
  const { stored, signal } = job;
  const has = (name: string): boolean => existsSync(join(stored.folders.checkout, name));
  // With no config file in a checkout of the base, skip three git calls.
  if (start === baseTip && ![CONFIG_FILE, MISSPELT_FILE].some(has)) return undefined;
  try {
    const { setup, test } = await LocalRepository.use(
      stored.folders.checkout,
      (git) => readProjectConfig(git, baseTip),
      signal,
    );
    return { setup, test };
  } catch (error) {
    // The task may be to correct that file.
    if (!isKitError(error, 'VALIDATION')) throw error;
    job.record(progress(`Nothing is set up or tested. ${reasonOf(toFailure(error))}`));
    return undefined;
  }
}

/** Runs the base's `setup` in a fresh checkout, and keeps what it leaves there out of the work. */
export async function setUp(job: Job, source: Source, checkout: Checkout): Promise<Checkout> {
  const { stored, signal } = job;
  const { folders } = stored;
  const { exitCode } = await runCommands(job, 'Running the set-up', {
    checkOut: async () => checkout.tree,
    base: baseOf(source, checkout.baseTip),
    setup: checkout.commands?.setup,
    folders,
  });
  if (exitCode !== 0) job.record(progress('The set-up failed. The agent starts all the same'));
  const sandbox = await job.setup.sandbox();
  const leftovers = await ignoreLeftovers({
    folder: folders.checkout,
    confine: (argv, env) => sandbox.start({ argv, env, folders, network: false }),
    checkout,
    signal,
  });
  const ran = { passed: exitCode === 0, leftovers: leftovers.slice(0, MAX_LEFTOVERS) };
  return { ...checkout, setupRun: ran };
}
