import { BranchSchema, isKitError, recode } from '@jules-kit/core/internal';
import * as z from 'zod';
import { isLostReply } from '../github/errors.js';
import { CommitIdSchema, type Pull, type PullDetail, PullInputSchema } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { allowedMethods, type MergeMethod, readRulesets } from '../rules/branch-rules.js';
import { MergeMethodSchema } from '../rules/merge-method.js';
import { BASE_MOVED, type MergeVerdict, refusalFrom, verdictFrom } from './outcome.js';
import { enqueue } from './queue.js';

export const MergePullInputSchema = PullInputSchema.extend({
  headSha: CommitIdSchema.optional().describe(
    'Merge only if the head is this commit; default: the head as first read',
  ),
  base: z
    .object({
      name: BranchSchema.describe('Merge only into this branch'),
      tree: CommitIdSchema.optional().describe('Merge only while it holds this tree'),
      mergeQueue: z.boolean().describe('Whether it has a merge queue'),
    })
    .optional()
    .describe('The base branch as the caller has read it'),
  method: MergeMethodSchema.optional().describe('Default: the first that the repository allows'),
});

/** `pull` is as it was last read, which may be just before the merge. */
export type MergeResult = MergeVerdict & { pull: Pull };

type MergeRequest = Omit<z.output<typeof MergePullInputSchema>, 'repo' | 'number'>;
/** The queue, or the methods to try in turn. */
type Route = MergeMethod[] | 'queue';

const MAX_TRIES = 3;
const MAX_POLLS = 10;
const METHOD_REFUSED = /(?:merges|merge commits) are not allowed|must not contain merge commits/i;

async function chooseRoute(
  api: RepositoryApi,
  branch: string,
  { base, method: asked }: MergeRequest,
): Promise<Route> {
  if (base && asked) return base.mergeQueue ? 'queue' : [asked];
  const { mergeQueue, methods } = await readRulesets(api, branch);
  if (mergeQueue) return 'queue';
  return asked ? [asked] : allowedMethods(api, methods);
}

async function send(
  api: RepositoryApi,
  number: number,
  sha: string,
  route: Route,
): Promise<MergeVerdict> {
  if (route === 'queue') return enqueue(api, number, sha);
  const [method = 'merge', ...others] = route;
  try {
    const request = { ...api.scope, pull_number: number, sha, merge_method: method };
    return { outcome: 'merged', mergeCommit: (await api.octokit.pulls.merge(request)).data.sha };
  } catch (error) {
    if (!isKitError(error, 'INVALID_REQUEST')) throw error;
    // The older branch protection shows its queue and its linear history only in a refusal.
    if (/merge queue/i.test(error.message)) return enqueue(api, number, sha);
    if (others.length === 0 || !METHOD_REFUSED.test(error.message)) throw error;
    return send(api, number, sha, others);
  }
}

async function treeOf(api: RepositoryApi, branch: string): Promise<string> {
  return (await api.octokit.repos.getBranch({ ...api.scope, branch })).data.commit.commit.tree.sha;
}

/** Merges `first` as it was read. After any failure the pull request is read before another try. */
export async function mergePull(
  api: RepositoryApi,
  first: PullDetail,
  { headSha = first.headSha, base, method }: MergeRequest,
): Promise<MergeResult> {
  if (base && base.name !== first.baseRef) return { ...BASE_MOVED, pull: first };
  const early = verdictFrom(first, headSha);
  if (early)
    return { ...early, ...(early.outcome === 'merged' && { alreadyMerged: true }), pull: first };
  const route = await chooseRoute(api, first.baseRef, { base, method });
  let pull = first;
  let failure: unknown;
  for (let tries = 0; ; tries++) {
    pull = await api.pollMergeability(pull, MAX_POLLS);
    const known = verdictFrom(pull, headSha);
    if (known) return { ...known, pull };
    if (pull.baseRef !== first.baseRef) return { ...BASE_MOVED, pull };
    const refusal = isKitError(failure, 'INVALID_REQUEST') ? refusalFrom(failure) : undefined;
    if (refusal && (!refusal.transient || tries === MAX_TRIES)) return { ...refusal.verdict, pull };
    if (tries === MAX_TRIES) {
      throw recode(failure, 'OUTCOME_UNKNOWN', `#${pull.number} is not merged so far. `, {
        suggestion: 'Try again: it cannot be merged twice.',
      });
    }
    if (base?.tree && base.tree !== (await treeOf(api, base.name))) return { ...BASE_MOVED, pull };
    try {
      return { ...(await send(api, pull.number, headSha, route)), pull };
    } catch (error) {
      if (!isLostReply(error) && !isKitError(error, 'INVALID_REQUEST')) throw error;
      failure = error;
    }
    await api.pause(tries + 1);
    pull = await api.pull(pull.number);
  }
}

/** Merges with the head pinned, or queues. Why GitHub would not is an outcome, not an error. */
export class MergePullHandler extends RepositoryHandler<typeof MergePullInputSchema, MergeResult> {
  protected readonly schema = MergePullInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { number, ...request }: z.output<typeof MergePullInputSchema>,
  ): Promise<MergeResult> {
    return mergePull(api, await api.pull(number), request);
  }
}
