import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import {
  type Clock,
  KitError,
  parseJson,
  systemClock,
  writeFileSafely,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { JournalFile, type Position, type Reading, START } from './journal-file.js';

export const LEDGER_FORMAT_VERSION = 1;
export const DAY_MS = 86_400_000;
export const RETENTION_MS = 30 * DAY_MS;

export interface JournalOptions {
  clock?: Clock | undefined;
  /** A value that is not written for this long is forgotten. Default 30 days. */
  retentionMs?: number | undefined;
}

/** Values to write together, by key. */
export type Changes<Value> = Record<string, Value>;

type Entry = [revision: number, writtenAt: number, value: unknown];

const VersionSchema = z.object({ v: z.number() });
const LineSchema = z.object({
  at: z.number(),
  set: z.array(z.tuple([z.string(), z.number(), z.unknown()])),
  id: z.string(),
});
const CheckpointSchema = z.object({
  v: z.literal(LEDGER_FORMAT_VERSION),
  offset: z.number().int().min(0),
  mark: z.string(),
  // Checking each of many thousands would slow every start. A value is checked when it is read.
  entries: z.custom<[string, Entry][]>(Array.isArray),
});

const MIN_CHECKPOINT_GAP_BYTES = 256 * 1024;
/** A smaller file is not worth compacting. */
export const MIN_COMPACTION_BYTES = 1024 ** 2;

function lineOf(at: number, set: unknown[]): { id: string; text: string } {
  const id = randomBytes(6).toString('hex');
  return { id, text: JSON.stringify({ v: LEDGER_FORMAT_VERSION, at, set, id }) };
}

/**
 * Values by key in an append-only file, shared between processes. Each line names the revisions
 * that it makes; of two lines that make the same revision, every reader ignores the second.
 * A checkpoint spares a new reader the older lines, and compaction removes the obsolete ones.
 */
export class Journal<Value> {
  readonly #file: JournalFile;
  readonly #clock: Clock;
  readonly #retentionMs: number;
  #entries = new Map<string, Entry>();
  #position: Position | undefined;
  #checkpointDueAt = MIN_CHECKPOINT_GAP_BYTES;
  #compactionDueAt = MIN_COMPACTION_BYTES;

  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Value>,
    { clock = systemClock, retentionMs = RETENTION_MS }: JournalOptions = {},
  ) {
    this.#file = new JournalFile(path);
    this.#clock = clock;
    this.#retentionMs = retentionMs;
  }

  /** The latest value that any process wrote. */
  get(key: string): Value | undefined {
    this.#catchUp();
    return this.#valueOf(key);
  }

  /** In the order in which the keys first appeared. */
  entries(prefix = ''): [string, Value][] {
    this.#catchUp();
    return [...this.#entries.keys()].flatMap((key): [string, Value][] => {
      const value = key.startsWith(prefix) ? this.#valueOf(key) : undefined;
      return value === undefined ? [] : [[key, value]];
    });
  }

  /**
   * Writes what `decide` returns, all or nothing. If another process changes one of those keys
   * first, `decide` runs again. False means that it chose to write nothing.
   * The write survives a kill at once, and a power cut after `flush`.
   */
  update(decide: () => Changes<Value> | undefined): boolean {
    for (;;) {
      const position = this.#catchUp();
      const changes = decide();
      // What `decide` read first may be older than what it read last.
      if (this.#position !== position) continue;
      if (!changes) return false;
      const at = this.#clock.now();
      const set = Object.entries(changes).map(([key, value]) => {
        return [key, (this.#live(key, at)?.[0] ?? 0) + 1, value];
      });
      const { id, text } = lineOf(at, set);
      if (!this.#take(this.#file.appendAndRead(text, position)).includes(id)) continue;
      this.#compactIfDue();
      return true;
    }
  }

  set(key: string, value: Value): void {
    this.update(() => ({ [key]: value }));
  }

  /** Keeps a value that is still in use from being forgotten. */
  renew(key: string): void {
    this.update(() => {
      const isAging = this.#clock.now() - (this.#entries.get(key)?.[1] ?? Infinity) > DAY_MS;
      const value = isAging ? this.#valueOf(key) : undefined;
      return value === undefined ? undefined : { [key]: value };
    });
  }

  /** Resolves once all that was written is on disk. */
  async flush(): Promise<void> {
    await this.#file.flush();
    const position = this.#position ?? START;
    if (position.offset >= this.#checkpointDueAt) await this.#saveCheckpoint(position);
  }

  #live(key: string, at: number): Entry | undefined {
    const entry = this.#entries.get(key);
    return entry && at - entry[1] <= this.#retentionMs ? entry : undefined;
  }

  #valueOf(key: string): Value | undefined {
    const entry = this.#live(key, this.#clock.now());
    if (!entry) return undefined;
    const parsed = this.schema.safeParse(entry[2]);
    if (parsed.success) return parsed.data;
    throw new KitError('LEDGER_FAILED', `The record "${key}" in ${this.path} is damaged.`, {
      suggestion: 'Move that folder away to start afresh. Earlier tasks can then be sent twice.',
    });
  }

  /** Reads what was appended since the last call. */
  #catchUp(): Position {
    for (;;) {
      const reading = this.#file.read(this.#position ?? this.#restore());
      this.#take(reading);
      if (reading.end) return reading.end;
    }
  }

  /** Applies some lines, and returns the ids of those that count. */
  #take({ lines, isFromStart, end }: Reading): string[] {
    if (isFromStart) {
      this.#entries = new Map();
      this.#checkpointDueAt = MIN_CHECKPOINT_GAP_BYTES;
    }
    const applied = lines.flatMap((line) => this.#apply(parseJson(line)) ?? []);
    this.#position = end ?? START;
    return applied;
  }

  #apply(json: unknown): string | undefined {
    const version = VersionSchema.safeParse(json).data?.v;
    if (version !== undefined && version > LEDGER_FORMAT_VERSION) {
      throw new KitError('LEDGER_FAILED', `${this.path} is in the newer format ${version}.`, {
        suggestion: `This version reads format ${LEDGER_FORMAT_VERSION}. Upgrade it.`,
      });
    }
    const line = LineSchema.safeParse(json).data;
    if (!line) return undefined;
    const { at, set, id } = line;
    if (set.some(([key, revision]) => revision <= (this.#live(key, at)?.[0] ?? 0)))
      return undefined;
    for (const [key, revision, value] of set) this.#entries.set(key, [revision, at, value]);
    return id;
  }

  /** Starts from the checkpoint, if there is one. The next read shows whether it fits the file. */
  #restore(): Position {
    try {
      const text = readFileSync(`${this.path}.checkpoint`, 'utf8');
      const { offset, mark, entries } = CheckpointSchema.parse(JSON.parse(text));
      this.#entries = new Map(entries);
      this.#checkpointDueAt = offset + Math.max(MIN_CHECKPOINT_GAP_BYTES, text.length);
      return { offset, mark };
    } catch {
      // The journal holds everything that a missing or damaged checkpoint did.
      return START;
    }
  }

  /**
   * What is not yet forgotten. The extra day keeps readers in agreement when a clock is set back.
   */
  #retained(): [string, Entry][] {
    return [...this.#entries].filter(([key]) => this.#live(key, this.#clock.now() - DAY_MS));
  }

  /** Rewrites the file with one line for each value, once that would halve it. */
  #compactIfDue(): void {
    const position = this.#position ?? START;
    if (position.offset < Math.max(this.#compactionDueAt, this.#checkpointDueAt)) return;
    const lines = this.#retained().map(
      ([key, [revision, at, value]]) => lineOf(at, [[key, revision, value]]).text,
    );
    const size = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);
    this.#compactionDueAt = Math.max(MIN_COMPACTION_BYTES, 2.5 * size);
    if (position.offset < 2 * size) return;
    this.#file.replace(lines, position);
    // If that failed, as on a full disk, it is not tried again at every write.
    this.#compactionDueAt = Math.max(
      this.#compactionDueAt,
      this.#catchUp().offset + MIN_CHECKPOINT_GAP_BYTES,
    );
  }

  async #saveCheckpoint({ offset, mark }: Position): Promise<void> {
    const entries = this.#retained();
    const text = JSON.stringify({ v: LEDGER_FORMAT_VERSION, offset, mark, entries });
    this.#entries = new Map(entries);
    this.#checkpointDueAt = offset + Math.max(MIN_CHECKPOINT_GAP_BYTES, text.length);
    const saving = writeFileSafely(`${this.path}.checkpoint`, text, {
      private: true,
      durable: false,
    });
    // Without a checkpoint the next start is only slower.
    await saving.catch(() => {});
  }
}
