import { clip, readAllPages } from '@jules-kit/core/internal';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreInaccessible } from '../github/errors.js';
import { hideTokens } from '../hide-tokens.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import type { Run } from './run.js';

type Job = RestEndpointMethodTypes['actions']['getJobForWorkflowRun']['response']['data'];

const MAX_SUMMARY = 2000;
const ACTIONS = 'github-actions';

export async function readWorkflowRuns(
  { octokit, scope }: RepositoryApi,
  sha: string,
): Promise<Run[]> {
  const runs = await readAllPages(async (paging) => {
    const query = { ...scope, ...paging, head_sha: sha, exclude_pull_requests: true };
    const { data, headers } = await octokit.rest.actions.listWorkflowRunsForRepo(query);
    return { data: data.workflow_runs, headers };
  });
  return runs.map((run) => ({
    id: run.id,
    name: run.name || run.path,
    status: run.status,
    conclusion: run.conclusion,
    origin: `${run.workflow_id} ${run.event}`,
    event: run.event,
    suiteId: run.check_suite_id,
    workflowId: run.workflow_id,
    workflowRunId: run.id,
    isJob: false,
    startedAt: run.run_started_at ?? run.created_at,
    completedAt: run.updated_at,
    url: run.html_url,
  }));
}

/**
 * Gives the reader of a commit's workflow runs, which gives undefined where they are hidden. For
 * several commits, one request first tells whether the repository shows any at all.
 */
export async function workflowRunReader(
  api: RepositoryApi,
  commits: number,
): Promise<(sha: string) => Promise<Run[] | undefined>> {
  if (commits > 1) {
    const any = await api.octokit.rest.actions
      .listWorkflowRunsForRepo({ ...api.scope, per_page: 1 })
      .catch(ignoreInaccessible);
    if (!any?.data.total_count) return async () => any && [];
  }
  return (sha) => readWorkflowRuns(api, sha).catch(ignoreInaccessible);
}

/** For a token that cannot read Actions: the suites that ended before any job began. */
export async function readUnstartedSuites(
  { octokit, scope }: RepositoryApi,
  ref: string,
): Promise<Run[]> {
  const suites = await readAllPages(async (paging) => {
    const { data, headers } = await octokit.rest.checks.listSuitesForRef({
      ...scope,
      ...paging,
      ref,
    });
    return { data: data.check_suites, headers };
  });
  return suites
    .filter(
      ({ conclusion }) => conclusion === 'action_required' || conclusion === 'startup_failure',
    )
    .map(({ id, app, status, conclusion }) => ({
      id,
      name: app?.name ?? 'Check suite',
      status,
      conclusion,
      origin: `suite ${id}`,
      suiteId: id,
      isJob: false,
    }));
}

export async function readCheckRuns(
  { octokit, scope }: RepositoryApi,
  ref: string,
): Promise<Run[]> {
  const runs = await readAllPages(async (paging) => {
    const { data, headers } = await octokit.rest.checks.listForRef({ ...scope, ...paging, ref });
    return { data: data.check_runs, headers };
  });
  return runs.map(({ id, name, status, conclusion, app, output, ...run }) => {
    // A workflow can also make check runs of its own, which have no job and no log.
    const job = app?.slug === ACTIONS && /\/actions\/runs\/(\d+)\/job/.exec(run.details_url ?? '');
    const said = [output.title, output.summary].filter(Boolean).join('\n');
    return {
      id,
      name,
      status,
      conclusion,
      origin: `app ${app?.id}`,
      service: app?.slug,
      suiteId: run.check_suite?.id,
      workflowRunId: job ? Number(job[1]) : undefined,
      isJob: Boolean(job),
      startedAt: run.started_at,
      completedAt: run.completed_at,
      summary: clip(hideTokens(said), MAX_SUMMARY) || undefined,
      url: run.html_url,
    };
  });
}

/** The jobs of a workflow run's latest attempt. */
export function readJobs({ octokit, scope }: RepositoryApi, runId: number): Promise<Job[]> {
  return readAllPages(async (paging) => {
    const query = { ...scope, ...paging, run_id: runId };
    const { data, headers } = await octokit.rest.actions.listJobsForWorkflowRun(query);
    return { data: data.jobs, headers };
  });
}

/** The check runs that Actions made, for a token that cannot read check runs. */
export async function readJobRuns(api: RepositoryApi, workflowRun: Run): Promise<Run[]> {
  return (await readJobs(api, workflowRun.id)).map((job) => ({
    ...workflowRun,
    id: job.id,
    name: job.name,
    status: job.status,
    conclusion: job.conclusion,
    isJob: true,
    startedAt: job.started_at,
    completedAt: job.completed_at,
    url: job.html_url,
  }));
}
