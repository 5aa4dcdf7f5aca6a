import { isKitError, toFailure } from '@jules-kit/core/internal';
import type { NamedCommit } from '@jules-kit/git';
import type { BranchRules } from '@jules-kit/pr';
import { type Batch, type MergeOutcome, plannedMerges } from '../merging/batch.js';
import { Merger } from '../merging/merger.js';
import { Refusals } from '../merging/refusals.js';
import { changeIdOf, headOf, hold, numberOf, testHold } from '../plan/holds.js';
import { checksThatRan, type Entry } from '../plan/snapshot.js';
import { SnapshotReader, type SnapshotSources } from '../plan/snapshot-reader.js';
import { hintsIn } from '../testing/hints.js';
import { passed, sinceOf, type TestRun } from '../testing/test-history.js';
import type { TestResult } from '../testing/tester.js';
import type { Testers } from '../testing/testers.js';
import {
  type Culprit,
  type Effect,
  newTrain,
  type Run,
  type Stop,
  type Train,
  type TrainEvent,
} from '../train/state.js';
import { step } from '../train/step.js';
import { build, Planner } from './planner.js';
import type { LandRequest } from './schema.js';
import { baseFails, unsettled } from './stops.js';
import { type Ended, TestRuns } from './test-runs.js';
import { TrainReader } from './train-reader.js';
import type { LandEvent, LandReport, PullReport } from './types.js';
import { Verdicts } from './verdicts.js';

/** Runs that only name a culprit's partner stop at this many, or at half the pull requests. */
const PARTNER_BUDGET = 8;

/** Lets a caller add pull requests while a landing runs, and hear of each verdict at once. */
export interface LandingObserver {
  /** Asked at each read: those to land, and those whose sessions are repairing them. */
  pulls(): { delivered: number[]; working: number[] };
  /** Asked just before a merge: whether its task has been cancelled since the last read. */
  isCancelled(number: number): boolean;
  /** Is given the function that has the landing read again. */
  onStart(readAgain: () => void): void;
  /** A hold is repeated at each read that finds it. `readAt` is when that began. */
  onVerdict(pull: PullReport, readAt: number): void;
}

export interface LandingParts extends SnapshotSources {
  rules: BranchRules;
  testers: Testers;
  observer?: LandingObserver;
  secrets: Iterable<string>;
  lockPath: string;
  onEvent: (event: LandEvent) => void;
}

/** With no test command, whatever merges passes. */
const UNTESTED: TestRun = { position: 0, tree: '', at: 0, exitCode: 0, log: '' };

/** Performs the effects of one branch's train, until every pull request has its verdict. */
export class Landing {
  readonly #planner: Planner;
  readonly #merger: Merger;
  readonly #verdicts: Verdicts;
  readonly #reader: TrainReader;
  /** Without a result, the changes of a run did not merge. */
  readonly #runs: TestRuns<TestResult | undefined>;
  readonly #results = new Map<number, TestRun>();
  #train: Train = newTrain({ jobs: 1, partnerBudget: 0 });
  #hasUnconfirmed = false;

  private constructor(
    private readonly parts: LandingParts,
    private readonly input: LandRequest,
  ) {
    const { host, observer, rules } = parts;
    const onVerdict = (pull: PullReport): void => observer?.onVerdict(pull, this.#reader.readAt);
    const onLanded = (entry: Entry, state: 'merged' | 'queued'): void => {
      this.#reader.mergedTree = undefined;
      this.#verdicts.land(entry, state);
    };
    const shared = {
      ...parts,
      reader: new SnapshotReader(parts, input),
      refusals: new Refusals(host),
    };
    const planner = (this.#planner = new Planner(host, input.allowUndo));
    const verdicts = (this.#verdicts = new Verdicts({ ...parts, onVerdict }, input));
    const merger = (this.#merger = new Merger({ ...shared, onLanded }, rules));
    this.#reader = new TrainReader({ ...shared, planner, verdicts, merger }, input);
    this.#runs = new TestRuns(host.signal);
  }

  static async begin(parts: LandingParts, input: LandRequest, base: NamedCommit): Promise<Landing> {
    parts.onEvent({ type: 'planning' });
    const landing = new Landing(parts, input);
    parts.observer?.onStart(() => {
      landing.#reader.isStale = true;
      landing.#runs.wake();
    });
    await landing.#reader.readGitHub(base);
    return landing;
  }

  async run(): Promise<LandReport> {
    try {
      const stop = await this.#drive().finally(() => this.#runs.cancelAll());
      return await this.#report(stop && (await this.#problemOf(stop)));
    } catch (error) {
      this.parts.host.signal?.throwIfAborted();
      // What was merged must be reported, whatever went wrong afterwards.
      const hasMerged = this.#hasUnconfirmed || this.#verdicts.landed.length > 0;
      if (!this.input.merge || !hasMerged) throw error;
      return this.#report(toFailure(error));
    }
  }

  async #drive(): Promise<Stop | undefined> {
    const reader = this.#reader;
    for (;;) {
      const { phase } = this.#train;
      if (phase.name === 'stopped') return phase.stop;
      if (phase.name === 'idle' && !reader.isStale) return undefined;
      const waits = phase.name === 'testing' && !reader.isStale;
      for (const ended of await this.#runs.take(waits)) await this.#send(this.#resultOf(ended));
      this.parts.host.signal?.throwIfAborted();
      const { tester } = reader;
      await reader.refresh();
      // The base can change the test command, and a merge queue can give a change back.
      const isBack = ({ pull }: Entry): boolean => this.#train.landed.includes(changeIdOf(pull));
      if (reader.tester !== tester || reader.view.candidates.some(isBack))
        await this.#startAfresh();
      await this.#send(await reader.eventFor(this.#train));
    }
  }

  async #startAfresh(): Promise<void> {
    const { jules, observer, host } = this.parts;
    const { tester, view } = this.#reader;
    await this.#runs.cancelAll();
    // A session that is given the base sees the failure for itself, so its repair need not wait.
    const seesForItself =
      this.input.merge && observer && (await jules?.checkOffers('merge-base', host));
    const usual = seesForItself ? 0 : Math.max(PARTNER_BUDGET, view.candidates.length / 2);
    this.#train = newTrain({
      jobs: tester?.jobs ?? 1,
      partnerBudget: this.input.explain ? Infinity : usual,
      flakeRate: tester?.history.flakeRate,
    });
  }

  async #send(event: TrainEvent): Promise<void> {
    const { state, effects } = step(this.#train, event);
    this.#train = state;
    for (const effect of effects) await this.#perform(effect);
  }

  async #perform(effect: Effect): Promise<void> {
    switch (effect.type) {
      // One read serves all the runs that have ended, so the loop makes it.
      case 'read':
        return;
      case 'test':
        return this.#runs.start(effect.run.id, (signal) => this.#test(effect, signal));
      case 'cancel':
        return this.#runs.cancel(effect.run);
      case 'blame':
        return this.#blame(effect.culprit);
      case 'merge':
        return this.#send(await this.#merge(effect.changes));
    }
  }

  async #test(
    { run: { changes, purpose, after }, onto }: { run: Run; onto?: string },
    signal: AbortSignal,
  ): Promise<TestResult | undefined> {
    const { view, tester } = this.#reader;
    if (!tester) return { run: UNTESTED, remembered: true };
    const pulls = [...(onto ? [] : this.#verdicts.accepted), ...changes].map(numberOf);
    return this.parts.host.withClone(async (git) => {
      const { commit, tree, skipped } = await build(git, view, changes, onto);
      if (purpose !== 'partner') this.#planner.leaveOut(skipped);
      if (skipped.some(({ reason }) => purpose !== 'partner' || reason === 'clashes'))
        return undefined;
      const checks = checksThatRan(view.snapshot, pulls);
      const request = { commit, tree, pulls, checks, signal, base: view.snapshot.base.commit };
      try {
        return await tester.test(git, { ...request, ...(purpose === 'base' && { after }) });
      } catch (error) {
        if (!isKitError(error, 'NO_CHECKS') || changes.length === 0) throw error;
        // Workflows can filter by path, so other changes may still get checks.
        const held = hold('untested', `is untested. ${error.message.slice(0, -1)}`, { checks: [] });
        if (purpose !== 'partner') for (const id of changes) this.#planner.blame(id, held);
        return undefined;
      }
    });
  }

  #resultOf(ended: Ended<TestResult | undefined>): TrainEvent {
    if ('error' in ended) throw ended.error;
    const { id, value } = ended;
    if (!value) return { type: 'tested', run: id };
    const { run, remembered } = value;
    // Tests take long enough for a session to resume or a check to fail.
    this.#reader.isStale ||= this.input.merge && !remembered;
    this.#results.set(id, run);
    const { landed, running } = this.#train;
    const tested = running.find((other) => other.id === id)?.changes ?? [];
    const hints = passed(run)
      ? { named: [], hinted: [] }
      : hintsIn(run.log, tested, this.#planner.filesOf([...landed, ...tested]));
    const outcome = { passed: passed(run), position: run.position, since: sinceOf(run), ...hints };
    return { type: 'tested', run: id, outcome };
  }

  #blame({ id, run, passesAlone, partners, likely }: Culprit): void {
    const { snapshot, tester } = this.#reader;
    const blame = { passesAlone, partners: partners.map(numberOf), likely: likely.map(numberOf) };
    const held = testHold(blame, this.#results.get(run) ?? UNTESTED, tester?.command ?? '');
    this.#planner.blame(id, held);
    const lines = snapshot.inspector.of(headOf(id))?.fingerprint;
    if (lines) this.parts.records.setTested(numberOf(id), lines, held);
  }

  async #merge(changes: string[]): Promise<TrainEvent> {
    const { host, records, onEvent } = this.parts;
    const reader = this.#reader;
    const { view, tester } = reader;
    const { snapshot, tip, candidates } = view;
    const built = await host.withClone((git) => build(git, view, changes));
    this.#planner.leaveOut(built.skipped);
    if (built.skipped.length > 0) return { type: 'merged', changes: [] };
    // A last check, independent of the train's state: only a tree that has passed may land.
    if (tester && !(await reader.hasPassed(built.tree))) {
      reader.expectedTree = null;
      return { type: 'merged', changes: [] };
    }
    const steps = built.steps.flatMap((merged) =>
      candidates
        .filter(({ pull }) => pull.number === numberOf(merged.id))
        .map((entry) => ({ ...entry, ...merged })),
    );
    for (const { pull } of steps) {
      records.setReadyHead(pull.number, pull.headSha);
      const lines = snapshot.inspector.of(pull.headSha)?.fingerprint;
      if (tester && lines) records.setTested(pull.number, lines);
    }

    let outcome: MergeOutcome = {};
    if (this.input.merge) {
      outcome = await this.#mergeBatch({ snapshot, baseTree: tip.tree, steps });
      reader.isStale = true;
    } else for (const entry of steps) this.#verdicts.land(entry, 'ready');
    const { because, settles } = outcome;
    if (because) onEvent({ type: 'planning', because });
    const done = steps.filter(({ pull }) => this.#verdicts.hasLanded(pull));
    if (done.length > 0) {
      reader.expectedTree = done.at(-1)?.tree;
      reader.mergedTree = outcome.tree ?? reader.expectedTree;
      this.#planner.tryAllAgain();
    }
    const merged = done.map(({ pull }) => changeIdOf(pull));
    return { type: 'merged', changes: merged, setback: settles ? undefined : because };
  }

  async #mergeBatch(batch: Batch): Promise<MergeOutcome> {
    const { records } = this.parts;
    const reader = this.#reader;
    const outcome = await this.#merger.merge(batch, reader.view.route);
    const { tree, unconfirmed } = outcome;
    if (unconfirmed) {
      this.#hasUnconfirmed = true;
      reader.mergedTree = tree;
      throw unconfirmed;
    }
    if (!tree || !reader.tester) return outcome;
    if (tree === batch.steps.at(-1)?.tree) records.finishMerges();
    // Somebody has pushed in the instant before a single merge.
    else if (records.unfinishedMerges.length === 0) await records.beginMerges(plannedMerges(batch));
    return outcome;
  }

  async #problemOf(stop: Stop): Promise<LandReport['problem']> {
    if (stop.cause === 'unsettled') return unsettled(stop.because);
    const { view, tester, unfinished } = this.#reader;
    const { snapshot, tip } = view;
    await tester?.history.forgetLatestFailures();
    const failed = {
      base: snapshot.base,
      tree: tip.tree,
      run: this.#results.get(stop.run) ?? UNTESTED,
      passedBefore: await this.#reader.hasPassed(tip.tree),
      unfinished,
      advice: snapshot.runner?.advice,
      withCi: snapshot.commands?.withCi,
    };
    return baseFails(this.parts, failed, this.input.merge);
  }

  async #report(problem?: LandReport['problem']): Promise<LandReport> {
    const { host, testers } = this.parts;
    const { snapshot, entries, mergedTree: tree, partialChecks } = this.#reader;
    const pulls = this.#verdicts.reports(entries);
    const partial = pulls.some(({ state }) => state === 'held');
    return {
      status: problem ? 'stopped' : partial ? 'partial' : 'complete',
      repo: host.name,
      base: snapshot.base,
      merge: this.input.merge,
      pulls,
      tree,
      tested: await this.#reader.hasPassed(tree).catch(() => false),
      testRuns: testers.runs,
      flaky: testers.flaky,
      ...(partialChecks && { partialChecks }),
      ...(problem && { problem }),
    };
  }
}
