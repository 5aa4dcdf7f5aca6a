/** What was cut from a list or a text at `path`, starting at index `from`. */
export type Remainder = { path: string; from: number } & ({ items: unknown[] } | { text: string });

export interface Cut<Value> {
  kept: Value;
  remainders: Remainder[];
}

const TEXT_CAPS = [32_000, 8000, 2000, 500, 200];
const SHORTEST_TEXT = Math.min(...TEXT_CAPS);

export function sizeOf(value: unknown): number {
  return JSON.stringify(value).length;
}

/** The start of a text, at most `length` long, and never half of a surrogate pair. */
function headOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, '');
}

function shorten(value: unknown, path: string, maxText: number, maxItems: number): Cut<unknown> {
  const remainders: Remainder[] = [];
  const visit = (node: unknown, at: string): unknown => {
    if (typeof node === 'string' && node.length > maxText) {
      const head = headOf(node, maxText);
      remainders.push({ path: at, from: head.length, text: node.slice(head.length) });
      return `${head}…[cut: ${node.length - head.length} more characters]`;
    }
    if (Array.isArray(node)) {
      if (node.length > maxItems)
        remainders.push({ path: at, from: maxItems, items: node.slice(maxItems) });
      return node.slice(0, maxItems).map((item, index) => visit(item, `${at}.${index}`));
    }
    if (typeof node !== 'object' || node === null) return node;
    return Object.fromEntries(
      Object.entries(node).map(([key, child]) => [key, visit(child, `${at}.${key}`)]),
    );
  };
  return { kept: visit(value, path), remainders };
}

/** Shortens long texts, then long lists, until the value fits. It keeps its shape, and nothing is lost. */
export function cutToFit(value: unknown, path: string, maxSize: number): Cut<unknown> {
  if (sizeOf(value) <= maxSize) return { kept: value, remainders: [] };
  for (const maxText of TEXT_CAPS) {
    const cut = shorten(value, path, maxText, Infinity);
    if (sizeOf(cut.kept) <= maxSize) return cut;
  }
  let [fitting, tooMany] = [0, maxSize];
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (sizeOf(shorten(value, path, SHORTEST_TEXT, middle).kept) <= maxSize) fitting = middle;
    else tooMany = middle;
  }
  return shorten(value, path, SHORTEST_TEXT, fitting);
}

function splitText(piece: Remainder & { text: string }, room: number): Cut<Remainder> {
  let head = headOf(piece.text, room);
  while (sizeOf(head) > room) head = headOf(head, Math.floor(head.length * 0.8));
  const rest = { ...piece, from: piece.from + head.length, text: piece.text.slice(head.length) };
  return { kept: { ...piece, text: head }, remainders: rest.text ? [rest] : [] };
}

function splitItems(piece: Remainder & { items: unknown[] }, room: number): Cut<Remainder> {
  const first = cutToFit(piece.items[0] ?? null, `${piece.path}.${piece.from}`, room);
  const items = [first.kept];
  let used = sizeOf(first.kept);
  for (const item of piece.items.slice(1)) {
    used += sizeOf(item ?? null) + 1;
    if (used > room) break;
    items.push(item);
  }
  const rest = {
    ...piece,
    from: piece.from + items.length,
    items: piece.items.slice(items.length),
  };
  return {
    kept: { ...piece, items },
    remainders: [...(rest.items.length > 0 ? [rest] : []), ...first.remainders],
  };
}

/** As much of the remainders as fits, lists before texts, and what then remains. */
export function nextPage(remainders: Remainder[], maxSize: number): Cut<Remainder[]> {
  const waiting = remainders.toSorted((a, b) => Number('text' in a) - Number('text' in b));
  const kept: Remainder[] = [];
  let room = maxSize;
  for (let piece = waiting.shift(); piece; piece = waiting.shift()) {
    const space = room - sizeOf({ path: piece.path, from: piece.from, items: [] });
    const split = 'text' in piece ? splitText(piece, space) : splitItems(piece, space);
    kept.push(split.kept);
    waiting.unshift(...split.remainders);
    room -= sizeOf(split.kept) + 1;
    if (room < maxSize / 4) break;
  }
  return { kept, remainders: waiting };
}
