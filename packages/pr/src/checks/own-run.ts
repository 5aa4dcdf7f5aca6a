import type { Environment } from '@jules-kit/core';
import * as z from 'zod';
import { ignoreInaccessible } from '../github/errors.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { readJobs } from './read-runs.js';
import type { Run } from './run.js';

export const OwnRunSchema = z.strictObject({
  runId: z.int().positive().describe('GITHUB_RUN_ID'),
  job: z.string().optional().describe('GITHUB_JOB'),
  runner: z.string().optional().describe('RUNNER_NAME'),
});

/** The Actions job that this program runs in. */
export type OwnRun = z.infer<typeof OwnRunSchema>;

/** Undefined outside GitHub Actions. */
export function ownRunOf(env: Environment): OwnRun | undefined {
  const { GITHUB_RUN_ID: id, GITHUB_JOB: job, RUNNER_NAME: runner } = env;
  return OwnRunSchema.safeParse({
    runId: Number(id),
    job: job || undefined,
    runner: runner || undefined,
  }).data;
}

/**
 * The check runs of the job that this program runs in, without the other jobs of its workflow run.
 * It goes by the runner first, since `GITHUB_JOB` is the check's name only if the job has no `name`.
 */
export async function findOwnJobs(
  api: RepositoryApi,
  runs: Run[],
  { runId, job, runner }: OwnRun,
): Promise<Run[]> {
  const running = runs.filter((run) => run.workflowRunId === runId && run.status === 'in_progress');
  if (running.length <= 1 || (!job && !runner)) return running;
  const jobs = runner ? await readJobs(api, runId).catch(ignoreInaccessible) : undefined;
  const onRunner = running.filter(({ id }) =>
    jobs?.some((each) => each.id === id && each.runner_name === runner),
  );
  if (onRunner.length === 1) return onRunner;
  // A reusable workflow adds its caller before the name, and a matrix adds its values after.
  const keyOf = (name: string): string => name.replace(/^.* \/ | \(.*\)$/g, '').toLowerCase();
  return running.filter(({ name }) => keyOf(name) === job?.toLowerCase());
}
