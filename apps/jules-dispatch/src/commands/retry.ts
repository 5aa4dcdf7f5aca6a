import { existsSync } from 'node:fs';
import { plural, unwrap } from '@jules-kit/core/internal';
import { DispatchHandler, RetryHandler, RetryInputSchema } from '@jules-kit/dispatch/internal';
import { commandText, defineCommand, SavedExtraSchema } from '@jules-kit/terminal';
import { executeRun, type RunCall } from '../run/execute.js';
import { connect } from '../services.js';
import { exitCodeOf, printBatch, withProgress } from '../views/batch.js';
import { checkForm, ReportFormSchema } from '../views/report.js';

export default defineCommand({
  args: RetryInputSchema.extend(ReportFormSchema.shape),
  positionals: ['tasks'],
  details:
    'Each gets a new session and all of its attempts. The run then goes on with the flags that it had, --merge included, unless a process is still at work on it.',
  examples: ['jules-dispatch retry --failed'],
  async run({ markdown, ...input }, context) {
    const { out, signal } = context;
    checkForm(context, { markdown });
    const { client, ledger, rules } = await connect(context);
    const retries = new RetryHandler(client, ledger);
    const { call, retry, ...data } = unwrap(await retries.prepare(input, { signal }));
    const { runId, kind, running, tasks } = data;
    const { defaults } = call;
    if (!context.json) out.note(`Retrying ${plural(tasks.length, 'task')} of ${runId}.`);
    if (kind === 'batch') {
      const handler = new DispatchHandler(client, ledger, defaults, rules);
      const sent = await withProgress(context, async (onEvent) =>
        unwrap(await handler.execute({ tasks: [], ...call.input }, { signal, onEvent })),
      );
      if (context.json) out.json(sent);
      else await printBatch(context, sent);
      return exitCodeOf(sent);
    }
    const extra = SavedExtraSchema.safeParse(call.extra).data;
    if (!running && extra) {
      // Its --notify and --mount may be relative.
      if (existsSync(extra.folder)) process.chdir(extra.folder);
      const canAsk = context.interactive;
      return executeRun(
        {
          input: call.input as RunCall['input'],
          flags: extra.flags,
          defaults,
          retry,
          canAsk,
          markdown,
        },
        context,
      );
    }
    if (retry) data.tasks = unwrap(await retries.execute(retry, { signal })).tasks;
    if (context.json) return out.json(data);
    return out.line(
      running
        ? `The run is still going, and starts them. Follow it with: ${commandText(context, `wait ${runId}`)}`
        : 'They start when the program that began this run is run again.',
    );
  },
});
