import { json, type Reply } from '../../http/exchange.js';
import type { Context } from '../../settings.js';
import { paged, pagedUnder, type RepositoryCall, type Routes } from '../call.js';
import type { CheckResources } from '../check-resources.js';
import { type CheckRun, type Checks, latestRuns, type Suite, suiteProgress } from '../checks.js';
import type { Downloads } from '../downloads.js';
import { refuse } from '../errors.js';
import { each, workflowId } from '../resources.js';

function isWanted(suite: Suite, query: RepositoryCall['query']): boolean {
  const { event, status, branch, created } = query;
  const since =
    created && (/^>=(.+)/.exec(created)?.[1] ?? refuse(422, 'The emulator only takes created=>='));
  return (
    (!event || event === suite.workflow?.event) &&
    (!branch || branch === suite.executed?.branch) &&
    (!status || Object.values(suiteProgress(suite)).includes(status)) &&
    (!since || suite.time >= Date.parse(since))
  );
}

/** Runs and jobs, whether they were seeded as checks or really run. */
export function actionsRoutes(
  context: Context,
  resources: CheckResources,
  checks: Checks,
  downloads: Downloads,
): Routes {
  function runList(call: RepositoryCall, belongs: (suite: Suite) => boolean): Reply {
    const listedBy = context.now() - context.settings.runListLagMs;
    const runs = checks
      .suites(call.repository, call.query.head_sha)
      .filter((suite) => belongs(suite) && isWanted(suite, call.query))
      .filter(({ executed, time }) => !executed || time <= listedBy)
      .reverse();
    return pagedUnder(call, 'workflow_runs', runs, (suite) => resources.workflowRun(suite));
  }

  const runOf = (call: RepositoryCall): Suite =>
    checks
      .suites(call.repository)
      .findLast(({ workflow }) => workflow?.runId === Number(call.param('id'))) ?? refuse(404);

  const jobOf = (call: RepositoryCall): CheckRun =>
    checks
      .suites(call.repository)
      .flatMap((suite) => (suite.workflow ? suite.runs : []))
      .find(({ id }) => id === Number(call.param('id'))) ?? refuse(404);

  return {
    'GET /actions/runs': (call) => runList(call, (suite) => suite.workflow !== undefined),
    'GET /actions/workflows/:id/runs': (call) =>
      runList(call, ({ executed }) => {
        const names = executed ? [executed.workflow, String(workflowId(executed.workflow))] : [];
        return names.includes(call.param('id'));
      }),
    'GET /actions/runs/:id': (call) => json(200, resources.workflowRun(runOf(call))),
    'GET /actions/runs/:id/jobs': (call) => {
      const suite = runOf(call);
      const jobs = call.query.filter === 'all' ? suite.runs : latestRuns(suite);
      return pagedUnder(call, 'jobs', jobs, (job) => resources.job(job));
    },
    'GET /actions/jobs/:id': (call) => json(200, resources.job(jobOf(call))),
    'GET /actions/jobs/:id/logs': (call) => {
      if (call.caller === 'anonymous') refuse(403, 'Must have admin rights to Repository.');
      return downloads.toLog(jobOf(call));
    },
    'GET /check-runs/:id/annotations': (call) =>
      paged(call, jobOf(call).executed?.annotations ?? [], (page) =>
        page.map((message) => ({
          path: '.github',
          annotation_level: 'failure',
          message,
          ...each('start_line end_line', 1),
          ...each('start_column end_column', null),
          ...each('title raw_details blob_href', ''),
        })),
      ),
  };
}
