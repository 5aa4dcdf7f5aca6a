import { type ExecuteOptions, RepositorySchema } from '@jules-kit/core/internal';
import * as z from 'zod';
import { FIELDS } from '../api/masks.js';
import type { Source } from '../api/resources.js';
import { ClientHandler } from '../client-handler.js';

export const ListSourcesInputSchema = z.object({
  branches: z.boolean().default(true).describe("Include each repository's branches"),
  repo: RepositorySchema.optional().describe('Only this repository'),
});

export class ListSourcesHandler extends ClientHandler<
  typeof ListSourcesInputSchema,
  { sources: Source[] }
> {
  protected readonly schema = ListSourcesInputSchema;

  protected async run(
    { branches, repo }: z.output<typeof ListSourcesInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<{ sources: Source[] }> {
    const sources: Source[] = [];
    const fields = branches ? undefined : FIELDS.sourceBrief;
    const found = repo
      ? [structuredClone(await this.client.resolveSource(repo, { signal, fresh: true }))]
      : this.client.sources({ fields, signal });
    for await (const source of found) {
      if (!branches) delete source.githubRepo?.branches;
      sources.push(source);
    }
    return { sources };
  }
}
