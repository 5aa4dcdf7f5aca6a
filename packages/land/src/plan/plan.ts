import type { CachedRepository } from '@jules-kit/git';
import { type ChangeSource, fetchChanges, scanChanges } from '@jules-kit/merge-conflict';
import type { Pull } from '@jules-kit/pr';
import type { Hold } from '../land/types.js';
import { CulpritSearch } from '../testing/search.js';
import type { Tester } from '../testing/tester.js';
import { Trials } from '../testing/trials.js';
import { idOf, numberOf, scanHolds, testHold } from './holds.js';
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

/** Decides what lands in which order, and why the rest does not. It changes nothing. */
export async function makePlan(
  git: CachedRepository,
  { base, entries }: Snapshot,
  options: PlanOptions,
): Promise<Plan> {
  const holds = new Map<number, Hold>();
  for (const { pull, hold } of entries) if (hold) holds.set(pull.number, hold);
  const sources = entries.filter(isJudged).map(({ pull }) => sourceOf(pull));
  const changes = await fetchChanges(git, base, sources);
  const eligible = changes.filter(({ id }) => !holds.has(numberOf(id)));

  const unchecked = changes.filter(({ id }) => holds.has(numberOf(id)));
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
