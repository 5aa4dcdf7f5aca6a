import { RunInputSchema } from '@jules-kit/land/internal';
import { TestRunnerSchema } from '@jules-kit/services/internal';
import * as z from 'zod';

/** All but `port` are for the runs that are started on the page. */
export const PageOptionsSchema = TestRunnerSchema.extend({
  port: z
    .int()
    .min(0)
    .max(65_535)
    .optional()
    .describe('Port on 127.0.0.1; by default the last one, or any that is free'),
  intervalMs: RunInputSchema.shape.intervalMs,
});

export type PageOptions = z.output<typeof PageOptionsSchema>;
