import { type ExecuteOptions, Handler, MAX_TIMER_MS } from '@jules-kit/core/internal';
import * as z from 'zod';
import { LAST_BATCH } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import { type RecordedReport, RecordedRun } from './recorded-run.js';

export const RunNameSchema = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .describe('The id of a run or a batch, or "last"');

export const RunReportInputSchema = z.object({
  run: RunNameSchema.default(LAST_BATCH),
  waitMs: z
    .number()
    .int()
    .min(0)
    .max(MAX_TIMER_MS)
    .default(0)
    .describe('Milliseconds to wait for the process that is at work on it to end'),
});

const READ_EVERY_MS = 1000;

/**
 * The outcome of a whole run or batch, from the ledger alone. While it waits, each event is the
 * report so far.
 */
export class RunReportHandler extends Handler<
  typeof RunReportInputSchema,
  RecordedReport,
  RecordedReport
> {
  protected readonly schema = RunReportInputSchema;

  constructor(private readonly ledger: Ledger) {
    super();
  }

  protected async run(
    { run, waitMs }: z.output<typeof RunReportInputSchema>,
    { signal, onEvent }: ExecuteOptions<RecordedReport>,
  ): Promise<RecordedReport> {
    const { clock, batches } = this.ledger;
    const { id } = batches.find(run);
    for (const end = clock.now() + waitMs; ; ) {
      const report = new RecordedRun(this.ledger, id).report();
      if (!report.running || clock.now() >= end) return report;
      onEvent?.(report);
      await clock.sleep(Math.min(READ_EVERY_MS, end - clock.now()), signal);
    }
  }
}
