import { PullNumberSchema } from '@jules-kit/core/internal';
import { MillisecondsSchema } from '@jules-kit/dispatch/internal';
import * as z from 'zod';
import { RunInputSchema } from '../run/schema.js';

const MAX_NUMBERS = 1000;

const LabelSchema = z
  .string()
  .trim()
  .min(1)
  .max(50)
  // GitHub would read it as several labels, all of which an issue must have.
  .refine((name) => !name.includes(','), { error: 'Give one label, without a comma' });

export const IssueRunInputSchema = RunInputSchema.omit({ tasks: true }).extend({
  issues: z
    .union([LabelSchema, z.array(PullNumberSchema).min(1).max(MAX_NUMBERS)])
    .describe('The label of the open issues to take, or their numbers'),
  watch: z.boolean().default(false).describe('Keep running, and take issues as they are labelled'),
  startForMs: MillisecondsSchema.optional().describe(
    'Milliseconds for which sessions start, also for issues that are labelled meanwhile',
  ),
  requirePlanApproval: z
    .boolean()
    .default(false)
    .describe('Each plan waits for approval on its issue'),
  until: z
    .enum(['started', 'finished', 'landed'])
    .default('landed')
    .describe('How far tasks go. A batch stops once their sessions have started or finished'),
});

export type IssueRunInput = z.output<typeof IssueRunInputSchema>;
