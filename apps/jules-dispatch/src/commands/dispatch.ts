import { KitError } from '@jules-kit/core';
import { defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { FormatFlagSchema, SendFlagsSchema } from '../flags.js';
import { preview, send } from '../send.js';
import { readTasks } from '../task-input.js';
import { exitCodeOf, printBatch } from '../views/batch.js';

export default defineCommand({
  args: SendFlagsSchema.extend({
    file: z.string().min(1).describe('Task file, or - for standard input'),
    format: FormatFlagSchema,
  }),
  positionals: ['file'],
  short: { source: 's', branch: 'b' },
  details: 'Every task in the file is sent. JSON is one result for one task, else as for batch.',
  examples: [
    'jules-dispatch dispatch task.yaml',
    'jules-dispatch dispatch - --source acme/shop < task.yaml',
  ],
  async run(args, context) {
    const tasks = await readTasks(args.file, args.format, context);
    if (tasks.length === 0) {
      const name = args.file === '-' ? 'Standard input' : args.file;
      throw new KitError('NO_TASKS', `${name} holds no task.`, {
        suggestion: 'A task needs a title and a prompt.',
      });
    }
    if (args.dryRun) return preview(tasks, args, context);
    const data = await send(tasks, args, context);
    const { results, summary: _summary, ...rest } = data;
    if (context.json) context.out.json(results.length === 1 ? { ...results[0], ...rest } : data);
    else await printBatch(context, data);
    return exitCodeOf(data);
  },
});
