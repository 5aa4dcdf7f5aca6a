import { countsOf, ok, unwrap } from '@jules-kit/core/internal';
import {
  type RecordedReport,
  RunReportHandler,
  RunReportInputSchema,
  type TaskReport,
  type TaskState,
} from '@jules-kit/dispatch/internal';
import * as z from 'zod';
import { Changes, SinceSchema } from '../server/changes.js';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';
import { MonitorToolSchema, waitingTime } from './monitor.js';

const STATES: { [State in TaskState]: State } = {
  blocked: 'blocked',
  queued: 'queued',
  running: 'running',
  repairing: 'repairing',
  landing: 'landing',
  waiting: 'waiting',
  ready: 'ready',
  held: 'held',
  completed: 'completed',
  merged: 'merged',
  failed: 'failed',
};

const needsAttention = ({ state }: TaskReport): boolean =>
  state === 'waiting' || state === 'failed';

function nextStep({ kind, running, status, tasks }: RecordedReport): string | undefined {
  if (running) return 'Call again with wait and since.';
  if (kind === 'batch')
    return 'This is what was last recorded. For the present, call jules_monitor.';
  if (status === 'complete') return undefined;
  return [
    'Nothing is at work on this run.',
    tasks.some(({ state }) => state === 'waiting') && 'Have the waiting tasks dealt with.',
    tasks.some(({ state }) => state === 'failed') && 'jules_why explains a failed task.',
    'To go on, call jules_run with run.',
  ]
    .filter(Boolean)
    .join(' ');
}

export function runReportTool(connect: Connect<DispatchServices>): Tool {
  const changes = new Changes<TaskReport>(({ usage: _usage, ...facts }, index) => [index, facts]);
  return defineTool({
    name: 'jules_run_report',
    description:
      "Get a run's tasks, what they need and what was spent. With wait, returns when the run ends, a task starts to wait or fails, or the time is up. Call again with since: tasks then holds only what changed, and counts covers all.",
    effect: 'reads',
    paged: true,
    input: RunReportInputSchema.pick({ run: true }).extend({
      wait: z.boolean().default(false).describe('Wait for the run'),
      timeoutMs: MonitorToolSchema.shape.timeoutMs,
      since: SinceSchema,
      state: z.enum(STATES).optional().describe('Only tasks in this state'),
    }),
    output: {
      runId: 'string',
      running: 'boolean',
      status: 'string',
      counts: 'object',
      tasks: [{ state: 'string', needs: 'string', sessionId: 'string', prUrl: 'string' }],
      next: 'string',
      nextSince: 'string',
    },
    extraMs: waitingTime,
    run: async ({ run: name, wait, timeoutMs, since, state }, call) => {
      const { ledger } = await connect();
      const handler = new RunReportHandler(ledger);
      const isKnown = changes.knownAt(since);
      const run = ledger.batches.find(name).id;
      const stopWaiting = new AbortController();
      const onEvent = ({ tasks }: RecordedReport): void => {
        call.progress(
          `${tasks.filter((task) => task.state === 'merged').length} of ${tasks.length} merged`,
        );
        if (tasks.some((task, index) => needsAttention(task) && !isKnown(task, index)))
          stopWaiting.abort();
      };
      const signal = AbortSignal.any([call.signal, stopWaiting.signal]);
      const waited = await handler.execute(
        { run, waitMs: wait ? timeoutMs : 0 },
        { signal, onEvent },
      );
      const report = unwrap(stopWaiting.signal.aborted ? await handler.execute({ run }) : waited);
      const { tasks: all } = report;
      const isShown = (task: TaskReport): boolean => !state || task.state === state;
      return ok({
        ...report,
        counts: countsOf(all.map((task) => task.state)),
        tasks: all.filter((task, index) => isShown(task) && !isKnown(task, index)),
        next: nextStep(report),
        // A task that the filter hid stays unseen, so that an unfiltered call still returns it.
        nextSince: changes.cursorAfter(all, (task, index) => isShown(task) || isKnown(task, index)),
      });
    },
  });
}
