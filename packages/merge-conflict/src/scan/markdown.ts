import { codeBlock, markdownTable, markdownText, printable } from '@jules-kit/core/internal';
import { hunkMarkers } from '../conflicts/hunks.js';
import type { ScannedChange, ScanReport } from './types.js';
import {
  clashMatrix,
  MATRIX_LEGEND,
  MATRIX_MARKS,
  pairText,
  scanHeadline,
  scanRows,
} from './verdict-text.js';

// GitHub drops a job summary of over 1 MiB. These keep one well under that.
const MAX_DETAIL_BYTES = 300_000;
const MAX_MATRIX = 40;
const MAX_PAIRS = 200;

export function markdownName({ id, url }: ScannedChange): string {
  const linkable = url !== undefined && /^https?:\/\/[\w.:/-]+$/.test(url);
  return linkable ? `[${markdownText(id)}](${url})` : markdownText(id);
}

/** The blocks that show each conflict with the base, as many as fit. */
export function markdownConflicts(changes: readonly ScannedChange[], base: string): string[] {
  const blocks = changes.flatMap((change) =>
    change.conflicts.flatMap(({ filePath, kind, conflictReason, hunks, baseCommits }) => [
      `### ${markdownText(change.id)}: ${markdownText(filePath)} (${kind})`,
      conflictReason,
      baseCommits
        .map(({ sha, subject }) => `- ${sha.slice(0, 12)} ${markdownText(subject)}`)
        .join('\n'),
      ...hunks
        .slice(0, 5)
        .map((hunk) => codeBlock(printable(hunkMarkers(hunk, { ours: change.id, theirs: base })))),
    ]),
  );
  let size = 0;
  const fitting = blocks.filter((block) => (size += Buffer.byteLength(block)) <= MAX_DETAIL_BYTES);
  if (fitting.length < blocks.length) fitting.push('The other conflicts are left out for space.');
  return fitting.filter(Boolean);
}

function pairBlocks(report: ScanReport): string[] {
  if (report.pairs.length === 0) return [];
  const { ids, cells } = clashMatrix(report);
  const names = ids.map((id) => markdownText(id, 40));
  const rows = cells.map((row, index) => [
    names[index] ?? '',
    ...row.map((cell) => markdownText(MATRIX_MARKS[cell])),
  ]);
  const matrix = markdownTable(['', markdownText(report.base.name), ...names], rows);
  const lines = report.pairs.slice(0, MAX_PAIRS).map((p) => `- ${markdownText(pairText(p), 400)}`);
  const unlisted = report.pairs.length - lines.length;
  return [
    '### Changes that clash with each other',
    ...(ids.length <= MAX_MATRIX ? [matrix, MATRIX_LEGEND] : []),
    [...lines, ...(unlisted > 0 ? [`- and ${unlisted} more pairs`] : [])].join('\n'),
  ];
}

/** A scan as Markdown that is fit for a job summary. */
export function scanMarkdown(report: ScanReport): string {
  const rows = scanRows(report).map(({ change, position, verdict }) => [
    String(position ?? 'held'),
    markdownName(change),
    markdownText(change.title, 100),
    markdownText(verdict, 400),
  ]);
  const blocks = [
    '## Conflict scan',
    markdownText(scanHeadline(report), 400),
    ...(rows.length > 0 ? [markdownTable(['Order', 'Change', 'Title', 'Verdict'], rows)] : []),
    ...pairBlocks(report),
    ...markdownConflicts(report.changes, report.base.name),
  ];
  return `${blocks.join('\n\n')}\n`;
}
