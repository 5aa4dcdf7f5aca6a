import { join } from 'node:path';
import { attempt, pruneFiles, writeFileSafely } from '@jules-kit/core/internal';
import { type DispatchResult, summarize } from '@jules-kit/dispatch/internal';
import { type Context, defineCommand, EXIT } from '@jules-kit/terminal';
import * as z from 'zod';
import { FormatFlagSchema, SendFlagsSchema, TaskPathSchema } from '../flags.js';
import { IssueFlagsSchema, issueChoiceOf } from '../run/issues.js';
import { preview, send } from '../send.js';
import { defaultTaskFolder, readTasks } from '../task-input.js';
import { exitCodeOf, printBatch } from '../views/batch.js';

const KEPT_LOGS = { names: /^dispatch-[\dT-]+Z\.json$/, maxFiles: 1000 };

/** The sessions exist whether or not this works, so a failure is only a warning. */
async function writeLog(
  results: DispatchResult[],
  { projectDir }: Context,
): Promise<{ logFile: string | null; warning?: string }> {
  const time = new Date().toISOString().replace(/[:.]/g, '-');
  const folder = join(projectDir, '.dispatch-logs');
  const logFile = join(folder, `dispatch-${time}.json`);
  const text = `${JSON.stringify(results, undefined, 2)}\n`;
  const written = await attempt(() => writeFileSafely(logFile, text, { durable: false }));
  await pruneFiles(folder, KEPT_LOGS);
  return written.success ? { logFile } : { logFile: null, warning: written.error.message };
}

export default defineCommand({
  args: SendFlagsSchema.extend({
    path: TaskPathSchema,
    format: FormatFlagSchema,
    ...IssueFlagsSchema.shape,
    log: z.boolean().default(true).describe('Write the results to .dispatch-logs/'),
  }),
  positionals: ['path'],
  short: { source: 's', branch: 'b', parallel: 'n' },
  details: 'Run the same command again to go on after a kill, an error or a full quota.',
  examples: [
    'jules-dispatch batch --dry-run',
    'jules-dispatch batch tasks/ --wait --max-running 3',
    'jules-dispatch batch --issues jules',
  ],
  async run(args, context) {
    const { out } = context;
    const issues = issueChoiceOf(args);
    if (issues) return (await import('../run/batch.js')).batchIssues(issues, args, context);
    const path = args.path ?? defaultTaskFolder(context);
    const tasks = await readTasks(path, args.format, context);
    if (tasks.length === 0) {
      const warning = `There are no tasks in ${path === '-' ? 'standard input' : path}.`;
      if (context.json) out.json({ summary: summarize([]), results: [], logFile: null, warning });
      else out.warn(warning);
      return EXIT.done;
    }
    if (args.dryRun) return preview(tasks, args, context);

    const data = await send(tasks, args, context);
    const log = args.log ? await writeLog(data.results, context) : { logFile: null };
    if (context.json) out.json({ ...data, ...log });
    else await printBatch(context, data);
    if (log.warning && !context.json) out.warn(log.warning);
    return exitCodeOf(data);
  },
});
