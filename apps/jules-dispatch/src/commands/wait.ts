import { KitError, plural, shortDuration, unwrap } from '@jules-kit/core/internal';
import { countsText, type RecordedReport } from '@jules-kit/dispatch/internal';
import {
  IntervalSchema,
  MonitorHandler,
  MonitorInputSchema,
} from '@jules-kit/jules-client/internal';
import { connectJules, defineCommand, EXIT } from '@jules-kit/terminal';
import { SessionsOrRunsSchema } from '../flags.js';
import { printRuns, runsNamed } from '../run-reports.js';
import { sessionsNamed } from '../services.js';
import { printSessions, sessionProgress } from '../views/sessions.js';

export default defineCommand({
  args: MonitorInputSchema.pick({ failFast: true }).extend({
    sessions: SessionsOrRunsSchema,
    interval: IntervalSchema.default(30_000),
    timeout: MonitorInputSchema.shape.timeoutMs,
  }),
  positionals: ['sessions'],
  details:
    'Ends when all have ended, when one needs a person, or at the timeout. A run has ended once no process is at work on it.',
  examples: ['jules-dispatch wait last', 'jules-dispatch wait 7439826373470093109 --fail-fast'],
  async run({ sessions: names, interval, timeout, failFast }, context) {
    const { out, signal } = context;
    const client = await connectJules(context);
    const startedAt = Date.now();
    const progress = await sessionProgress(context);
    const until = (report: RecordedReport): boolean => {
      progress.show([], countsText(report.tasks));
      return report.tasks.some(
        ({ state }) => state === 'waiting' || (failFast && state === 'failed'),
      );
    };
    const runs = await runsNamed(names, context, client, { ms: timeout, until });
    const { sessionIds, unsent } = await sessionsNamed(names, context, client);
    const goOn = 'Send the same tasks again with --wait to go on.';
    if (sessionIds.length === 0 && runs.length === 0) {
      throw new KitError('NO_IDS', 'No task of that batch has a session yet.', {
        suggestion: goOn,
      });
    }
    const left = timeout - (Date.now() - startedAt);
    const isRunning = runs.some(({ running }) => running);
    const timeoutMs = runs.length === 0 ? timeout : Math.max(1000, left);
    // A run that goes on has ended the wait already, so its sessions are read once.
    const result =
      sessionIds.length > 0 &&
      (await new MonitorHandler(client).execute(
        { sessionIds, wait: !isRunning, intervalMs: interval, timeoutMs, failFast },
        { signal, onEvent: ({ sessions }) => progress.show(sessions) },
      ));
    progress.clear();
    const { sessions = [], wait } = result ? unwrap(result) : {};
    const timedOut = isRunning ? left <= 0 : (wait?.timedOut ?? false);

    if (context.json) {
      const more = { ...(unsent > 0 && { unsent }), ...(runs.length > 0 && { runs }) };
      out.json({ event: 'final', ...wait, timedOut, sessions, ...more });
    } else {
      await printSessions(context, sessions);
      printRuns(context, runs);
      if (timedOut) out.note(`Timed out after ${shortDuration(timeout)}; the sessions go on.`);
      if (unsent > 0 && runs.length === 0)
        out.note(`${plural(unsent, 'task')} not dispatched. ${goOn}`);
    }
    if (timedOut) return EXIT.timedOut;
    if (runs.some(({ status }) => status !== 'complete')) return EXIT.partial;
    // A task of a run can be merged although its session failed in the end.
    if (runs.length === names.length) return EXIT.done;
    if (wait?.failed.length || wait?.errors.length) return EXIT.failed;
    return unsent > 0 ? EXIT.partial : EXIT.done;
  },
});
