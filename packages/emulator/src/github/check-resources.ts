import type { WorkflowRun } from '../actions/records.js';
import { WORKFLOWS } from '../actions/workflow.js';
import { type CheckRun, latestRuns, type Suite, suiteProgress } from './checks.js';
import {
  each,
  identity,
  links,
  type Resource,
  type Resources,
  timestamp,
  workflowId,
} from './resources.js';

const ACTIONS_APP = { id: 15368, slug: 'github-actions', name: 'GitHub Actions' };
const OTHER_APP = { id: 1, slug: 'emulator-checks', name: 'Emulator checks' };

/** GitHub's JSON for checks, and for the same records as Actions shows them. */
export class CheckResources {
  constructor(private readonly resources: Resources) {}

  checkRun(run: CheckRun): Resource {
    const { suiteOf: suite } = run;
    const progress = this.progress(run);
    const url = `${this.resources.apiUrl(suite.repository)}/check-runs/${run.id}`;
    const { title = null, summary = null } = suite.workflow ? {} : run;
    return {
      ...progress,
      url,
      details_url: progress.html_url,
      output: {
        title,
        summary,
        text: null,
        annotations_count: run.executed?.annotations.length ?? 0,
        annotations_url: `${url}/annotations`,
      },
      external_id: null,
      check_suite: { id: suite.id },
      app: this.app(suite),
      pull_requests: [],
    };
  }

  /** A job has the id of its check run. */
  job(run: CheckRun): Resource {
    const { repository, workflow } = run.suiteOf;
    const api = this.resources.apiUrl(repository);
    return {
      ...this.progress(run),
      url: `${api}/actions/jobs/${run.id}`,
      run_id: workflow?.runId,
      run_url: `${api}/actions/runs/${workflow?.runId}`,
      check_run_url: `${api}/check-runs/${run.id}`,
      workflow_name: workflow?.name,
      created_at: timestamp(run.startedAt),
      labels: ['ubuntu-latest'],
      runner_name: run.runner ?? null,
      ...each('head_branch runner_id runner_group_id runner_group_name', null),
      steps: run.executed?.steps.map(({ name, conclusion = null }, index) => ({
        name,
        conclusion,
        number: index + 1,
        status: conclusion ? 'completed' : 'in_progress',
      })),
    };
  }

  checkSuite(suite: Suite): Resource {
    const url = `${this.resources.apiUrl(suite.repository)}/check-suites/${suite.id}`;
    return {
      ...this.suite(suite),
      url,
      ...each('before after', null),
      app: this.app(suite),
      latest_check_runs_count: latestRuns(suite).length,
      check_runs_url: `${url}/check-runs`,
    };
  }

  workflowRun(suite: Suite): Resource {
    const { name = '', event, runId } = suite.workflow ?? {};
    const url = `${this.resources.apiUrl(suite.repository)}/actions/runs/${runId}`;
    const shared = this.suite(suite);
    return {
      ...shared,
      id: runId,
      name,
      display_title: name,
      event,
      path: `.github/workflows/${name.toLowerCase().replace(/\W+/g, '-')}.yml`,
      workflow_id: identity(`workflow ${name}`).id,
      run_number: suite.id,
      run_started_at: shared.created_at,
      check_suite_id: suite.id,
      head_repository: shared.repository,
      url,
      html_url: `${suite.repository.htmlUrl}/actions/runs/${runId}`,
      ...links(url, 'artifacts cancel check_suite jobs logs rerun workflow'),
      ...(suite.executed && this.executed(suite.executed)),
    };
  }

  private executed(run: WorkflowRun): Resource {
    return {
      display_title: run.title,
      path: WORKFLOWS + run.workflow,
      workflow_id: workflowId(run.workflow),
      run_number: run.number,
      run_attempt: 1,
      head_branch: run.branch,
      updated_at: timestamp(run.updatedAt),
      ...each('actor triggering_actor', this.resources.user(run.actor)),
    };
  }

  private progress(run: CheckRun): Resource {
    const { repository, sha, workflow } = run.suiteOf;
    const page = workflow ? `actions/runs/${workflow.runId}/job` : 'runs';
    return {
      ...identity(`run ${run.id}`),
      id: run.id,
      name: run.name,
      head_sha: sha,
      html_url: `${repository.htmlUrl}/${page}/${run.id}`,
      status: run.status,
      conclusion: run.conclusion ?? null,
      started_at: timestamp(run.startedAt),
      completed_at: run.conclusion ? timestamp(run.time) : null,
    };
  }

  private suite(suite: Suite): Resource {
    const created = timestamp(suite.time);
    return {
      ...identity(`suite ${suite.id}`),
      id: suite.id,
      ...suiteProgress(suite),
      head_branch: null,
      head_sha: suite.sha,
      head_commit: {
        ...each('id tree_id', suite.sha),
        ...each('author committer', null),
        message: '',
        timestamp: created,
      },
      repository: this.resources.repository(suite.repository),
      pull_requests: [],
      created_at: created,
      updated_at: timestamp(Math.max(suite.time, ...suite.runs.map((run) => run.time))),
    };
  }

  private app({ workflow, repository }: Suite): Resource {
    const app = workflow ? ACTIONS_APP : OTHER_APP;
    return {
      ...identity(app.slug),
      ...app,
      owner: this.resources.user('github'),
      description: null,
      ...each('external_url html_url', new URL(`/apps/${app.slug}`, repository.htmlUrl).href),
      ...each('created_at updated_at', timestamp(0)),
      permissions: { checks: 'write' },
      events: [],
    };
  }
}
