import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { type Clock, KitError, parseJson, systemClock, writeFileSafely } from '@jules-kit/core';
import * as z from 'zod';
import { JournalFile } from './journal-file.js';

export const LEDGER_FORMAT_VERSION = 1;
export const DAY_MS = 86_400_000;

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
  /** The bytes before `offset`, which show that the journal is still the same file. */
  mark: z.string(),
  // Checking each of many thousands would slow every start. A value is checked when it is read.
  entries: z.custom<[string, Entry][]>(Array.isArray),
});

const MARK_BYTES = 32;
const MIN_CHECKPOINT_GAP_BYTES = 256 * 1024;

/**
 * Values by key in an append-only file, shared between processes. Each line names the revisions
 * that it makes; of two lines that make the same revision, every reader ignores the second.
 * A checkpoint of what is not yet forgotten keeps opening it independent of older history.
 */
export class Journal<Value> {
  readonly #file: JournalFile;
  readonly #clock: Clock;
  readonly #retentionMs: number;
  #entries = new Map<string, Entry>();
  #offset: number | undefined;
  #checkpointDueAt = MIN_CHECKPOINT_GAP_BYTES;

  constructor(
    readonly path: string,
    private readonly schema: z.ZodType<Value>,
    { clock = systemClock, retentionMs = 30 * DAY_MS }: JournalOptions = {},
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
      this.#catchUp();
      const offset = this.#offset;
      const changes = decide();
      // What `decide` read first may be older than what it read last.
      if (this.#offset !== offset) continue;
      if (!changes) return false;
      const at = this.#clock.now();
      const set = Object.entries(changes).map(([key, value]) => {
        return [key, (this.#live(key, at)?.[0] ?? 0) + 1, value];
      });
      const id = randomBytes(6).toString('hex');
      this.#file.append(JSON.stringify({ v: LEDGER_FORMAT_VERSION, at, set, id }));
      if (this.#catchUp().includes(id)) return true;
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
    if ((this.#offset ?? 0) >= this.#checkpointDueAt) await this.#saveCheckpoint();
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

  /** Reads what was appended since the last call, and returns the ids of the lines that count. */
  #catchUp(): string[] {
    const size = this.#file.size();
    if (this.#offset === undefined || size < this.#offset) this.#offset = this.#restore(size);
    if (size === this.#offset) return [];
    const { lines, end } = this.#file.lines(this.#offset, size);
    const applied = lines.flatMap((line) => (line && this.#apply(parseJson(line))) || []);
    this.#offset = end;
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

  #markAt(offset: number): string {
    return this.#file.read(Math.max(0, offset - MARK_BYTES), offset).toString('base64');
  }

  /** Starts from the checkpoint if it fits the file, and returns where to read on. */
  #restore(size: number): number {
    this.#entries = new Map();
    this.#checkpointDueAt = MIN_CHECKPOINT_GAP_BYTES;
    if (size < MIN_CHECKPOINT_GAP_BYTES) return 0;
    try {
      const text = readFileSync(`${this.path}.checkpoint`, 'utf8');
      const { offset, mark, entries } = CheckpointSchema.parse(JSON.parse(text));
      if (offset > size || mark !== this.#markAt(offset)) return 0;
      this.#entries = new Map(entries);
      this.#checkpointDueAt = offset + Math.max(MIN_CHECKPOINT_GAP_BYTES, text.length);
      return offset;
    } catch {
      // The journal holds everything that a missing or damaged checkpoint did.
      return 0;
    }
  }

  async #saveCheckpoint(): Promise<void> {
    const offset = this.#offset ?? 0;
    // The extra day keeps readers in agreement when a clock is set back.
    const entries = [...this.#entries].filter(([key]) =>
      this.#live(key, this.#clock.now() - DAY_MS),
    );
    const mark = this.#markAt(offset);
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
