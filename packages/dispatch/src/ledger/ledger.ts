import { join } from 'node:path';
import type { Clock } from '@jules-kit/core';
import type * as z from 'zod';
import { Batches, BatchRecordSchema } from './batches.js';
import { DAY_MS, Journal } from './journal.js';
import { JournalFile } from './journal-file.js';
import { EffectRecordSchema, Once } from './once.js';

// Longer than a batch is kept, so that no batch outlives the record of one of its sessions.
const EFFECT_RETENTION_MS = 35 * DAY_MS;

/** What was sent for one account. Making it touches no file. */
export class Ledger {
  readonly folder: string;
  readonly clock: Clock;
  readonly batches: Batches;
  readonly once: Once;

  /** `stateDir` is `userFolders(env).state` to share the ledger with the commands. */
  constructor(stateDir: string, { account, clock }: { account: string; clock: Clock }) {
    this.folder = join(stateDir, 'ledger', account);
    this.clock = clock;
    this.batches = new Batches(this.journal('batches', BatchRecordSchema), clock);
    this.once = new Once(this.journal('effects', EffectRecordSchema, EFFECT_RETENTION_MS), clock);
  }

  /** Rejects as a dispatch would if nothing can be recorded. */
  checkWritable(): Promise<void> {
    return new JournalFile(join(this.folder, 'effects.jsonl')).flush();
  }

  /** A further journal in this ledger's folder, for records of the caller's own. */
  journal<Value>(name: string, schema: z.ZodType<Value>, retentionMs?: number): Journal<Value> {
    const path = join(this.folder, `${name}.jsonl`);
    return new Journal(path, schema, { clock: this.clock, retentionMs });
  }
}
