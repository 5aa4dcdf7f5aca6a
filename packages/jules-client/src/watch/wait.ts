import { MAX_TIMER_MS } from '@jules-kit/core';
import type { CallOptions } from '../api/jules-api.js';
import { isFinished, needsPerson } from '../status/derive-status.js';
import { errorRow, type SessionRow } from '../status/session-row.js';
import type { SessionView, SessionWatcher } from './watcher.js';

/** Session ids by where the wait left them, each list in input order. */
export interface WaitSummary {
  completed: string[];
  failed: string[];
  cancelled: string[];
  awaitingPlan: string[];
  awaitingUserFeedback: string[];
  paused: string[];
  stalled: string[];
  /** The four lists above together: the sessions that need a person. */
  actionRequired: string[];
  stillRunning: string[];
  /** Sessions that could not be looked up. */
  errors: string[];
  timedOut: boolean;
}

export interface WaitOptions extends CallOptions {
  intervalMs: number;
  timeoutMs: number;
  /** Ends the wait at the first failed session. */
  failFast?: boolean | undefined;
  onPoll?: ((views: SessionView[]) => void | Promise<void>) | undefined;
}

const NO_ANSWER = { code: 'TIMEOUT', message: 'Jules did not answer in time.', recoverable: true };

function isSettled({ row, failure }: SessionView): boolean {
  return isFinished(row.status) || failure?.recoverable === false;
}

function summarize(views: SessionView[], timedOut: boolean): WaitSummary {
  const idsOf = (test: (view: SessionView) => boolean): string[] =>
    views.filter(test).map(({ row }) => row.sessionId);
  const having = (status: SessionRow['status']): string[] =>
    idsOf(({ row }) => row.status === status);
  return {
    completed: having('completed'),
    failed: having('failed'),
    cancelled: having('cancelled'),
    awaitingPlan: having('awaiting_plan'),
    awaitingUserFeedback: having('awaiting_user_feedback'),
    paused: having('paused'),
    stalled: idsOf(({ row }) => row.stalled === true),
    actionRequired: idsOf(({ row }) => needsPerson(row)),
    stillRunning: idsOf(({ row }) => row.status === 'running' && !row.stalled),
    errors: having('error'),
    timedOut,
  };
}

/** Polls until all sessions have ended, one needs a person, or the time is up. */
export async function waitForSessions(
  watcher: SessionWatcher,
  ids: string[],
  { intervalMs, timeoutMs, failFast, signal, onPoll }: WaitOptions,
): Promise<{ views: SessionView[]; wait: WaitSummary }> {
  const { clock } = watcher.client;
  const deadline = clock.now() + timeoutMs;
  // The last poll starts at the deadline and gets a moment; a slow server cannot hold the wait.
  const graceMs = Math.min(5000, Math.max(1000, timeoutMs / 10));
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), Math.min(timeoutMs + graceMs, MAX_TIMER_MS));
  const polling = AbortSignal.any([overdue.signal, ...(signal ? [signal] : [])]);
  const viewOf = (id: string): SessionView =>
    watcher.latest(id) ?? { row: errorRow(id, NO_ANSWER), failure: NO_ANSWER };
  try {
    for (;;) {
      const open = ids.filter((id) => !isSettled(viewOf(id)));
      await watcher.poll(open, { signal: polling }).catch((error: unknown) => {
        if (!overdue.signal.aborted || signal?.aborted) throw error;
      });
      const views = ids.map(viewOf);
      await onPoll?.(views);
      const done =
        views.every(isSettled) ||
        views.some(({ row }) => needsPerson(row) || (failFast && row.status === 'failed'));
      const remaining = deadline - clock.now();
      if (done || remaining <= 0 || overdue.signal.aborted)
        return { views, wait: summarize(views, !done) };
      await clock.sleep(Math.min(intervalMs, remaining), signal);
    }
  } finally {
    clearTimeout(timer);
  }
}
