import { BranchSchema, PullNumberSchema, RepositorySchema } from '@jules-kit/core';
import { RemoteRunSchema } from '@jules-kit/endpoint-runner';
import { MergeMethodSchema } from '@jules-kit/pr';
import * as z from 'zod';

export const MAX_PULLS = 300;

/** How changes are judged and merged, in one landing or in a whole run. */
export const LandingRulesSchema = z.object({
  test: RemoteRunSchema.shape.command
    .optional()
    .describe('Shell command that must pass in a fresh checkout of the combined result'),
  merge: z
    .boolean()
    .default(false)
    .describe('Merge, and send failures back to their sessions; without it nothing is changed'),
  method: MergeMethodSchema.optional().describe(
    'How to merge; default: the first way that the repository allows',
  ),
  explain: z
    .boolean()
    .default(false)
    .describe('Spend as many test runs as it takes to name the changes that fail together'),
  allowUndo: z.boolean().default(false).describe('Also land changes that undo commits of the base'),
});

export const LandInputSchema = z.object({
  repo: RepositorySchema,
  base: BranchSchema.optional().describe(
    "Branch to land on; default main, or the repository's default branch if it has no main",
  ),
  prs: z
    .array(PullNumberSchema)
    .max(MAX_PULLS)
    .default([])
    .describe('Pull requests to land; default: the open Jules pull requests into the base'),
  ...LandingRulesSchema.shape,
  sendBack: z
    .boolean()
    .default(true)
    .describe('Tell sessions what keeps their pull requests from merging'),
  retest: z.boolean().default(false).describe('Forget earlier test results first'),
});

export type LandInput = z.output<typeof LandInputSchema>;
