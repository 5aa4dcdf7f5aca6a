import { type Failure, redact } from '@jules-kit/core';
import type { RunOptions } from './outcome.js';

const TAIL_BYTES = 16 * 1024;
export const NEWLINE = 0x0a;

export function errorLines(...lines: (string | undefined)[]): string {
  return lines.flatMap((line) => (line ? [`[ERROR] ${line}\n`] : [])).join('');
}

export function failureLines({ message, suggestion }: Failure): string {
  return redact(errorLines(message, suggestion));
}

/** Passes a run's output on, adds the runner's own lines, and remembers the end. */
export class RunLog {
  private readonly end = Buffer.alloc(TAIL_BYTES);
  private filled = 0;

  constructor(private readonly onOutput: RunOptions['onOutput']) {}

  get tail(): string {
    const text = this.end.toString('utf8', TAIL_BYTES - this.filled);
    // The cut may have fallen inside a character.
    return this.filled === TAIL_BYTES ? text.replace(/^\ufffd{1,3}/, '') : text;
  }

  async write(chunk: Buffer): Promise<void> {
    const kept = chunk.subarray(-TAIL_BYTES);
    this.end.copyWithin(0, kept.length);
    kept.copy(this.end, TAIL_BYTES - kept.length);
    this.filled = Math.min(TAIL_BYTES, this.filled + kept.length);
    await this.onOutput?.(chunk);
  }

  info(...lines: string[]): Promise<void> {
    return this.lines(lines.map((line) => `[INFO] ${line}\n`).join(''));
  }

  lines(text: string): Promise<void> {
    const midLine = this.filled > 0 && this.end.at(-1) !== NEWLINE;
    return this.write(Buffer.from(midLine ? `\n${text}` : text));
  }
}
