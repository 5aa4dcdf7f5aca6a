import type { PairClash } from './types.js';

type Rivals = Map<string, Set<string>>;

// The exact answer can take exponential time. Past this many branches the search turns greedy.
const SEARCH_BUDGET = 5000;

/** The largest set in which no two clash. Ties go to those listed first. */
function largestPeacefulSet(ids: readonly string[], rivals: Rivals): Set<string> {
  let budget = SEARCH_BUDGET;
  const search = (open: ReadonlySet<string>): string[] => {
    const near = (id: string): string[] => [...(rivals.get(id) ?? [])].filter((r) => open.has(r));
    const without = (gone: string[]): Set<string> => {
      const rest = new Set(open);
      for (const id of gone) rest.delete(id);
      return rest;
    };
    const degrees = [...open].map((id) => ({ id, degree: near(id).length }));
    if (degrees.length === 0) return [];
    const { id } = degrees.reduce((least, next) => (next.degree < least.degree ? next : least));
    const around = near(id);
    // Some best set holds this change or one of its rivals; this one, if those all clash.
    const allClash = around.every((a) => around.every((b) => a === b || rivals.get(a)?.has(b)));
    let best: string[] = [];
    for (const pick of allClash ? [id] : [id, ...around]) {
      if (best.length > 0 && budget-- <= 0) break;
      const found = [pick, ...search(without([pick, ...near(pick)]))];
      if (found.length > best.length) best = found;
    }
    return best;
  };

  const chosen = new Set<string>();
  const seen = new Set<string>();
  for (const start of ids) {
    if (seen.has(start)) continue;
    const group = new Set([start]);
    for (const id of group) for (const rival of rivals.get(id) ?? []) group.add(rival);
    for (const id of group) seen.add(id);
    for (const id of search(new Set(ids.filter((member) => group.has(member))))) chosen.add(id);
  }
  return chosen;
}

/**
 * The order in which to try the changes: first the most that can land together, then the rest.
 * `builtOn` gives the changes whose commits a change contains, which go before it.
 */
export function chooseOrder(
  ids: readonly string[],
  pairs: readonly PairClash[],
  builtOn: (id: string) => string[] = () => [],
): string[] {
  const rivals: Rivals = new Map(ids.map((id) => [id, new Set()]));
  const before = new Map(ids.map((id) => [id, builtOn(id)]));
  for (const { a, b, onlyWhenFirst } of pairs) {
    if (!rivals.has(a) || !rivals.has(b)) continue;
    if (onlyWhenFirst) before.get(onlyWhenFirst)?.push(onlyWhenFirst === a ? b : a);
    else {
      rivals.get(a)?.add(b);
      rivals.get(b)?.add(a);
    }
  }
  const chosen = largestPeacefulSet(ids, rivals);
  const order: string[] = [];
  const visited = new Set<string>();
  const visit = (id: string): void => {
    if (visited.has(id) || !chosen.has(id)) return;
    visited.add(id);
    for (const earlier of before.get(id) ?? []) visit(earlier);
    order.push(id);
  };
  for (const id of ids) visit(id);
  return [...order, ...ids.filter((id) => !chosen.has(id))];
}
