import { BranchSchema, RepositorySchema } from '@jules-kit/core/internal';
import * as z from 'zod';
import { type Pull, toPull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';

export const FindPullInputSchema = z.strictObject({
  repo: RepositorySchema,
  head: BranchSchema.describe('A branch of that repository'),
});

/** In any state, newest first. */
export async function pullsOfBranch(api: RepositoryApi, head: string): Promise<Pull[]> {
  // The filter names the owner, and GitHub follows no transfer inside it.
  const { data: repository } = await api.octokit.repos.get(api.scope);
  const filter = { head: `${repository.owner.login}:${head}`, state: 'all' } as const;
  const { data } = await api.octokit.pulls.list({ ...api.scope, ...filter });
  return data.map(toPull).filter(({ headRef }) => headRef === head);
}

/** Finds a branch's newest pull request, in any state. */
export class FindPullHandler extends RepositoryHandler<
  typeof FindPullInputSchema,
  { pull?: Pull }
> {
  protected readonly schema = FindPullInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { head }: z.output<typeof FindPullInputSchema>,
  ): Promise<{ pull?: Pull }> {
    return { pull: (await pullsOfBranch(api, head))[0] };
  }
}
