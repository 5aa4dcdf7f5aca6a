import { oneLine, shortDuration, unwrap } from '@jules-kit/core';
import { ListBatchesHandler, ListBatchesInputSchema } from '@jules-kit/dispatch';
import { connectJules, defineCommand, style } from '@jules-kit/terminal';
import { ledgerOf } from '../services.js';

export default defineCommand({
  args: ListBatchesInputSchema,
  details: 'Give a batch id to status or wait to see its sessions.',
  examples: ['jules-dispatch runs'],
  async run(args, context) {
    const { out } = context;
    const ledger = await ledgerOf(context, await connectJules(context));
    const { runs } = unwrap(await new ListBatchesHandler(ledger).execute(args));
    if (context.json) return out.json({ runs });
    if (runs.length === 0) return out.line('No batches in the last 30 days.');
    const rows = runs.map(({ batchId, createTime, dispatched, total, label }) => [
      batchId,
      shortDuration(Date.now() - Date.parse(createTime)),
      (dispatched === total ? style.green : style.yellow)(`${dispatched} of ${total}`),
      oneLine(label),
    ]);
    return out.table(rows, { header: ['BATCH', 'AGE', 'DISPATCHED', 'TASKS'], flexible: [3] });
  },
});
