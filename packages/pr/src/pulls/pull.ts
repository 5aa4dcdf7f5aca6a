import { PullNumberSchema, RepositorySchema } from '@jules-kit/core/internal';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import * as z from 'zod';
import { hideTokens } from '../hide-tokens.js';

export type PullState = 'open' | 'merged' | 'closed';

/** A pull request as GitHub has it now. Its title and body are other people's text. */
export interface Pull {
  /** `owner/repo`, as GitHub spells it. */
  repo: string;
  number: number;
  title: string;
  body: string;
  state: PullState;
  draft: boolean;
  url: string;
  /** Its id in GraphQL. */
  nodeId: string;
  author?: string;
  labels: string[];
  /** `owner/repo` of the head branch. Undefined once a fork is deleted. */
  headRepo?: string;
  /** The head branch is in another repository. */
  isFork: boolean;
  headRef: string;
  headSha: string;
  baseRef: string;
  createdAt: string;
  updatedAt: string;
  /** Set once it is merged. */
  mergeCommit?: string;
  mergedAt?: string;
}

/** What only a read by number tells. */
export interface PullDetail extends Pull {
  /** Null while GitHub is still working it out, and once the pull request is closed. */
  mergeable: boolean | null;
  /**
   * GitHub's own summary, such as `clean`, `unstable` (a check has not passed), `blocked` or `behind`.
   * It is `unknown` while `mergeable` is null.
   */
  mergeableState: string;
  changedFiles: number;
  comments: number;
}

export const PullInputSchema = z.strictObject({
  repo: RepositorySchema,
  number: PullNumberSchema.describe('Pull request number'),
});

export const CommitIdSchema = z
  .string()
  .regex(/^[0-9a-f]{40}(?:[0-9a-f]{24})?$/, { error: 'Expected a whole commit id' });

type Replies = RestEndpointMethodTypes['pulls'];
type Listed = Replies['list']['response']['data'][number];
type Detailed = Replies['get']['response']['data'];

export function toPull(data: Listed | Detailed): Pull {
  const state = data.state === 'open' ? 'open' : data.merged_at ? 'merged' : 'closed';
  return {
    repo: data.base.repo.full_name,
    number: data.number,
    title: hideTokens(data.title),
    body: hideTokens(data.body ?? ''),
    state,
    draft: data.draft ?? false,
    url: data.html_url,
    nodeId: data.node_id,
    author: data.user?.login,
    labels: data.labels.map(({ name }) => name),
    headRepo: data.head.repo?.full_name,
    isFork: data.head.repo?.full_name !== data.base.repo.full_name,
    headRef: data.head.ref,
    headSha: data.head.sha,
    baseRef: data.base.ref,
    createdAt: data.created_at,
    updatedAt: data.updated_at,
    // Before the merge, this field names a trial merge.
    mergeCommit: (state === 'merged' && data.merge_commit_sha) || undefined,
    mergedAt: data.merged_at ?? undefined,
  };
}

export function toPullDetail(data: Detailed): PullDetail {
  const {
    mergeable,
    mergeable_state: mergeableState,
    changed_files: changedFiles,
    comments,
  } = data;
  return { ...toPull(data), mergeable, mergeableState, changedFiles, comments };
}

/** One owner and name on two GitHub installations are two repositories. */
export function onSameHost(url: string, other: string): boolean {
  const hostOf = (text: string): string | undefined => text.split('/')[2]?.toLowerCase();
  return hostOf(url) === hostOf(other);
}
