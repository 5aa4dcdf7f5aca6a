import { parsePullRequestUrl } from '@jules-kit/core/internal';
import {
  type SessionRow,
  sessionUrl,
  totalUsage,
  type Usage,
} from '@jules-kit/jules-client/internal';
import { attemptOf, type Need, type Phase, type TaskRecord } from '../engine/record.js';

export type TaskState =
  /** A task that it depends on is not merged, the budget is spent, or nothing can land. */
  | 'blocked'
  /** It waits for a free slot. */
  | 'queued'
  | 'running'
  | 'repairing'
  /** Its pull request is being tested, or waits for checks or a merge queue. */
  | 'landing'
  /** It needs a person. */
  | 'waiting'
  /** In a run that does not merge: it would be merged. */
  | 'ready'
  /** In a run that does not merge: it would not be. */
  | 'held'
  /** In a batch: its session has finished. */
  | 'completed'
  | 'merged'
  | 'failed';

export interface TaskName {
  /** What the ledger knows it by. */
  key: string;
  id?: string;
  title: string;
}

export interface TaskReport extends Omit<TaskName, 'key'> {
  state: TaskState;
  /** What it does or waits for, or why it failed. It may hold other people's text. */
  detail: string;
  sessionId?: string;
  sessionUrl?: string;
  prNumber?: number;
  prUrl?: string;
  /** What a waiting task needs. */
  needs?: Need['kind'];
  /** The session of each attempt, oldest first. */
  sessions: string[];
  /** Repairs that were asked for, over all attempts. */
  repairs: number;
  /** Of those sessions, where the server reports it. */
  usage?: Usage;
}

const STATES: Record<Phase['name'], TaskState> = {
  blocked: 'blocked',
  queued: 'queued',
  working: 'running',
  asking: 'waiting',
  landing: 'landing',
  sending: 'landing',
  restarting: 'landing',
  held: 'waiting',
  previewed: 'held',
  completed: 'completed',
  merged: 'merged',
  failed: 'failed',
  cancelled: 'failed',
};

export const pullNumberOf = (url = ''): number | undefined => parsePullRequestUrl(url)?.number;

/** `row` is the latest poll of its session, which is newer than the record. */
export function taskReport(
  { id, title }: TaskName,
  record: TaskRecord,
  row?: SessionRow,
): TaskReport {
  const { phase, attempts } = record;
  const current = attemptOf(record);
  const { session, prUrl = row?.prUrl, repairs } = current;
  const need = phase.name === 'asking' || phase.name === 'held' ? phase.need : undefined;
  const isRepairing = phase.name === 'working' && repairs.length > 0;
  const isReady = phase.name === 'previewed' && phase.ready;
  const idle = phase.name === 'queued' ? 'Waits for a free slot' : '';
  return {
    id,
    title,
    state: isRepairing ? 'repairing' : isReady ? 'ready' : STATES[phase.name],
    detail: need?.message ?? row?.lastActivity ?? phase.why ?? idle,
    sessionId: session?.id,
    sessionUrl: session && sessionUrl(session),
    prNumber: pullNumberOf(prUrl),
    prUrl,
    needs: need?.kind,
    sessions: attempts.flatMap((one) => one.session?.id ?? []),
    repairs: attempts.reduce((sum, one) => sum + one.repairs.length, 0),
    usage: totalUsage(
      attempts
        .flatMap((one) => [one.earlierUsage, (one === current && row?.usage) || one.usage])
        .filter((part) => part !== undefined),
    ),
  };
}
