import { digest } from '@jules-kit/core/internal';
import { latestPlan, needsPerson, type SessionView } from '@jules-kit/jules-client/internal';
import type { TaskEvent } from './events.js';
import type { Need } from './record.js';

export const SESSION_CANCELLED = 'Its session was cancelled.';

function needOf({ row, evidence }: SessionView): Need {
  const { sessionId, status, attention, lastActivity } = row;
  const log = evidence?.log;
  const key = digest(sessionId, status, attention && 'lapsed', log?.recent.at(-1)?.id);
  // Approving a plan that has lapsed does nothing, so that is no plan to approve.
  if (status === 'awaiting_plan' && !attention) {
    const planned = (log && latestPlan(log)?.steps) ?? [];
    const steps = planned.map(({ title = '', description }) => ({ title, description }));
    return { key, kind: 'plan', message: 'Its plan needs approval.', steps };
  }
  if (status === 'awaiting_user_feedback') return { key, kind: 'question', message: lastActivity };
  return { key, kind: 'attention', message: attention ?? 'Its session is paused.' };
}

/** What a poll of its session means for a task. */
export function sessionEvent(view: SessionView): TaskEvent {
  const { status, outcome, stalled, lastActivity, prUrl, usage } = view.row;
  if (needsPerson(view.row)) return { type: 'asked', need: needOf(view), silent: stalled, usage };
  if (status === 'running') return { type: 'working', usage };
  const failures: Partial<Record<typeof status, string>> = {
    failed: `Its session failed: ${lastActivity}`,
    cancelled: SESSION_CANCELLED,
    error: `Its session cannot be read: ${lastActivity}`,
  };
  const noPull =
    outcome === 'patch'
      ? 'Its session made a patch, but opened no pull request.'
      : 'Its session finished without a change.';
  return { type: 'ended', prUrl, failure: failures[status], ...(!prUrl && { noPull }), usage };
}
