import { MAX_TIMER_MS } from '@jules-kit/core/internal';
import * as z from 'zod';
import { QuotaOptionsSchema } from '../start/quota-gate.js';
import { BudgetSchema } from './budget.js';

export const MillisecondsSchema = z.number().int().min(0).max(MAX_TIMER_MS);

/** What batches and runs have in common. */
export const EngineOptionsSchema = QuotaOptionsSchema.extend({
  patienceMs: MillisecondsSchema.default(12 * 3_600_000).describe(
    'Milliseconds to wait out an outage, a rate limit, a failing base, checks or a merge queue',
  ),
  budget: BudgetSchema.optional(),
});
