import { plural, unwrap } from '@jules-kit/core/internal';
import { CancelRunHandler, isBatchName } from '@jules-kit/dispatch/internal';
import { CancelSessionHandler } from '@jules-kit/jules-client';
import { connectJules, defineCommand, EXIT } from '@jules-kit/terminal';
import * as z from 'zod';
import { SessionsOrRunsSchema } from '../flags.js';
import { dequeuerOf, ledgerOf } from '../services.js';
import { actOnEach, printOutcomes } from '../session-action.js';

export default defineCommand({
  args: z.object({ sessions: SessionsOrRunsSchema }),
  positionals: ['sessions'],
  details:
    'A session is archived, which pauses it and keeps its work. A run or a batch also starts and merges nothing more. Nothing is deleted or closed.',
  examples: ['jules-dispatch cancel 7439826373470093109', 'jules-dispatch cancel last'],
  async run({ sessions: names }, context) {
    const { out, json, signal } = context;
    const client = await connectJules(context);
    const runs = [];
    for (const run of new Set(names.filter(isBatchName))) {
      const handler = new CancelRunHandler(
        client,
        await ledgerOf(context, client),
        dequeuerOf(context),
      );
      runs.push(unwrap(await handler.execute({ run }, { signal })));
    }
    const named = [...new Set(names)].filter((name) => !isBatchName(name));
    const outcomes = [
      ...runs.flatMap(({ sessions }) => sessions),
      ...(await actOnEach(new CancelSessionHandler(client), named, context)),
    ];
    const isSingle = names.length === 1 && runs.length === 0;
    const say = (id: string): string =>
      `Cancelled session ${id}.${runs.length > 0 ? '' : ` To undo: jules sessions unarchive ${id}`}`;
    const pulls = runs.flatMap(({ dequeued }) => dequeued);
    const staysQueued = pulls.some(({ error }) => error);
    const more = { runs, ...(staysQueued && { ok: false }) };
    const exitCode = printOutcomes(context, outcomes, { isSingle, say, more });
    for (const { prUrl, merged, error } of json ? [] : pulls) {
      if (error) out.note(`${prUrl} may still be in the merge queue: ${error.message}`);
      else if (merged) out.line(`${prUrl} was merged by the queue already.`);
      else out.line(`${prUrl} is out of the merge queue.`);
    }
    for (const { runId, tasks } of json ? [] : runs)
      out.line(
        tasks.length > 0
          ? `Cancelled ${plural(tasks.length, 'task')} of ${runId}.`
          : `No task of ${runId} was under way.`,
      );
    return staysQueued && exitCode === EXIT.done ? EXIT.partial : exitCode;
  },
});
