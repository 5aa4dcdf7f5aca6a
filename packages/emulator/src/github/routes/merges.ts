import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { json } from '../../http/exchange.js';
import type { Context } from '../../settings.js';
import { bodyOf, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { MergeRequest, Merges } from '../merges.js';
import type { Pull, Pulls } from '../pulls.js';
import { pullOf } from './pulls.js';

const mergeBody = z.object({
  sha: z.string().optional(),
  merge_method: z.enum(['merge', 'squash', 'rebase']).optional(),
  commit_title: z.string().optional(),
  commit_message: z.string().optional(),
});
const asyncMergeBody = mergeBody.extend({
  merge_action: z.enum(['default', 'direct_merge', 'merge_queue']).default('default'),
});
const updateBody = z.object({ expected_head_sha: z.string().optional() });

interface AsyncMerge {
  uuid: string;
  pull: Pull;
  body: z.infer<typeof asyncMergeBody> & { sha: string };
  reads: number;
  result: Result;
}

interface Result {
  status: 'pending' | 'merged' | 'enqueued' | 'failed';
  details: object;
}

function requestOf(body: z.infer<typeof mergeBody>): MergeRequest {
  const { sha, merge_method, commit_title, commit_message } = body;
  return { sha, method: merge_method, title: commit_title, message: commit_message };
}

function result(status: Result['status'], message: string, details?: object): Result {
  return { status, details: { message, ...details } };
}

function pending({ uuid, body }: Pick<AsyncMerge, 'uuid' | 'body'>, message: string): Result {
  return result('pending', message, {
    uuid,
    merge_method: body.merge_method ?? 'default',
    merge_action: body.merge_action,
    expected_head_sha: body.sha,
    bypass_rules: false,
  });
}

export function mergeRoutes(context: Context, pulls: Pulls, merges: Merges): Routes {
  const requests: AsyncMerge[] = [];

  async function perform({ pull, body }: Pick<AsyncMerge, 'pull' | 'body'>): Promise<Result> {
    const action = body.merge_action;
    const queues = action === 'merge_queue' || (action === 'default' && merges.hasQueue(pull));
    const method = body.merge_method ?? pull.repository.mergeMethods[0];
    const refusal = await (queues
      ? merges.enqueue(pull, body.sha)
      : merges.merge(pull, { ...requestOf(body), method }));
    if (refusal) return result('failed', refusal.message);
    if (queues) return result('enqueued', 'Pull request is in the merge queue.');
    return result('merged', 'Pull request was merged.', { sha: pull.mergeCommit });
  }

  const isPending = (request: AsyncMerge): boolean =>
    request.reads < context.settings.asyncMergePendingReads;

  return {
    'GET /pulls/:number/merge': (call) =>
      pullOf(pulls, call).state === 'merged' ? { status: 204 } : refuse(404),
    'PUT /pulls/:number/merge': async (call) => {
      const pull = pullOf(pulls, call);
      const refusal = await merges.merge(pull, requestOf(bodyOf(call, mergeBody)));
      if (refusal) refuse(refusal.status, refusal.message);
      const message = 'Pull Request successfully merged';
      return json(200, { sha: pull.mergeCommit, merged: true, message });
    },
    'PUT /pulls/:number/update-branch': async (call) => {
      const pull = pullOf(pulls, call);
      const refusal = await merges.updateBranch(pull, bodyOf(call, updateBody).expected_head_sha);
      if (refusal) refuse(422, refusal);
      return json(202, { message: 'Updating pull request branch.', url: pull.url });
    },
    'PUT /pulls/:number/merge-async': async (call) => {
      const pull = pullOf(pulls, call);
      const body = { sha: pull.headSha, ...bodyOf(call, asyncMergeBody) };
      const earlier = requests.find((request) => request.pull === pull && isPending(request));
      if (earlier) {
        return json(409, pending(earlier, 'A merge request already exists for this pull request.'));
      }
      if (pull.state === 'merged') {
        const sha = pull.mergeCommit ?? pull.headSha;
        return json(200, result('merged', 'Pull request is already merged.', { sha }));
      }
      if (pull.state === 'closed' || pull.draft) {
        return json(400, result('failed', `Pull request is ${pull.draft ? 'a draft' : 'closed'}.`));
      }
      if (merges.queue.get(pull) === pull.headSha) {
        return json(200, result('enqueued', 'Pull request is already in the merge queue.'));
      }
      const request = { uuid: randomUUID(), pull, body, reads: 0 };
      requests.push({ ...request, result: await perform(request) });
      return json(202, pending(request, 'Merge request enqueued.'));
    },
    'GET /pulls/:number/merge-async/:uuid': (call) => {
      const request = requests.find(({ uuid }) => uuid === call.param('uuid'));
      if (request?.pull !== pullOf(pulls, call)) return refuse(404);
      const reply = isPending(request)
        ? pending(request, 'Merge request is in progress.')
        : request.result;
      request.reads++;
      return json(200, reply);
    },
  };
}
