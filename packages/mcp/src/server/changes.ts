import { digest } from '@jules-kit/core/internal';
import QuickLRU from 'quick-lru';
import * as z from 'zod';

export const SinceSchema = z
  .string()
  .max(100)
  .optional()
  .describe('nextSince of your last reply: gets only what has changed');

/** Tracks which rows a caller has seen. With an unknown cursor, every row counts as changed. */
export class Changes<Row> {
  readonly #seen = new QuickLRU<string, Set<string>>({ maxSize: 100 });

  /** `factsOf` returns a row's identity and the fields whose changes are reported. */
  constructor(private readonly factsOf: (row: Row, index: number) => unknown) {}

  knownAt(cursor: string | undefined): (row: Row, index?: number) => boolean {
    const seen = this.#seen.get(cursor ?? '');
    return (row, index = 0) => seen?.has(digest(this.factsOf(row, index))) ?? false;
  }

  cursorAfter(rows: Row[], isSeen: (row: Row, index: number) => boolean = () => true): string {
    const seen = rows.flatMap((row, index) =>
      isSeen(row, index) ? digest(this.factsOf(row, index)) : [],
    );
    const cursor = digest(seen).slice(0, 12);
    this.#seen.set(cursor, new Set(seen));
    return cursor;
  }
}
