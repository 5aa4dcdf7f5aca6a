import { unwrap } from '@jules-kit/core';
import {
  type BranchRules,
  BranchRulesHandler,
  DequeuePullHandler,
  MarkReadyHandler,
  type MergeMethod,
} from '@jules-kit/pr';
import type { Hold } from '../land/types.js';
import { changeIdOf, DRAFT, hold } from '../plan/holds.js';
import { HOLD_RULES } from '../plan/policy.js';
import type { Entry } from '../plan/snapshot.js';
import type { Batch, MergeOutcome, MergeParts, Route } from './batch.js';
import { mergeOneByOne } from './one-by-one.js';
import { fastForward, integrate, type OneStepOutcome } from './one-step.js';
import { MERGEABLE, mergeableStateOf } from './refusals.js';

/** Many workflows skip their jobs for a draft, and run them once it is ready. */
export const hasSkippedChecks = ({ facts }: Entry): boolean =>
  facts?.checks.checks.some(({ skipped }) => skipped) ?? false;

/** GitHub shows these states in place of `blocked`. Our own merge commit resolves them. */
const OUT_OF_DATE = ['behind', 'dirty'];
/** Commits are dated in seconds, and the same commit would show the same checks. */
const NEW_COMMIT_MS = 1000;

/** Gets batches onto one branch, in one step where its rules allow that. */
export class Merger {
  /** The checks of a batch have failed, so smaller ones are tried until one is merged or blamed. */
  maxBatch = Infinity;
  #oneStepWorks = true;
  /** The changes that were in a batch whose checks failed, and whether one was the whole batch. */
  readonly #failedAlone = new Map<string, boolean>();
  readonly #markedReady = new Set<number>();
  /** The changes that are known to be out of the merge queue. */
  readonly #dequeued = new Set<string>();

  constructor(
    private readonly parts: MergeParts,
    private rules: BranchRules,
  ) {}

  /** It decides the tree, so it must be known before anything is tested. */
  routeFor(asked: MergeMethod | undefined): Route {
    const { mergeQueue, oneStep } = this.rules;
    // A queue merges in its own way, and runs its own checks on the result.
    const method = mergeQueue ? 'merge' : (asked ?? this.rules.method);
    return { mergeQueue, method, ...(method === 'merge' && this.#oneStepWorks && { oneStep }) };
  }

  async merge(batch: Batch, route: Route): Promise<MergeOutcome> {
    const drafts = batch.steps.filter(({ pull }) => pull.draft);
    if (drafts.length > 0) {
      for (const draft of drafts) await this.markReady(draft);
      // That can start checks, and calls for reviews.
      return { because: 'drafts were up for merging', settles: true };
    }
    for (const { pull } of batch.steps) this.#dequeued.delete(changeIdOf(pull));
    const outcome: OneStepOutcome =
      (await this.#inOneStep(batch, route)) ?? (await mergeOneByOne(this.parts, batch, route));
    const { unavailable, failedChecks, tree } = outcome;
    if (tree ?? unavailable) this.maxBatch = Infinity;
    if (unavailable) {
      this.#oneStepWorks = false;
      return { because: `a batch cannot be merged in one step (${unavailable})`, settles: true };
    }
    if (failedChecks) await this.#noteFailure(batch, failedChecks);
    return outcome;
  }

  /** A merge queue heeds only its own checks, so it would merge what is held here. */
  async dequeueHeld(entries: Entry[], holds: ReadonlyMap<number, Hold>): Promise<void> {
    const { github, host, records, onEvent } = this.parts;
    const { name: repo, signal } = host;
    const handler = new DequeuePullHandler(github);
    for (const { pull } of entries) {
      const { number, headSha } = pull;
      const held = holds.get(number);
      if (!held || this.#dequeued.has(changeIdOf(pull))) continue;
      const { dequeues } = HOLD_RULES[held.reason];
      const wasReady = records.readyHead(number) === headSha;
      if (dequeues !== 'always' && !(dequeues === 'if_was_ready' && wasReady)) continue;
      const { dequeued } = unwrap(await handler.execute({ repo, number }, { signal }));
      this.#dequeued.add(changeIdOf(pull));
      if (dequeued) onEvent({ type: 'dequeued', number, message: held.message });
    }
  }

  async markReady(entry: Entry): Promise<void> {
    const { github, host, refusals, onEvent } = this.parts;
    const { pull } = entry;
    const { name: repo, signal } = host;
    const { number } = pull;
    // Somebody has made it a draft again.
    if (this.#markedReady.has(number)) return refusals.set(pull, DRAFT);
    this.#markedReady.add(number);
    const marked = await new MarkReadyHandler(github).execute({ repo, number }, { signal });
    signal?.throwIfAborted();
    if (marked.success) {
      const due = 'was just marked ready, and the checks that skip drafts have not run';
      if (hasSkippedChecks(entry)) refusals.set(pull, hold('checks_pending', due, { checks: [] }));
      return onEvent({ type: 'marked_ready', number });
    }
    const message = `is a draft, and cannot be marked ready: ${marked.error.message}`;
    refusals.set(pull, hold('draft', message));
  }

  #hasFailed({ steps }: Batch): boolean {
    return steps.some(({ pull }) => this.#failedAlone.has(changeIdOf(pull)));
  }

  /** One failure may be chance, so it takes two to split a batch, and two alone to blame. */
  async #noteFailure(batch: Batch, held: Hold): Promise<void> {
    const { github, host, refusals } = this.parts;
    const { steps } = batch;
    const only = steps.length === 1 ? steps[0] : undefined;
    if (only && this.#failedAlone.get(changeIdOf(only.pull))) {
      refusals.set(only.pull, { ...held, failsOnceMerged: true });
      this.#failedAlone.delete(changeIdOf(only.pull));
      this.maxBatch = Infinity;
      return;
    }
    if (!only && this.#hasFailed(batch)) this.maxBatch = Math.ceil(steps.length / 2);
    for (const { pull } of steps) this.#failedAlone.set(changeIdOf(pull), only !== undefined);
    await github.clock.sleep(NEW_COMMIT_MS, host.signal);
  }

  /** One step would get past a rule that was added meanwhile. Resolves to why it must not be made. */
  async #readRules({ snapshot }: Batch): Promise<string | undefined> {
    const { github, host } = this.parts;
    const { oneStep } = this.rules;
    const request = { repo: host.name, branch: snapshot.base.name };
    const read = new BranchRulesHandler(github).execute(request, { signal: host.signal });
    this.rules = unwrap(await read);
    return this.rules.oneStep === oneStep ? undefined : `the rules of ${request.branch} changed`;
  }

  #statesOf({ steps }: Batch): Promise<string[]> {
    return Promise.all(steps.map(({ pull }) => mergeableStateOf(this.parts.host, pull.number)));
  }

  /** The states that could hide an unmet rule, which merging as a batch would bypass. */
  #unsafeStates(states: string[]): string[] {
    const safe = this.rules.hasPlainRules ? [...MERGEABLE, ...OUT_OF_DATE] : MERGEABLE;
    return states.filter((state) => !safe.includes(state));
  }

  async #recheckRules(batch: Batch): Promise<string | undefined> {
    const changed = await this.#readRules(batch);
    if (changed) return changed;
    const [state] = this.#unsafeStates(await this.#statesOf(batch));
    return state && `GitHub now shows a pull request of the batch as ${state}`;
  }

  /** Undefined where the batch is better merged one by one. */
  async #inOneStep(batch: Batch, { oneStep }: Route): Promise<OneStepOutcome | undefined> {
    if (!oneStep) return undefined;
    if (oneStep === 'push') {
      const because = await this.#readRules(batch);
      return because ? { because, settles: true } : fastForward(this.parts, batch);
    }
    const states = await this.#statesOf(batch);
    const unsafe = this.#unsafeStates(states);
    const hasFailed = this.#hasFailed(batch);
    // It merges only by the base's attributes, so the plan has to be made without them.
    if (unsafe.includes('dirty'))
      return { unavailable: 'GitHub sees a conflict, which may hide a rule that is not met' };
    // Single merges would skip the checks that have failed.
    if (hasFailed && unsafe.includes('unknown'))
      return { because: 'GitHub has not worked out whether the batch can be merged' };
    if (unsafe.length > 0) return undefined;
    const [state = '', second] = states;
    if (!second && MERGEABLE.includes(state) && !hasFailed) return undefined;
    return integrate(this.parts, batch, {
      waits: this.rules.requiredChecks.length > 0,
      recheckRules: () => this.#recheckRules(batch),
    });
  }
}
