import { KitError, plural, shortDuration, unwrap } from '@jules-kit/core';
import { IntervalSchema, MonitorHandler, MonitorInputSchema } from '@jules-kit/jules-client';
import { connectJules, defineCommand, EXIT } from '@jules-kit/terminal';
import { SessionsOrBatchesSchema } from '../flags.js';
import { sessionsNamed } from '../services.js';
import { printSessions, sessionProgress } from '../views/sessions.js';

export default defineCommand({
  args: MonitorInputSchema.pick({ failFast: true }).extend({
    sessions: SessionsOrBatchesSchema,
    interval: IntervalSchema.default(30_000),
    timeout: MonitorInputSchema.shape.timeoutMs,
  }),
  positionals: ['sessions'],
  details: 'Ends when all have ended, when one needs a person, or at the timeout.',
  examples: ['jules-dispatch wait last', 'jules-dispatch wait 7439826373470093109 --fail-fast'],
  async run({ sessions: names, interval, timeout, failFast }, context) {
    const { out, signal } = context;
    const client = await connectJules(context);
    const { sessionIds, unsent } = await sessionsNamed(names, context, client);
    const goOn = 'Send the same tasks again with --wait to go on.';
    if (sessionIds.length === 0) {
      throw new KitError('NO_IDS', 'No task of that batch has a session yet.', {
        suggestion: goOn,
      });
    }
    const progress = await sessionProgress(context);
    const result = await new MonitorHandler(client).execute(
      { sessionIds, wait: true, intervalMs: interval, timeoutMs: timeout, failFast },
      { signal, onEvent: ({ sessions }) => progress.show(sessions) },
    );
    progress.clear();
    const { sessions, wait } = unwrap(result);

    if (context.json) {
      out.json({ event: 'final', ...wait, sessions, ...(unsent > 0 && { unsent }) });
    } else {
      await printSessions(context, sessions);
      if (wait?.timedOut)
        out.note(`Timed out after ${shortDuration(timeout)}; the sessions go on.`);
      if (unsent > 0) out.note(`${plural(unsent, 'task')} not dispatched. ${goOn}`);
    }
    if (wait?.timedOut) return EXIT.timedOut;
    if (wait?.failed.length || wait?.errors.length) return EXIT.failed;
    return unsent > 0 ? EXIT.partial : EXIT.done;
  },
});
