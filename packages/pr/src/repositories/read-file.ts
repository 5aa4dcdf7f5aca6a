import { BranchSchema, isKitError, RepositorySchema } from '@jules-kit/core/internal';
import * as z from 'zod';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';

export const ReadFileInputSchema = z.strictObject({
  repo: RepositorySchema,
  branch: BranchSchema.optional().describe(
    "Default: main, or the repository's default branch if it has no main",
  ),
  path: z.string().min(1),
});

/** The text of a small file, without a clone. There is none for a file that is absent or over 1 MB. */
export class ReadFileHandler extends RepositoryHandler<
  typeof ReadFileInputSchema,
  { text?: string }
> {
  protected readonly schema = ReadFileInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { branch, path }: z.output<typeof ReadFileInputSchema>,
  ): Promise<{ text?: string }> {
    const guess = branch ?? 'main';
    // GitHub answers 404 for a repository that the token cannot see too, and the branch tells them apart.
    const [tip, file] = await Promise.all([
      api.branch(branch),
      readFile(api, path, `refs/heads/${guess}`),
    ]);
    return tip.name === guess ? file : readFile(api, path, tip.commit);
  }
}

async function readFile(api: RepositoryApi, path: string, ref: string): Promise<{ text?: string }> {
  try {
    const { data } = await api.octokit.rest.repos.getContent({ ...api.scope, path, ref });
    const content = 'content' in data && data.content;
    return content ? { text: Buffer.from(content, 'base64').toString() } : {};
  } catch (error) {
    if (isKitError(error, 'NOT_FOUND')) return {};
    throw error;
  }
}
