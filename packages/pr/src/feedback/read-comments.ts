import { GITHUB_PAGE_SIZE, readAllPages } from '@jules-kit/core/internal';
import type { RestEndpointMethodTypes } from '@octokit/rest';
import { ignoreInaccessible } from '../github/errors.js';
import { pageCount } from '../github/page-count.js';
import type { Pull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

type Comment = RestEndpointMethodTypes['issues']['listComments']['response']['data'][number];
type Opened = Pick<Pull, 'number' | 'createdAt'>;

// A page of the repository's comments is far larger than those of one pull request.
const PULLS_PER_PAGE = 3;

/** Every comment since the oldest of `pulls` was opened, unless that takes too many pages. */
async function readRecent(
  { octokit, scope }: RepositoryApi,
  pulls: Opened[],
): Promise<Comment[] | undefined> {
  const affordable = Math.floor(pulls.length / PULLS_PER_PAGE);
  if (affordable === 0) return undefined;
  const oldest = Math.min(...pulls.map(({ createdAt }) => Date.parse(createdAt)));
  const since = new Date(oldest - 1000).toISOString().replace(/\.\d+/, '');
  const read = (page: number): ReturnType<typeof octokit.rest.issues.listCommentsForRepo> =>
    octokit.rest.issues.listCommentsForRepo({ ...scope, since, page, per_page: GITHUB_PAGE_SIZE });
  const first = await read(1).catch(ignoreInaccessible);
  if (!first || pageCount(first, 1) > affordable) return undefined;
  return readAllPages(async ({ page }) => (page === 1 ? first : read(page)));
}

/** Gives the reader of one pull request's comments that costs least for all of `pulls`. */
export async function commentReader(
  api: RepositoryApi,
  pulls: Opened[],
): Promise<(number: number) => Promise<Comment[]>> {
  const recent = await readRecent(api, pulls);
  return async (number) =>
    recent?.filter(({ issue_url }) => issue_url.endsWith(`/${number}`)) ??
    readAllPages((paging) =>
      api.octokit.rest.issues.listComments({ ...api.scope, ...paging, issue_number: number }),
    );
}
