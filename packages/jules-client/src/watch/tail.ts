import { type ExecuteOptions, type Failure, KitError, recode } from '@jules-kit/core/internal';
import * as z from 'zod';
import type { Activity } from '../api/resources.js';
import { SessionIdSchema } from '../api/session-id.js';
import type { JulesClient } from '../client.js';
import { ClientHandler } from '../client-handler.js';
import type { Evidence } from '../status/derive-status.js';
import type { SessionRow } from '../status/session-row.js';
import { IntervalSchema, MonitorInputSchema } from './monitor.js';
import { waitForSessions } from './wait.js';
import { type SessionView, SessionWatcher } from './watcher.js';

export const TailInputSchema = z.object({
  sessionId: SessionIdSchema,
  intervalMs: IntervalSchema.default(5000),
  backlog: z
    .number()
    .int()
    .min(0)
    .max(10_000)
    .default(100)
    .describe('How many earlier activities to start with'),
  until: z
    .enum(['ended', 'person_needed'])
    .default('ended')
    .describe('Whether to stop, too, when the session needs a person'),
  timeoutMs: MonitorInputSchema.shape.timeoutMs.unwrap().optional(),
  stallMs: MonitorInputSchema.shape.stallMs,
});

export type TailEvent =
  | { type: 'activity'; activity: Activity }
  | { type: 'status'; session: SessionRow }
  /** A transient failure. Polling goes on. */
  | { type: 'error'; error: Failure };

export interface TailData {
  session: SessionRow;
  timedOut: boolean;
}

const MAX_FAILURES_IN_A_ROW = 5;

/** The activities in `evidence` that came after those in `shown`. */
async function unseenActivities(
  { logs }: JulesClient,
  { session, log }: Evidence,
  shown: Evidence,
  signal: AbortSignal | undefined,
): Promise<Activity[]> {
  const seen = new Set(shown.log.recent.map(({ id }) => id));
  const firstSeen = log.recent.findIndex(({ id }) => seen.has(id));
  if (firstSeen < 0 && log.total - shown.log.total > log.recent.length) {
    // More arrived between two polls than the log holds.
    const since = shown.log.recent.at(-1)?.createTime;
    return logs.recent(session, { count: log.total, since, signal });
  }
  const fresh = log.recent.slice(firstSeen + 1).filter(({ id }) => !seen.has(id));
  return logs.withNewKinds(session.id, fresh, { signal });
}

/** Reports a session's activities and changes of status as they happen. */
export class TailHandler extends ClientHandler<typeof TailInputSchema, TailData, TailEvent> {
  protected readonly schema = TailInputSchema;

  protected async run(
    { sessionId, intervalMs, backlog, until, timeoutMs, stallMs }: z.output<typeof TailInputSchema>,
    { signal, onEvent }: ExecuteOptions<TailEvent>,
  ): Promise<TailData> {
    const { client } = this;
    let shown: Evidence | undefined;
    let shownStatus = '';
    let failures = 0;
    const report = async ({ row, evidence, failure }: SessionView): Promise<void> => {
      failures = failure ? failures + 1 : 0;
      if (failure && (!failure.recoverable || failures >= MAX_FAILURES_IN_A_ROW))
        throw KitError.from(failure);
      if (failure) onEvent?.({ type: 'error', error: failure });
      if (failure || !evidence) return;
      const earlier = backlog > 0 ? evidence.log.recent.slice(-backlog) : [];
      const activities = await (shown
        ? unseenActivities(client, evidence, shown, signal)
        : client.logs.withNewKinds(sessionId, earlier, { signal }));
      for (const activity of activities) onEvent?.({ type: 'activity', activity });
      shown = evidence;
      const status = `${row.status} ${row.stalled} ${row.queued}`;
      if (status !== shownStatus) onEvent?.({ type: 'status', session: row });
      shownStatus = status;
    };

    const watcher = new SessionWatcher(client, { stallMs, follow: Math.max(1, backlog) });
    const { views, wait } = await waitForSessions(watcher, [sessionId], {
      intervalMs,
      timeoutMs,
      signal,
      isKnown: () => until === 'ended',
      onPoll: ([view]) => view && report(view),
    });
    const [{ row, failure }] = views as [SessionView];
    if (wait.timedOut && failure)
      throw recode(KitError.from(failure), 'TIMEOUT', 'The time ran out. ');
    return { session: row, timedOut: wait.timedOut };
  }
}
