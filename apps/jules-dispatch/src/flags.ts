import { optionsFor } from '@jules-kit/core';
import { DispatchInputSchema, TaskFormatSchema } from '@jules-kit/dispatch/internal';
import { MonitorInputSchema } from '@jules-kit/jules-client/internal';
import * as z from 'zod';

const { shape } = DispatchInputSchema;

/** The flags of every command that dispatches. */
export const SendFlagsSchema = DispatchInputSchema.pick({
  source: true,
  branch: true,
  parallel: true,
  paceMs: true,
  maxRunning: true,
  again: true,
  wait: true,
  budget: true,
}).extend({
  interval: shape.intervalMs.describe('With --wait: milliseconds between polls'),
  timeout: shape.budgetMs,
  quotaWait: shape.quotaWaitMs,
  patience: shape.patienceMs.describe('With --wait: milliseconds to wait out an outage'),
  dryRun: z.boolean().default(false).describe('Show what would be sent, and send nothing'),
});

export type SendFlags = z.output<typeof SendFlagsSchema>;

export function dispatchOptionsOf(
  flags: SendFlags,
): Omit<z.input<typeof DispatchInputSchema>, 'tasks'> {
  const times = {
    intervalMs: flags.interval,
    budgetMs: flags.timeout,
    quotaWaitMs: flags.quotaWait,
    patienceMs: flags.patience,
  };
  return { ...optionsFor(DispatchInputSchema, flags), ...times };
}

export const TaskPathSchema = z
  .string()
  .min(1)
  .optional()
  .describe("Folder or file of tasks, or - for standard input; default the project's tasks/");

export const FormatFlagSchema = TaskFormatSchema.default('yaml').describe(
  'Format of standard input',
);

export const SessionsOrRunsSchema = z
  .array(MonitorInputSchema.shape.sessionIds.element)
  .describe('Session ids or URLs, ids of runs or batches, or "last" for the latest');
