import { countsOf, type Failure } from '@jules-kit/core/internal';
import type { TaskState } from '@jules-kit/dispatch';
import { totalUsage, type Usage } from '@jules-kit/jules-client/internal';
import type { LiveTask, RunSnapshot } from '../state/journals.js';
import type { State } from '../state/state.js';
import { type Need, needsOf } from './needs.js';

/** A task's state as the page shows it. */
export type Stage = TaskState | 'cancelled';

export interface RunRow {
  id: string;
  kind: 'run' | 'batch';
  label: string;
  running: boolean;
  merges: boolean;
  updatedAt: number;
  total: number;
  counts: Partial<Record<Stage, number>>;
  usage?: Usage;
}

export interface Overview {
  needs: Need[];
  runs: RunRow[];
  /** The sessions have been read once, so an empty list means that there are none. */
  isLoaded: boolean;
  hasSessions: boolean;
  /** Why the sessions cannot be read just now. */
  problem?: Failure;
}

export const stageOf = ({ isCancelled, isQueued, report }: LiveTask): Stage =>
  isCancelled ? 'cancelled' : isQueued && report.state === 'running' ? 'queued' : report.state;

export function runRow({ report, tasks }: RunSnapshot): RunRow {
  const { runId: id, kind, label, running, merge: merges, updateTime } = report;
  const counts = countsOf(tasks.map(stageOf));
  const usage = totalUsage(tasks.flatMap((task) => task.report.usage ?? []));
  return {
    id,
    kind,
    label,
    running,
    merges,
    updatedAt: Date.parse(updateTime),
    total: tasks.length,
    counts,
    usage,
  };
}

export function overview(state: State): Overview {
  const { isLoaded, problem } = state.sessions;
  const hasSessions = state.sessions.all().length > 0;
  return {
    needs: needsOf(state),
    runs: state.journals.all().map(runRow),
    isLoaded,
    hasSessions,
    problem,
  };
}
