import { invalid, type KitError, nearest, oneLine, plural } from '@jules-kit/core/internal';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { CORRECT_IT, type Draft, overLimit, SWITCHES, TASK_FIELDS } from '../drafts.js';
import { TASK_LIMITS } from '../schema.js';
import type { TaskText } from './read.js';

interface Row {
  cells: string[];
  line: number;
}

interface Header extends Row {
  delimiter: string;
}

/** A spreadsheet's separator follows its user's language, whatever the file is called. */
const DELIMITERS = [',', ';', '\t', '|'];
/** A title or notes may stand above the header. */
const HEADER_WITHIN_LINES = 20;
const MAX_HEADER_LENGTH = 20_000;

const spelling = (column: string): string => column.replace(/[^\p{L}\d]/gu, '').toLowerCase();

const FIELD_OF_COLUMN = new Map([
  ...TASK_FIELDS.map((field) => [spelling(field), field] as const),
  ['repo', 'source'],
  ['repository', 'source'],
]);
/** Many ordinary words are near the shorter names. */
const LONG_FIELDS = TASK_FIELDS.filter((field) => field.length > 5);

const FINISHED_STATUS =
  /^(?:done|completed?|finished|closed|merged|resolved|fixed|shipped|cancell?ed|won['’]?t ?(?:do|fix))$/i;
const TICKED = /^(?:yes|y|true|1|x|done|[✓✔☑✅]\ufe0f?)$/iu;
/**
 * By the spelling of a column: the cells that mark a row as finished, like a tick in a checklist.
 */
const FINISHED = new Map([
  ['status', FINISHED_STATUS],
  ['state', FINISHED_STATUS],
  ['done', TICKED],
  ['completed', TICKED],
]);

const fieldOf = (column: string): string | undefined => FIELD_OF_COLUMN.get(spelling(column));

function rowsOf(text: string, options: Options, firstLine = 1): Row[] {
  const rows: Row[] = [];
  parse(text, {
    record_delimiter: '\n',
    relax_column_count: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    trim: options.delimiter !== '\t',
    ...options,
    on_record(cells: string[], { lines }) {
      const breaks = cells.join('').split('\n').length - 1;
      rows.push({ cells: cells.map((cell) => cell.trim()), line: firstLine - 1 + lines - breaks });
      return cells;
    },
  });
  return rows;
}

function findHeader(lines: string[]): Header | undefined {
  for (const [index, line] of lines.entries()) {
    for (const delimiter of line.length > MAX_HEADER_LENGTH ? [] : DELIMITERS) {
      const options = { delimiter, relax_quotes: true, skip_records_with_error: true };
      const cells = rowsOf(line, options)[0]?.cells ?? [];
      const fields = cells.map(fieldOf);
      if (fields.includes('title') && fields.includes('prompt'))
        return { cells, delimiter, line: index + 1 };
    }
  }
  return undefined;
}

/** The field of each column. Others are left out, unless one looks like a misspelt field. */
function columnsOf({ cells, line }: Header, { name, warn }: TaskText): (string | undefined)[] {
  const fields = cells.map(fieldOf);
  const twice = fields.find((field, index) => field && fields.indexOf(field) < index);
  if (twice) throw invalid(`${name}:${line}: two columns give "${twice}".`, CORRECT_IT);
  const others = cells.filter(
    (cell, index) => cell && !fields[index] && !FINISHED.has(spelling(cell)),
  );
  const absent = LONG_FIELDS.filter((field) => !fields.includes(field));
  for (const column of others) {
    const similar = column.length > 3 && nearest(spelling(column), absent);
    if (!similar) continue;
    throw invalid(
      `${name}:${line}: unknown column "${oneLine(column, 60)}". Did you mean "${similar}"?`,
      'Correct it, or give the column a name that is unlike any field.',
    );
  }
  if (others.length > 0) {
    const list = oneLine(others.join(', '), 300);
    warn(`${name}: these columns are not read: ${list}.`);
  }
  return fields;
}

function quoteError({ code, lines }: CsvError, { line }: Header, name: string): KitError {
  const what =
    code === 'CSV_QUOTE_NOT_CLOSED'
      ? 'a quote on this line or above is never closed'
      : 'a quote stands inside a cell, or one above is not closed';
  return invalid(
    `${name}:${line + Number(lines)}: ${what}.`,
    'Put the whole cell in quotes, and double each quote inside it.',
  );
}

/** A formatted sheet can end in a million empty rows, which would take the parser half a minute. */
function withoutEmptyEnd(text: string, delimiter: string): string {
  let end = text.length;
  while (end > 0 && `${delimiter}\n`.includes(text.charAt(end - 1))) end--;
  return text.slice(0, text.indexOf('\n', end) + 1 || undefined);
}

function rowsBelow(header: Header, body: string, name: string): Row[] {
  const { delimiter, line } = header;
  const read = (options: Options): Row[] =>
    rowsOf(body, { delimiter, to: 2 * TASK_LIMITS.count, ...options }, line + 1);
  try {
    return read({});
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // Excel quotes the cells of a TSV file. Google Sheets does not, so there a quote is text.
    if (delimiter === '\t' && error.code !== 'CSV_QUOTE_NOT_CLOSED') return read({ quote: false });
    throw quoteError(error, header, name);
  }
}

function valueOf(field: string, cell: string, finishedIds: Set<string | undefined>): unknown {
  if (field === 'dependsOn')
    return cell.split(/[\s,;]+/).filter((id) => id && !finishedIds.has(id));
  return SWITCHES.includes(field) && /^[01]$/.test(cell) ? cell === '1' : cell;
}

/** Each row below the header that has `title` and `prompt`. Undefined for blank text. */
export function tableDrafts(input: TaskText): Draft[] | undefined {
  const { text, name } = input;
  if (text.trim() === '') return undefined;
  const top = text.split('\n', HEADER_WITHIN_LINES);
  const header = findHeader(top);
  if (!header) {
    throw invalid(
      `${name}: none of the first ${HEADER_WITHIN_LINES} lines is a header with the columns "title" and "prompt".`,
      'Name those two columns, and separate cells with commas, semicolons or tabs.',
    );
  }
  const fields = columnsOf(header, input);
  const body = text.slice(top.slice(0, header.line).join('\n').length + 1);
  const all = rowsBelow(header, withoutEmptyEnd(body, header.delimiter), name);
  if (all.length >= 2 * TASK_LIMITS.count) throw overLimit(name);
  // Exports that were joined repeat their header.
  const rows = all.filter(
    ({ cells }) =>
      !fields.every(
        (field, index) => !field || fieldOf((cells[index] ?? '').slice(0, 99)) === field,
      ),
  );

  const named = header.cells.findLastIndex(Boolean) + 1;
  const shortest = Math.min(...rows.map(({ cells }) => cells.length));
  const marks = header.cells.map((column) => FINISHED.get(spelling(column)));
  const isFinished = (cells: string[]): boolean =>
    marks.some((mark, index) => mark?.test(cells[index] ?? ''));
  const finishedIds = new Set(
    rows.filter(({ cells }) => isFinished(cells)).map(({ cells }) => cells[fields.indexOf('id')]),
  );
  const drafts = rows.flatMap(({ cells, line }) => {
    if (cells.length === 1 && cells[0] === '```') {
      throw invalid(
        `${name}:${line}: this is no row.`,
        'Remove the Markdown fence around the text.',
      );
    }
    // A separator in an unquoted cell would cut that cell short, and shift the rest.
    if (
      cells.slice(named).some(Boolean) ||
      cells.length > Math.max(header.cells.length, shortest)
    ) {
      throw invalid(
        `${name}:${line}: this row has more cells than the header.`,
        `Put a cell that holds ${JSON.stringify(header.delimiter)} in quotes, or name every column.`,
      );
    }
    if (isFinished(cells)) return [];
    const given = fields.flatMap((field, index) => {
      const cell = cells[index];
      return field && cell ? [[field, valueOf(field, cell, finishedIds)]] : [];
    });
    return { value: Object.fromEntries(given), lineOf: () => line };
  });
  const skipped = rows.length - drafts.length;
  if (skipped > 0) input.warn(`${name}: left out ${plural(skipped, 'row')} marked as finished.`);
  return drafts;
}
