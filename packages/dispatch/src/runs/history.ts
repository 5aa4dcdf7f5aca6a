import { countsOf, Handler } from '@jules-kit/core/internal';
import * as z from 'zod';
import { type Batch, isBatchName, isRunId } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import { RecordedRun } from './recorded-run.js';
import type { TaskState } from './task-report.js';

export interface BatchRow {
  /** For a run too. */
  batchId: string;
  kind: 'run' | 'batch';
  label: string;
  createTime: string;
  total: number;
  dispatched: number;
  /** In the order of the tasks. */
  sessionIds: string[];
  /** For a run: whether a process is at work on it, and its tasks by state. */
  running?: boolean;
  states?: Partial<Record<TaskState, number>>;
}

function rowOf(ledger: Ledger, { id, label, createdAt, tasks }: Batch): BatchRow {
  const run = isRunId(id) ? new RecordedRun(ledger, id) : undefined;
  const reports = run?.tasks.map(({ report }) => report) ?? [];
  const states = countsOf(reports.map(({ state }) => state));
  const sessionIds = run
    ? reports.flatMap(({ sessionId }) => sessionId ?? [])
    : tasks.flatMap(([, key]) => ledger.once.receiptOf(key)?.id ?? []);
  return {
    batchId: id,
    kind: run ? 'run' : 'batch',
    label,
    createTime: new Date(createdAt).toISOString(),
    total: tasks.length,
    dispatched: run
      ? reports.filter((one) => one.sessionId ?? one.prUrl).length
      : sessionIds.length,
    sessionIds,
    ...(run && { running: run.isRunning, states }),
  };
}

/** Replaces each id of a batch or run, and `last`, with its sessions. `unsent` counts its other tasks. */
export function expandBatches(
  ledger: Ledger,
  names: string[],
): { sessionIds: string[]; unsent: number } {
  let unsent = 0;
  const sessionIds = [...new Set(names)].flatMap((name) => {
    if (!isBatchName(name)) return [name];
    const row = rowOf(ledger, ledger.batches.find(name));
    unsent += row.total - row.dispatched;
    return row.sessionIds;
  });
  return { sessionIds, unsent };
}

export const ListBatchesInputSchema = z.object({
  limit: z
    .number()
    .int()
    .min(1)
    .max(10_000)
    .default(20)
    .describe('How many batches and runs to list'),
});

/** The newest batches and runs, from the ledger alone. */
export class ListBatchesHandler extends Handler<
  typeof ListBatchesInputSchema,
  { runs: BatchRow[] }
> {
  protected readonly schema = ListBatchesInputSchema;

  constructor(private readonly ledger: Ledger) {
    super();
  }

  protected async run({
    limit,
  }: z.output<typeof ListBatchesInputSchema>): Promise<{ runs: BatchRow[] }> {
    const newest = this.ledger.batches.all('both').slice(-limit).reverse();
    return { runs: newest.map((batch) => rowOf(this.ledger, batch)) };
  }
}
