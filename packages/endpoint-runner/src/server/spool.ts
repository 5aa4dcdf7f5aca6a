import { EventEmitter, once } from 'node:events';
import { appendFileSync, closeSync, openSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';

const CHUNK_BYTES = 64 * 1024;

/** A log on disk that can be read while it grows, so a slow caller costs no memory. */
export class Spool {
  size = 0;
  private ended = false;
  private readonly changes = new EventEmitter();
  private readonly fd: number;

  constructor(private readonly path: string) {
    this.fd = openSync(path, 'wx', 0o600);
  }

  /** Synchronous, so that a command cannot print faster than the disk takes it. */
  append(chunk: Buffer | string): void {
    appendFileSync(this.fd, chunk);
    this.size += Buffer.byteLength(chunk);
    this.changes.emit('change');
  }

  end(): void {
    this.ended = true;
    closeSync(this.fd);
    this.changes.emit('change');
  }

  /** The bytes from `start` to `end`, or to the end of the run. A chunk is valid until the next. */
  async *read(start: number, end: number, signal: AbortSignal): AsyncGenerator<Buffer> {
    const file = await open(this.path);
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    try {
      for (let position = start; position < end; ) {
        if (position < this.size) {
          const length = Math.min(CHUNK_BYTES, Math.min(end, this.size) - position);
          const { bytesRead } = await file.read(buffer, 0, length, position);
          if (bytesRead === 0) throw new Error('The log was cut short on disk.');
          position += bytesRead;
          yield buffer.subarray(0, bytesRead);
        } else if (this.ended) return;
        else await once(this.changes, 'change', { signal });
      }
    } finally {
      await file.close();
    }
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true, maxRetries: 3 });
  }
}
