import { digest } from '@jules-kit/core/internal';
import { type CachedRepository, useAttributesOf } from '@jules-kit/git/internal';
import {
  type HostedRepository,
  type MergedSequence,
  mergeInOrder,
} from '@jules-kit/merge-conflict';
import type { Route } from '../merging/batch.js';
import { changeIdOf, headOf, hold, idOf, numberOf } from '../plan/holds.js';
import { makePlan, type Plan } from '../plan/plan.js';
import type { Entry, Snapshot } from '../plan/snapshot.js';
import type { Change } from '../train/state.js';
import type { Hold } from './types.js';

/** One read of the base and the pull requests, and what can be merged by it. */
export interface View {
  snapshot: Snapshot;
  route: Route;
  plan: Plan;
  /** The base, with whatever has passed and is not on it: in a merge queue, or in a preview. */
  tip: { commit: string; tree: string };
  /** What may be tested, in merge order. */
  candidates: Entry[];
}

/** Keeps the merge order of one landing from read to read, so that running tests stay valid. */
export class Planner {
  readonly #blamed = new Map<string, Hold>();
  readonly #leftOut = new Map<string, Hold>();
  /** The files of each change that has been a candidate. */
  readonly #files = new Map<string, string[]>();
  #order: string[] = [];
  #latest?: { key: string; plan: Plan };

  constructor(
    private readonly host: HostedRepository,
    private readonly allowUndo: boolean,
  ) {}

  blame(id: string, held: Hold): void {
    this.#blamed.set(id, held);
  }

  /** Git can merge changes in one order and not in another. */
  leaveOut(skipped: MergedSequence['skipped']): void {
    const held = hold('unknown', 'merges only in an order that cannot be tested now');
    for (const { id, head } of skipped) this.#leftOut.set(`${id}@${head}`, held);
  }

  /** On a new base, what was left out may merge. */
  tryAllAgain(): void {
    this.#leftOut.clear();
  }

  filesOf(changes: string[]): Map<string, string[]> {
    return new Map(changes.map((id) => [id, this.#files.get(id) ?? []]));
  }

  /** `accepted` are the changes that have passed and are not on the base, in their order. */
  async view(snapshot: Snapshot, route: Route, accepted: string[]): Promise<View> {
    const { allowUndo } = this;
    const without = new Map([...this.#leftOut, ...this.#blamed]);
    const entries = new Map(snapshot.entries.map((entry) => [entry.pull.number, entry]));
    const present = new Set(snapshot.entries.map(({ pull }) => changeIdOf(pull)));
    const first = [...new Set([...accepted, ...this.#order])]
      .filter((id) => present.has(id))
      .map((id) => idOf(numberOf(id)));
    const key = digest(
      snapshot.base,
      snapshot.entries.map(({ pull, hold, isWorking }) => [
        changeIdOf(pull),
        pull.state,
        hold,
        isWorking,
      ]),
      snapshot.outside.map(({ pull, hold }) => [changeIdOf(pull), hold]),
      [route, accepted, [...without.keys()]],
    );
    const attributes = route.oneStep !== undefined;
    const options = { method: route.method, attributes, allowUndo, without, first };
    const plan =
      this.#latest?.key === key
        ? this.#latest.plan
        : await this.host.withClone((git) => makePlan(git, snapshot, options));
    this.#latest = { key, plan };
    this.#order = plan.order.map(({ id, head }) => `${id}@${head}`);
    for (const id of this.#order) this.#files.set(id, plan.footprints.get(headOf(id))?.files ?? []);
    const count = this.#order.filter((id) => accepted.includes(id)).length;
    return {
      snapshot,
      route,
      plan,
      tip: plan.order[count - 1] ?? { commit: snapshot.base.commit, tree: plan.baseTree },
      candidates: plan.order.slice(count).flatMap(({ id }) => entries.get(numberOf(id)) ?? []),
    };
  }
}

export function changesOf(
  { footprints }: Plan,
  entries: Entry[],
  blocks: ReadonlyMap<number, number>,
): Change[] {
  const pulls = entries.map(({ pull }) => pull);
  return pulls.map((pull) => {
    const commits = footprints.get(pull.headSha)?.commits;
    const parents = pulls.filter((other) => other !== pull && commits?.has(other.headSha));
    return {
      id: changeIdOf(pull),
      needs: parents.map(changeIdOf),
      blocks: blocks.get(pull.number) ?? 0,
    };
  });
}

/** Merges changes in memory, in the way that the route will. */
export async function build(
  git: CachedRepository,
  { snapshot, route, tip }: View,
  changes: string[],
  onto = tip.commit,
): Promise<MergedSequence> {
  if (route.oneStep) await useAttributesOf(git, snapshot.base.commit);
  const heads = changes.map((id) => ({ id: idOf(numberOf(id)), head: headOf(id) }));
  return mergeInOrder(git, onto, heads);
}
