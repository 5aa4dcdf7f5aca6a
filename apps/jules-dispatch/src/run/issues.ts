import { invalid } from '@jules-kit/core/internal';
import * as z from 'zod';

const NUMBERS = /^#?\d+(?:[\s,]+#?\d+)*$/;

/** Not derived from the handler's schema, so that `batch` starts without the code that lands. */
export const IssueFlagsSchema = z.object({
  issues: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('Take open issues as the tasks: those with this label, or numbers such as 12,15'),
  watch: z
    .boolean()
    .default(false)
    .describe('With --issues <label>: keep running, and take issues as they are labelled'),
  requirePlanApproval: z
    .boolean()
    .default(false)
    .describe('With --issues: each plan waits for approval on its issue'),
});

type IssueFlags = z.output<typeof IssueFlagsSchema>;

export type IssueChoice = Omit<IssueFlags, 'issues'> & { issues: string | number[] };

/** Undefined where the tasks come from files. */
export function issueChoiceOf(flags: IssueFlags & { path?: string }): IssueChoice | undefined {
  const { issues, watch, requirePlanApproval, path } = flags;
  if (issues === undefined) {
    if (watch || requirePlanApproval)
      throw invalid(`${watch ? '--watch' : '--require-plan-approval'} needs --issues.`);
    return undefined;
  }
  if (path !== undefined)
    throw invalid(
      'Give either task files or --issues.',
      'Join numbers with commas: --issues 12,15',
    );
  const numbers = NUMBERS.test(issues) && [...new Set(issues.match(/\d+/g)?.map(Number))];
  return { issues: numbers || issues, watch, requirePlanApproval };
}
