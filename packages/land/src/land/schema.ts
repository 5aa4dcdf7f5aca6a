import { BranchSchema, PullNumberSchema, RepositorySchema } from '@jules-kit/core/internal';
import { RemoteRunSchema } from '@jules-kit/endpoint-runner/internal';
import { MergeMethodSchema, type SessionPull } from '@jules-kit/pr/internal';
import * as z from 'zod';

export const MAX_PULLS = 300;

/** How changes are checked and merged, in one landing or in a whole run. */
export const LandingRulesSchema = z.object({
  test: RemoteRunSchema.shape.command
    .optional()
    .describe(
      'Shell command that must pass on the combined result; default: that of jules-kit.yaml',
    ),
  setup: RemoteRunSchema.shape.command
    .optional()
    .describe('Shell command that prepares the checkout for it; default: that of jules-kit.yaml'),
  testWithCi: z
    .boolean()
    .default(false)
    .describe(
      "Have the repository's own checks test the combined result, on temporary pull requests",
    ),
  merge: z
    .boolean()
    .default(false)
    .describe('Merge, and send failures back to their sessions; without it nothing is changed'),
  method: MergeMethodSchema.optional().describe(
    'How to merge; default: that of jules-kit.yaml, or the first way that the repository allows',
  ),
  explain: z
    .boolean()
    .default(false)
    .describe('Spend as many test runs as it takes to name the changes that fail together'),
  allowUndo: z.boolean().default(false).describe('Also land changes that undo commits of the base'),
  untested: z
    .boolean()
    .default(false)
    .describe('Also land changes that no test command or check has passed'),
  review: z
    .boolean()
    .default(false)
    .describe('Make every change wait for the approval of a person'),
});

const NamesSchema = z.array(z.string().trim().min(1)).max(50).default([]);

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
  label: NamesSchema.describe(
    'Land the open pull requests that have this label, whoever made them',
  ),
  author: NamesSchema.describe('Land the open pull requests of this login'),
  ...LandingRulesSchema.shape,
  sendBack: z
    .boolean()
    .default(true)
    .describe('Tell sessions, or else comment, what keeps pull requests from merging'),
  retest: z.boolean().default(false).describe('Forget earlier test results first'),
});

export type LandInput = z.output<typeof LandInputSchema>;

/** For a caller that is not the user, such as a model. */
export interface LandLimits {
  /** Whether this pull request waits for an approval, as all do with `review`. */
  needsReview?: (pull: Pick<SessionPull, 'url' | 'sessionId'>) => boolean;
}

export type LandRequest = LandInput & LandLimits;
