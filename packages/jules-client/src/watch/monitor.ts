import { type ExecuteOptions, MAX_TIMER_MS } from '@jules-kit/core/internal';
import * as z from 'zod';
import { SessionIdSchema } from '../api/session-id.js';
import { ClientHandler } from '../client-handler.js';
import { DEFAULT_STALL_MS } from '../status/derive-status.js';
import type { SessionRow } from '../status/session-row.js';
import { type WaitSummary, waitForSessions } from './wait.js';
import { type SessionView, SessionWatcher } from './watcher.js';

export const IntervalSchema = z
  .number()
  .int()
  .min(1000)
  .max(MAX_TIMER_MS)
  .describe('Milliseconds between polls');

export const MonitorInputSchema = z.object({
  sessionIds: z.array(SessionIdSchema).min(1).max(10_000).describe('Session ids, as strings'),
  wait: z
    .boolean()
    .default(false)
    .describe('Wait until all have ended, one needs a person, or the timeout'),
  intervalMs: IntervalSchema.default(10_000),
  timeoutMs: z
    .number()
    .int()
    .min(1)
    .max(MAX_TIMER_MS)
    .default(600_000)
    .describe('Longest wait in milliseconds'),
  failFast: z.boolean().default(false).describe('End the wait at the first failed session'),
  stallMs: z
    .number()
    .int()
    .min(1000)
    .default(DEFAULT_STALL_MS)
    .describe('Milliseconds of silence after which a running session counts as stalled'),
  countActivities: z.boolean().default(false).describe('Give each row its number of activities'),
});

export interface MonitorData {
  sessions: SessionRow[];
  wait?: WaitSummary;
}

export interface MonitorEvent {
  type: 'poll';
  sessions: SessionRow[];
}

const rowsOf = (views: SessionView[]): SessionRow[] => views.map(({ row }) => row);

/** The true status of some sessions, now or after a wait. A failed look-up is a row of its own. */
export class MonitorHandler extends ClientHandler<
  typeof MonitorInputSchema,
  MonitorData,
  MonitorEvent
> {
  protected readonly schema = MonitorInputSchema;

  protected async run(
    input: z.output<typeof MonitorInputSchema>,
    { signal, onEvent }: ExecuteOptions<MonitorEvent>,
  ): Promise<MonitorData> {
    const ids = [...new Set(input.sessionIds)];
    const watcher = new SessionWatcher(this.client, {
      stallMs: input.stallMs,
      wholeLogs: input.countActivities,
    });
    if (!input.wait) return { sessions: rowsOf(await watcher.poll(ids, { signal })) };
    const { views, wait } = await waitForSessions(watcher, ids, {
      ...input,
      signal,
      onPoll: (polled) => onEvent?.({ type: 'poll', sessions: rowsOf(polled) }),
    });
    return { sessions: rowsOf(views), wait };
  }
}

export const RecentStatusInputSchema = MonitorInputSchema.pick({
  stallMs: true,
  countActivities: true,
}).extend({
  limit: z
    .number()
    .int()
    .min(1)
    .max(200)
    .default(100)
    .describe('How many of the newest sessions to report'),
});

/** The true status of the account's newest sessions. */
export class RecentStatusHandler extends ClientHandler<
  typeof RecentStatusInputSchema,
  MonitorData
> {
  protected readonly schema = RecentStatusInputSchema;

  protected async run(
    { limit, stallMs, countActivities }: z.output<typeof RecentStatusInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<MonitorData> {
    const watcher = new SessionWatcher(this.client, { stallMs, wholeLogs: countActivities });
    return { sessions: rowsOf(await watcher.pollNewest(limit, { signal })) };
  }
}
