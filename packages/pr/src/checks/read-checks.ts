import { BranchSchema, clip, RepositorySchema, readAllPages } from '@jules-kit/core';
import * as z from 'zod';
import { CommitIdSchema } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { readBranchRules } from '../rules/branch-rules.js';
import { type Checks, type ReportedCheck, summarizeChecks } from './summarize.js';

const MAX_SUMMARY = 2000;
const PASSES = new Set<string | null>(['success', 'neutral', 'skipped']);

async function readRuns(api: RepositoryApi, ref: string): Promise<ReportedCheck[]> {
  const runs = await readAllPages(async (paging) => {
    const { data, headers } = await api.octokit.checks.listForRef({ ...api.scope, ...paging, ref });
    return { data: data.check_runs, headers };
  });
  // A run that was cancelled in favour of a newer one stays in the list.
  const current = runs.filter(
    ({ id, name, conclusion }) =>
      conclusion !== 'cancelled' || !runs.some((run) => run.name === name && run.id > id),
  );
  return current.map(({ name, status, conclusion, output, html_url }) => ({
    name,
    state: status !== 'completed' ? 'pending' : PASSES.has(conclusion) ? 'passing' : 'failing',
    summary:
      clip([output.title, output.summary].filter(Boolean).join('\n'), MAX_SUMMARY) || undefined,
    url: html_url ?? undefined,
  }));
}

async function readStatuses(api: RepositoryApi, ref: string): Promise<ReportedCheck[]> {
  const statuses = await readAllPages(async (paging) => {
    const { data, headers } = await api.octokit.repos.getCombinedStatusForRef({
      ...api.scope,
      ...paging,
      ref,
    });
    return { data: data.statuses, headers };
  });
  return statuses.map(({ context, state, description, target_url }) => ({
    name: context,
    state: state === 'pending' ? 'pending' : state === 'success' ? 'passing' : 'failing',
    summary: description || undefined,
    url: target_url ?? undefined,
  }));
}

/** The check runs and commit statuses of some heads, by commit id. */
export async function readChecks(
  api: RepositoryApi,
  heads: string[],
  base: string | undefined,
): Promise<Record<string, Checks>> {
  const readHead = async (head: string): Promise<[string, ReportedCheck[]]> => [
    head,
    (await Promise.all([readRuns(api, head), readStatuses(api, head)])).flat(),
  ];
  const [rules, reported] = await Promise.all([
    base !== undefined && heads.length > 0 ? readBranchRules(api, base) : undefined,
    Promise.all([...new Set(heads)].map(readHead)),
  ]);
  return Object.fromEntries(
    reported.map(([head, checks]) => [head, summarizeChecks(checks, rules?.requiredChecks ?? [])]),
  );
}

export const ChecksInputSchema = z.object({
  repo: RepositorySchema,
  base: BranchSchema.describe('The branch whose required checks count'),
  heads: z.array(CommitIdSchema).max(1000).describe('Head commits'),
});

/** Passing checks do not show that a pull request is tested: a conflict keeps most from starting. */
export class ChecksHandler extends RepositoryHandler<
  typeof ChecksInputSchema,
  Record<string, Checks>
> {
  protected readonly schema = ChecksInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { base, heads }: z.output<typeof ChecksInputSchema>,
  ): Promise<Record<string, Checks>> {
    return readChecks(api, heads, base);
  }
}
