import { type SessionRow, totalUsage, type Usage } from '@jules-kit/jules-client/internal';
import type { Problem } from '../engine/outages.js';
import type { TaskReport, TaskState } from './task-report.js';

export interface RunReport {
  runId: string;
  /** `complete`: every task is merged, or in a run that does not merge, ready. */
  status: 'complete' | 'partial' | 'timed_out';
  merge: boolean;
  /** In input order. */
  tasks: TaskReport[];
  /** By these tasks, in this call and those that it goes on from. */
  sessionsSpent: number;
  /** Of those sessions together, where the server reports it. */
  usage?: Usage;
  /** From `RunHandler`, by that call alone. */
  testRuns: number;
  /** What holds up more than one task: an outage, a spent quota or budget, a failing base. */
  problems: Problem[];
  /** The account's unfinished sessions, when Jules kept refusing new ones. */
  slotHolders?: SessionRow[];
}

const DONE: TaskState[] = ['merged', 'ready', 'completed'];

export function runReport(
  facts: Pick<RunReport, 'runId' | 'merge' | 'tasks' | 'testRuns' | 'problems'>,
  timedOut = false,
): RunReport {
  const { tasks } = facts;
  const usage = totalUsage(tasks.flatMap((task) => task.usage ?? []));
  const isDone =
    tasks.every(({ state }) => DONE.includes(state)) &&
    !facts.problems.some(({ code }) => code === 'ISSUE_REFUSED' || tasks.length === 0);
  return {
    status: isDone ? 'complete' : timedOut ? 'timed_out' : 'partial',
    ...facts,
    sessionsSpent: tasks.reduce((sum, { sessions }) => sum + sessions.length, 0),
    ...(usage && { usage }),
  };
}
