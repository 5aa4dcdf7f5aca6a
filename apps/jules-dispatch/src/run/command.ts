import { invalid, KitError, optionsFor } from '@jules-kit/core/internal';
import { IssueRunInputSchema, RunInputSchema } from '@jules-kit/land/internal';
import { defineCommand, RunFlagsSchema } from '@jules-kit/terminal';
import * as z from 'zod';
import { FormatFlagSchema, TaskPathSchema } from '../flags.js';
import { taskDefaults } from '../services.js';
import { defaultTaskFolder, readTasks } from '../task-input.js';
import { checkForm, ReportFormSchema } from '../views/report.js';
import { executeRun } from './execute.js';
import { IssueFlagsSchema, issueChoiceOf } from './issues.js';
import { previewRun } from './preview.js';

const {
  intervalMs,
  timeoutMs,
  quotaWaitMs,
  stallMs,
  patienceMs,
  tasks: _tasks,
  ...flags
} = RunInputSchema.shape;

export default defineCommand({
  args: z.object({
    path: TaskPathSchema,
    format: FormatFlagSchema,
    ...IssueFlagsSchema.shape,
    startFor: IssueRunInputSchema.shape.startForMs.describe(
      'With --issues: milliseconds for which sessions start, also for newly labelled issues; the run then finishes what is under way',
    ),
    ...flags,
    // These are spelt as in the other commands.
    interval: intervalMs,
    timeout: timeoutMs,
    quotaWait: quotaWaitMs,
    stall: stallMs,
    patience: patienceMs,
    ...RunFlagsSchema.shape,
    dryRun: z
      .boolean()
      .default(false)
      .describe('Show the order and what would start, and change nothing'),
    ...ReportFormSchema.shape,
  }),
  positionals: ['path'],
  short: { source: 's', branch: 'b' },
  details:
    'Without --merge it starts the sessions and says what would land. Stop it at any point and run it again to go on. Exits 4 when some task is not done.',
  examples: [
    'jules-dispatch run tasks.yaml --dry-run',
    'jules-dispatch run tasks.yaml --test "npm ci && npm test" --merge',
    'jules-dispatch run tasks/ --test "npm test" --merge --max-running 3 --notify ./tell-me.sh --wait',
    'jules-dispatch run --issues jules --test "npm test" --merge',
  ],
  async run(args, context) {
    const { markdown, path = defaultTaskFolder(context) } = args;
    checkForm(context, args);
    const issues = issueChoiceOf(args);
    const startForMs = args.startFor;
    if (startForMs !== undefined && !issues) throw invalid('--start-for needs --issues.');
    const tasks = issues ? [] : await readTasks(path, args.format, context);
    if (!issues && tasks.length === 0) {
      throw new KitError(
        'NO_TASKS',
        `There are no tasks in ${path === '-' ? 'standard input' : path}.`,
      );
    }
    const times = {
      intervalMs: args.interval,
      timeoutMs: args.timeout,
      quotaWaitMs: args.quotaWait,
      stallMs: args.stall,
      patienceMs: args.patience,
    };
    const call = {
      input: {
        ...optionsFor(RunInputSchema, args),
        ...times,
        ...(issues ? { ...issues, startForMs } : { tasks }),
      },
      flags: RunFlagsSchema.parse(optionsFor(RunFlagsSchema, args)),
      defaults: await taskDefaults(context),
      canAsk: context.interactive && path !== '-',
      markdown,
    };
    return args.dryRun ? previewRun(call, context) : executeRun(call, context);
  },
});
