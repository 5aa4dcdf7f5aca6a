import {
  type CachedRepository,
  type NamedCommit,
  readLog,
  useAttributesOf,
} from '@jules-kit/git/internal';
import {
  type Change,
  type MergeStep,
  ownCommits,
  type OrderOptions,
  scanChanges,
} from '@jules-kit/merge-conflict/internal';
import type { MergeMethod } from '@jules-kit/pr';
import type { Hold } from '../land/types.js';
import { fetchPulls } from './fetch-pulls.js';
import { changeIdOf, methodHold, numberOf, scanHolds } from './holds.js';
import { firstMismatch } from './replay.js';
import { needsMergeCheck, type Snapshot } from './snapshot.js';
import { stackHolds } from './stacks.js';

/** What a head adds to the base. */
export interface Footprint {
  commits: Set<string>;
  files: string[];
}

export interface Plan {
  baseTree: string;
  order: MergeStep[];
  holds: Map<number, Hold>;
  /** By head. */
  footprints: Map<string, Footprint>;
}

export interface PlanOptions extends OrderOptions {
  method: MergeMethod;
  /** GitHub does not follow `.gitattributes`, so only merges that we make ourselves can. */
  attributes: boolean;
  /** The changes that the tests have ruled out. A change that is built on one may still fix it. */
  without: ReadonlyMap<string, Hold>;
}

async function arrange(
  git: CachedRepository,
  base: NamedCommit & { tree: string },
  changes: Change[],
  options: PlanOptions,
): Promise<Pick<Plan, 'order' | 'holds'>> {
  const { method } = options;
  const scan = await scanChanges(git, base, changes, options);
  const mismatch = method !== 'merge' && (await firstMismatch(git, base, scan.order, method));
  if (!mismatch) return { order: scan.order, holds: scanHolds(scan) };
  const others = changes.filter(({ id }) => id !== mismatch.id);
  const { order, holds } = await arrange(git, base, others, options);
  return { order, holds: holds.set(numberOf(mismatch.id), methodHold(method)) };
}

async function footprintsOf(
  git: CachedRepository,
  base: string,
  changes: Change[],
): Promise<Plan['footprints']> {
  const heads = changes.flatMap((change) => ('head' in change ? change.head : []));
  if (heads.length === 0) return new Map();
  const log = await readLog(git, { revisions: [...heads, `^${base}`], files: true });
  const unmerged = new Map(log.map((commit) => [commit.id, commit]));
  return new Map(
    heads.map((head) => {
      const { commits } = ownCommits(head, unmerged);
      const files = [...commits.values()]
        .filter(({ parents }) => parents.length < 2)
        .flatMap((commit) => commit.files.map(({ path }) => path));
      return [head, { commits: new Set(commits.keys()), files: [...new Set(files)] }];
    }),
  );
}

/** It waits for checks, and none of them is running. */
function lacksChecks({ reason, checks = [] }: Partial<Hold> = {}): boolean {
  return (
    reason === 'untested' || (reason === 'checks_pending' && checks.every(({ awaited }) => awaited))
  );
}

/** Decides what can be merged in which order, and why the rest cannot. It tests and changes nothing. */
export async function makePlan(
  git: CachedRepository,
  { base, entries, outside }: Snapshot,
  options: PlanOptions,
): Promise<Plan> {
  const holds = new Map<number, Hold>();
  for (const { pull, hold } of entries) if (hold) holds.set(pull.number, hold);
  const wanted = entries.filter((entry) => needsMergeCheck(entry) || entry.isWorking);
  const fetched = await fetchPulls(
    git,
    base,
    wanted.map(({ pull }) => pull),
  );
  const evaluated = new Set(entries.filter(needsMergeCheck).map(({ pull }) => pull.number));
  const changes = fetched.filter(({ id }) => evaluated.has(numberOf(id)));
  const unchecked = changes.filter(({ id }) => holds.has(numberOf(id)));
  const open = entries.filter(({ pull }) => pull.state === 'open');
  const held = [...open.flatMap(({ pull, hold }) => (hold ? { pull, hold } : [])), ...outside];
  const free = open.flatMap(({ pull, hold }) => (hold ? [] : pull));
  for (const [number, hold] of await stackHolds(git, base.commit, held, free))
    holds.set(number, hold);
  for (const pull of free) {
    const hold = options.without.get(changeIdOf(pull));
    if (hold) holds.set(pull.number, hold);
  }
  const eligible = changes.filter(({ id }) => !holds.has(numberOf(id)));

  const holdConflicts = async (group: Change[]): Promise<void> => {
    if (group.length === 0) return;
    for (const [number, hold] of scanHolds(await scanChanges(git, base, group, options))) {
      if ((hold.repairable && !hold.with) || hold.reason === 'empty') holds.set(number, hold);
    }
  };
  // GitHub starts no workflow while it sees a conflict, and it does not follow attributes.
  const unstarted = unchecked.filter(({ id }) => lacksChecks(holds.get(numberOf(id))));
  await holdConflicts(unstarted);
  if (options.attributes && changes.length > 0) await useAttributesOf(git, base.commit);
  await holdConflicts(unchecked.filter((change) => !unstarted.includes(change)));
  const baseTree = await git.treeOf(base.commit);
  const arranged = await arrange(git, { ...base, tree: baseTree }, eligible, options);
  return {
    baseTree,
    order: arranged.order,
    holds: new Map([...holds, ...arranged.holds]),
    footprints: await footprintsOf(git, base.commit, fetched),
  };
}
