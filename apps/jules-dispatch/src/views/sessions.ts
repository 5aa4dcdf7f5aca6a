import { oneLine } from '@jules-kit/core/internal';
import { needsPerson, type SessionRow } from '@jules-kit/jules-client/internal';
import {
  type Context,
  commandText,
  SESSION_TABLE,
  sessionCells,
  statusText,
  statusWord,
  style,
  wrap,
} from '@jules-kit/terminal';

const INDENT = '  ';

export interface SessionProgress {
  show(rows: SessionRow[], footer?: string): void;
  clear(): void;
}

/** Such as "2 running, 1 completed". */
export function tally(rows: SessionRow[]): string {
  const counts = new Map<string, number>();
  for (const row of rows) {
    const word = statusWord(row);
    counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts].map(([word, count]) => `${count} ${word}`).join(', ');
}

/** What a person can do for a session that waits for one. */
export function nextStep(row: SessionRow, context: Context): string | undefined {
  const { sessionId: id, status, attention, lastActivity } = row;
  const fit = (text: string): string => wrap(text, context.out.width - INDENT.length);
  const command = (words: string): string => INDENT + commandText(context, words);
  if (attention || !needsPerson(row)) return attention && fit(attention);
  if (status === 'awaiting_plan') {
    return ['Its plan needs approval:', command(`plan ${id}`), command(`approve ${id}`)].join('\n');
  }
  const why = status === 'paused' ? 'It is paused.' : `It asks: ${oneLine(lastActivity, 500)}`;
  return `${fit(why)}\n${command(`message ${id} "…"`)}`;
}

export async function printSessions(context: Context, rows: SessionRow[]): Promise<void> {
  const { out } = context;
  await out.table(
    rows.map((row) => sessionCells(row)),
    SESSION_TABLE,
  );
  out.line(rows.length > 0 ? `\n${tally(rows)}` : 'No sessions.');
  for (const row of rows) {
    // A terminal may have no room for the column that gives the reason.
    const reason = out.stdout.isTTY && row.status === 'failed' && oneLine(row.lastActivity, 500);
    const problem = row.error ?? reason;
    const advice = problem ? wrap(problem, out.width - INDENT.length) : nextStep(row, context);
    if (!advice) continue;
    const name = (problem ? style.red : style.yellow)(oneLine(row.title ?? row.sessionId, 76));
    out.line(`\n${name}\n${advice.replace(/^/gm, INDENT)}`);
  }
}

const urgency = (row: SessionRow): number =>
  needsPerson(row) ? 0 : row.status === 'running' ? 1 : 2;

/** A live table on a terminal. Elsewhere, a line for each change of status, as a CI log needs. */
export async function sessionProgress({ out, json }: Context): Promise<SessionProgress> {
  if (json) return { show: () => {}, clear: () => {} };
  const live = await out.live();
  const shown = new Map<string, string>();
  const show: SessionProgress['show'] = (rows, footer) => {
    if (out.isTerminal(out.stderr)) {
      const cells = rows.map((row) => sessionCells(row));
      const words = [tally(rows), footer].filter(Boolean).join(', ');
      return live.table(cells, { ...SESSION_TABLE, footer: words, ranks: rows.map(urgency) });
    }
    for (const row of rows) {
      const status = statusText(row);
      if (shown.get(row.sessionId) === status) continue;
      shown.set(row.sessionId, status);
      out.note(`${row.sessionId} ${status}: ${oneLine(row.title ?? row.lastActivity, 80)}`);
    }
  };
  return { show, clear: () => live.clear() };
}
