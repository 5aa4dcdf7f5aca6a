import type { Output, TableOptions } from '@jules-kit/terminal';

/** A table on a terminal. Elsewhere whole cells two spaces apart, with no header, for line tools. */
export async function writeRows(
  out: Output,
  rows: string[][],
  options: TableOptions = {},
): Promise<void> {
  if (out.stdout.isTTY) return out.table(rows, options);
  const lines = rows.map(
    (cells) =>
      (options.indent ?? '') +
      cells
        .join('  ')
        .replace(/\s*\n\s*/g, ' ')
        .trimEnd(),
  );
  if (lines.length > 0) out.line(lines.join('\n'));
}
