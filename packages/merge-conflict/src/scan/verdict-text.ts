import { plural } from '@jules-kit/core/internal';
import type { ConflictPath } from '../conflicts/types.js';
import type { HeldChange, PairClash, ScannedChange, ScanReport } from './types.js';

function listed(items: readonly string[], max = 3): string {
  const more = items.length > max ? ` and ${items.length - max} more` : '';
  return items.slice(0, max).join(', ') + more;
}

const filesOf = (conflicts: readonly ConflictPath[]): string =>
  listed(conflicts.map(({ filePath }) => filePath));

/** A change's verdict against the base, as a phrase. It holds users' text, unescaped. */
export function verdictText(change: ScannedChange, base: string): string {
  const undone = listed(change.undoes.map(({ sha, subject }) => `${sha.slice(0, 7)} ${subject}`));
  const parent = change.undoes.find(({ squashedParent }) => squashedParent);
  switch (change.status) {
    case 'conflict':
      return `conflicts with ${base} in ${filesOf(change.conflicts)}`;
    case 'undoes_base':
      if (parent) {
        return `is stacked on work that ${base} has as ${parent.sha.slice(0, 7)}, so a merge would lose its own edits to ${listed(parent.files)}`;
      }
      return `undoes ${plural(change.undoes.length, 'commit')} of ${base}: ${undone}`;
    case 'duplicate':
      return `duplicate of ${change.duplicateOf}`;
    case 'empty':
      return change.merged ? 'merged already' : `changes nothing on ${base}`;
    case 'unknown':
      return `cannot tell: ${change.error?.message}`;
    case 'clean':
      return undone ? `merges cleanly, but undoes ${undone}` : 'merges cleanly';
  }
}

export function pairText({ a, b, conflicts, onlyWhenFirst }: PairClash): string {
  const when = onlyWhenFirst ? `, only if ${onlyWhenFirst} is merged first` : '';
  return `${a} and ${b} clash in ${filesOf(conflicts)}${when}`;
}

function heldText({ reason, clashesWith, conflicts }: HeldChange): string {
  if (reason === 'included') return 'is included in the changes that land';
  const others = clashesWith.length > 0 ? listed(clashesWith) : 'the changes that land';
  return `clashes with ${others}${conflicts.length > 0 ? ` in ${filesOf(conflicts)}` : ''}`;
}

export interface ScanRow {
  change: ScannedChange;
  /** Its place in the merge order, from 1. */
  position?: number;
  verdict: string;
}

/** One row for each change, with what the whole scan found of it. */
export function scanRows({ changes, order, held, base }: ScanReport): ScanRow[] {
  return changes.map((change) => {
    const hold = change.status === 'clean' && held.find(({ id }) => id === change.id);
    const { targetBranch = base.name } = change;
    const verdict = [
      hold ? heldText(hold) : verdictText(change, base.name),
      targetBranch !== base.name && `(opened against ${targetBranch})`,
      change.provisional && '(its session may have changed more)',
    ];
    const position = order.findIndex(({ id }) => id === change.id) + 1 || undefined;
    return { change, position, verdict: verdict.filter(Boolean).join(' ') };
  });
}

export function scanHeadline({ order, changes, base }: ScanReport): string {
  if (changes.length === 0) return `There are no changes to scan against ${base.name}.`;
  const where = `${base.name} (${base.commit.slice(0, 7)})`;
  return `${order.length} of ${plural(changes.length, 'change')} can land on ${where}.`;
}

export interface ClashMatrix {
  /** Only the changes that clash with the base or with another. */
  ids: string[];
  /** For each of them: against the base, then against each of `ids`. */
  cells: ('clash' | 'order' | 'none' | 'self')[][];
}

export function clashMatrix({ changes, pairs }: ScanReport): ClashMatrix {
  const byIds = new Map(
    pairs.flatMap((pair) => [
      [`${pair.a}\n${pair.b}`, pair],
      [`${pair.b}\n${pair.a}`, pair],
    ]),
  );
  const paired = new Set(pairs.flatMap(({ a, b }) => [a, b]));
  const shown = changes.filter(({ id, status }) => status === 'conflict' || paired.has(id));
  const ids = shown.map(({ id }) => id);
  const cells = shown.map(({ id, status }): ClashMatrix['cells'][number] => [
    status === 'conflict' ? 'clash' : 'none',
    ...ids.map((other) => {
      const pair = byIds.get(`${id}\n${other}`);
      if (!pair) return other === id ? 'self' : 'none';
      return pair.onlyWhenFirst ? 'order' : 'clash';
    }),
  ]);
  return { ids, cells };
}

export const MATRIX_MARKS = { clash: 'x', order: 'o', none: '·', self: '\\' } as const;
export const MATRIX_LEGEND = 'x: clash. o: clash in one order only.';
