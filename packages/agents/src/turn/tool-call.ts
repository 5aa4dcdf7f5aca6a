import { isAbsolute, relative, resolve, sep } from 'node:path';
import { oneLine, shellQuote } from '@jules-kit/core/internal';
import { listAt, numberAt, textAt, valueAt } from '../fields.js';
import type { TurnEvent } from '../types.js';
import { BoundedText, bounded, MAX_COMMAND, MAX_OUTPUT } from './bounded-text.js';

const MAX_PATHS = 100;
const MAX_PATH_LENGTH = 1024;
const EDIT_KINDS = new Set(['edit', 'delete', 'move']);

export const isEdit = (kind: string | undefined): boolean => EDIT_KINDS.has(kind ?? '');

function commandOf(update: unknown): string | undefined {
  const command = valueAt(update, 'rawInput', 'command') ?? valueAt(update, 'rawInput', 'cmd');
  if (!Array.isArray(command)) return typeof command === 'string' ? command : undefined;
  return command.map((word) => shellQuote(String(word))).join(' ');
}

function outputOf(update: unknown): string | undefined {
  const texts = listAt(update, 'content').flatMap((item) => textAt(item, 'content', 'text') ?? []);
  const fenced = /^```\w*\n([\s\S]*)\n```\s*$/;
  return (
    textAt(update, 'rawOutput', 'output') ??
    textAt(update, 'rawOutput', 'formatted_output') ??
    textAt(update, 'rawOutput') ??
    (texts.length > 0 ? texts.join('\n').replace(fenced, '$1') : undefined)
  );
}

/** ACP has no field for it, so each agent has its own. */
function exitCodeOf(update: unknown): number | undefined {
  return (
    numberAt(update, '_meta', 'terminal_exit', 'exit_code') ??
    numberAt(update, 'rawOutput', 'exit_code') ??
    numberAt(update, 'rawOutput', 'exitCode') ??
    numberAt(update, 'rawOutput', 'metadata', 'exit')
  );
}

/** One use of a tool, put together from its updates. */
export class ToolCall {
  kind: string | undefined;
  readonly #checkout: string;
  readonly #paths = new Set<string>();
  #title = '';
  #status: string | undefined;
  #command: string | undefined;
  #output = '';
  #terminal: BoundedText | undefined;
  #exitCode: number | undefined;

  constructor(checkout: string) {
    this.#checkout = checkout;
  }

  get finished(): boolean {
    return this.#status === 'completed' || this.#status === 'failed';
  }

  update(update: unknown): void {
    const short = (field: string, max: number): string | undefined => {
      const text = textAt(update, field);
      return text ? bounded(text, max) : undefined;
    };
    this.kind = short('kind', 100) ?? this.kind;
    this.#status = short('status', 100) ?? this.#status;
    this.#title = short('title', MAX_COMMAND) ?? this.#title;
    this.#exitCode = exitCodeOf(update) ?? this.#exitCode;
    const command = commandOf(update);
    if (command) this.#command = bounded(command, MAX_COMMAND);
    const output = outputOf(update);
    // The content that announces a command describes it.
    const announces = textAt(update, 'sessionUpdate') === 'tool_call' || this.#status === 'pending';
    if (output !== undefined && (this.finished || !announces)) {
      this.#output = bounded(output, MAX_OUTPUT);
    }
    const chunk =
      textAt(update, '_meta', 'terminal_output_delta', 'data') ??
      textAt(update, '_meta', 'terminal_output', 'data');
    if (chunk !== undefined) (this.#terminal ??= new BoundedText(MAX_OUTPUT)).append(chunk);
    for (const item of [...listAt(update, 'locations'), ...listAt(update, 'content')]) {
      this.#addPath(textAt(item, 'path'));
    }
  }

  toEvent(): TurnEvent {
    const title = oneLine(this.#title) || 'A tool';
    if (this.kind === 'execute' || this.#terminal) {
      return {
        type: 'command',
        command: this.#command ?? this.#title,
        output: this.#terminal?.toString() ?? this.#output,
        ...(this.#exitCode !== undefined && { exitCode: this.#exitCode }),
      };
    }
    if (this.#status !== 'completed') return { type: 'tool', title: `${title} (not done)` };
    const edited = isEdit(this.kind) && this.#paths.size > 0;
    return edited ? { type: 'edit', paths: [...this.#paths] } : { type: 'tool', title };
  }

  #addPath(path: string | undefined): void {
    if (!path || path.length > MAX_PATH_LENGTH || this.#paths.size >= MAX_PATHS) return;
    const inside = relative(this.#checkout, resolve(this.#checkout, path));
    const parts = inside.split(sep);
    if (inside && !isAbsolute(inside) && parts[0] !== '..') this.#paths.add(parts.join('/'));
  }
}
