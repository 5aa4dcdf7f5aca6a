import { type Handler, unwrap } from '@jules-kit/core';
import type { JulesClient, SessionInput } from '@jules-kit/jules-client';
import { type Context, connectJules } from '@jules-kit/terminal';
import type * as z from 'zod';

/** The `run` of a command that does one thing to one session and says so. */
export function sessionAction<Schema extends z.ZodType>(
  Action: new (client: JulesClient) => Handler<Schema, SessionInput>,
  say: (sessionId: string) => string,
): (input: z.input<Schema>, context: Context) => Promise<void> {
  return async (input, context) => {
    const handler = new Action(await connectJules(context));
    const { sessionId } = unwrap(await handler.execute(input, { signal: context.signal }));
    if (context.json) context.out.json({ ok: true, sessionId });
    else context.out.line(say(sessionId));
  };
}
