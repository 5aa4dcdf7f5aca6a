import { SessionInputSchema } from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { followSession, PollIntervalSchema, SecondsSchema } from './follow.js';

export default defineCommand({
  args: SessionInputSchema.extend({
    untilEnded: z
      .boolean()
      .default(false)
      .describe('Go on watching while the session waits for a person'),
    pollInterval: PollIntervalSchema,
    timeout: SecondsSchema.optional().describe('Seconds to watch for; default: no limit'),
  }),
  positionals: ['sessionId'],
  details: 'Its output and exit codes are those of "sessions run".',
  examples: [
    'jules sessions watch 7439826373470093109',
    'jules sessions watch 7439826373470093109 --until-ended --json',
  ],
  async run({ sessionId, untilEnded, ...timing }, context) {
    const until = untilEnded ? 'ended' : 'person_needed';
    return followSession(
      await connectJules(context),
      { session: { id: sessionId }, until, ...timing },
      context,
    );
  },
});
