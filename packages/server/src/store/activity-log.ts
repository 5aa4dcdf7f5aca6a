import {
  appendFileSync,
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readFileSync,
  readSync,
  truncateSync,
} from 'node:fs';
import { isRecord, parseJson } from '@jules-kit/core/internal';
import type { NewActivity } from '../session/activities.js';

export interface StoredActivity extends NewActivity {
  /** Microseconds since the epoch. It grows with each activity, and so is its id too. */
  time: number;
  /** The session's revision once the write that made this is done. */
  revision: number;
}

const NEWLINE = 10;

function parseLine(bytes: Buffer): StoredActivity | undefined {
  const value = parseJson(bytes.toString());
  const isWhole = isRecord(value) && typeof value.time === 'number' && isRecord(value.body);
  return isWhole ? (value as unknown as StoredActivity) : undefined;
}

/** One session's activities, a line each. Only their times and places are kept in memory. */
export class ActivityLog {
  readonly times: number[] = [];
  readonly #spans: { start: number; end: number }[] = [];
  #size = 0;

  /** Drops what a kill left: a line that was cut, and lines from after `revision`. */
  constructor(
    private readonly path: string,
    revision: number,
  ) {
    const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, end + 1)) {
      const activity = parseLine(bytes.subarray(this.#size, end));
      if (activity && activity.revision > revision) break;
      if (activity) this.#index(activity.time, end + 1 - this.#size);
      else this.#size = end + 1;
    }
    if (this.#size < bytes.length) truncateSync(path, this.#size);
  }

  get bytes(): number {
    return this.#size;
  }

  /** With `commit`, the activities count only if it returns. */
  append(
    activities: NewActivity[],
    { time, revision }: Pick<StoredActivity, 'time' | 'revision'>,
    commit?: () => void,
  ): void {
    if (activities.length === 0) return commit?.();
    const first = Math.max(time, (this.times.at(-1) ?? 0) + 1);
    const lines = activities.map(
      (activity, index) => `${JSON.stringify({ time: first + index, revision, ...activity })}\n`,
    );
    const file = openSync(this.path, 'a', 0o600);
    try {
      appendFileSync(file, lines.join(''));
      if (commit) fsyncSync(file);
      commit?.();
    } catch (error) {
      truncateSync(this.path, this.#size);
      throw error;
    } finally {
      closeSync(file);
    }
    for (const [index, line] of lines.entries())
      this.#index(first + index, Buffer.byteLength(line));
  }

  /** The activities at these positions of `times`. */
  read(positions: number[]): StoredActivity[] {
    const spans = positions.flatMap((position) => this.#spans[position] ?? []);
    if (spans.length === 0) return [];
    const file = openSync(this.path, 'r');
    try {
      return spans.flatMap(({ start, end }) => {
        const bytes = Buffer.allocUnsafe(end - start);
        return parseLine(bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start))) ?? [];
      });
    } finally {
      closeSync(file);
    }
  }

  #index(time: number, length: number): void {
    this.times.push(time);
    this.#spans.push({ start: this.#size, end: this.#size + length });
    this.#size += length;
  }
}
