import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { type Clock, digest, KitError, oneLine, plural } from '@jules-kit/core/internal';
import * as z from 'zod';
import type { Journal } from './journal.js';

const BatchSchema = z.object({
  id: z.string(),
  /** The same for the same tasks in any order. */
  identity: z.string(),
  label: z.string(),
  createdAt: z.number(),
  again: z.boolean(),
  /** When its last task got a session or was rejected. Until then, sending it again resumes it. */
  finishedAt: z.number().optional(),
  /** Each task's fingerprint, and the key under which its session is started once. */
  tasks: z.array(z.tuple([z.string(), z.string()])),
});

export type Batch = z.infer<typeof BatchSchema>;

export const BatchRecordSchema = z.union([BatchSchema, z.string()]);

export interface BatchRequest {
  fingerprints: string[];
  label: string;
  again: boolean;
  hasSession(key: string): boolean;
  /** Whether the session that an earlier batch started under this key has ended. */
  hasEnded(key: string): boolean;
  /** The key under which a run has this task. */
  runKeyOf?(fingerprint: string): string | undefined;
}

export const LAST_BATCH = 'last';
const PREFIX = 'batch-';
const RUN_PREFIX = 'run-';

export const runIdOf = (identity: string): string => RUN_PREFIX + identity.slice(0, 10);

export const isRunId = (word: string): boolean => word.startsWith(RUN_PREFIX);

export function isBatchName(word: string): boolean {
  return word === LAST_BATCH || word.startsWith(PREFIX) || isRunId(word);
}

export function labelOf(tasks: { title?: string }[]): string {
  const others = tasks.length > 1 ? ` and ${plural(tasks.length - 1, 'other')}` : '';
  return oneLine(tasks[0]?.title ?? '', 60) + others;
}

export const isOpen = ({ finishedAt }: Batch): boolean => finishedAt === undefined;

/** The batch to resume, or a new one that shares keys with earlier ones. `history` is oldest first. */
function chooseBatch(history: Batch[], request: BatchRequest, now: number): Batch {
  const { fingerprints, label, again } = request;
  const identity = digest(fingerprints.toSorted());
  // Only a task's latest batch counts. Otherwise an abandoned batch would keep its tasks for ever.
  const latest = new Map<string, { key: string; batch: Batch }>();
  for (const batch of history) {
    for (const [fingerprint, key] of batch.tasks) latest.set(fingerprint, { key, batch });
  }

  const previous = history.findLast((batch) => batch.identity === identity);
  // Even `again` resumes a batch of its own kind that was cut short, so that it can be repeated.
  if (previous && isOpen(previous) && (previous.again || !again)) {
    // A task that got no session here may have been sent with `again` since.
    const tasks = previous.tasks.map(([fingerprint, key]): [string, string] => [
      fingerprint,
      request.hasSession(key) ? key : (latest.get(fingerprint)?.key ?? key),
    ]);
    return { ...previous, tasks };
  }

  const sharedKey = (fingerprint: string): string | undefined => {
    const last = latest.get(fingerprint);
    return last && (isOpen(last.batch) || !request.hasEnded(last.key))
      ? last.key
      : request.runKeyOf?.(fingerprint);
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

  /** The batches, or the runs, or both. Oldest first. */
  all(kind: 'batch' | 'run' | 'both' = 'batch'): Batch[] {
    return this.journal
      .entries({ batch: PREFIX, run: RUN_PREFIX, both: '' }[kind])
      .flatMap(([, batch]) => (typeof batch === 'string' ? [] : [batch]));
  }

  has(id: string): boolean {
    return this.journal.get(id) !== undefined;
  }

  /** By id, or `last` for the one that was sent or resumed most recently. */
  find(name: string): Batch {
    const found = this.journal.get(name);
    if (typeof found === 'string') return this.find(found);
    if (found) return found;
    throw new KitError(
      'VALIDATION',
      `This account's ledger has no batch or run "${oneLine(name, 40)}".`,
      {
        suggestion: 'See "jules-dispatch runs".',
      },
    );
  }

  /** What `open` would give, without recording it. */
  preview(request: BatchRequest): Batch {
    return chooseBatch(this.all(), request, this.clock.now());
  }

  open(request: BatchRequest): Promise<Batch> {
    return this.#open(() => this.preview(request));
  }

  /** `tasks` gives each task's key, and that of its first attempt. The same tasks, or the same `name`, are the same run. */
  openRun(tasks: Batch['tasks'], label: string, name?: string): Promise<Batch> {
    const identity = name ?? digest(tasks.map(([, first]) => first).sort());
    const id = runIdOf(identity);
    return this.#open(() => {
      const createdAt = this.has(id) ? this.find(id).createdAt : this.clock.now();
      return { id, identity, label, createdAt, again: false, tasks };
    });
  }

  async #open(choose: () => Batch): Promise<Batch> {
    let id = '';
    this.journal.update(() => {
      const batch = choose();
      id = batch.id;
      const isRecorded = isDeepStrictEqual(this.journal.get(id), batch);
      // Every call writes `last`, so that two concurrent ones conflict and the second sees the
      // first.
      return { [LAST_BATCH]: id, ...(!isRecorded && { [id]: batch }) };
    });
    this.journal.renew(id);
    await this.journal.flush();
    return this.find(id);
  }

  finish(id: string): void {
    this.journal.update(() => {
      const batch = this.find(id);
      return isOpen(batch) ? { [id]: { ...batch, finishedAt: this.clock.now() } } : undefined;
    });
  }
}
