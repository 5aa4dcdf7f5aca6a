import { ignoreInaccessible } from '../github/errors.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { readCheckRuns, readJobRuns, readUnstartedSuites, workflowRunReader } from './read-runs.js';
import { currentRuns, type Run, supersedes } from './run.js';
import type { ReportedCheck } from './summarize.js';

interface HeadReport {
  head: string;
  runs: Run[];
  statuses: ReportedCheck[];
  /** The token may not read check runs, or statuses. */
  partial: boolean;
}

async function readStatuses(api: RepositoryApi, ref: string): Promise<ReportedCheck[]> {
  return (await api.statuses(ref)).map(({ context, state, description, url }) => ({
    name: context,
    state: state === 'pending' ? 'pending' : state === 'success' ? 'passing' : 'failing',
    summary: description || undefined,
    url,
  }));
}

/**
 * A workflow run counts as a check for the jobs that it has not started, as when it waits for
 * approval.
 */
function combine(jobs: Run[], workflowRuns: Run[]): Run[] {
  const unstarted = currentRuns(workflowRuns).filter(({ suiteId, status }) => {
    const own = jobs.filter((job) => job.suiteId === suiteId);
    if (status === 'completed') return own.length === 0;
    return own.every((job) => job.status === 'completed');
  });
  // A workflow that is running again has not yet reached each job that it will repeat.
  const unfinished = workflowRuns.filter(({ status }) => status !== 'completed');
  const placed = jobs.flatMap((job) => {
    const parent = workflowRuns.find(({ suiteId }) => suiteId === job.suiteId);
    if (!parent) return job;
    return unfinished.some((run) => supersedes(run, parent))
      ? []
      : { ...job, origin: parent.origin, event: parent.event, workflowId: parent.workflowId };
  });
  return [...placed, ...unstarted];
}

async function readRuns(
  api: RepositoryApi,
  head: string,
  workflowRunsOf: (sha: string) => Promise<Run[] | undefined>,
): Promise<{ runs: Run[]; partial: boolean }> {
  const [checkRuns, workflowRuns] = await Promise.all([
    readCheckRuns(api, head).catch(ignoreInaccessible),
    workflowRunsOf(head),
  ]);
  if (checkRuns) {
    const suites = workflowRuns ?? (await readUnstartedSuites(api, head).catch(ignoreInaccessible));
    return { runs: combine(checkRuns, suites ?? []), partial: false };
  }
  const jobs = await Promise.all((workflowRuns ?? []).map((run) => readJobRuns(api, run)));
  return { runs: combine(jobs.flat(), workflowRuns ?? []), partial: true };
}

/** All that has reported on each head, from whichever of GitHub's lists the token may read. */
export async function readHeads(api: RepositoryApi, heads: string[]): Promise<HeadReport[]> {
  const workflowRunsOf = await workflowRunReader(api, heads.length);
  return Promise.all(
    heads.map(async (head) => {
      const [{ runs, partial }, statuses] = await Promise.all([
        readRuns(api, head, workflowRunsOf),
        readStatuses(api, head).catch(ignoreInaccessible),
      ]);
      return { head, runs, statuses: statuses ?? [], partial: partial || !statuses };
    }),
  );
}
