import { basename } from 'node:path';
import type { LiveTask, RunSnapshot } from '../state/journals.js';
import type { State } from '../state/state.js';
import { type Stage, stageOf } from './overview.js';

export interface TestRun {
  /** With none, the base was tested alone. */
  pulls: { number: number; task?: string }[];
  what: string;
  outcome: 'testing' | 'passed' | 'failed' | 'cancelled';
  startedAt: number;
  endedAt?: number;
  log?: string;
}

export interface TrainPull {
  task: string;
  title: string;
  number: number;
  url: string;
  sessionId?: string;
  stage: Stage;
  detail: string;
  since: number;
}

export interface TrainView {
  /** All four lists are oldest first. */
  tests: TestRun[];
  open: TrainPull[];
  landed: TrainPull[];
  /** Why pull requests were sent back or started again, with the hunks or the failing lines. */
  sentBack: { at: number; title: string; why: string; evidence?: string; log?: string }[];
}

export function testRunsOf({ recorded, report }: RunSnapshot): TestRun[] {
  const tests: TestRun[] = [];
  const open = new Map<string, TestRun>();
  const cancelAll = (at?: number): void => {
    for (const test of open.values()) Object.assign(test, { outcome: 'cancelled', endedAt: at });
    open.clear();
  };
  for (const entry of recorded.entries) {
    if (entry.type === 'closed') cancelAll(entry.at);
    if (entry.type !== 'testing' && entry.type !== 'tested') continue;
    const { pulls: numbers = [], tasks, what, at } = entry;
    const name = numbers.length > 0 ? JSON.stringify([numbers, tasks]) : 'base';
    const pulls = numbers.map((number, index) => ({ number, task: tasks[index] }));
    const isStart = entry.type === 'testing' && !entry.cancelled;
    const begun = open.get(name);
    open.delete(name);
    if (begun && isStart) Object.assign(begun, { outcome: 'cancelled', endedAt: at });
    const test: TestRun = (!isStart && begun) || { pulls, what, outcome: 'testing', startedAt: at };
    if (test !== begun) tests.push(test);
    if (isStart) open.set(name, test);
    else if (entry.type === 'testing')
      Object.assign(test, { what, outcome: 'cancelled', endedAt: at });
    else {
      const log = entry.logFile && basename(entry.logFile);
      Object.assign(test, { what, log, outcome: entry.passed ? 'passed' : 'failed', endedAt: at });
    }
  }
  // A killed process never recorded the end of its test runs.
  for (const [name, test] of open)
    if (report.running && test.startedAt >= recorded.processStartedAt) open.delete(name);
  cancelAll();
  return tests;
}

function pullsOf(tasks: LiveTask[]): TrainPull[] {
  return tasks
    .flatMap((live) => {
      const { title, prNumber: number, prUrl: url, sessionId, detail } = live.report;
      if (!number || !url) return [];
      const since = live.states.at(-1)?.[1] ?? 0;
      return {
        task: live.task.key,
        title,
        number,
        url,
        sessionId,
        detail,
        since,
        stage: stageOf(live),
      };
    })
    .sort((a, b) => a.since - b.since);
}

export const isOpen = ({ report }: LiveTask): boolean =>
  !['merged', 'failed'].includes(report.state);

export function trainView({ journals }: State, name: string): TrainView {
  const run = journals.find(name);
  const byCause = new Map<string, TrainView['sentBack'][number]>();
  for (const entry of run.recorded.entries) {
    if (entry.type !== 'task' || entry.event.type !== 'held') continue;
    const { policy, cause, why, complaint: evidence, logFile } = entry.event.hold;
    if ((policy !== 'send_back' && policy !== 'restart') || byCause.has(cause)) continue;
    byCause.set(cause, {
      at: entry.at,
      title: entry.report.title,
      why,
      evidence,
      log: logFile && basename(logFile),
    });
  }
  return {
    tests: testRunsOf(run),
    open: pullsOf(run.tasks.filter(isOpen)),
    landed: pullsOf(run.tasks.filter(({ report }) => report.state === 'merged')),
    sentBack: [...byCause.values()],
  };
}
