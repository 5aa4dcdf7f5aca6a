import { connectJules, defineCommand, style } from '@jules-kit/terminal';
import { followSession, PollIntervalSchema, SecondsSchema } from './follow.js';
import { START_SHORT, StartArgsSchema, startSession } from './start.js';

const DEFAULT_TIMEOUT_SECONDS = 600;

export default defineCommand({
  args: StartArgsSchema.extend({
    pollInterval: PollIntervalSchema,
    timeout: SecondsSchema.default(DEFAULT_TIMEOUT_SECONDS).describe(
      'Seconds to follow the session for',
    ),
  }),
  short: START_SHORT,
  details:
    'Exits 0 when the session completes or needs you, 1 when it fails and 5 on a timeout.\nA timeout or Ctrl-C does not stop the session.',
  examples: [
    'jules sessions run --repo acme/shop --prompt "Fix the typo in the README"',
    'jules sessions run --repo . --prompt-file task.md --timeout 3600 --json',
  ],
  async run({ pollInterval, timeout, ...args }, context) {
    const client = await connectJules(context);
    const session = await startSession(client, args, context);
    if (!context.json)
      context.out.note(`Started session ${style.bold(session.id)}: ${session.url}`);
    const following = {
      session,
      pollInterval,
      timeout: timeout || DEFAULT_TIMEOUT_SECONDS,
      until: 'person_needed',
    } as const;
    return followSession(client, following, context);
  },
});
