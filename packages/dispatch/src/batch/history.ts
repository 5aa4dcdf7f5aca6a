import { Handler } from '@jules-kit/core';
import * as z from 'zod';
import { type Batch, isBatchName } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';

export interface BatchRow {
  batchId: string;
  label: string;
  createTime: string;
  total: number;
  dispatched: number;
  /** In the order of the tasks. */
  sessionIds: string[];
}

function rowOf({ once }: Ledger, { id, label, createdAt, tasks }: Batch): BatchRow {
  const sessionIds = tasks.flatMap(([, key]) => once.receiptOf(key)?.id ?? []);
  return {
    batchId: id,
    label,
    createTime: new Date(createdAt).toISOString(),
    total: tasks.length,
    dispatched: sessionIds.length,
    sessionIds,
  };
}

/** Replaces each batch id, and `last`, with its sessions. `unsent` counts its other tasks. */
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
  limit: z.number().int().min(1).max(10_000).default(20).describe('How many batches to list'),
});

/** The newest batches, from the ledger alone. */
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
    const newest = this.ledger.batches.all().slice(-limit).reverse();
    return { runs: newest.map((batch) => rowOf(this.ledger, batch)) };
  }
}
