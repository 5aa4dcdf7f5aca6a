import type { RecordedReport, TaskReport, TaskState } from '@jules-kit/dispatch';
import type { State } from '../state/state.js';
import { type RunRow, runRow, type Stage, stageOf } from './overview.js';
import { type TestRun, testRunsOf } from './train.js';

export interface RunTask extends Omit<TaskReport, 'state' | 'sessionUrl' | 'sessions'> {
  key: string;
  stage: Stage;
  attempts: number;
  dependsOn?: string[];
  /** Each state that it entered, and when. */
  states: [TaskState, number][];
}

export interface RunView
  extends RunRow,
    Pick<RecordedReport, 'problems' | 'waitingFor' | 'sessionsSpent' | 'repairs' | 'durationMs'> {
  /** When `durationMs` was measured. */
  readAt: number;
  startedAt: number;
  tasks: RunTask[];
  tests: TestRun[];
}

export function runView({ journals }: State, name: string): RunView {
  const run = journals.find(name);
  const { problems, waitingFor, sessionsSpent, repairs, durationMs, startTime } = run.report;
  const tasks = run.tasks.map((live): RunTask => {
    const { state: _state, sessionUrl: _url, sessions, ...report } = live.report;
    const { key, dependsOn } = live.task;
    return {
      ...report,
      key,
      dependsOn,
      stage: stageOf(live),
      attempts: sessions.length,
      states: live.states,
    };
  });
  return {
    ...runRow(run),
    problems,
    waitingFor,
    sessionsSpent,
    repairs,
    durationMs,
    readAt: run.readAt,
    startedAt: Date.parse(startTime),
    tasks,
    tests: testRunsOf(run),
  };
}
