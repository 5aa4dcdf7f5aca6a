import { invalid, oneLine } from '@jules-kit/core/internal';
import { nanosOf } from '@jules-kit/jules-client/internal';
import * as z from 'zod';

type Predicate<Item> = (item: Item) => boolean;

interface Grammar<Item> {
  field: string;
  example: string;
  /** Undefined refuses the comparison. */
  compare(operator: string, value: string): Predicate<Item> | undefined;
}

const MAX_FILTER_LENGTH = 8000;
const MAX_DEPTH = 20;
const COMPARISON = /^\s*(\w+)\s*([<>!]=|[<>=:])\s*(?:"([^"]*)"|([^\s()]+))/;

/** Google's list filters (AIP-160) on one field: AND, OR, which binds tighter, and parentheses. */
function parseFilter<Item>(text: string, grammar: Grammar<Item>): Predicate<Item> {
  if (!text.trim()) return () => true;
  const refuse = (): never => {
    throw invalid(`Invalid filter "${oneLine(text, 100)}".`, `Give one like ${grammar.example}.`);
  };
  let rest = text.length > MAX_FILTER_LENGTH ? refuse() : text;
  const eat = (pattern: RegExp): RegExpExecArray | null => {
    const match = pattern.exec(rest);
    rest = rest.slice(match?.[0].length);
    return match;
  };
  const joined = <Part>(separator: RegExp, part: () => Part): Part[] => {
    const parts = [part()];
    while (eat(separator)) parts.push(part());
    return parts;
  };
  const operand = (depth: number): Predicate<Item> => {
    if (depth < MAX_DEPTH && eat(/^\s*\(/)) {
      const group = expression(depth + 1);
      return eat(/^\s*\)/) ? group : refuse();
    }
    const [, field, operator = '', quoted, bare = ''] = eat(COMPARISON) ?? [];
    return (field === grammar.field && grammar.compare(operator, quoted ?? bare)) || refuse();
  };
  const expression = (depth: number): Predicate<Item> => {
    const factors = joined(/^\s*AND\b/, () => joined(/^\s*OR\b/, () => operand(depth)));
    return (item) => factors.every((options) => options.some((holds) => holds(item)));
  };
  const predicate = expression(0);
  return rest.trim() ? refuse() : predicate;
}

/** Tests whether a session is archived. Without a filter, those that are stay hidden. */
export function sessionFilter(text = ''): Predicate<boolean> {
  return parseFilter(text.trim() || 'archived = false', {
    field: 'archived',
    example: 'archived = true',
    compare: (operator, value) =>
      /^!?=$/.test(operator) && /^(?:true|false)$/.test(value)
        ? (archived) => (String(archived) === value) === (operator === '=')
        : undefined,
  });
}

/** Tests a source's name. */
export function sourceFilter(text = ''): Predicate<string> {
  return parseFilter(text, {
    field: 'name',
    example: 'name = sources/github/acme/shop',
    compare: (operator, value) =>
      operator === '=' ? (name) => name.toLowerCase() === value.toLowerCase() : undefined,
  });
}

const ORDERS: Record<string, (difference: bigint) => boolean> = {
  '>': (difference) => difference > 0n,
  '>=': (difference) => difference >= 0n,
  '<': (difference) => difference < 0n,
  '<=': (difference) => difference <= 0n,
  '=': (difference) => difference === 0n,
};

const TimestampSchema = z.iso.datetime({ offset: true });

/** Tests an activity's time, in microseconds. */
export function activityFilter(text = ''): Predicate<number> {
  return parseFilter(text, {
    field: 'create_time',
    example: 'create_time > "2027-01-01T00:00:00Z"',
    compare: (operator, value) => {
      if (operator === ':' && value === '*') return () => true;
      const holds = ORDERS[operator];
      if (!holds || !TimestampSchema.safeParse(value).success) return undefined;
      const bound = nanosOf(value);
      return (micros) => holds(BigInt(micros) * 1000n - bound);
    },
  });
}
