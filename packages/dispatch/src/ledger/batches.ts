import { randomBytes } from 'node:crypto';
import { type Clock, digest, KitError, oneLine } from '@jules-kit/core';
import * as z from 'zod';
import type { Journal } from './journal.js';

const BatchSchema = z.object({
  id: z.string(),
  /** The same for the same tasks in any order. */
  identity: z.string(),
  label: z.string(),
  createdAt: z.number(),
  again: z.boolean(),
  /** Until then, sending its tasks resumes it. Absent while some are still to be sent. */
  openUntil: z.number().optional(),
  /** Each task's fingerprint, and the key under which its session is started once. */
  tasks: z.array(z.tuple([z.string(), z.string()])),
});

export type Batch = z.infer<typeof BatchSchema>;

export const BatchRecordSchema = z.union([BatchSchema, z.string()]);

export interface BatchRequest {
  fingerprints: string[];
  label: string;
  again: boolean;
  /** Whether the session that an earlier batch started under this key has ended. */
  hasEnded(key: string): boolean;
}

/** `held`: nothing is left to send, but the same command is likely to be run again soon. */
export type BatchState = 'open' | 'held' | 'closed';

export const LAST_BATCH = 'last';
const PREFIX = 'batch-';
// Under a day, so that a nightly job starts anew even if one of its tasks is always refused.
const HOLD_MS = 20 * 3_600_000;

export function isBatchName(word: string): boolean {
  return word === LAST_BATCH || word.startsWith(PREFIX);
}

export function isOpen({ openUntil = Infinity }: Batch, now: number): boolean {
  return now < openUntil;
}

/** The batch to resume, or a new one that shares keys with earlier ones. `history` is oldest first. */
function chooseBatch(history: Batch[], request: BatchRequest, now: number): Batch {
  const { fingerprints, label, again } = request;
  const identity = digest(fingerprints.toSorted());
  const previous = history.findLast((batch) => batch.identity === identity);
  // Even `again` resumes a batch of its own kind that was cut short, so that it can be repeated.
  const isCutShort = previous?.again === true && previous.openUntil === undefined;
  if (previous && (again ? isCutShort : isOpen(previous, now))) return previous;

  const latest = new Map(history.flatMap(({ tasks }) => tasks));
  const held = new Map(history.flatMap((batch) => (isOpen(batch, now) ? batch.tasks : [])));
  // An abandoned batch lends each session once, or an edited nightly job would never start anew.
  const borrowed = new Map(previous?.tasks);
  const sharedKey = (fingerprint: string): string | undefined => {
    const lent = held.get(fingerprint);
    const last = latest.get(fingerprint);
    if (lent !== undefined && !borrowed.has(fingerprint)) return lent;
    if (lent !== undefined && lent === last && lent !== borrowed.get(fingerprint)) return lent;
    return last === undefined || request.hasEnded(last) ? undefined : last;
  };
  const id = PREFIX + randomBytes(5).toString('hex');
  const tasks = fingerprints.map((fingerprint, index): [string, string] => [
    fingerprint,
    (again ? undefined : sharedKey(fingerprint)) ?? `${id}/${index}`,
  ]);
  return { id, identity, label, createdAt: now, again, tasks };
}

/** Which tasks were sent together, and whether sending them again resumes or starts anew. */
export class Batches {
  constructor(
    private readonly journal: Journal<Batch | string>,
    private readonly clock: Clock,
  ) {}

  /** Oldest first. */
  all(): Batch[] {
    return this.journal
      .entries(PREFIX)
      .flatMap(([, batch]) => (typeof batch === 'string' ? [] : [batch]));
  }

  /** By id, or `last` for the one that was sent or resumed most recently. */
  find(name: string): Batch {
    const found = this.journal.get(name);
    if (typeof found === 'string') return this.find(found);
    if (found) return found;
    throw new KitError('VALIDATION', `This account's ledger has no batch "${oneLine(name, 40)}".`, {
      suggestion: 'See "jules-dispatch runs".',
    });
  }

  /** What `open` would give, without recording it. */
  preview(request: BatchRequest): Batch {
    return chooseBatch(this.all(), request, this.clock.now());
  }

  async open(request: BatchRequest): Promise<Batch> {
    let id = '';
    this.journal.update(() => {
      const batch = this.preview(request);
      id = batch.id;
      // Every opening writes the same key, so that of two at once the second sees the first.
      return { [LAST_BATCH]: id, ...(!this.journal.get(id) && { [id]: batch }) };
    });
    this.journal.renew(id);
    await this.journal.flush();
    return this.find(id);
  }

  mark(id: string, state: BatchState): void {
    this.journal.update(() => {
      const batch = this.find(id);
      const now = this.clock.now();
      const openUntil = { open: undefined, held: batch.openUntil ?? now + HOLD_MS, closed: now }[
        state
      ];
      const isNews = isOpen(batch, now) && openUntil !== batch.openUntil;
      return isNews ? { [id]: { ...batch, openUntil } } : undefined;
    });
  }
}
