import { invalid } from './errors.js';

/** The chosen fields; `true` takes all that is below. */
export type Mask = true | Map<string, Mask>;

const MAX_TOKENS = 2000;

function union(first: Mask | undefined, second: Mask): Mask {
  if (first === undefined) return second;
  if (first === true || second === true) return true;
  for (const [name, below] of second) first.set(name, union(first.get(name), below));
  return first;
}

export function parseMask(text: string): Mask {
  const tokens = text.match(/\w+|\S/g) ?? [];
  const refuse = (): never => invalid(`Invalid field selection ${text}`, 'fields');
  let position = 0;
  const take = (token: string): boolean => tokens[position] === token && ++position > 0;

  function field(): Mask {
    if (take('*')) return true;
    const token = tokens[position++] ?? '';
    if (!/^\w+$/.test(token)) refuse();
    const name = token.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
    if (take('/') || take('.')) return new Map([[name, field()]]);
    if (!take('(')) return new Map([[name, true]]);
    const below = list();
    return take(')') ? new Map([[name, below]]) : refuse();
  }

  function list(): Mask {
    let mask = field();
    while (take(',')) mask = union(mask, field());
    return mask;
  }

  const mask = tokens.length > MAX_TOKENS ? refuse() : list();
  return position === tokens.length ? mask : refuse();
}

/** Refuses a mask that names a field which `known` lacks. */
export function checkMask(mask: Mask, known: Mask): void {
  if (mask === true) return;
  for (const [name, below] of mask) {
    const field = known === true ? undefined : known.get(name);
    checkMask(below, field ?? invalid(`Cannot find matching fields for path '${name}'.`, 'fields'));
  }
}

export function applyMask(value: unknown, mask: Mask): unknown {
  if (mask === true || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => applyMask(item, mask));
  const kept: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(value)) {
    const below = mask.get(name);
    if (below) kept[name] = applyMask(field, below);
  }
  return kept;
}
