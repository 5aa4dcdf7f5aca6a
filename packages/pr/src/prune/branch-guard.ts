import { parseRepository, readAllPages } from '@jules-kit/core/internal';
import type { BranchEntry } from '@jules-kit/jules-client';
import { readOpenPulls } from '../pulls/read-pulls.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

export type Branches = Map<string, { sha: string; isProtected: boolean }>;

export async function readBranches({ octokit, scope }: RepositoryApi): Promise<Branches> {
  const listed = await readAllPages((paging) =>
    octokit.rest.repos.listBranches({ ...scope, ...paging }),
  );
  return new Map(
    listed.map((branch) => [
      branch.name,
      { sha: branch.commit.sha, isProtected: branch.protected },
    ]),
  );
}

/** Gives a function that says why a merged pull request's branch must stay, if it must. */
export async function branchGuard(
  api: RepositoryApi,
  branches: Branches,
): Promise<(entry: BranchEntry) => Promise<string | undefined>> {
  const { octokit, scope, github } = api;
  const [{ data }, open] = await Promise.all([octokit.rest.repos.get(scope), readOpenPulls(api)]);
  // An App's token is shown no permission at all, whatever it may do.
  const onlyReads = data.permissions?.pull === true && !data.permissions.push;

  return async ({ branch, sha }) => {
    if (branch === data.default_branch) return 'it is the default branch';
    if (branches.get(branch)?.isProtected) return 'it is protected';
    if (branches.get(branch)?.sha !== sha) return 'it has changed since the merge';
    if (!github.hasCredentials || onlyReads || data.archived) return 'you cannot push there';
    const user = open.find(
      ({ headRef, baseRef, isFork }) => baseRef === branch || (headRef === branch && !isFork),
    );
    if (user) return `the open pull request #${user.number} uses it`;
    if (!data.parent) return undefined;
    const upstream = { ...scope, ...parseRepository(data.parent.full_name) };
    const head = `${data.owner.login}:${branch}`;
    const [there] = (await octokit.rest.pulls.list({ ...upstream, head, state: 'open' })).data;
    return there && `the open pull request ${data.parent.full_name}#${there.number} uses it`;
  };
}
