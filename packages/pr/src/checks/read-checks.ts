import { BranchSchema, RepositorySchema } from '@jules-kit/core/internal';
import * as z from 'zod';
import { CommitIdSchema } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { readBranchRules } from '../rules/branch-rules.js';
import { matchesAny } from '../wildcards.js';
import { type CheckSource, isTest } from './is-test.js';
import { findOwnJobs, type OwnRun, OwnRunSchema } from './own-run.js';
import { readHeads } from './read-heads.js';
import { currentRuns, type Run, toCheck } from './run.js';
import { type Checks, type ReportedCheck, summarizeChecks } from './summarize.js';

/** The status, job and workflow that `jules-merge init` sets up. */
const CONFLICT_CHECK = ['jules-merge/*', 'check-conflicts', 'jules-merge-check'];

interface CheckOptions {
  /** The branch whose required checks count. */
  base?: string;
  ignore?: string[];
  ownRun?: OwnRun;
}

/** The checks of some heads, by commit id. An ignored check counts if the base requires it. */
export async function readChecks(
  api: RepositoryApi,
  heads: string[],
  { base, ignore = [], ownRun }: CheckOptions,
): Promise<Record<string, Checks>> {
  if (heads.length === 0) return {};
  const [rules, reports] = await Promise.all([
    base === undefined ? undefined : readBranchRules(api, base),
    readHeads(api, [...new Set(heads)]),
  ]);
  const everyRun = reports.flatMap(({ runs }) => runs);
  const own = ownRun ? await findOwnJobs(api, everyRun, ownRun) : [];
  // Other runs of our own job are left out too: they fail whenever a pull request is held back.
  const isOwn = (run: Run): boolean =>
    own.some(
      ({ name, workflowId }) => run.isJob && name === run.name && workflowId === run.workflowId,
    );
  const required = (rules?.requiredChecks ?? []).filter(
    (name) => !own.some((run) => run.name === name),
  );
  const counts = ({ name }: ReportedCheck): boolean =>
    required.includes(name) || !matchesAny(ignore, name);
  const classify = (check: ReportedCheck, source: CheckSource): ReportedCheck =>
    isTest({ name: check.name, required: required.includes(check.name) }, source)
      ? check
      : { ...check, notTest: true };
  return Object.fromEntries(
    reports.map(({ head, runs, statuses, partial }) => {
      const others = currentRuns(runs).filter((run) => !isOwn(run));
      const checks = [
        ...others.map((run) => classify(toCheck(run), run)),
        ...statuses.map((status) => classify(status, { service: status.url?.split('/')[2] })),
      ].filter(counts);
      return [head, summarizeChecks(checks, required, partial)];
    }),
  );
}

/**
 * Our conflict check may speak of an older base, and git gives the present answer. Where the
 * branch requires it, GitHub waits for it all the same, so a failure is pending.
 */
export function withoutConflictCheck({ checks, partial }: Checks): Checks {
  const others = checks.flatMap((check): ReportedCheck[] => {
    if (!matchesAny(CONFLICT_CHECK, check.name)) return [check];
    if (!check.required || check.state === 'passing') return [];
    return [check.state === 'failing' ? { ...check, state: 'pending' } : check];
  });
  const required = checks
    .filter((check) => check.required && others.some(({ name }) => name === check.name))
    .map(({ name }) => name);
  return summarizeChecks(others, required, partial ?? false);
}

export const ChecksInputSchema = z.strictObject({
  repo: RepositorySchema,
  base: BranchSchema.describe('The branch whose required checks count'),
  heads: z.array(CommitIdSchema).max(1000).describe('Head commits'),
  ignore: z
    .array(z.string().min(1))
    .default([])
    .describe('Names of checks that do not count unless they are required; * stands for any text'),
  ownRun: OwnRunSchema.optional().describe('The Actions job that asks, whose check does not count'),
});

/** Passing checks do not show that a pull request is tested: a conflict keeps most from starting. */
export class ChecksHandler extends RepositoryHandler<
  typeof ChecksInputSchema,
  Record<string, Checks>
> {
  protected readonly schema = ChecksInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { heads, ...options }: z.output<typeof ChecksInputSchema>,
  ): Promise<Record<string, Checks>> {
    const found = Object.entries(await readChecks(api, heads, options));
    return Object.fromEntries(found.map(([head, checks]) => [head, withoutConflictCheck(checks)]));
  }
}
