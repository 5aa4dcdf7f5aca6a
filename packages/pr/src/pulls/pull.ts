import { PullNumberSchema, RepositorySchema } from '@jules-kit/core';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import * as z from 'zod';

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
  author?: string;
  headRef: string;
  headSha: string;
  baseRef: string;
  createdAt: string;
  /** Set once it is merged. */
  mergeCommit?: string;
}

/** What only a read by number tells. */
export interface PullDetail extends Pull {
  /** Null while GitHub is still working it out, and once the pull request is closed. */
  mergeable: boolean | null;
  changedFiles: number;
  comments: number;
}

export const PullInputSchema = z.object({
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
    title: data.title,
    body: data.body ?? '',
    state,
    draft: data.draft ?? false,
    url: data.html_url,
    author: data.user?.login,
    headRef: data.head.ref,
    headSha: data.head.sha,
    baseRef: data.base.ref,
    createdAt: data.created_at,
    // Before the merge, this field names a trial merge.
    mergeCommit: (state === 'merged' && data.merge_commit_sha) || undefined,
  };
}

export function toPullDetail(data: Detailed): PullDetail {
  const { mergeable, changed_files: changedFiles, comments } = data;
  return { ...toPull(data), mergeable, changedFiles, comments };
}

/** One owner and name on two GitHub installations are two repositories. */
export function onSameHost(url: string, other: string): boolean {
  const hostOf = (text: string): string | undefined => text.split('/')[2]?.toLowerCase();
  return hostOf(url) === hostOf(other);
}
