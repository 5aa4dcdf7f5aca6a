import { SessionInputSchema } from '@jules-kit/jules-client/internal';
import { defineCommand } from '@jules-kit/terminal';
import { MessageArgSchema, send } from './send.js';

export default defineCommand({
  args: SessionInputSchema.extend({ prompt: MessageArgSchema }),
  positionals: ['sessionId', 'prompt'],
  details: 'A message also restarts a session that has completed or failed.',
  examples: [
    'jules sessions message 7439826373470093109 "Please use the dark theme."',
    'jules sessions message 7439826373470093109 - < review.md',
  ],
  run: ({ sessionId, prompt }, context) =>
    send(sessionId, prompt, `Message sent to session ${sessionId}.`, context),
});
