import { type CachedRepository, readLog } from '@jules-kit/git';
import {
  type Change,
  type ChangeSource,
  fetchChanges,
  scanChanges,
} from '@jules-kit/merge-conflict';
import type { Pull } from '@jules-kit/pr';
import { pullList } from '../land/text.js';
import type { Hold } from '../land/types.js';
import { CulpritSearch } from '../testing/search.js';
import type { Tester } from '../testing/tester.js';
import { Trials } from '../testing/trials.js';
import { hold, idOf, numberOf, scanHolds, testHold } from './holds.js';
import { type Arrangement, Lineup, type LineupOptions } from './lineup.js';
import { isJudged, type Snapshot } from './snapshot.js';

export interface Plan extends Arrangement {
  baseTree: string;
  flaky: boolean;
}

export interface PlanOptions extends LineupOptions {
  tester?: Tester;
  explain: boolean;
  /** The base must pass even if nothing is left to land, because some merges are already made. */
  proveBase: boolean;
}

function sourceOf({ number, title, headSha }: Pull): ChangeSource {
  const identity = { id: idOf(number), title, pullRequestNumber: number };
  return { identity, content: { head: headSha } };
}

/** Merging a pull request also merges those that it is built on, whatever holds them back. */
async function stackHolds(
  git: CachedRepository,
  { base, entries }: Snapshot,
  changes: Change[],
): Promise<[number, Hold][]> {
  const held = entries.flatMap(({ pull, hold }) => (hold && pull.state === 'open' ? [pull] : []));
  const free = changes.flatMap((change) =>
    'head' in change && !held.some(({ number }) => idOf(number) === change.id) ? [change] : [],
  );
  const heldUnder = async (heads: string[]): Promise<number[]> => {
    const log = await readLog(git, { revisions: [...heads, `^${base.commit}`] });
    const commits = new Set(log.map(({ id }) => id));
    return held.filter(({ headSha }) => commits.has(headSha)).map(({ number }) => number);
  };
  if (held.length === 0 || (await heldUnder(free.map(({ head }) => head))).length === 0) return [];
  const holds: [number, Hold][] = [];
  for (const { id, head } of free) {
    const under = await heldUnder([head]);
    const message = `is built on ${pullList(under)}, which cannot land yet`;
    if (under.length > 0)
      holds.push([numberOf(id), hold('built_on_held', message, { with: under })]);
  }
  return holds;
}

/** Decides what lands in which order, and why the rest does not. It changes nothing. */
export async function makePlan(
  git: CachedRepository,
  snapshot: Snapshot,
  options: PlanOptions,
): Promise<Plan> {
  const { base, entries } = snapshot;
  const holds = new Map<number, Hold>();
  for (const { pull, hold } of entries) if (hold) holds.set(pull.number, hold);
  const sources = entries.filter(isJudged).map(({ pull }) => sourceOf(pull));
  const changes = await fetchChanges(git, base, sources);
  const unchecked = changes.filter(({ id }) => holds.has(numberOf(id)));
  for (const [number, hold] of await stackHolds(git, snapshot, changes)) holds.set(number, hold);
  const eligible = changes.filter(({ id }) => !holds.has(numberOf(id)));

  if (unchecked.length > 0) {
    for (const [number, hold] of scanHolds(await scanChanges(git, base, unchecked, options))) {
      if (hold.repairable && !hold.with) holds.set(number, hold);
    }
  }

  const baseTree = await git.treeOf(base.commit);
  const lineup = new Lineup(git, { ...base, tree: baseTree }, eligible, options);
  const { tester, explain, proveBase } = options;
  const trials = tester && new Trials(tester.benchIn(git));
  const culprits = trials ? await new CulpritSearch(lineup, trials, explain).run() : [];
  const { order, holds: unmergeable } = await lineup.without(new Set(culprits.map(({ id }) => id)));
  if (trials && proveBase && order.length === 0 && !trials.passes(lineup.base)) {
    await trials.requirePass(lineup.base);
  }
  for (const [number, hold] of unmergeable) holds.set(number, hold);
  for (const culprit of culprits) {
    holds.set(numberOf(culprit.id), testHold(culprit, tester?.command ?? ''));
  }
  return { order, holds, baseTree, flaky: trials?.flaky ?? false };
}
