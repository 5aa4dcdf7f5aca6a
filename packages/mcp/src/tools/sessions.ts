import type { Result } from '@jules-kit/core';
import { isBatchName } from '@jules-kit/dispatch/internal';
import {
  ApprovePlanHandler,
  CancelSessionHandler,
  InteractHandler,
  InteractInputSchema,
  type JulesClient,
  ListSourcesHandler,
  ListSourcesInputSchema,
  SendMessageHandler,
  SendMessageInputSchema,
  SessionInputSchema,
  SessionPageHandler,
  SessionPageInputSchema,
} from '@jules-kit/jules-client/internal';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';
import { monitorTool } from './monitor.js';
import { SessionOrBatchSchema, sessionNamed } from './names.js';

type ClientHandlerClass<Input> = new (
  client: JulesClient,
) => {
  execute(input: Input, options: { signal: AbortSignal }): Promise<Result<object>>;
};

/** The `run` of a tool that is exactly one handler of the client. */
export function runs<Input extends object>(
  connect: Connect<DispatchServices>,
  HandlerClass: ClientHandlerClass<Input>,
): (args: Input, call: { signal: AbortSignal }) => Promise<Result<object>> {
  return async (args, { signal }) => {
    const named = 'sessionId' in args && {
      sessionId: await sessionNamed(connect, String(args.sessionId)),
    };
    return new HandlerClass((await connect()).client).execute({ ...args, ...named }, { signal });
  };
}

export function sessionTools(connect: Connect<DispatchServices>): Tool[] {
  const sessionOrBatch = SessionInputSchema.extend({ sessionId: SessionOrBatchSchema });
  const acted = { sessionId: 'string', sessions: ['object'] } satisfies Tool['output'];
  return [
    monitorTool(connect),
    defineTool({
      name: 'jules_interact',
      description:
        "Read one session before acting on it: status, latest plan, newest activities (with the agent's questions) and PR.",
      effect: 'reads',
      paged: true,
      input: InteractInputSchema,
      output: { status: 'string', plan: 'object or null', activities: ['object'], pr: 'object' },
      run: runs(connect, InteractHandler),
    }),
    defineTool({
      name: 'jules_list_sources',
      description: 'List the GitHub repositories connected to Jules.',
      effect: 'reads',
      paged: true,
      input: ListSourcesInputSchema,
      output: { sources: [{ name: 'string' }] },
      run: runs(connect, ListSourcesHandler),
    }),
    defineTool({
      name: 'jules_list_sessions',
      description:
        'List sessions, newest first, without patch bodies. For true status use jules_monitor.',
      effect: 'reads',
      paged: true,
      input: SessionPageInputSchema,
      output: { sessions: [{ id: 'string', state: 'string' }], nextPageToken: 'string' },
      run: runs(connect, SessionPageHandler),
    }),
    defineTool({
      name: 'jules_approve_plan',
      description:
        'Approve the plan of a session whose status is awaiting_plan, or every such plan of a batch or run. Read it first with jules_interact.',
      effect: 'writes',
      paged: true,
      input: sessionOrBatch,
      output: acted,
      run: async (args, call) =>
        isBatchName(args.sessionId)
          ? (await import('./batch-actions.js')).approveAll(await connect(), args.sessionId, call)
          : runs(connect, ApprovePlanHandler)(args, call),
    }),
    defineTool({
      name: 'jules_send_message',
      description:
        'Answer a question or give feedback. A message to a finished session restarts its work.',
      effect: 'writes',
      input: SendMessageInputSchema,
      output: { sessionId: 'string' },
      run: runs(connect, SendMessageHandler),
    }),
    defineTool({
      name: 'jules_cancel_session',
      description:
        'Stop a session, or all of a batch or run, by archiving. Nothing is deleted, and it can be unarchived.',
      effect: 'stops',
      paged: true,
      input: sessionOrBatch,
      output: acted,
      run: async (args, call) =>
        isBatchName(args.sessionId)
          ? (await import('./batch-actions.js')).cancelAll(await connect(), args.sessionId, call)
          : runs(connect, CancelSessionHandler)(args, call),
    }),
  ];
}
