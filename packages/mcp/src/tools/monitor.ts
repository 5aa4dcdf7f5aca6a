import { countsOf, ok, unwrap } from '@jules-kit/core/internal';
import {
  type MonitorData,
  MonitorHandler,
  MonitorInputSchema,
  type SessionRow,
  SessionWatcher,
  type WaitSummary,
  waitForSessions,
} from '@jules-kit/jules-client/internal';
import type * as z from 'zod';
import { Changes, SinceSchema } from '../server/changes.js';
import type { Fields } from '../server/output.js';
import { type Call, type Connect, defineTool, type Tool, WORK_BUDGET_MS } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';
import { sessionsNamed } from './names.js';

export const MonitorToolSchema = MonitorInputSchema.pick({
  sessionIds: true,
  wait: true,
  intervalMs: true,
  failFast: true,
}).extend({
  sessionIds: MonitorInputSchema.shape.sessionIds.describe('Session, batch or run ids, as strings'),
  timeoutMs: MonitorInputSchema.shape.timeoutMs
    .unwrap()
    .default(WORK_BUDGET_MS)
    .describe('Longest wait in milliseconds. Many hosts drop a call after 60 s'),
});

export const ROW: Fields = { sessionId: 'string', status: 'string', prUrl: 'string' };
export const WAIT: Fields = {
  actionRequired: ['string'],
  stillRunning: ['string'],
  timedOut: 'boolean',
};

export function waitingTime({ timeoutMs }: { timeoutMs: number }): number {
  return timeoutMs - WORK_BUDGET_MS;
}

function progressOf(rows: SessionRow[]): string {
  return `${rows.filter(({ status }) => status === 'running').length} of ${rows.length} still running`;
}

/** Reads or waits for sessions. A row for which `isKnown` is true does not end a wait. */
export async function monitor(
  connect: Connect<DispatchServices>,
  input: z.output<typeof MonitorToolSchema>,
  { signal, progress }: Call,
  isKnown?: (row: SessionRow) => boolean,
): Promise<MonitorData & { unsent?: number }> {
  const { client } = await connect();
  const { sessionIds, unsent } = await sessionsNamed(connect, input.sessionIds);
  const more = unsent > 0 && { unsent };
  if (!input.wait)
    return {
      ...unwrap(await new MonitorHandler(client).execute({ sessionIds }, { signal })),
      ...more,
    };
  const { views, wait } = await waitForSessions(new SessionWatcher(client), sessionIds, {
    ...input,
    signal,
    isKnown,
    onPoll: (polled) => progress(progressOf(polled.map(({ row }) => row))),
  });
  return { sessions: views.map(({ row }) => row), wait, ...more };
}

function waitSummaryFor(rows: SessionRow[], { timedOut, ...lists }: WaitSummary): object {
  const ids = new Set(rows.map(({ sessionId }) => sessionId));
  const kept = Object.entries(lists).map(([name, list]) => [
    name,
    list.filter((id) => ids.has(id)),
  ]);
  return { ...Object.fromEntries(kept), timedOut };
}

export function monitorTool(connect: Connect<DispatchServices>): Tool {
  // Usage and the length of a stall differ at every poll, so they do not count as changes.
  const changes = new Changes<SessionRow>(
    ({ usage: _usage, attention: _attention, ...facts }) => facts,
  );
  return defineTool({
    name: 'jules_monitor',
    description:
      "Get each session's true status, last activity and PR. With wait, returns when all have ended, one needs action (wait.actionRequired) or the time is up. Call again with since: rows and lists then hold only what changed, and counts covers all.",
    effect: 'reads',
    paged: true,
    input: MonitorToolSchema.extend({ since: SinceSchema }),
    output: { sessions: [ROW], wait: WAIT, counts: 'object', nextSince: 'string' },
    extraMs: waitingTime,
    run: async ({ since, ...input }, call) => {
      const isKnown = changes.knownAt(since);
      const { sessions: all, wait, unsent } = await monitor(connect, input, call, isKnown);
      const sessions = all.filter((row) => !isKnown(row));
      return ok({
        sessions,
        wait: wait && waitSummaryFor(sessions, wait),
        counts: countsOf(all.map(({ status, stalled }) => (stalled ? 'stalled' : status))),
        unsent,
        nextSince: changes.cursorAfter(all),
      });
    },
  });
}
