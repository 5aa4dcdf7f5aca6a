import { isKitError, type ListReply, readAllPages } from '@jules-kit/core/internal';
import { ignoreInaccessible } from '../github/errors.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

/** The names of the secrets that a job in this environment gets. Undefined if the token may not list them. */
export async function secretNames(
  { octokit: { rest }, scope }: RepositoryApi,
  environment: string,
): Promise<string[] | undefined> {
  const namesIn = (
    list: (
      request: typeof scope,
    ) => Promise<{ data: { secrets: { name: string }[] }; headers: ListReply<string>['headers'] }>,
  ): Promise<string[]> =>
    readAllPages(async (paging) => {
      const { data, headers } = await list({ ...scope, ...paging });
      return { data: data.secrets.map(({ name }) => name), headers };
    });
  const own = await namesIn(rest.actions.listRepoSecrets).catch(ignoreInaccessible);
  // The repository may have no organization, or no such environment.
  const others = await Promise.all([
    namesIn(rest.actions.listRepoOrganizationSecrets).catch(() => []),
    namesIn((request) =>
      rest.actions.listEnvironmentSecrets({ ...request, environment_name: environment }),
    ).catch(() => []),
  ]);
  return own?.concat(...others);
}

/**
 * Which of the writes that a whole run makes are refused. GitHub does not list a fine-grained
 * token's permissions, so each write is sent with empty fields, which makes it change nothing.
 */
export async function refusedWrites(
  { octokit: { rest }, scope }: RepositoryApi,
  workflow: string,
): Promise<string[]> {
  const writes = {
    'Actions: write': () =>
      rest.actions.createWorkflowDispatch({ ...scope, workflow_id: workflow, ref: '' }),
    'Contents: write': () => rest.git.createRef({ ...scope, ref: '', sha: '' }),
    'Issues: write': () => rest.issues.create({ ...scope, title: '' }),
    'Pull requests: write': () => rest.pulls.create({ ...scope, head: '', base: '' }),
  };
  const refused: string[] = [];
  for (const [name, write] of Object.entries(writes)) {
    await write().catch((error: unknown) => {
      if (isKitError(error, 'AUTH_FAILED')) refused.push(name);
      else if (!isKitError(error, 'INVALID_REQUEST', 'NOT_FOUND')) throw error;
    });
  }
  return refused;
}

/** False for all but a classic token, since only that shows its scopes. */
export async function mayPushWorkflows({ octokit, scope }: RepositoryApi): Promise<boolean> {
  const { headers } = await octokit.rest.repos.get(scope);
  return headers['x-oauth-scopes']?.split(/,\s*/).includes('workflow') ?? false;
}
