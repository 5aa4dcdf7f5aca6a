import { existsSync } from 'node:fs';
import { Handler } from '@jules-kit/core';
import * as z from 'zod';
import type { TaskEvent } from '../engine/events.js';
import type { Ledger } from '../ledger/ledger.js';
import { findTask } from './recorded-run.js';
import { RunNameSchema } from './report-handler.js';
import type { TimedEntry } from './run.js';
import type { TaskReport } from './task-report.js';

export const TaskNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(10_000)
  .describe("A task's id or title, or its pull request or session");

export const WhyInputSchema = z.object({
  task: TaskNameSchema,
  run: RunNameSchema.optional().describe(
    'Where to look; default: the latest run or batch that has the task',
  ),
});

export interface TimelineEntry {
  time: string;
  /** It may hold other people's text, like `evidence`. */
  text: string;
  /** The failing lines, in Markdown code blocks. */
  evidence?: string;
  /** The whole log of a failed test run, while it is kept. */
  logFile?: string;
}

export interface WhyData {
  runId: string;
  task: TaskReport;
  /** Oldest first. */
  timeline: TimelineEntry[];
}

const detail = ({ detail }: TaskReport): string => detail;
const nothing = (): string => '';

const TEXTS: Record<TaskEvent['type'], (after: TaskReport) => string> = {
  resumed: nothing,
  unblocked: nothing,
  notified: nothing,
  land_again: nothing,
  sent_before: nothing,
  delayed: nothing,
  blocked: detail,
  not_started: detail,
  restarted: detail,
  effect_failed: detail,
  held: detail,
  started: ({ sessionId }) => `Session ${sessionId} started`,
  adopted: ({ state, prUrl, sessionId }) =>
    `Took over ${prUrl ?? `session ${sessionId}`}, which was ${state === 'merged' ? 'merged' : 'there'} already`,
  working: () => 'Its session went on',
  asked: ({ needs, detail }) => (needs === 'question' ? `Its session asks: ${detail}` : detail),
  ended: ({ state, detail, prUrl }) =>
    state === 'failed' ? detail : `Its session finished${prUrl ? `: ${prUrl}` : ''}`,
  merged: ({ prNumber }) => `Merged #${prNumber}`,
  ready: ({ prNumber }) => `#${prNumber} would be merged`,
  sent: () => 'Sent back to its session',
  unrepairable: ({ state, detail }) =>
    state === 'failed' ? detail : 'Its session cannot repair that',
  restart_refused: () => 'Not started again, because someone objects to its pull request',
  closed: () => 'Closed the pull request of an earlier attempt',
  dequeued: ({ state }) =>
    state === 'merged'
      ? 'The merge queue had merged its pull request'
      : 'Its pull request is out of the merge queue',
  retried: () => 'Retried',
  cancelled: () => 'Cancelled',
};

function describeEntry(
  entry: TimedEntry,
  key: string,
  isUnderWay: boolean,
): Omit<TimelineEntry, 'time'> | undefined {
  if (entry.type === 'waiting') return isUnderWay && entry.text ? { text: entry.text } : undefined;
  if (entry.type === 'tested')
    return entry.tasks.includes(key) ? { text: entry.what, logFile: entry.logFile } : undefined;
  if (entry.type !== 'task' || entry.task !== key) return undefined;
  const { event, report } = entry;
  const hold = event.type === 'held' ? event.hold : undefined;
  return {
    text: TEXTS[event.type](report),
    evidence: hold?.complaint || undefined,
    logFile: hold?.logFile,
  };
}

/** What happened to one task, from the ledger alone. */
export class WhyHandler extends Handler<typeof WhyInputSchema, WhyData> {
  protected readonly schema = WhyInputSchema;

  constructor(private readonly ledger: Ledger) {
    super();
  }

  protected async run(input: z.output<typeof WhyInputSchema>): Promise<WhyData> {
    const { run, task } = findTask(this.ledger, input.task, input.run);
    const timeline: TimelineEntry[] = [];
    let state = 'queued';
    // A resumed run reads Jules and GitHub again, and so repeats entries of the one before.
    let isRepeat = false;
    const seen = new Set<string>();
    for (const entry of run.entries) {
      const {
        text = '',
        evidence,
        logFile,
      } = describeEntry(entry, task.key, !['merged', 'completed', 'failed'].includes(state)) ?? {};
      if (entry.type === 'task' && entry.task === task.key) {
        state = entry.report.state;
        isRepeat ||= entry.event.type === 'resumed';
      }
      if (!text || (isRepeat && seen.has(text))) continue;
      isRepeat = false;
      seen.add(text);
      const kept = logFile && existsSync(logFile) ? logFile : undefined;
      // Each path is given once, and best beside the lines that are quoted from it.
      for (const earlier of timeline) if (earlier.logFile === kept) earlier.logFile = undefined;
      timeline.push({ time: new Date(entry.at).toISOString(), text, evidence, logFile: kept });
    }
    return { runId: run.batch.id, task: task.report, timeline };
  }
}
