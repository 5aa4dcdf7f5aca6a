import { oneLine, shortDuration, unwrap } from '@jules-kit/core/internal';
import {
  type BatchRow,
  ListBatchesHandler,
  ListBatchesInputSchema,
} from '@jules-kit/dispatch/internal';
import { connectJules, defineCommand, style } from '@jules-kit/terminal';
import { ledgerOf } from '../services.js';

function progressOf({ states, running, dispatched, total }: BatchRow): string {
  const word = !states ? 'dispatched' : states.ready && !states.merged ? 'ready' : 'merged';
  const done = word === 'dispatched' ? dispatched : (states?.[word] ?? 0);
  const colour = running ? style.cyan : done === total ? style.green : style.yellow;
  return colour(`${done} of ${total} ${word}${running ? ', running' : ''}`);
}

export default defineCommand({
  args: ListBatchesInputSchema,
  details: 'Give an id to report, status, wait, approve or cancel.',
  examples: ['jules-dispatch runs'],
  async run(args, context) {
    const { out } = context;
    const ledger = await ledgerOf(context, await connectJules(context));
    const { runs } = unwrap(await new ListBatchesHandler(ledger).execute(args));
    if (context.json) return out.json({ runs });
    if (runs.length === 0) return out.line('No runs or batches in the last 30 days.');
    const rows = runs.map((row) => [
      row.batchId,
      shortDuration(Date.now() - Date.parse(row.createTime)),
      progressOf(row),
      oneLine(row.label),
    ]);
    return out.table(rows, { header: ['ID', 'AGE', 'PROGRESS', 'TASKS'], flexible: [3] });
  },
});
