import { SessionInputSchema } from '@jules-kit/jules-client/internal';
import { defineCommand } from '@jules-kit/terminal';
import { MessageArgSchema, send } from './send.js';

export default defineCommand({
  args: SessionInputSchema.extend({ message: MessageArgSchema }),
  positionals: ['sessionId', 'message'],
  examples: ['jules sessions reply 7439826373470093109 "Use the existing validator"'],
  run: ({ sessionId, message }, context) =>
    send(sessionId, message, 'Reply sent. Jules is back in progress.', context),
});
