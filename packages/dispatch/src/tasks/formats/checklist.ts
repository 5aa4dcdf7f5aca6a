import { invalid, oneLine, printable } from '@jules-kit/core/internal';
import MarkdownIt, { type Token } from 'markdown-it';
import { type Draft, overLimit } from '../drafts.js';
import { TASK_LIMITS } from '../schema.js';
import type { TaskText } from './read.js';

interface Item {
  /** Its lines, counted from 0 and without `end`. */
  start: number;
  end: number;
  isOpen: boolean;
  title: string;
  /** The column of its box. */
  indent: number;
  parent: Item | undefined;
  children: Item[];
}

/** A bracket after the box would make it a link. */
const BOX = /^\[(?:\s*|(\s?[xX✓✔~/-]\s?))\](?![([:])/;
const LOOKS_OPEN = /^[^\p{L}`]*\[\s\]\s*[^\s(]/u;
const MAX_TITLE = 120;
const MAX_LINES = 200_000;

// Only the blocks matter, since the text is passed on as it was written.
const markdown = new MarkdownIt({ html: true }).disable(['inline', 'table']);

/** As in Markdown, a tab in the indentation reaches the next multiple of four. */
function expandTabs(indentation: string): string {
  return indentation
    .split('\t')
    .reduce((done, next) => done + ' '.repeat(4 - (done.length % 4)) + next);
}

function dedent(line: string, columns: number): string {
  const [prefix = ''] = /^[ \t>]*/.exec(line) ?? [];
  return expandTabs(prefix).slice(columns) + line.slice(prefix.length);
}

function itemsOf(tokens: Token[], lines: string[]): Item[] {
  const items: Item[] = [];
  const enclosing: (Item | undefined)[] = [];
  for (const [index, { type, map }] of tokens.entries()) {
    if (type === 'list_item_close') enclosing.pop();
    if (type !== 'list_item_open' || !map) continue;
    const parent = enclosing.at(-1);
    const inline = tokens[index + 2];
    const box = inline?.type === 'inline' && BOX.exec(inline.content);
    if (!box) {
      enclosing.push(parent);
      continue;
    }
    const start = inline.map?.[0] ?? map[0];
    const [before = ''] = (lines[start] ?? '').split('[', 1);
    const [title = ''] = inline.content
      .slice(box[0].length)
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
    const indent = expandTabs(before).length;
    const item = { start, end: map[1], isOpen: !box[1], title, indent, parent, children: [] };
    parent?.children.push(item);
    items.push(item);
    enclosing.push(item);
  }
  return items;
}

/** An item's own text. The items under it are left out, so that ticking one changes nothing here. */
function textOf({ start, end, indent, children }: Item, lines: string[]): string {
  const starts = [start + 1, ...children.map((child) => child.end)];
  const below = starts.flatMap((from, index) => lines.slice(from, children[index]?.start ?? end));
  const first = (lines[start] ?? '').replace(/^[^[]*/, '').replace(BOX, '');
  // Editors remove spaces at the ends of lines, which must not make another task of it.
  return [first, ...below.map((line) => dedent(line, indent))]
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

function promptOf(item: Item, text: string): string {
  const above: string[] = [];
  for (let { parent } = item; parent; parent = parent.parent)
    above.unshift(oneLine(parent.title, 500));
  const below = item.children.filter(({ title }) => title).map(({ title }) => `\n- ${title}`);
  return [
    text,
    above.length > 0 && `This is one part of: ${above.join(' > ')}`,
    below.length > 0 && `These parts are separate tasks, so leave them out:${below.join('')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A box that Markdown takes as plain text would be left out in silence. */
function refuseStrayBoxes(tokens: Token[], items: Item[], lines: string[], name: string): void {
  const starts = new Set(items.map(({ start }) => start));
  for (const { type, map, content } of tokens) {
    const isHtml = type === 'html_block' && !content.includes('<!--');
    if (!map || !(isHtml || type === 'inline' || type === 'code_block')) continue;
    for (let line = map[0]; line < map[1]; line++) {
      const start = printable((lines[line] ?? '').slice(0, 200));
      if (starts.has(line) || !LOOKS_OPEN.test(start)) continue;
      throw invalid(
        `${name}:${line + 1}: this looks like a task, but Markdown does not take it as a list item.`,
        'Begin it with "- [ ] " in plain spaces, indented like the other items and with a blank line after any HTML. Put an example in a code fence.',
      );
    }
  }
}

/** Each unchecked item, at any depth. Undefined when the text has no checklist. */
export function checklistDrafts({ text, name }: TaskText): Draft[] | undefined {
  const lines = text.split('\n', MAX_LINES + 1);
  if (lines.length > MAX_LINES)
    throw invalid(
      `${name} is over the limit of ${MAX_LINES} lines.`,
      'Split it into smaller files.',
    );
  const tokens = markdown.parse(text, {});
  const items = itemsOf(tokens, lines);
  refuseStrayBoxes(tokens, items, lines, name);
  const written = items
    .map((item) => ({ item, own: textOf(item, lines) }))
    .filter(({ own }) => own);
  if (written.length === 0) return undefined;
  if (written.filter(({ item }) => item.isOpen).length > TASK_LIMITS.count) throw overLimit(name);

  const seen = new Map<string, Item>();
  let size = 0;
  return written.flatMap(({ item, own }) => {
    const prompt = promptOf(item, own);
    size += prompt.length;
    if (size > TASK_LIMITS.bytes) throw overLimit(name);
    const duplicate = seen.get(prompt);
    // A task is known by its text, so once one of these was ticked the other would pass for done.
    if (duplicate && (duplicate.isOpen || item.isOpen)) {
      throw invalid(
        `${name}:${item.start + 1}: this item is the same as the one on line ${duplicate.start + 1}.`,
        'Reword or remove one. Headings are not sent, so each item must say what it is about.',
      );
    }
    seen.set(prompt, item);
    const value = { title: oneLine(item.title || own, MAX_TITLE), prompt };
    return item.isOpen ? [{ value, lineOf: () => item.start + 1 }] : [];
  });
}
