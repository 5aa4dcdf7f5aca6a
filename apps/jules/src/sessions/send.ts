import { unwrap } from '@jules-kit/core';
import { SendMessageHandler, SendMessageInputSchema } from '@jules-kit/jules-client/internal';
import { type Context, connectJules } from '@jules-kit/terminal';
import { textOrStdin } from '../text-input.js';

export const MessageArgSchema = SendMessageInputSchema.shape.text.describe(
  'What to tell Jules; - reads standard input',
);

export async function send(
  sessionId: string,
  message: string,
  done: string,
  context: Context,
): Promise<void> {
  const handler = new SendMessageHandler(await connectJules(context));
  const text = await textOrStdin(message, context);
  unwrap(await handler.execute({ sessionId, text }, { signal: context.signal }));
  if (context.json) context.out.json({ ok: true, sessionId });
  else context.out.line(done);
}
