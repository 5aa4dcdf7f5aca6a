import type { Repository } from '../git/repository.js';
import { invalid } from './errors.js';
import { parseTime } from './time.js';

type Test<Item> = (item: Item) => boolean;
type Comparison<Item> = (field: string, operator: string, value: string) => Test<Item> | undefined;

const MAX_TOKENS = 2000;

/** Google's list filters: comparisons, parentheses, AND, and OR, which binds tighter. */
function parseFilter<Item>(text: string, comparison: Comparison<Item>): Test<Item> {
  const tokens = text.match(/"[^"]*"|[<>!]=|[^\s"()<>=!:]+|\S/g) ?? [];
  const refuse = (): never => invalid(`Invalid filter: ${text}`, 'filter');
  let position = 0;
  const take = (token: string): boolean => tokens[position] === token && ++position > 0;

  function term(): Test<Item> {
    if (take('(')) {
      const inner = all();
      return take(')') ? inner : refuse();
    }
    const [field = '', operator = '', value] = tokens.slice(position, (position += 3));
    if (value === undefined) return refuse();
    return comparison(field, operator, value.replace(/^"(.*)"$/, '$1')) ?? refuse();
  }

  function any(): Test<Item> {
    const tests = [term()];
    while (take('OR')) tests.push(term());
    return (item) => tests.some((test) => test(item));
  }

  function all(): Test<Item> {
    const tests = [any()];
    while (take('AND')) tests.push(any());
    return (item) => tests.every((test) => test(item));
  }

  if (tokens.length === 0) return () => true;
  const test = tokens.length > MAX_TOKENS ? refuse() : all();
  return position === tokens.length ? test : refuse();
}

export function sessionFilter(text?: string): Test<{ archived: boolean }> {
  return parseFilter(text?.trim() || 'archived = false', (field, operator, value) => {
    if (field !== 'archived' || operator !== '=' || !/^(true|false)$/.test(value)) return undefined;
    return (session) => String(session.archived) === value;
  });
}

export function sourceFilter(text = ''): Test<Repository> {
  return parseFilter(text, (field, operator, value) =>
    field === 'name' && operator === '=' ? (repository) => repository.source === value : undefined,
  );
}

/** `>=` and `<=` are refused, since nothing shows that the real service takes them. */
export function activityFilter(text = ''): Test<{ time: bigint }> {
  return parseFilter(text, (field, operator, value) => {
    if (field !== 'create_time') return undefined;
    if (operator === ':' && value === '*') return () => true;
    const bound = parseTime(value);
    if (bound === undefined) return undefined;
    if (operator === '>') return ({ time }) => time > bound;
    return operator === '<' ? ({ time }) => time < bound : undefined;
  });
}
