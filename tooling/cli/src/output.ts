import { once } from 'node:events';
import { type Environment, formsOfSecret, redactValues } from '@jules-kit/core';
import { style, toTerminal } from './style.js';
import type { TableOptions } from './table.js';

type Stream = NodeJS.WriteStream;

/** An area on stderr that is redrawn in place. Away from a terminal it shows nothing. */
export interface LiveArea {
  text(text: string): void;
  table(rows: string[][], options?: TableOptions & { footer?: string }): void;
  /** Erases the area. Do this before printing anything else; it may be drawn again afterwards. */
  clear(): void;
}

// JSON.stringify leaves these raw, and a terminal acts on them.
const RAW_CONTROL = /[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
const DEFAULT_SIZE = { columns: 80, rows: 24 };

/** Everything that a command prints. Text is made printable and known secrets are removed here. */
export class Output {
  readonly #secrets = new Set<string>();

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
    return this.stdout.isTTY ? this.stdout.columns || DEFAULT_SIZE.columns : Infinity;
  }

  /** A result for people, on stdout. */
  line(text = ''): void {
    this.stdout.write(`${this.#printable(text, this.stdout)}\n`);
  }

  /** Progress or a remark, on stderr. */
  note(text: string): void {
    this.stderr.write(`${this.#printable(text, this.stderr)}\n`);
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
    if (cells.length > 0) this.stdout.write(`${layOutTable(cells, options, this.width)}\n`);
  }

  async live(): Promise<LiveArea> {
    const { stderr } = this;
    if (!this.isTerminal(stderr)) return { text: () => {}, table: () => {}, clear: () => {} };
    const [{ createLogUpdate }, { layOutTable }] = await Promise.all([
      import('log-update'),
      import('./table.js'),
    ]);
    const draw = createLogUpdate(stderr, { showCursor: true });
    return {
      text: (text) => draw(this.#printable(text, stderr)),
      table: (rows, { footer, ...options } = {}) => {
        const shown = rows.slice(0, Math.max(1, (stderr.rows || DEFAULT_SIZE.rows) - 5));
        const width = stderr.columns || DEFAULT_SIZE.columns;
        const more = rows.length > shown.length && `… and ${rows.length - shown.length} more`;
        const table = layOutTable(this.#cells(shown, options, stderr), options, width);
        draw([table, more, footer && this.#printable(footer, stderr)].filter(Boolean).join('\n'));
      },
      clear: () => draw.clear(),
    };
  }

  isTerminal(stream: Stream = this.stdout): boolean {
    return stream.isTTY && this.env.TERM !== 'dumb';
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
