import { clip, oneLine, shortDuration } from '@jules-kit/core/internal';
import type { SessionRow } from '@jules-kit/jules-client';
import { style } from './style.js';
import type { TableOptions } from './table.js';

type StatusFacts = { status: string } & Pick<SessionRow, 'stalled' | 'queued' | 'outcome'>;

const COLOUR_OF_STATUS: Record<string, (text: string) => string> = {
  running: style.cyan,
  queued: style.cyan,
  completed: style.green,
  failed: style.red,
  error: style.red,
  cancelled: style.dim,
};

/** A status in one word. */
export function statusWord({ status, stalled, queued }: StatusFacts): string {
  if (stalled) return 'stalled';
  return queued ? 'queued' : status;
}

/** A status in words and colour. Whatever waits for something is yellow. */
export function statusText(row: StatusFacts): string {
  const word = statusWord(row);
  const words = row.outcome === 'no_changes' ? `${word} (no changes)` : word;
  return (COLOUR_OF_STATUS[word] ?? style.yellow)(words);
}

const PULL_URL = /^https?:\/\/[^/]+\/([^/]+)\/([^/]+)\/pull\/(\d+)\/?$/;
const SHORT_REPOSITORY = 12;

/** The widths of a title: whole as a rule, easy to read, and just enough to tell it from others. */
export const TITLE_WIDTH = { whole: 60, readable: 30, least: 20 };

/** Each as `#12`, after as much of its repository as tells it from the others. */
export function pullLabels(urls: string[]): string[] {
  const pulls = urls.map((url) => PULL_URL.exec(url));
  const known = pulls.filter((pull) => pull !== null);
  const repositories = new Set(known.map(([, owner, name]) => `${owner}/${name}`)).size;
  const names = new Set(known.map(([, , name]) => name)).size;
  const form = repositories === 1 ? '#$3' : names === repositories ? '$2#$3' : '$1/$2#$3';
  return urls.map((url) => url.replace(PULL_URL, form));
}

const shortRepository = (label: string): string =>
  label.replace(/^.+(?=#\d+$)/, (repository) => clip(repository, SHORT_REPOSITORY));

const shortStatus = (status: string): string =>
  status.replace('_user_feedback', '_user').replace('completed (no changes)', 'no changes');

export const SESSION_TABLE: TableOptions = {
  header: ['SESSION', 'STATUS', 'AGE', 'TITLE', 'LAST ACTIVITY', 'PR'],
  flexible: [3, 4],
  narrowing: [
    { column: 5, shorten: pullLabels, below: TITLE_WIDTH.whole },
    { column: 1, shorten: (cells) => cells.map(shortStatus), below: TITLE_WIDTH.whole },
    { column: 4, below: 40 },
    { column: 2, below: TITLE_WIDTH.readable },
    { column: 5, shorten: (cells) => cells.map(shortRepository), below: TITLE_WIDTH.readable },
    { column: 5, below: TITLE_WIDTH.least },
  ],
};

/** The cells of one row of `SESSION_TABLE`. */
export function sessionCells(row: SessionRow, now: number = Date.now()): string[] {
  return [
    row.sessionId,
    statusText(row),
    row.createTime ? shortDuration(now - Date.parse(row.createTime)) : '',
    oneLine(row.title ?? '', Infinity),
    oneLine(row.lastActivity),
    row.prUrl ?? '',
  ];
}
