import {
  appendFileSync,
  closeSync,
  fdatasync,
  mkdirSync,
  openSync,
  readSync,
  statSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { KitError, messageOf } from '@jules-kit/core';

const NEWLINE = 0x0a;

/**
 * A file of lines that many processes append to. One write in append mode is not interleaved with
 * another, so there is no lock for a killed process to leave behind.
 */
export class JournalFile {
  #flushing: Promise<void> = Promise.resolve();
  #nextFlush: Promise<void> | undefined;

  constructor(readonly path: string) {}

  size(): number {
    return this.#guarded('read', () => statSync(this.path, { throwIfNoEntry: false })?.size ?? 0);
  }

  read(start: number, end: number): Buffer {
    return this.#guarded('read', () => {
      const bytes = Buffer.alloc(end - start);
      const descriptor = openSync(this.path, 'r');
      try {
        return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
      } finally {
        closeSync(descriptor);
      }
    });
  }

  /** The whole lines from `start` on, and where they end. A last line may still be growing. */
  lines(start: number, size: number): { lines: string[]; end: number } {
    const bytes = this.read(start, size);
    const length = bytes.lastIndexOf(NEWLINE) + 1;
    return { lines: bytes.toString('utf8', 0, length).split('\n'), end: start + length };
  }

  append(line: string): void {
    this.#guarded('write', () => {
      this.#makeFolder();
      // The first newline ends whatever a torn write left.
      appendFileSync(this.path, `\n${line}\n`, { mode: 0o600 });
    });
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
