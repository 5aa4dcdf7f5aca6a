import { ok, unwrap } from '@jules-kit/core';
import {
  ActivityPageHandler,
  ActivityPageInputSchema,
  GetPlanHandler,
  GetSessionHandler,
  GetSessionInputSchema,
  MonitorHandler,
  SessionInputSchema,
} from '@jules-kit/jules-client/internal';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import { type DispatchServices, dispatchTool, ToolTaskSchema } from './dispatch.js';
import { MonitorToolSchema, monitor, ROW, WAIT, waitingTime } from './monitor.js';
import { sessionsNamed } from './names.js';
import { runs } from './sessions.js';

/** The seven older names, over the same handlers as the tools that replace them. */
export function legacyTools(connect: Connect<DispatchServices>): Tool[] {
  const read = { effect: 'reads', paged: true } as const;
  return [
    defineTool({
      name: 'jules_dispatch_task',
      description: 'Deprecated: use jules_dispatch. Starts one task.',
      effect: 'writes',
      input: ToolTaskSchema,
      output: { sessionId: 'string', status: 'string' },
      run: async (task, call) => {
        const { dispatch } = await import('./send.js');
        const result = await dispatch(connect, { tasks: task }, call);
        const [row] = result.data?.results ?? [];
        const stopped = result.data?.stopped;
        if (!row) return result;
        return stopped && row.status !== 'dispatched'
          ? { success: false, error: stopped, data: row }
          : { ...result, data: row };
      },
    }),
    {
      ...dispatchTool(connect),
      name: 'jules_dispatch_batch',
      description: 'Deprecated: use jules_dispatch.',
    },
    defineTool({
      ...read,
      name: 'jules_get_session',
      description: 'Deprecated: use jules_interact. Gets the API session.',
      input: GetSessionInputSchema,
      output: { id: 'string', state: 'string' },
      run: runs(connect, GetSessionHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_list_activities',
      description: 'Deprecated: use jules_interact. Gets a page of activities, oldest first.',
      input: ActivityPageInputSchema,
      output: { activities: ['object'], nextPageToken: 'string' },
      run: runs(connect, ActivityPageHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_get_plan',
      description: 'Deprecated: use jules_interact. Gets the latest plan.',
      input: SessionInputSchema,
      output: { plan: 'object or null' },
      run: runs(connect, GetPlanHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_status',
      description: 'Deprecated: use jules_monitor.',
      input: MonitorToolSchema.pick({ sessionIds: true }),
      output: { results: [ROW] },
      run: async (args, { signal }) => {
        const { sessionIds } = await sessionsNamed(connect, args.sessionIds);
        const handler = new MonitorHandler((await connect()).client);
        const input = { sessionIds, countActivities: true };
        return ok({ results: unwrap(await handler.execute(input, { signal })).sessions });
      },
    }),
    defineTool({
      ...read,
      name: 'jules_wait_for_completion',
      description: 'Deprecated: use jules_monitor with wait.',
      input: MonitorToolSchema.omit({ wait: true }),
      output: WAIT,
      extraMs: waitingTime,
      run: async (args, call) =>
        ok({ ...(await monitor(connect, { ...args, wait: true }, call)).wait }),
    }),
  ];
}
