import {
  codeBlock,
  markdownLink,
  markdownTable,
  markdownText,
  plural,
  shortDuration,
} from '@jules-kit/core/internal';
import { usageText } from '@jules-kit/jules-client/internal';
import type { RecordedReport } from './recorded-run.js';
import type { RunReport } from './report.js';
import type { TaskReport, TaskState } from './task-report.js';

const HEADINGS: Record<TaskState, string> = {
  merged: 'Merged',
  completed: 'Completed',
  ready: 'Ready to merge',
  held: 'Held back',
  waiting: 'Waiting for you',
  failed: 'Failed',
  running: 'In progress',
  repairing: 'In progress',
  landing: 'In progress',
  queued: 'Not started',
  blocked: 'Not started',
};

export interface RunSection {
  heading: string;
  tasks: TaskReport[];
}

const FOR_PEOPLE = [HEADINGS.waiting, HEADINGS.failed, HEADINGS.held];

/** What `RunHandler` gives, or `RunReportHandler`, which knows more. */
export type AnyReport = RunReport & Partial<RecordedReport>;

/** The tasks by outcome: the best first, or those that need a person. */
export function runSections(tasks: TaskReport[], needsFirst = false): RunSection[] {
  return [...new Set([...(needsFirst ? FOR_PEOPLE : []), ...Object.values(HEADINGS)])]
    .map((heading) => ({
      heading,
      tasks: tasks.filter(({ state }) => HEADINGS[state] === heading),
    }))
    .filter((section) => section.tasks.length > 0);
}

/** What a task took beyond one session that got it right. */
export function effortText({ sessions, repairs }: TaskReport): string {
  return [
    sessions.length > 1 && plural(sessions.length, 'attempt'),
    repairs > 0 && plural(repairs, 'repair'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function countsText(tasks: TaskReport[]): string {
  return runSections(tasks)
    .map((section) => `${section.tasks.length} ${section.heading.toLowerCase()}`)
    .join(', ');
}

function timeText(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  return minutes < 60 ? shortDuration(ms) : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function runSummary(report: AnyReport): string {
  const { tasks, sessionsSpent, testRuns, usage, status, merge, kind, running, durationMs } =
    report;
  const repairs = tasks.reduce((sum, task) => sum + task.repairs, 0);
  const spent = [
    ...(durationMs === undefined ? [] : [timeText(durationMs)]),
    plural(sessionsSpent, 'session'),
    ...(kind === 'batch' ? [] : [plural(repairs, 'repair'), plural(testRuns, 'test run')]),
    ...(usage ? [usageText(usage)] : []),
  ];
  return [
    running && 'It is still running.',
    status === 'timed_out' && 'The time ran out.',
    tasks.length > 0 ? `${plural(tasks.length, 'task')}: ${countsText(tasks)}.` : 'No tasks.',
    `Spent: ${spent.join(', ')}.`,
    !merge && kind !== 'batch' && 'This run merged nothing.',
  ]
    .filter(Boolean)
    .join(' ');
}

function cellsOf(task: TaskReport): string[] {
  const { title, prNumber, prUrl, sessionId = '', sessionUrl, detail } = task;
  return [
    markdownText(title),
    prUrl ? markdownLink(`#${prNumber}`, prUrl) : '',
    sessionUrl ? markdownLink(markdownText(sessionId), sessionUrl) : '',
    markdownText([detail, effortText(task)].filter(Boolean).join('; '), 600),
  ];
}

export function runMarkdown(report: AnyReport): string {
  const parts = [
    '## Jules run',
    runSummary(report),
    ...report.problems.flatMap(({ message, suggestion = '', log }) => [
      `**Problem.** ${markdownText(`${message} ${suggestion}`, 1000)}`,
      ...(log ? [codeBlock(log, 'text')] : []),
    ]),
    ...runSections(report.tasks, report.kind !== undefined).flatMap(({ heading, tasks }) => [
      `### ${heading}`,
      markdownTable(['Task', 'PR', 'Session', 'Notes'], tasks.map(cellsOf)),
    ]),
  ];
  return `${parts.join('\n\n')}\n`;
}
