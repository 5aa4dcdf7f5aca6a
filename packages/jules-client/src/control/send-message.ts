import type { ExecuteOptions } from '@jules-kit/core';
import type * as z from 'zod';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';
import { PromptSchema } from '../once/session-task.js';

export const SendMessageInputSchema = SessionInputSchema.extend({
  text: PromptSchema.describe('The message: an answer, feedback or a follow-up'),
});

export class SendMessageHandler extends ClientHandler<typeof SendMessageInputSchema, SessionInput> {
  protected readonly schema = SendMessageInputSchema;

  protected async run(
    { sessionId, text }: z.output<typeof SendMessageInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<SessionInput> {
    await this.client.sendMessage(sessionId, text, { signal });
    return { sessionId };
  }
}
