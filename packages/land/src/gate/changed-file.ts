import { digest } from '@jules-kit/core/internal';
import { isBlob, type LineEdit, type PathChange, type TreeEntry } from '@jules-kit/git/internal';
import { isProse } from './layout.js';

export interface Hunk {
  removed: string[];
  added: string[];
  /** The number of the first added line in the new file. */
  line: number;
}

export interface ChangedFile extends PathChange {
  /** Empty where there is no file, or it is not text. */
  oldText: string;
  newText: string;
  hunks: Hunk[];
  /** It is too large to read. */
  unread: boolean;
  /** A digest of the edits to the file. It does not depend on their line numbers. */
  digest: string;
}

/** How many bytes git searches for a NUL to call a file binary. */
const BINARY_PROBE = 8000;

export function textOf(blobs: Map<string, Buffer>, entry: TreeEntry | undefined): string {
  const content = blobs.get(entry?.id ?? '');
  return !content || content.subarray(0, BINARY_PROBE).includes(0) ? '' : content.toString();
}

export function describeFile(
  change: PathChange,
  blobs: Map<string, Buffer>,
  edits: LineEdit[] | undefined,
): ChangedFile {
  const { path, before, after } = change;
  const [oldText, newText] = [textOf(blobs, before), textOf(blobs, after)];
  const unread = [before, after].some((entry) => isBlob(entry) && !blobs.has(entry.id));
  const [oldLines, newLines] = [oldText.split('\n'), newText.split('\n')];
  const byLine = !unread && before && after && isBlob(before) && isBlob(after) ? edits : undefined;
  const whole = (lines: string[]): string[] => (lines.at(-1) === '' ? lines.slice(0, -1) : lines);
  let shift = 0;
  const hunks = byLine?.map(({ start, end, added }): Hunk => {
    const first = start + shift;
    shift += added.length - (end - start);
    return {
      removed: oldLines.slice(start, end),
      added: newLines.slice(first, first + added.length),
      line: first + 1,
    };
  }) ?? [{ removed: whole(oldLines), added: whole(newLines), line: 1 }];
  // One line of context shows where an edit is, and a clean merge cannot change that line.
  // Prose gets no context, so that resolving a changelog conflict keeps an approval.
  const context = isProse(path) ? 0 : 1;
  const content = byLine?.map(({ start, end, added }) => [
    oldLines.slice(Math.max(0, start - context), end + context),
    end - start,
    added,
  ]) ?? [before?.id, after?.id];
  const mode = before?.mode === after?.mode ? undefined : after?.mode;
  return { ...change, oldText, newText, hunks, unread, digest: digest(path, mode, content) };
}

/** The file's changed lines, each after `-` or `+`. */
export function diffLines({ hunks }: ChangedFile): string[] {
  return hunks.flatMap(({ removed, added }) => signed(removed, added));
}

export function signed(removed: readonly string[], added: readonly string[]): string[] {
  return [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)];
}

/** Multiset difference: each of `others` removes one equal item. */
export function without<Item>(
  items: readonly Item[],
  others: readonly Item[],
  keyOf: (item: Item) => unknown = (item) => item,
): Item[] {
  const counts = new Map<unknown, number>();
  for (const key of others.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const key = keyOf(item);
    const count = counts.get(key) ?? 0;
    counts.set(key, count - 1);
    return count <= 0;
  });
}
