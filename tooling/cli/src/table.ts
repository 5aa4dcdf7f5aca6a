import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';

export interface TableOptions {
  header?: string[];
  /** The columns that may be cut to fit a terminal. All others, such as ids, stay whole. */
  flexible?: number[];
  indent?: string;
}

const GAP = '  ';
const NARROWEST = 8;

/** Aligns cells that are already printable, within `maxWidth` where the flexible columns allow. */
export function layOutTable(
  rows: string[][],
  { flexible = [], indent = '' }: TableOptions,
  maxWidth: number,
): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell));
    });
  }
  const widthOf = (column: number): number => widths[column] ?? 0;
  let excess =
    indent.length + widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - maxWidth;
  for (; excess > 0; excess--) {
    const [widest] = flexible.toSorted((a, b) => widthOf(b) - widthOf(a));
    if (widest === undefined || widthOf(widest) <= NARROWEST) break;
    widths[widest] = widthOf(widest) - 1;
  }
  const fit = (cell: string, column: number): string => {
    const cut = stringWidth(cell) > widthOf(column) ? cliTruncate(cell, widthOf(column)) : cell;
    return cut + ' '.repeat(Math.max(0, widthOf(column) - stringWidth(cut)));
  };
  return rows.map((row) => (indent + row.map(fit).join(GAP)).trimEnd()).join('\n');
}
