import * as z from 'zod';
import { USER } from '../../git/repository.js';
import { json } from '../../http/exchange.js';
import { bodyOf, commitOf, paged, pagedUnder, type RepositoryCall, type Routes } from '../call.js';
import type { CheckResources } from '../check-resources.js';
import {
  type Checks,
  latestRuns,
  type Recorded,
  type StatusSeed,
  statusOutcome,
} from '../checks.js';
import { identity, type Resources, timestamp } from '../resources.js';

const newStatus = z.object({
  state: z.enum(['success', 'failure', 'error', 'pending']),
  context: z.string().default('default'),
  description: z.string().max(140).nullish(),
  target_url: z.url().nullish(),
});

/** As on GitHub, a commit with no status at all is `pending`. */
function combinedState(statuses: StatusSeed[]): string {
  const outcomes = statuses.map(statusOutcome);
  if (outcomes.includes('failed')) return 'failure';
  return outcomes.length === 0 || outcomes.includes('pending') ? 'pending' : 'success';
}

export function checkRoutes(
  resources: Resources,
  checkResources: CheckResources,
  checks: Checks,
): Routes {
  const shaOf = (call: RepositoryCall): Promise<string> | string =>
    call.repository.hasGit ? commitOf(call, call.param('ref')) : call.param('ref');

  function statusResource(call: RepositoryCall, status: Recorded<StatusSeed>): object {
    return {
      ...identity(`status ${status.id}`),
      id: status.id,
      url: call.url,
      avatar_url: null,
      state: status.state,
      context: status.context,
      description: status.description ?? null,
      target_url: status.targetUrl ?? null,
      created_at: timestamp(status.time),
      updated_at: timestamp(status.time),
      creator: resources.user(USER),
    };
  }

  return {
    'POST /statuses/:ref': async (call) => {
      const { state, context, description, target_url } = bodyOf(call, newStatus);
      const status = checks.addStatus(call.repository, await shaOf(call), {
        state,
        context,
        description: description ?? undefined,
        targetUrl: target_url ?? undefined,
      });
      return json(201, statusResource(call, status));
    },
    'GET /commits/*ref/statuses': async (call) =>
      paged(call, checks.statusHistory(call.repository, await shaOf(call)).toReversed(), (page) =>
        page.map((status) => statusResource(call, status)),
      ),
    'GET /commits/*ref/status': async (call) => {
      const sha = await shaOf(call);
      const statuses = checks.statuses(call.repository, sha);
      return paged(call, statuses, (page) => ({
        state: combinedState(statuses),
        sha,
        total_count: statuses.length,
        statuses: page.map((status) => statusResource(call, status)),
        repository: resources.repository(call.repository),
        commit_url: `${resources.apiUrl(call.repository)}/commits/${sha}`,
        url: call.url,
      }));
    },
    'GET /commits/*ref/check-runs': async (call) => {
      // The default filter works within each suite, so a name can be listed twice.
      const runs = checks
        .suites(call.repository, await shaOf(call))
        .flatMap((suite) => (call.query.filter === 'all' ? suite.runs : latestRuns(suite)));
      return pagedUnder(call, 'check_runs', runs, (run) => checkResources.checkRun(run));
    },
    'GET /commits/*ref/check-suites': async (call) => {
      const suites = checks.suites(call.repository, await shaOf(call));
      return pagedUnder(call, 'check_suites', suites, (suite) => checkResources.checkSuite(suite));
    },
  };
}
