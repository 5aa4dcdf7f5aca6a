import { digest } from '@jules-kit/core';
import { latestPlan, needsPerson, type SessionView } from '@jules-kit/jules-client';
import type { TaskRun } from './task.js';

function awaitPerson(task: TaskRun, { row, evidence }: SessionView): void {
  const { sessionId, status, attention, lastActivity } = row;
  const log = evidence?.log;
  const key = digest(sessionId, status, attention && 'lapsed', log?.recent.at(-1)?.id);
  // Approving a plan that has lapsed does nothing, so that is no plan to approve.
  if (status === 'awaiting_plan' && !attention) {
    const steps = ((log && latestPlan(log)?.steps) ?? []).map(({ title = '', description }) => ({
      title,
      description,
    }));
    task.waitFor(key, { kind: 'plan', message: 'Its plan needs approval.', steps });
  } else if (status === 'awaiting_user_feedback') {
    task.waitFor(key, { kind: 'question', message: lastActivity });
  } else {
    task.waitFor(key, { kind: 'attention', message: attention ?? 'Its session is paused.' });
  }
}

function endingWithoutPull({ status, outcome, lastActivity }: SessionView['row']): string {
  if (status === 'failed') return `Its session failed: ${lastActivity}`;
  if (status === 'cancelled') return 'Its session was cancelled.';
  return outcome === 'patch'
    ? 'Its session made a patch, but opened no pull request.'
    : 'Its session finished without a change.';
}

/** Brings a task up to what its session is doing. */
export function observe(
  task: TaskRun,
  view: SessionView,
  time: { now: number; patienceMs: number },
): void {
  const { row, failure } = view;
  if (failure) {
    if (task.delivered && failure.recoverable) return;
    const lost = !failure.recoverable || task.waited('jules', time.now) >= time.patienceMs;
    if (lost) task.enter('failed', `Its session cannot be read: ${failure.message}`);
    else task.detail = failure.message;
    return;
  }
  const { prUrl } = row;
  if (prUrl && prUrl !== task.attempt.prUrl) {
    task.updateAttempt((attempt) => Object.assign(attempt, { prUrl }));
  }
  if (row.status === 'running' || needsPerson(row)) {
    task.reopen(task.attempt.repairs.length > 0 ? 'repairing' : 'running', row.lastActivity);
    if (needsPerson(row)) awaitPerson(task, view);
  } else if (task.prNumber === undefined) {
    task.enter('failed', endingWithoutPull(row));
  } else if (!task.delivered) {
    task.enter('landing');
    task.delivered = true;
    task.fresh = true;
  }
}
