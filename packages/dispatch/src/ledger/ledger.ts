import { existsSync } from 'node:fs';
import { readdir, rm, symlink, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Clock, KitError, messageOf } from '@jules-kit/core/internal';
import type { CallOptions, JulesClient } from '@jules-kit/jules-client';
import type * as z from 'zod';
import { type StoredRecord, TaskRecordSchema } from '../engine/record.js';
import { Batches, BatchRecordSchema } from './batches.js';
import { DAY_MS, Journal } from './journal.js';
import { JournalFile } from './journal-file.js';
import { EffectRecordSchema, Once } from './once.js';

// Longer than a batch is kept, so that no batch outlives the record of one of its sessions.
const EFFECT_RETENTION_MS = 35 * DAY_MS;

/** What was sent for one account. The constructor touches no file, and goes by the key alone. */
export class Ledger {
  readonly folder: string;
  readonly clock: Clock;
  readonly batches: Batches;
  readonly once: Once;
  readonly runTasks: Journal<StoredRecord>;
  /** Holds a folder for each batch and run. */
  readonly runsFolder: string;

  /** `stateDir` is `userFolders(env).state` to share the ledger with the commands. */
  constructor(stateDir: string, { account, clock }: { account: string; clock: Clock }) {
    this.folder = join(stateDir, 'ledger', account);
    this.clock = clock;
    this.batches = new Batches(this.journal('batches', BatchRecordSchema), clock);
    this.once = new Once(this.journal('effects', EffectRecordSchema, EFFECT_RETENTION_MS), clock);
    this.runTasks = this.journal('runs', TaskRecordSchema);
    this.runsFolder = join(this.folder, 'history');
  }

  /**
   * The ledger of the client's account. Jules does not say whose a key is, so a key that has no
   * ledger yet is linked to the one, if any, that knows one of the account's newest sessions.
   */
  static async open(
    stateDir: string,
    client: JulesClient,
    { signal }: CallOptions = {},
  ): Promise<Ledger> {
    const own = new Ledger(stateDir, client);
    if (existsSync(own.folder)) return own;
    // A link to a ledger that was removed.
    await unlink(own.folder).catch(() => {});
    // A folder that cannot be read is reported when the ledger is used.
    const entries = await readdir(dirname(own.folder), { withFileTypes: true }).catch(() => []);
    const accounts = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
    if (accounts.length === 0) return own;

    const listing = { archived: 'all', pageSize: 100, fields: 'id', signal } as const;
    const { sessions } = await client.listSessions(listing);
    const known = accounts.find((account) => {
      const { once } = new Ledger(stateDir, { account, clock: client.clock });
      return sessions.some(({ id }) => once.isClaimed(id));
    });
    if (!known) return own;
    await symlink(known, own.folder, 'junction').catch((cause: unknown) => {
      // Another process has made the link.
      if (existsSync(own.folder)) return;
      const message = `Cannot link this key to its account's ledger: ${messageOf(cause)}`;
      throw new KitError('LEDGER_FAILED', message, {
        suggestion: `Rename ${join(dirname(own.folder), known)} to ${own.folder}.`,
        cause,
      });
    });
    return own;
  }

  /** Rejects as a dispatch would if nothing can be recorded. */
  checkWritable(): Promise<void> {
    return new JournalFile(join(this.folder, 'effects.jsonl')).flush();
  }

  /** Removes the folders of the batches and runs that are forgotten. */
  async prune(): Promise<void> {
    const ids = await readdir(this.runsFolder).catch(() => []);
    for (const id of ids.filter((one) => !this.batches.has(one)))
      await rm(join(this.runsFolder, id), { recursive: true, force: true });
  }

  /** A further journal in this ledger's folder, for records of the caller's own. */
  journal<Value>(name: string, schema: z.ZodType<Value>, retentionMs?: number): Journal<Value> {
    const path = join(this.folder, `${name}.jsonl`);
    return new Journal(path, schema, { clock: this.clock, retentionMs });
  }
}
