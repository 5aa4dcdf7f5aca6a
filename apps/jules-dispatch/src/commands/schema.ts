import { taskFileJsonSchema } from '@jules-kit/dispatch/internal';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';

export default defineCommand({
  args: z.object({}),
  examples: ['jules-dispatch schema > task-file.schema.json'],
  run: async (_args, { out }) => out.line(JSON.stringify(taskFileJsonSchema(), undefined, 2)),
});
