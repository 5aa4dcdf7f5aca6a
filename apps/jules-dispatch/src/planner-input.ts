import { KitError, readTextFile } from '@jules-kit/core';
import { PlanTasksInputSchema } from '@jules-kit/dispatch/internal';
import type { Context } from '@jules-kit/terminal';
import * as z from 'zod';

const { shape } = PlanTasksInputSchema;

export const PlanFlagsSchema = PlanTasksInputSchema.pick({
  source: true,
  branch: true,
  context: true,
}).extend({
  description: z.string().describe(`${shape.description.description}, or - for standard input`),
  max: shape.maxTasks,
  contextFile: z.string().optional().describe('File to read the background from'),
});

export async function plannerInputOf(
  flags: z.output<typeof PlanFlagsSchema>,
  context: Context,
): Promise<z.input<typeof PlanTasksInputSchema>> {
  const { source, branch, max, contextFile } = flags;
  const description = flags.description === '-' ? await context.readStdin() : flags.description;
  if (description.trim() === '') {
    throw new KitError('EMPTY_DESC', 'The description is empty.', {
      suggestion: 'Say what is to be done, in quotes or on standard input.',
    });
  }
  const background = contextFile ? await readTextFile(contextFile) : flags.context;
  return { description, maxTasks: max, source, branch, context: background };
}
