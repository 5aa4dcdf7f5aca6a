import { ok, unwrap } from '@jules-kit/core';
import {
  ActivityPageHandler,
  ActivityPageInputSchema,
  GetPlanHandler,
  GetSessionHandler,
  GetSessionInputSchema,
  type JulesClient,
  SessionInputSchema,
} from '@jules-kit/jules-client';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import { type DispatchServices, dispatch, dispatchTool, ToolTaskSchema } from './dispatch.js';
import { MonitorToolSchema, monitor, runs, waitingTime } from './sessions.js';

/** The seven older names, over the same handlers as the tools that replace them. */
export function legacyTools(connect: Connect<DispatchServices>): Tool[] {
  const client = async (): Promise<JulesClient> => (await connect()).client;
  const read = { effect: 'reads', paged: true } as const;
  return [
    defineTool({
      name: 'jules_dispatch_task',
      description: 'Deprecated: use jules_dispatch. Starts one task.',
      effect: 'writes',
      input: ToolTaskSchema,
      run: async (task, call) => {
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
      run: runs(client, GetSessionHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_list_activities',
      description: 'Deprecated: use jules_interact. Gets a page of activities, oldest first.',
      input: ActivityPageInputSchema,
      run: runs(client, ActivityPageHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_get_plan',
      description: 'Deprecated: use jules_interact. Gets the latest plan.',
      input: SessionInputSchema,
      run: runs(client, GetPlanHandler),
    }),
    defineTool({
      ...read,
      name: 'jules_status',
      description: 'Deprecated: use jules_monitor.',
      input: MonitorToolSchema.pick({ sessionIds: true }),
      run: async (args, call) =>
        ok({
          results: unwrap(await monitor(client, { ...args, countActivities: true }, call)).sessions,
        }),
    }),
    defineTool({
      ...read,
      name: 'jules_wait_for_completion',
      description: 'Deprecated: use jules_monitor with wait.',
      input: MonitorToolSchema.omit({ wait: true }),
      extraMs: waitingTime,
      run: async (args, call) =>
        ok({ ...unwrap(await monitor(client, { ...args, wait: true }, call)).wait }),
    }),
  ];
}
