import { once } from 'node:events';
import { type Environment, formsOfSecret, redactValues } from '@jules-kit/core/internal';
import type { LiveScreen, Question } from './live.js';
import { style, toTerminal } from './style.js';
import type { TableOptions } from './table.js';

type Stream = NodeJS.WriteStream;

interface LiveTableOptions extends TableOptions {
  footer?: string;
  /** One for each row. Where not all rows fit, those of the lowest ranks are shown. */
  ranks?: number[];
}

/**
 * An area on stderr that is redrawn in place, at most ten times a second. What is printed meanwhile
 * goes above it. Away from a terminal it shows nothing.
 */
export interface LiveArea {
  text(text: string): void;
  table(rows: string[][], options?: LiveTableOptions): void;
  /** Erases the area. It may be drawn again afterwards. */
  clear(): void;
}

/** The place of a prompt, under the live area. */
interface QuestionArea {
  show(question: Question): void;
  /** Without an answer, nothing of the question is left. */
  close(answer?: string): void;
}

// JSON.stringify leaves these raw, and a terminal acts on them.
const RAW_CONTROL = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
const DEFAULT_COLUMNS = 80;

/** The `count` rows of the lowest ranks, in their own order. */
function lowestRanked(rows: string[][], ranks: number[], count: number): string[][] {
  const byRank = [...rows.keys()].sort((a, b) => (ranks[a] ?? 0) - (ranks[b] ?? 0));
  const kept = new Set(byRank.slice(0, Math.max(0, count)));
  return rows.filter((_, index) => kept.has(index));
}

/** Everything that a command prints. Text is made printable and known secrets are removed here. */
export class Output {
  readonly #secrets = new Set<string>();
  #screen?: LiveScreen;

  constructor(
    readonly stdout: Stream,
    readonly stderr: Stream,
    private readonly env: Environment,
    private readonly indentJson = false,
  ) {}

  /** Keeps a credential out of all later output, except `raw`. */
  hide(secret: string): void {
    for (const form of formsOfSecret(secret)) this.#secrets.add(form);
  }

  get secrets(): ReadonlySet<string> {
    return this.#secrets;
  }

  /** The columns of stdout. A pipe has no limit. */
  get width(): number {
    return this.widthOf(this.stdout);
  }

  widthOf(stream: Stream): number {
    return stream.isTTY ? stream.columns || DEFAULT_COLUMNS : Infinity;
  }

  /** A result for people, on stdout. */
  line(text = ''): void {
    this.#writeLine(this.stdout, this.#printable(text, this.stdout));
  }

  /** Progress or a remark, on stderr. */
  note(text: string): void {
    this.#writeLine(this.stderr, this.#printable(text, this.stderr));
  }

  warn(text: string): void {
    this.note(`${style.yellow('Warning:')} ${text}`);
  }

  json(value: unknown, stream: 'stdout' | 'stderr' = 'stdout'): void {
    this[stream].write(`${this.#serialize(value)}\n`);
  }

  /** One JSON array, written as its items arrive. It is closed even if they end in an error. */
  async jsonArray(items: AsyncIterable<unknown>): Promise<void> {
    let opening = '[';
    try {
      for await (const item of items) {
        await this.raw(opening + this.#serialize(item));
        opening = ',';
      }
    } catch (error) {
      if (opening === ',') this.stdout.write(']\n');
      throw error;
    }
    this.stdout.write(opening === '[' ? '[]\n' : ']\n');
  }

  /** Bytes exactly as given, such as a patch into a pipe. On a terminal, use `line`. */
  async raw(data: string | Uint8Array): Promise<void> {
    if (!this.stdout.write(data) && this.stdout.writable) await once(this.stdout, 'drain');
  }

  async table(rows: string[][], options: TableOptions = {}): Promise<void> {
    const { layOutTable } = await import('./table.js');
    const cells = this.#cells(rows, options, this.stdout);
    if (cells.length > 0) this.#writeLine(this.stdout, layOutTable(cells, options, this.width));
  }

  async live(): Promise<LiveArea> {
    const { stderr } = this;
    if (!this.isTerminal(stderr)) return { text: () => {}, table: () => {}, clear: () => {} };
    const [screen, { layOutTable }] = await Promise.all([this.#liveScreen(), import('./table.js')]);
    const linesOf = (text?: string): string[] =>
      text ? screen.wrap(this.#printable(text, stderr)) : [];
    return {
      text: (text) => screen.setStatus(() => linesOf(text)),
      table: (rows, { footer, ranks = [], ...options } = {}) =>
        screen.setStatus((width, height) => {
          const end = linesOf(footer);
          const room = height - end.length - (options.header ? 1 : 0);
          const shown = rows.length > room ? lowestRanked(rows, ranks, room - 1) : rows;
          if (shown.length === 0) return end;
          const table = layOutTable(this.#cells(shown, options, stderr), options, width);
          const more = shown === rows ? [] : [`… and ${rows.length - shown.length} more`];
          return [...table.split('\n'), ...more, ...end];
        }),
      clear: () => screen.clearStatus(),
    };
  }

  async questionArea(): Promise<QuestionArea> {
    const screen = await this.#liveScreen();
    const safe = (text: string): string => this.#printable(text, this.stderr);
    return {
      show: ({ about, text, cursor }) =>
        screen.setQuestion({ about: about && safe(about), text: safe(text), cursor }),
      close: (answer) => screen.closeQuestion(answer && safe(answer)),
    };
  }

  isTerminal(stream: Stream = this.stdout): boolean {
    return stream.isTTY && this.env.TERM !== 'dumb';
  }

  async #liveScreen(): Promise<LiveScreen> {
    const { LiveScreen } = await import('./live.js');
    return (this.#screen ??= new LiveScreen(this.stderr));
  }

  #writeLine(stream: Stream, text: string): void {
    const write = (): void => void stream.write(`${text}\n`);
    if (this.#screen && stream.isTTY) this.#screen.writeAbove(write);
    else write();
  }

  #cells(rows: string[][], { header }: TableOptions, stream: Stream): string[][] {
    const all =
      header && rows.length > 0 ? [header.map((title) => style.dim(title)), ...rows] : rows;
    return all.map((row) =>
      row.map((cell) => this.#printable(cell, stream).replace(/\s*[\n\t]\s*/g, ' ')),
    );
  }

  #printable(text: string, stream: Stream): string {
    const colour = this.isTerminal(stream) && !this.env.NO_COLOR;
    return redactValues(toTerminal(text, colour), this.#secrets);
  }

  #serialize(value: unknown): string {
    const text = JSON.stringify(value, undefined, this.indentJson ? 2 : undefined);
    const escape = (character: string): string =>
      `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return redactValues(text, this.#secrets).replace(RAW_CONTROL, escape);
  }
}
