import { oneLine, shortDuration } from '@jules-kit/core';
import type { SessionRow } from '@jules-kit/jules-client';
import { style } from './style.js';
import type { TableOptions } from './table.js';

const COLOUR_OF_STATUS: Record<string, (text: string) => string> = {
  running: style.cyan,
  completed: style.green,
  failed: style.red,
  error: style.red,
  cancelled: style.dim,
};

/** A status in words and colour. Whatever waits for something is yellow. */
export function statusText({
  status,
  stalled,
  outcome,
}: { status: string } & Pick<SessionRow, 'stalled' | 'outcome'>): string {
  if (stalled) return style.yellow('stalled');
  const words = outcome === 'no_changes' ? `${status} (no changes)` : status;
  return (COLOUR_OF_STATUS[status] ?? style.yellow)(words);
}

export const SESSION_TABLE: TableOptions = {
  header: ['SESSION', 'STATUS', 'AGE', 'TITLE', 'LAST ACTIVITY', 'PR'],
  flexible: [3, 4],
};

/** The cells of one row of `SESSION_TABLE`. */
export function sessionCells(row: SessionRow, now: number = Date.now()): string[] {
  return [
    row.sessionId,
    statusText(row),
    row.createTime ? shortDuration(now - Date.parse(row.createTime)) : '',
    oneLine(row.title ?? '', 60),
    oneLine(row.lastActivity, 100),
    row.prUrl ?? '',
  ];
}
