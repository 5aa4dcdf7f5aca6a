import { LandingRulesSchema, RunInputSchema } from '@jules-kit/land/internal';
import type * as z from 'zod';

/** What the user decides when the server starts, and no tool call can widen. */
export const UserRulesSchema = LandingRulesSchema.pick({
  test: true,
  setup: true,
  testWithCi: true,
  untested: true,
  allowUndo: true,
  review: true,
}).extend({
  budget: RunInputSchema.shape.budget,
  intervalMs: RunInputSchema.shape.intervalMs,
});

export type UserRules = Partial<z.output<typeof UserRulesSchema>>;
