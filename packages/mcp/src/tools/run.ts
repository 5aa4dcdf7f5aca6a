import { ok } from '@jules-kit/core';
import {
  CancelRunInputSchema,
  type RetryInput,
  RetryInputSchema,
  RunNameSchema,
  type SavedCall,
  type StartedRun,
  TaskSchema,
  WhyHandler,
  WhyInputSchema,
} from '@jules-kit/dispatch/internal';
import { RunInputSchema } from '@jules-kit/land/internal';
import * as z from 'zod';
import type { Fields } from '../server/output.js';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import { cancelAll } from './batch-actions.js';
import { type DispatchServices, DispatchToolSchema, tasksSchemaOf } from './dispatch.js';
import { runReportTool } from './run-report.js';
import type { UserRules } from './user-rules.js';

export interface RunStart extends Pick<SavedCall, 'defaults'> {
  input: z.input<typeof RunInputSchema>;
  /** For `RunOptions.retry`. */
  retry?: RetryInput;
  /** To be saved with the run, as part of `RunOptions.extra`. */
  extra: { mcp: string };
}

export type { StartedRun };

export interface RunHandlers {
  connect: Connect<DispatchServices>;
  /** Has `RunHandler` work in the background. Resolves once its checks have passed. */
  start(call: RunStart, signal: AbortSignal): Promise<StartedRun>;
  /** Where and how tests run. A retry is refused while a run with other settings has the task. */
  testSettings?: unknown;
  rules?: UserRules | undefined;
}

const merge = z
  .boolean()
  .optional()
  .describe('Merge and repair; without it a new run only says what would land');

const RunToolSchema = z.object({
  tasks: tasksSchemaOf(TaskSchema.omit({ autoMode: true })).optional(),
  format: DispatchToolSchema.shape.format,
  run: RunNameSchema.optional().describe('In place of tasks: the id of a run to resume, or "last"'),
  merge,
  maxRunning: RunInputSchema.shape.maxRunning,
});
const RetryToolSchema = RetryInputSchema.extend({ merge });

export type RunToolInput = z.output<typeof RunToolSchema>;
export type RetryToolInput = z.output<typeof RetryToolSchema>;

const STARTED: Fields = {
  runId: 'string',
  started: 'boolean',
  merge: 'boolean',
  warnings: ['string'],
};
// The result goes stale quickly, and repeating the call is safe, so it is kept only briefly.
const STARTING = { effect: 'overwrites', outlivesCall: true, keptMs: 30_000 } as const;

const starting = (): Promise<typeof import('./run-start.js')> => import('./run-start.js');

export function runTools(handlers: RunHandlers): Tool[] {
  const { connect } = handlers;
  return [
    defineTool({
      ...STARTING,
      name: 'jules_run',
      description:
        'Take tasks to merged code in the background: start sessions, test, and with merge: true (only if the user asks) merge and repair. Returns a runId at once; follow it with jules_run_report. The same tasks again resume the run, and nothing starts twice. Sessions work from the pushed branch and see nothing of this conversation.',
      input: RunToolSchema,
      output: STARTED,
      run: async (args, { signal }) =>
        ok(await (await starting()).startOrResume(handlers, args, signal)),
    }),
    runReportTool(connect),
    defineTool({
      name: 'jules_why',
      description: "Read one task's timeline in a run, with the failing lines of its tests.",
      effect: 'reads',
      paged: true,
      input: WhyInputSchema,
      output: { task: 'object', timeline: [{ text: 'string', evidence: 'string' }] },
      run: async (args) => new WhyHandler((await connect()).ledger).execute(args),
    }),
    defineTool({
      ...STARTING,
      name: 'jules_retry',
      description:
        'Give failed or cancelled tasks of a run a new session, and go on with the run in the background.',
      paged: true,
      input: RetryToolSchema,
      output: { ...STARTED, tasks: ['object'] },
      run: async (args, { signal }) => ok(await (await starting()).retry(handlers, args, signal)),
    }),
    defineTool({
      name: 'jules_cancel_run',
      description:
        'Stop a run: archive its unfinished sessions, and start and merge nothing more. PRs stay open.',
      effect: 'stops',
      paged: true,
      input: CancelRunInputSchema,
      output: { runId: 'string', tasks: ['object'], sessions: ['object'] },
      run: async ({ run }, call) => cancelAll(await connect(), run, call),
    }),
  ];
}
