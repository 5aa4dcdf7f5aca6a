import { isKitError, KitError, oneLine, recode } from '@jules-kit/core/internal';
import type { RepositoryApi } from '../pulls/repository-api.js';
import type { MergeVerdict } from './outcome.js';

interface AsyncMerge {
  status: 'pending' | 'merged' | 'enqueued' | 'failed';
  details: { message: string; uuid?: string; sha?: string };
}

const ROUTE = '/repos/{owner}/{repo}/pulls/{pull_number}/merge-async';
const MAX_POLLS = 15;

/** The pull request was just read, so its name is not what is wrong. */
function explainMissingRoute(error: unknown): never {
  if (!isKitError(error, 'NOT_FOUND')) throw error;
  throw recode(
    error,
    'QUEUE_UNAVAILABLE',
    'The base branch has a merge queue that cannot be reached. ',
    {
      suggestion:
        'Check that the token may write. An older GitHub Enterprise cannot queue through REST: use its web page or "gh pr merge".',
    },
  );
}

/** Hands a pull request to the merge queue. GitHub takes the same request twice as one. */
export async function enqueue(
  api: RepositoryApi,
  number: number,
  sha: string,
): Promise<MergeVerdict> {
  const send = async (route: string, parameters: object): Promise<AsyncMerge> =>
    (await api.octokit.request(route, { ...api.scope, pull_number: number, ...parameters })).data;
  let reply = await send(`PUT ${ROUTE}`, { sha, merge_action: 'merge_queue' }).catch(
    explainMissingRoute,
  );
  for (let poll = 1; reply.status === 'pending' && poll <= MAX_POLLS; poll++) {
    await api.pause(poll);
    reply = await send(`GET ${ROUTE}/{uuid}`, { uuid: reply.details.uuid });
  }
  if (reply.status === 'enqueued') return { outcome: 'queued' };
  if (reply.status === 'merged') return { outcome: 'merged', mergeCommit: reply.details.sha };
  if (reply.status === 'failed')
    throw new KitError('INVALID_REQUEST', oneLine(reply.details.message, 400));
  throw new KitError('OUTCOME_UNKNOWN', `GitHub has not yet said whether #${number} is queued.`, {
    recoverable: true,
    suggestion: 'Try again: it cannot be queued twice.',
  });
}
