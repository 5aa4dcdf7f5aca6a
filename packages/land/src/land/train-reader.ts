import type { NamedCommit } from '@jules-kit/git';
import { hasSkippedChecks, type Merger } from '../merging/merger.js';
import type { Refusals } from '../merging/refusals.js';
import { readUnfinished, type Unfinished } from '../merging/unfinished.js';
import { headOf, hold, numberOf } from '../plan/holds.js';
import type { Entry, Snapshot } from '../plan/snapshot.js';
import type { SnapshotReader } from '../plan/snapshot-reader.js';
import type { Tester } from '../testing/tester.js';
import type { ExternalChanges, Train, TrainEvent } from '../train/state.js';
import type { LandingParts } from './landing.js';
import { changesOf, type Planner, type View } from './planner.js';
import type { LandInput } from './schema.js';
import type { Verdicts } from './verdicts.js';

export interface ReaderParts extends LandingParts {
  reader: SnapshotReader;
  planner: Planner;
  merger: Merger;
  refusals: Refusals;
  verdicts: Verdicts;
}

const WORKING = hold('session_working', 'has a session that may push again (running)');

/** Answers the train's `read`: what is on the base, and what may join it. */
export class TrainReader {
  snapshot!: Snapshot;
  view!: View;
  tester?: Tester;
  /** When GitHub was last asked. */
  readAt = 0;
  /** GitHub may have changed since the last read. */
  isStale = false;
  partialChecks = false;
  /** The tree that the train expects on the base. Null if no earlier pass may be reused. */
  expectedTree?: string | null;
  /** The tree after the latest batch. */
  mergedTree?: string;
  unfinished?: Unfinished;
  #blocks = new Map<number, number>();
  #working: number[] = [];
  #isFreshRead = false;

  constructor(
    private readonly parts: ReaderParts,
    private readonly input: LandInput,
  ) {}

  /** The unmerged pull requests, with the holds from GitHub's refusals applied. */
  get entries(): Entry[] {
    const { verdicts, refusals } = this.parts;
    return this.snapshot.entries
      .filter(({ pull }) => !verdicts.hasMerged(pull.number))
      .map((entry) => {
        const { pull, hold } = entry;
        // The state of a session lags behind a message to it.
        if (pull.state === 'open' && this.#working.includes(pull.number))
          return { pull, hold: WORKING, isWorking: true };
        // A draft is untested until the checks that it has just started come in.
        const yields = !hold || hold.reason === 'untested';
        return { ...entry, hold: (yields ? refusals.holdOf(pull) : undefined) ?? hold };
      });
  }

  async readGitHub(given?: NamedCommit): Promise<void> {
    const { host, github, jules, observer, reader, verdicts } = this.parts;
    this.isStale = false;
    this.readAt = (jules ?? github).clock.now();
    const { delivered, working = [] } = observer?.pulls() ?? {};
    const prs = delivered?.concat(working).filter((number) => !verdicts.hasMerged(number));
    const base = given ?? (await host.branch(this.snapshot.base.name));
    this.snapshot = await reader.take(
      base,
      prs?.sort((a, b) => a - b),
    );
    this.#working = working;
    this.#isFreshRead = true;
    this.partialChecks ||= this.snapshot.entries.some(({ facts }) => facts?.checks.partial);
  }

  /** Plans by the latest facts, and acts on each verdict that they give. */
  async refresh(): Promise<void> {
    const { merger, planner, verdicts, testers } = this.parts;
    const { merge, method } = this.input;
    do {
      if (this.isStale) await this.readGitHub();
      const snapshot = { ...this.snapshot, entries: this.entries };
      const route = merger.routeFor(method ?? snapshot.inspector.config.method);
      this.view = await planner.view(snapshot, route, verdicts.accepted);
    } while (merge && (await this.#actOnHolds()));
    this.#blocks = await verdicts.settle(this.view.snapshot, this.view.plan, this.#isFreshRead);
    this.#isFreshRead = false;
    this.tester = await testers.for(this.snapshot);
  }

  async eventFor(train: Train): Promise<TrainEvent> {
    const { plan, tip } = this.view;
    const changes = changesOf(plan, this.#admitted(), this.#blocks);
    const external = await this.#externalChanges(train);
    const because = external.moved ?? external.pushed;
    if (because && changes.length > 0) this.parts.onEvent({ type: 'planning', because });
    this.unfinished = await this.#readUnfinished();
    const unproven = await this.#isUnproven(train);
    const { maxBatch } = this.parts.merger;
    return { type: 'read', base: tip.commit, changes, unproven, maxBatch, ...external };
  }

  async hasPassed(tree: string | undefined): Promise<boolean> {
    const { tester } = this;
    if (!tester || !tree) return false;
    return this.parts.host.withClone((git) => tester.hasPassed(git, tree));
  }

  /**
   * Dequeues, marks ready or asks for a review, as holds require. True if that may change a hold.
   */
  async #actOnHolds(): Promise<boolean> {
    const { liveReview, host, merger } = this.parts;
    const { snapshot, route, plan } = this.view;
    if (route.mergeQueue) await merger.dequeueHeld(snapshot.entries, plan.holds);
    let changed = false;
    for (const entry of snapshot.entries) {
      const { pull } = entry;
      const reason = plan.holds.get(pull.number)?.reason;
      if (reason === 'untested' && pull.draft && hasSkippedChecks(entry)) {
        await merger.markReady(entry);
        changed = true;
      } else if (reason === 'needs_review' || reason === 'needs_approval') {
        if (await liveReview?.ask(host, snapshot.inspector, pull)) changed = true;
      }
    }
    this.isStale ||= changed;
    return changed;
  }

  /**
   * Changes after one to the gate's settings wait for its merge, so the new settings apply to them.
   */
  #admitted(): Entry[] {
    const { candidates, route } = this.view;
    const rewrite = candidates.findIndex(({ facts }) =>
      facts?.findings.some(({ rule }) => rule === 'gate_changed'),
    );
    const waits = rewrite >= 0 && this.input.merge && !route.mergeQueue;
    return waits ? candidates.slice(0, rewrite + 1) : candidates;
  }

  async #externalChanges({ members }: Train): Promise<ExternalChanges> {
    const { snapshot, tip } = this.view;
    const { expectedTree = tip.tree, tester } = this;
    this.expectedTree = tip.tree;
    const testsAlike = (tree: string, by: Tester): Promise<boolean> =>
      this.parts.host.withClone(
        async (git) => (await by.keyOf(git, tree)) === (await by.keyOf(git, tip.tree)),
      );
    const isAlike =
      !tester ||
      expectedTree === tip.tree ||
      (expectedTree && (await testsAlike(expectedTree, tester)));
    const pushed = snapshot.entries.find(({ pull }) =>
      members.some(({ id }) => numberOf(id) === pull.number && headOf(id) !== pull.headSha),
    );
    return {
      ...(!isAlike && { moved: `${snapshot.base.name} moved` }),
      ...(pushed && { pushed: `the head of #${pushed.pull.number} moved` }),
    };
  }

  /** Merges that were interrupted. They stay unfinished until the base passes its tests. */
  async #readUnfinished(): Promise<Unfinished | undefined> {
    const { records, verdicts } = this.parts;
    if (!this.tester || records.unfinishedMerges.length === 0) return undefined;
    const unfinished = (await this.hasPassed(this.view.plan.baseTree))
      ? undefined
      : await readUnfinished(this.parts, (number) => verdicts.hasMerged(number));
    if (!unfinished) records.finishMerges();
    return unfinished;
  }

  /** Whether our merges left a tree that has not passed, and cannot be finished without a test. */
  async #isUnproven({ results }: Train): Promise<boolean> {
    const { plan, route } = this.view;
    if (!this.unfinished || !this.input.merge || route.mergeQueue) return false;
    const nothingFailed = results.every(({ passed }) => passed);
    return !(nothingFailed && (await this.hasPassed(plan.order.at(-1)?.tree)));
  }
}
