import {
  BatchInputSchema,
  EngineOptionsSchema,
  MillisecondsSchema,
} from '@jules-kit/dispatch/internal';
import * as z from 'zod';
import { LandingRulesSchema } from '../land/schema.js';

export const RunInputSchema = z.object({
  ...BatchInputSchema.omit({ label: true }).shape,
  ...LandingRulesSchema.shape,
  ...EngineOptionsSchema.shape,
  maxRepairs: z
    .number()
    .int()
    .min(0)
    .max(10)
    .default(2)
    .describe('Repairs to ask of one session before its task starts again'),
  maxAttempts: z.number().int().min(1).max(10).default(3).describe('Most sessions for one task'),
  wait: z
    .boolean()
    .default(false)
    .describe('Keep running while tasks wait for a person, instead of ending with a list of them'),
  intervalMs: MillisecondsSchema.min(10)
    .default(10_000)
    .describe('Milliseconds between two polls of the sessions'),
  stallMs: MillisecondsSchema.default(1_800_000).describe(
    'Milliseconds of silence after which a session counts as stalled',
  ),
  timeoutMs: MillisecondsSchema.optional().describe(
    'Milliseconds after which the run ends as it stands',
  ),
});

export type RunInput = z.output<typeof RunInputSchema>;
