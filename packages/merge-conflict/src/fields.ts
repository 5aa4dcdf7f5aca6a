import { BranchSchema } from '@jules-kit/core/internal';
import * as z from 'zod';

export const BaseField = BranchSchema.optional().describe(
  'Base branch (default: main, or the default branch where there is no main)',
);

export const AttributesField = z
  .boolean()
  .default(true)
  .describe("Follow the merge rules in the base's .gitattributes");
