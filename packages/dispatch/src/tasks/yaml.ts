import { invalid, type KitError, messageOf, oneLine } from '@jules-kit/core';
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseAllDocuments,
  stringify,
  visit,
} from 'yaml';
import { type Draft, isRecord, overLimit } from './drafts.js';
import { TASK_LIMITS, type Task, type TaskFormat } from './schema.js';

type Refuse = (offset: number, message: string, suggestion?: string) => KitError;

// A task with every field takes about 70 tokens.
const MAX_TOKENS = TASK_LIMITS.count * 100;
const QUOTE_IT = 'Put the text in quotes, or on its own lines under "prompt: |".';
/** A word after a # on the same line, or a number after one on an indented line below. */
const CUT_AT_HASH = /^(?:[ \t]+#[^\s#]|[ \t]*\n[ \t]+#\d)/;
/** Causes that the parser's own message does not name, by the look of the line. */
const HINTS: [RegExp, string][] = [
  [/^```/, 'Remove the Markdown fence around the tasks.'],
  [/^ *\t/, 'Check the indentation: YAML takes spaces, not tabs.'],
  [/\u00a0/, 'That line has a non-breaking space; type a plain one.'],
  [/^\s*\/[/*]/, 'Remove the comment. In YAML, comments start with #.'],
  [/^[ -]*(?:title|prompt): +[^\s"'|>]/, QUOTE_IT],
];

/** Counting tokens is many times quicker than parsing them, so a flood is refused early. */
function hasTooManyTokens(text: string): boolean {
  if (text.length < MAX_TOKENS / 2) return false;
  let count = 0;
  for (const _token of new Lexer().lex(text)) if (++count > MAX_TOKENS) return true;
  return false;
}

const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);

/** An unclosed quote is noticed where the text ends, but the mistake is where it starts. */
function originOf(document: Document, offset: number): number {
  let origin = offset;
  visit(document, {
    Scalar(_key, { type, range }) {
      if (type?.startsWith('QUOTE') && range?.[1] === offset) origin = range[0];
    },
  });
  return origin;
}

/** Undoes or refuses the ways in which valid YAML changes what a person wrote. */
function keepAsWritten(document: Document, text: string, refuse: Refuse): void {
  visit(document, {
    Map(_key, { items }) {
      const seen = new Set<unknown>();
      for (const { key, value } of items) {
        if (!isScalar(key)) throw refuse(startOf(key), 'expected the name of a field.', QUOTE_IT);
        const field = oneLine(String(key.value), 60);
        if (seen.has(key.value)) {
          const suggestion = 'Separate tasks with a line of "---", or write them as a list.';
          throw refuse(startOf(key), `"${field}" is given twice.`, suggestion);
        }
        seen.add(key.value);
        if (!isScalar(value) || (field !== 'title' && field !== 'prompt')) continue;
        if (typeof value.value === 'boolean') value.value = value.source;
        if (value.type === 'PLAIN' && CUT_AT_HASH.test(text.slice(value.range?.[1]))) {
          const lost = oneLine(value.comment ?? '', 40);
          const suggestion = `${QUOTE_IT} If it is a comment, put a space after the #.`;
          throw refuse(startOf(key), `YAML drops "#${lost}" as a comment.`, suggestion);
        }
      }
    },
    Scalar(_key, scalar) {
      // As a number, the branch 1.10 would become 1.1.
      if (typeof scalar.value === 'number') scalar.value = scalar.source;
    },
  });
}

/** JSON is read by the same parser, because that one knows lines and sees repeated fields. */
export function readDrafts(text: string, name: string, format: TaskFormat): Draft[] {
  if (hasTooManyTokens(text)) throw overLimit(name);
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const refuse: Refuse = (offset, message, suggestion) =>
    invalid(`${name}:${lineAt(offset)}: ${message}`, suggestion ?? 'Correct it; nothing was sent.');
  const textOf = (node: unknown): string | undefined =>
    isScalar(node) && node.range ? text.slice(node.range[0], node.range[1]) : undefined;
  const draftOf = (node: unknown, value: unknown): Draft => ({
    value,
    rawPrompt: isMap(node) ? textOf(node.get('prompt', true)) : undefined,
    lineOf: (field) => {
      const pairs = isMap(node) ? node.items : [];
      const pair = pairs.find(({ key }) => isScalar(key) && key.value === field);
      return lineAt(startOf(pair?.key ?? node));
    },
  });

  const documents = parseAllDocuments(text, {
    lineCounter,
    schema: format === 'json' ? 'json' : 'core',
    merge: format === 'yaml',
    // The parser's own check takes quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
  });
  return documents.flatMap((document): Draft[] => {
    const [problem] = [...document.errors, ...document.warnings];
    if (problem) {
      const offset = originOf(document, problem.pos[0]);
      const [line = ''] = text.slice(lineCounter.lineStarts[lineAt(offset) - 1]).split('\n', 1);
      const message = `not valid ${format.toUpperCase()}: ${oneLine(problem.message)}.`;
      // JSON may be indented with tabs.
      const shown = format === 'json' ? line.trimStart() : line;
      const hint = HINTS.find(([sign]) => sign.test(shown))?.[1];
      const isBareText = problem.code === 'BLOCK_AS_IMPLICIT_KEY';
      throw refuse(offset, message, hint ?? (isBareText ? QUOTE_IT : undefined));
    }
    let node: unknown = document.contents;
    keepAsWritten(document, text, refuse);
    let value: unknown;
    try {
      value = document.toJS({ maxAliasCount: TASK_LIMITS.count * 2 });
    } catch (error) {
      throw refuse(startOf(node), `${oneLine(messageOf(error))}.`, QUOTE_IT);
    }
    if (value === null) return [];
    if (isRecord(value) && Array.isArray(value.tasks) && isMap(node)) {
      const stray = Object.keys(value).find((field) => field !== 'tasks' && field !== '$schema');
      if (stray !== undefined) {
        const line = draftOf(node, value).lineOf?.(stray);
        throw invalid(`${name}:${line}: "${oneLine(stray, 60)}" belongs inside each task.`);
      }
      [node, value] = [node.get('tasks', true), value.tasks];
    }
    if (!Array.isArray(value)) return [draftOf(node, value)];
    const nodes = isSeq(node) ? node.items : [];
    return value.map((item, index) => draftOf(nodes[index] ?? node, item));
  });
}

export function writeDocuments(tasks: Task[]): string {
  return tasks.map((task) => stringify(task, { lineWidth: 0 })).join('---\n');
}
