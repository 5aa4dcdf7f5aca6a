import { oneLine } from '@jules-kit/core/internal';
import { type GatedChange, type GatedScanReport, gateHeadline } from '@jules-kit/land/internal';
import {
  type ChangeStatus,
  clashMatrix,
  MATRIX_LEGEND,
  MATRIX_MARKS,
  pairText,
  type ScanReport,
  type ScanRow,
  scanHeadline,
  scanRows,
} from '@jules-kit/merge-conflict/internal';
import { type Output, style } from '@jules-kit/terminal';
import { holdLines } from '@jules-kit/terminal/scan';

const MAX_PAIRS = 30;
const NAME_WIDTH = 30;
const CELL_WIDTH = 4;
const FAULTS: ChangeStatus[] = ['conflict', 'undoes_base', 'unknown'];

const CELLS = {
  clash: style.red(MATRIX_MARKS.clash),
  order: style.yellow(MATRIX_MARKS.order),
  none: style.dim(MATRIX_MARKS.none),
  self: style.dim(MATRIX_MARKS.self),
};

function rowCells({ change, position, verdict }: ScanRow & { change: GatedChange }): string[] {
  const harmless = change.status === 'duplicate' || change.status === 'empty';
  const colour = position ? style.green : harmless ? style.dim : style.red;
  const text = change.gate && position ? style.yellow('held by the gate') : colour(verdict);
  return [String(position ?? '-'), change.id, oneLine(change.title, 50), text];
}

async function printClashes(out: Output, report: ScanReport): Promise<void> {
  const { ids, cells } = clashMatrix(report);
  // A matrix that wraps cannot be read; the list below it says the same.
  if (NAME_WIDTH + (ids.length + 3) * CELL_WIDTH <= (out.stdout.columns || 240)) {
    const letters = ids.map((_, index) => letterOf(index));
    const rows = cells.map((row, index) => [
      letterOf(index),
      oneLine(ids[index] ?? '', NAME_WIDTH),
      ...row.map((cell) => CELLS[cell]),
    ]);
    out.line();
    await out.table(rows, { header: ['', '', 'base', ...letters] });
    out.line(style.dim(MATRIX_LEGEND));
  }
  out.line();
  for (const pair of report.pairs.slice(0, MAX_PAIRS)) out.line(oneLine(pairText(pair), 400));
  const unlisted = report.pairs.length - MAX_PAIRS;
  if (unlisted > 0) out.line(`And ${unlisted} more pairs, which --json lists.`);
}

/** Letters, as in a spreadsheet, because numbers would read as pull requests. */
function letterOf(index: number): string {
  const before = index < 26 ? '' : letterOf(Math.floor(index / 26) - 1);
  return before + String.fromCharCode(65 + (index % 26));
}

function printGate(out: Output, report: GatedScanReport): void {
  if (report.changes.some(({ gate }) => gate)) out.line();
  for (const { id, gate } of report.changes) {
    if (gate) out.line([oneLine(`${id} ${gate.message}`, 600), ...holdLines(gate)].join('\n'));
  }
}

export async function printScan(out: Output, report: GatedScanReport): Promise<void> {
  out.line(style.bold([scanHeadline(report), gateHeadline(report)].filter(Boolean).join(' ')));
  if (report.changes.length === 0) return;
  const rows = scanRows(report).sort((a, b) => (a.position ?? 1e9) - (b.position ?? 1e9));
  out.line();
  await out.table(rows.map(rowCells), {
    header: ['ORDER', 'CHANGE', 'TITLE', 'VERDICT'],
    flexible: [2, 3],
  });
  // A terminal cuts long verdicts. The list of pairs repeats the clashes, and this the other faults.
  const faulty = rows.filter(({ change }) => FAULTS.includes(change.status));
  if (out.stdout.isTTY && faulty.length > 0) {
    out.line();
    for (const { change, verdict } of faulty) out.line(oneLine(`${change.id} ${verdict}`, 1000));
  }
  if (report.pairs.length > 0) await printClashes(out, report);
  printGate(out, report);
}
