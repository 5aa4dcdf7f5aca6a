import { randomBytes } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  fdatasync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { KitError, messageOf, systemCodeOf } from '@jules-kit/core/internal';

/** How far a reader has got. */
export interface Position {
  offset: number;
  /** The bytes before `offset` in base64, which show that it is still the same file. */
  mark: string;
  inode?: number;
}

export interface Reading {
  /** Whole lines only, because the last may still be growing. */
  lines: string[];
  /** The position did not fit the file, so these lines are from its start. */
  isFromStart: boolean;
  /** Undefined if the file has just been replaced: go on from the start of the new one. */
  end: Position | undefined;
}

export const START: Position = { offset: 0, mark: '' };

const NEWLINE = 0x0a;
const MARK_BYTES = 32;
const SEAL_START = '\n{"seal":';
const SEAL = /^\n\{"seal":"([0-9a-f]+)","offset":(\d+)\}\n/;
const MAX_SEAL_BYTES = 80;

function withFile<Value>(path: string, flags: string, work: (descriptor: number) => Value): Value {
  const descriptor = openSync(path, flags, 0o600);
  try {
    return work(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function readToEnd(descriptor: number, start: number): Buffer {
  const bytes = Buffer.alloc(Math.max(0, fstatSync(descriptor).size - start));
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
}

/** The seals that landed at their own offset. `bytes` begin at the offset `start` of the file. */
function sealsIn(bytes: Buffer, start: number): { seal: string; at: number }[] {
  const seals = [];
  for (let at = bytes.indexOf(SEAL_START); at >= 0; at = bytes.indexOf(SEAL_START, at + 1)) {
    const [, seal, offset] = SEAL.exec(bytes.toString('latin1', at, at + MAX_SEAL_BYTES)) ?? [];
    if (seal && Number(offset) === start + at) seals.push({ seal, at });
  }
  return seals;
}

// The first newline ends whatever a torn write left.
const framed = (line: string): string => `\n${line}\n`;

/**
 * A file of lines that many processes append to. One write in append mode is not interleaved with
 * another, so there is no lock for a killed process to leave behind.
 *
 * Replacing it needs no lock either. The new content is written beside it, and a seal that names it
 * is appended. The seal counts only if it lands at the offset up to which that content was made.
 * Any reader that meets it then renames the new file into place, and ignores the lines after it.
 */
export class JournalFile {
  #flushing: Promise<void> = Promise.resolve();
  #nextFlush: Promise<void> | undefined;

  constructor(readonly path: string) {}

  size(): number {
    return this.#guarded('read', () => statSync(this.path, { throwIfNoEntry: false })?.size ?? 0);
  }

  /** The lines after a position. Where there are none, `end` is that same object. */
  read(from: Position = START): Reading {
    return this.#guarded('read', () => {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (!stats?.size) return { lines: [], isFromStart: true, end: START };
      if (stats.size === from.offset && stats.ino === from.inode)
        return { lines: [], isFromStart: false, end: from };
      return withFile(this.path, 'r', (descriptor) => this.#readFrom(descriptor, from));
    });
  }

  append(line: string): void {
    this.#guarded('write', () => {
      this.#makeFolder();
      appendFileSync(this.path, framed(line), { mode: 0o600 });
    });
  }

  /** Reads the very file that got the line, even if another process replaces it meanwhile. */
  appendAndRead(line: string, from: Position): Reading {
    return this.#guarded('write', () => {
      this.#makeFolder();
      return withFile(this.path, 'a+', (descriptor) => {
        appendFileSync(descriptor, framed(line));
        return this.#readFrom(descriptor, from);
      });
    });
  }

  /**
   * Replaces all up to `end` with `lines`. It does nothing if anything was appended after `end`.
   */
  replace(lines: string[], end: Position): void {
    const seal = randomBytes(8).toString('hex');
    const successor = this.#successorPath(seal);
    try {
      this.#removeSideFiles();
      writeFileSync(successor, `${lines.join('\n')}\n`, { mode: 0o600 });
      withFile(successor, 'r+', fsyncSync);
      this.appendAndRead(JSON.stringify({ seal, offset: end.offset }), end);
    } catch {
      // The file only stays long, and a write that matters reports a full disk itself.
    } finally {
      rmSync(successor, { force: true });
    }
  }

  #readFrom(descriptor: number, from: Position): Reading {
    const mark = Buffer.from(from.mark, 'base64');
    const start = from.offset - mark.length;
    let bytes = readToEnd(descriptor, start);
    if (!bytes.subarray(0, mark.length).equals(mark)) return this.#readFrom(descriptor, START);
    const linesUpTo = (length?: number): Omit<Reading, 'end'> => ({
      lines: bytes.toString('utf8', mark.length, length).split('\n').filter(Boolean),
      isFromStart: from.offset === 0,
    });
    const inode = fstatSync(descriptor).ino;
    const seals = sealsIn(bytes, start);
    for (const { seal } of seals) this.#install(seal);
    if (seals.length > 0 && statSync(this.path).ino !== inode) {
      // A seal whose new file was removed is void, so the one that took effect is the last.
      bytes = readToEnd(descriptor, start);
      return { ...linesUpTo(sealsIn(bytes, start).at(-1)?.at), end: undefined };
    }
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    const end = {
      offset: start + length,
      mark: bytes.toString('base64', Math.max(0, length - MARK_BYTES), length),
      inode,
    };
    const hasMoved = end.offset !== from.offset || inode !== from.inode;
    return { ...linesUpTo(length), end: hasMoved ? end : from };
  }

  #install(seal: string): void {
    try {
      renameSync(this.#successorPath(seal), this.path);
    } catch (error) {
      if (systemCodeOf(error) === 'ENOENT') return;
      throw error;
    }
    // The rename must be on disk before any later line is. Windows cannot open a folder.
    if (process.platform !== 'win32') withFile(dirname(this.path), 'r', fsyncSync);
  }

  #successorPath(seal: string): string {
    return `${this.path}.next-${seal}`;
  }

  /** The checkpoint, and what killed processes left. Removing a successor only voids its seal. */
  #removeSideFiles(): void {
    const folder = dirname(this.path);
    const prefix = `${basename(this.path)}.`;
    for (const name of readdirSync(folder)) {
      if (name.startsWith(prefix)) rmSync(join(folder, name), { force: true });
    }
  }

  /** Resolves once all earlier appends are on disk. Callers that wait together share one flush. */
  flush(): Promise<void> {
    const start = (): Promise<void> => {
      this.#nextFlush = undefined;
      this.#flushing = this.#sync().catch((error: unknown) => {
        throw this.#failure('write', error);
      });
      return this.#flushing;
    };
    this.#nextFlush ??= this.#flushing.then(start, start);
    return this.#nextFlush;
  }

  #makeFolder(): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
  }

  async #sync(): Promise<void> {
    this.#makeFolder();
    // Only the flush itself is worth a turn of the event loop: every send waits for it.
    const descriptor = openSync(this.path, 'a', 0o600);
    await promisify(fdatasync)(descriptor).finally(() => closeSync(descriptor));
  }

  #guarded<Value>(verb: 'read' | 'write', work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw this.#failure(verb, error);
    }
  }

  #failure(verb: 'read' | 'write', cause: unknown): KitError {
    const message = `Cannot ${verb} the ledger ${this.path}: ${messageOf(cause)}`;
    return new KitError('LEDGER_FAILED', message, {
      recoverable: true,
      suggestion:
        'Nothing is sent without a record of it. Make that folder writable, free some disk space, or set XDG_STATE_HOME.',
      cause,
    });
  }
}
