import { isKitError, oneLine, repositoryName, tryParseRepository } from '@jules-kit/core/internal';
import { type Source, SourceSchema } from '@jules-kit/jules-client/internal';
import type { HostedRepository } from '@jules-kit/pr';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Setup } from '../setup/setup.js';
import type { Method } from './call.js';
import { notFound } from './errors.js';
import { sourceFilter } from './filter.js';
import { selects } from './mask.js';
import { pageOf } from './requests.js';
import { sourceName, sourceResource } from './resources.js';

const BRANCH_READS_AT_ONCE = 8;

/** `name` is a source's name. */
export async function findSource(
  { sources, github }: Setup,
  name: string,
): Promise<HostedRepository> {
  const repository = name.startsWith('sources/github/') ? tryParseRepository(name) : undefined;
  if (!repository) {
    throw notFound(`There is no source "${oneLine(name)}".`, 'Give sources/github/OWNER/REPO.');
  }
  return sources.get(repositoryName(repository)).catch((error: unknown) => {
    if (!isKitError(error, 'NOT_FOUND')) throw error;
    throw notFound(
      `GitHub shows no repository ${repositoryName(repository)}.`,
      github.hasCredentials
        ? 'Check the name, and that the GitHub credentials can read it.'
        : 'Check the name. A private repository needs GITHUB_TOKEN, or "gh auth login".',
    );
  });
}

/** Branches cost a request for each repository, so they are read only if they are asked for. */
async function describe(
  setup: Setup,
  found: HostedRepository,
  withBranches: boolean,
): Promise<Source> {
  return sourceResource(found, withBranches ? await setup.sources.branches(found) : []);
}

export const SOURCE_METHODS: Method[] = [
  {
    verb: 'GET',
    path: /^sources$/,
    isList: true,
    reply: z.object({ sources: z.array(SourceSchema), nextPageToken: z.string() }),
    async run({ setup, query, mask }) {
      const matches = sourceFilter(query.filter);
      const named = (await setup.sources.list())
        .map((found) => ({ found, name: sourceName(repositoryName(found)).toLowerCase() }))
        .sort((a, b) => (a.name < b.name ? -1 : 1));
      const from = query.pageToken ?? '';
      const { page, next } = pageOf(named, ({ name }) => name >= from && matches(name), query, 30);
      const withBranches = selects(mask, 'sources', 'githubRepo', 'branches');
      const sources = await pLimit(BRANCH_READS_AT_ONCE).map(page, ({ found }) =>
        describe(setup, found, withBranches),
      );
      return { sources, nextPageToken: next?.name };
    },
  },
  {
    verb: 'GET',
    path: /^(?<name>sources\/.+)$/,
    reply: SourceSchema,
    run: async ({ setup, params: { name = '' }, mask }) =>
      describe(setup, await findSource(setup, name), selects(mask, 'githubRepo', 'branches')),
  },
];
