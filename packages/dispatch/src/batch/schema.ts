// Apart from the handlers, so that listing flags or tools does not load the engine.
import { BranchSchema, MAX_TIMER_MS } from '@jules-kit/core/internal';
import { IntervalSchema } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { EngineOptionsSchema } from '../engine/options.js';
import { TaskListSchema, TaskSourceSchema } from '../tasks/schema.js';

export const BatchInputSchema = z.object({
  tasks: TaskListSchema,
  source: TaskSourceSchema.optional().describe('Repository for every task: owner/repo, or none'),
  branch: BranchSchema.optional().describe('Starting branch for every task'),
  again: z.boolean().default(false).describe('Start new sessions, even for tasks that have one'),
  label: z.string().optional().describe('What the list of batches calls this one'),
});

export type BatchInput = z.output<typeof BatchInputSchema>;

export const DispatchInputSchema = BatchInputSchema.extend({
  parallel: z.number().int().min(1).max(50).default(10).describe('Creates in flight at once'),
  ...EngineOptionsSchema.shape,
  wait: z
    .boolean()
    .default(false)
    .describe('Feed queued tasks in as sessions finish, and wait for them all'),
  intervalMs: IntervalSchema.default(10_000),
  budgetMs: z
    .number()
    .int()
    .min(1)
    .max(MAX_TIMER_MS)
    .optional()
    .describe('Milliseconds after which to stop and leave the rest queued'),
});

export type DispatchInput = z.output<typeof DispatchInputSchema>;
