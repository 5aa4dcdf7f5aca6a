import { SendMessageHandler, SendMessageInputSchema } from '@jules-kit/jules-client/internal';
import { defineCommand } from '@jules-kit/terminal';
import { sessionAction } from '../session-action.js';

const sendMessage = sessionAction(SendMessageHandler, (id) => `Sent to session ${id}.`);

export default defineCommand({
  args: SendMessageInputSchema,
  positionals: ['sessionId', 'text'],
  details: 'Give - as the text to read it from standard input.',
  examples: ['jules-dispatch message 7439826373470093109 "Use the existing helper"'],
  run: async ({ sessionId, text }, context) =>
    sendMessage({ sessionId, text: text === '-' ? await context.readStdin() : text }, context),
});
