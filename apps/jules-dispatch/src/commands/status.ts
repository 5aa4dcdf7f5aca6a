import { MAX_TIMER_MS, plural, unwrap, writeFileSafely } from '@jules-kit/core/internal';
import {
  IntervalSchema,
  type JulesClient,
  MonitorHandler,
  RecentStatusHandler,
  RecentStatusInputSchema,
  type SessionRow,
} from '@jules-kit/jules-client/internal';
import { type Context, connectJules, defineCommand, EXIT } from '@jules-kit/terminal';
import * as z from 'zod';
import { SessionsOrRunsSchema } from '../flags.js';
import { printRuns, runsNamed } from '../run-reports.js';
import { sessionsNamed } from '../services.js';
import { printSessions, sessionProgress } from '../views/sessions.js';

const ArgsSchema = z.object({
  sessions: SessionsOrRunsSchema.optional(),
  ids: SessionsOrRunsSchema.optional().describe('The same as <sessions>'),
  scan: RecentStatusInputSchema.shape.limit.describe('Without ids: how many recent sessions'),
  watch: z
    .boolean()
    .default(false)
    .describe('Refresh until all have ended, one needs a person, or a look-up fails'),
  interval: IntervalSchema.default(5000),
  output: z.string().min(1).optional().describe('Also save the rows to this JSON file'),
});

const isError = ({ status }: SessionRow): boolean => status === 'error';

function reportOf(results: SessionRow[], unsent: number): object {
  const summary = {
    total: results.length,
    completed: 0,
    running: 0,
    failed: 0,
    awaiting_plan: 0,
    awaiting_user_feedback: 0,
    paused: 0,
    cancelled: 0,
    errors: 0,
  };
  for (const { status } of results) summary[status === 'error' ? 'errors' : status]++;
  return { summary, results, ...(unsent > 0 && { unsent }) };
}

async function watch(
  client: JulesClient,
  input: { sessionIds: string[]; intervalMs: number; countActivities: boolean },
  context: Context,
  onRefresh: (rows: SessionRow[]) => void,
): Promise<SessionRow[]> {
  const progress = await sessionProgress(context);
  const lookupFailed = new AbortController();
  let rows: SessionRow[] = [];
  const result = await new MonitorHandler(client).execute(
    { ...input, wait: true, timeoutMs: MAX_TIMER_MS },
    {
      signal: AbortSignal.any([context.signal, lookupFailed.signal]),
      onEvent: ({ sessions }) => {
        rows = sessions;
        progress.show(rows);
        onRefresh(rows);
        if (rows.some(isError)) lookupFailed.abort();
      },
    },
  );
  progress.clear();
  return lookupFailed.signal.aborted ? rows : unwrap(result).sessions;
}

export default defineCommand({
  args: ArgsSchema,
  positionals: ['sessions'],
  variadic: ['ids'],
  short: { ids: 'i', output: 'o', watch: 'w' },
  examples: ['jules-dispatch status', 'jules-dispatch status last --watch'],
  async run(args, context) {
    const { out, signal } = context;
    const client = await connectJules(context);
    const names = [...(args.sessions ?? []), ...(args.ids ?? [])];
    const { sessionIds, unsent } = await sessionsNamed(names, context, client);
    let runs = await runsNamed(names, context, client);
    // Counting reads each log from its start, and only JSON shows the count.
    const countActivities = context.json || args.output !== undefined;
    const printJson = (rows: SessionRow[]): void => {
      if (context.json) out.json({ ...reportOf(rows, unsent), ...(runs.length > 0 && { runs }) });
    };

    let rows: SessionRow[] = [];
    if (names.length === 0) {
      const input = { limit: args.scan, countActivities };
      rows = unwrap(await new RecentStatusHandler(client).execute(input, { signal })).sessions;
      sessionIds.push(...rows.map(({ sessionId }) => sessionId));
    }
    const input = { sessionIds, countActivities, intervalMs: args.interval };
    if (args.watch && sessionIds.length > 0) {
      rows = await watch(client, input, context, printJson);
      runs = await runsNamed(names, context, client);
    } else {
      if (sessionIds.length > rows.length) {
        rows = unwrap(await new MonitorHandler(client).execute(input, { signal })).sessions;
      }
      printJson(rows);
    }

    if (!context.json) await printSessions(context, rows);
    if (!context.json) printRuns(context, runs);
    if (!context.json && unsent > 0 && runs.length === 0)
      out.line(`${plural(unsent, 'task')} not dispatched.`);
    if (args.output) await writeFileSafely(args.output, `${JSON.stringify(rows, undefined, 2)}\n`);
    return rows.some(isError) ? EXIT.failed : EXIT.done;
  },
});
