import {
  AutoHandler,
  AutoPlanSchema,
  type PlanTasksHandler,
  PlanTasksInputSchema,
} from '@jules-kit/dispatch/internal';
import { type Connect, defineTool, type Tool, WORK_BUDGET_MS } from '../server/tool.js';
import { checkTargets } from './check-targets.js';
import { DISPATCHED, type DispatchServices, PacingSchema } from './dispatch.js';
import { dispatchProgress, failIfAllFailed } from './send.js';

export function plannerTools(
  connect: Connect<DispatchServices>,
  planner: Connect<PlanTasksHandler>,
): Tool[] {
  return [
    defineTool({
      name: 'jules_plan_tasks',
      description:
        'Have the configured LLM split a piece of work into task drafts. Starts no session.',
      effect: 'generates',
      paged: true,
      input: PlanTasksInputSchema,
      output: { tasks: [{ title: 'string', prompt: 'string' }] },
      run: async (args, { signal }) => (await planner()).execute(args, { signal }),
    }),
    defineTool({
      name: 'jules_auto',
      description:
        'Plan tasks with the configured LLM and start them at once. The same call again goes on with the same plan.',
      effect: 'writes',
      output: { ...DISPATCHED, plan: 'object' },
      paged: true,
      input: AutoPlanSchema.extend(PacingSchema.shape),
      run: async (args, call) => {
        const services = await connect();
        const { client, ledger, defaults, rules } = services;
        const handler = new AutoHandler(await planner(), client, ledger, {
          defaults,
          rules,
          name: '<mcp-auto>',
          beforeDispatch: ({ tasks }) =>
            checkTargets(services, { tasks, again: args.again }, call.signal),
        });
        const options = { signal: call.signal, onEvent: dispatchProgress(call) };
        return failIfAllFailed(
          await handler.execute({ ...args, budgetMs: WORK_BUDGET_MS }, options),
        );
      },
    }),
  ];
}
