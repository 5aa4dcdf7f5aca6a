import type { Result } from '@jules-kit/core';
import {
  ApprovePlanHandler,
  CancelSessionHandler,
  InteractHandler,
  InteractInputSchema,
  type JulesClient,
  ListSourcesHandler,
  ListSourcesInputSchema,
  type MonitorData,
  MonitorHandler,
  MonitorInputSchema,
  SendMessageHandler,
  SendMessageInputSchema,
  SessionInputSchema,
  SessionPageHandler,
  SessionPageInputSchema,
} from '@jules-kit/jules-client';
import type * as z from 'zod';
import { type Call, type Connect, defineTool, type Tool, WORK_BUDGET_MS } from '../server/tool.js';

type ClientHandlerClass<Input> = new (
  client: JulesClient,
) => {
  execute(input: Input, options: { signal: AbortSignal }): Promise<Result<object>>;
};

/** The `run` of a tool that is exactly one handler of the client. */
export function runs<Input>(
  connect: Connect<JulesClient>,
  HandlerClass: ClientHandlerClass<Input>,
): (args: Input, call: Call) => Promise<Result<object>> {
  return async (args, { signal }) => new HandlerClass(await connect()).execute(args, { signal });
}

export const MonitorToolSchema = MonitorInputSchema.pick({
  sessionIds: true,
  wait: true,
  intervalMs: true,
  failFast: true,
}).extend({
  timeoutMs: MonitorInputSchema.shape.timeoutMs
    .unwrap()
    .default(WORK_BUDGET_MS)
    .describe('Longest wait in milliseconds. Many hosts drop a call after 60 s'),
});

export function waitingTime({ timeoutMs }: { timeoutMs: number }): number {
  return timeoutMs - WORK_BUDGET_MS;
}

export async function monitor(
  connect: Connect<JulesClient>,
  input: z.input<typeof MonitorInputSchema>,
  { signal, progress }: Call,
): Promise<Result<MonitorData>> {
  return new MonitorHandler(await connect()).execute(input, {
    signal,
    onEvent: ({ sessions }) => {
      const running = sessions.filter(({ status }) => status === 'running');
      progress(`${running.length} of ${sessions.length} still running`);
    },
  });
}

export function sessionTools(connect: Connect<JulesClient>): Tool[] {
  return [
    defineTool({
      name: 'jules_monitor',
      description:
        "Get each session's true status, last activity and PR. With wait, returns when all have ended, one needs action (wait.actionRequired) or the time is up; call again for wait.stillRunning.",
      effect: 'reads',
      paged: true,
      input: MonitorToolSchema,
      extraMs: waitingTime,
      run: (args, call) => monitor(connect, args, call),
    }),
    defineTool({
      name: 'jules_interact',
      description:
        "Read one session before acting on it: status, latest plan, newest activities (with the agent's questions) and PR.",
      effect: 'reads',
      paged: true,
      input: InteractInputSchema,
      run: runs(connect, InteractHandler),
    }),
    defineTool({
      name: 'jules_list_sources',
      description: 'List the GitHub repositories connected to Jules.',
      effect: 'reads',
      paged: true,
      input: ListSourcesInputSchema,
      run: runs(connect, ListSourcesHandler),
    }),
    defineTool({
      name: 'jules_list_sessions',
      description:
        'List sessions, newest first, without patch bodies. For true status use jules_monitor.',
      effect: 'reads',
      paged: true,
      input: SessionPageInputSchema,
      run: runs(connect, SessionPageHandler),
    }),
    defineTool({
      name: 'jules_approve_plan',
      description:
        'Approve the plan of a session whose status is awaiting_plan. Read it first with jules_interact.',
      effect: 'writes',
      input: SessionInputSchema,
      run: runs(connect, ApprovePlanHandler),
    }),
    defineTool({
      name: 'jules_send_message',
      description:
        'Answer a question or give feedback. A message to a finished session restarts its work.',
      effect: 'writes',
      input: SendMessageInputSchema,
      run: runs(connect, SendMessageHandler),
    }),
    defineTool({
      name: 'jules_cancel_session',
      description: 'Stop a session by archiving it. Nothing is deleted, and it can be unarchived.',
      effect: 'stops',
      input: SessionInputSchema,
      run: runs(connect, CancelSessionHandler),
    }),
  ];
}
