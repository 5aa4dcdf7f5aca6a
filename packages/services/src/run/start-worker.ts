import { join } from 'node:path';
import {
  abortable,
  KitError,
  type Result,
  startInBackground,
  unwrap,
} from '@jules-kit/core/internal';
import type { RetryInput, StartedRun, TaskDefaults } from '@jules-kit/dispatch/internal';
import type * as z from 'zod';
import type { ServiceContext } from '../context.js';
import type { SavedExtraSchema } from './flags.js';

export type { StartedRun };

export interface RunJob {
  /** For `RunHandler`, for `IssueRunHandler` if it has `issues`, or for `DispatchHandler`. */
  input: object;
  kind?: 'run' | 'batch';
  defaults?: TaskDefaults;
  /** From `RetryHandler.prepare`. */
  retry?: RetryInput;
  /** Saved with the run. The worker tests with its `flags`, and works in its `folder`. */
  extra: z.input<typeof SavedExtraSchema>;
}

/** Starts a process that outlives this one. Resolves once the run's checks have passed. */
export async function startRunWorker(
  { env, folders, program }: ServiceContext,
  message: RunJob,
  signal?: AbortSignal,
): Promise<StartedRun> {
  const logFile = join(folders.state, 'run-workers.log');
  const args = program.work;
  const starting = startInBackground({ args, cwd: process.cwd(), env, logFile, message });
  const said = await abortable(starting, signal);
  if (said) return unwrap(said as Result<StartedRun>);
  throw new KitError('WORKER_FAILED', 'The process for the run ended before the run began.', {
    suggestion: `See ${logFile}.`,
  });
}
