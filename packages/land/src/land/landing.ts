import { KitError, toFailure } from '@jules-kit/core';
import type { NamedCommit } from '@jules-kit/git';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import type { SessionPull } from '@jules-kit/pr';
import { hold, numberOf } from '../plan/holds.js';
import { makePlan, type Plan } from '../plan/plan.js';
import { changeSince, type Snapshot, type Sources, takeSnapshot } from '../plan/snapshot.js';
import { passed } from '../testing/test-history.js';
import type { Tester } from '../testing/tester.js';
import { NoVerdict } from '../testing/trials.js';
import { type Interruption, Merger, type Route } from './merger.js';
import type { LandInput } from './schema.js';
import type { Hold, LandEvent, LandReport, PullReport } from './types.js';

/** Plans in a row that may settle no pull request. Each can cost a test run. */
const MAX_FRUITLESS_PLANS = 5;

export interface LandingParts {
  services: Sources;
  host: HostedRepository;
  route: Route;
  tester?: Tester;
  onEvent: (event: LandEvent) => void;
}

function reportOf(pull: SessionPull, state: PullReport['state'], held?: Hold): PullReport {
  const { number, title, url, headSha: head, sessionId } = pull;
  return { number, title, url, head, sessionId, state, ...(held && { hold: held }) };
}

/** Plans and merges on one branch, and plans again whenever the facts change. */
export class Landing {
  readonly #landed = new Map<number, PullReport>();
  readonly #merger: Merger;
  #snapshot: Snapshot;
  #plan?: Plan;
  #flaky = false;

  constructor(
    private readonly parts: LandingParts,
    private readonly input: LandInput,
    base: NamedCommit,
  ) {
    const { services, host, route, onEvent } = parts;
    this.#snapshot = { base, entries: [] };
    this.#merger = new Merger(services.github, host, route, (number, state) => {
      const entry = this.#snapshot.entries.find(({ pull }) => pull.number === number);
      if (entry) this.#landed.set(number, reportOf(entry.pull, state));
      onEvent({ type: state, number });
    });
  }

  async run(): Promise<LandReport> {
    try {
      await this.#land();
      return this.#report();
    } catch (error) {
      this.parts.host.signal?.throwIfAborted();
      this.#plan = undefined;
      if (error instanceof NoVerdict) {
        await this.parts.tester?.history.forgetLatestFailures();
        return this.#report({ ...toFailure(error), log: error.log });
      }
      // What was merged must be reported, whatever went wrong afterwards.
      const failure = toFailure(error);
      if (this.#landed.size === 0 && failure.code !== 'UNSETTLED') throw error;
      return this.#report(failure);
    }
  }

  async #land(): Promise<void> {
    const { host, tester, route, onEvent } = this.parts;
    const { merge, explain, allowUndo } = this.input;
    onEvent({ type: 'planning' });
    this.#snapshot = await this.#look(this.#snapshot.base);
    for (let fruitless = 0; ; ) {
      const snapshot = this.#withRefusals(this.#snapshot);
      const [landed, runs] = [this.#landed.size, tester?.runs];
      const options = { tester, method: route.method, explain, allowUndo, proveBase: landed > 0 };
      const plan = await host.withClone((git) => makePlan(git, snapshot, options));
      this.#plan = plan;
      this.#flaky ||= plan.flaky;
      if (!merge) return;

      // Tests take long enough for a session to resume or a check to fail.
      const now = tester?.runs === runs ? undefined : await this.#look();
      const changed = now && changeSince(snapshot, now);
      const interruption: Interruption | undefined = changed
        ? { because: changed }
        : await this.#merger.merge(plan);
      if (!interruption) return;
      const { because, refused } = interruption;
      if (this.#landed.size > landed || refused) fruitless = 0;
      else if (++fruitless === MAX_FRUITLESS_PLANS) {
        throw new KitError(
          'UNSETTLED',
          `${fruitless} plans came to nothing, the last because ${because}.`,
          {
            recoverable: true,
            suggestion: 'Try again when the branch is quieter, or name the pull requests to land.',
          },
        );
      }
      onEvent({ type: 'planning', because });
      this.#snapshot = changed && now ? now : await this.#look();
    }
  }

  async #look(known?: NamedCommit): Promise<Snapshot> {
    const { services, host } = this.parts;
    const base = known ?? (await host.branch(this.#snapshot.base.name));
    return takeSnapshot(services, host, base, this.input.prs);
  }

  #withRefusals({ base, entries }: Snapshot): Snapshot {
    const { refusals } = this.#merger;
    return {
      base,
      entries: entries.map((e) => ({ ...e, hold: e.hold ?? refusals.holdOf(e.pull) })),
    };
  }

  #pulls(): PullReport[] {
    const order = this.#plan?.order.map(({ id }) => numberOf(id)) ?? [];
    const landed = [...this.#landed.values()];
    const awaitsQueue = landed.some(({ state }) => state === 'queued');
    const others = this.#withRefusals(this.#snapshot)
      .entries.filter(({ pull }) => !this.#landed.has(pull.number))
      .map(({ pull, hold: gate }) => {
        if (pull.state === 'merged' && !gate) return reportOf(pull, 'merged');
        if (order.includes(pull.number)) return reportOf(pull, 'ready');
        const held =
          this.#plan?.holds.get(pull.number) ?? gate ?? hold('not_tried', 'was not tried');
        // A session cannot repair a clash with work that is not on the base yet.
        const repairable = held.repairable && !(awaitsQueue && held.with);
        return reportOf(pull, 'held', { ...held, repairable });
      });
    const rank = ({ number, state }: PullReport): number =>
      state === 'held' ? order.length : order.indexOf(number);
    return [...landed, ...others.sort((a, b) => rank(a) - rank(b))];
  }

  /** The tree that the report speaks of: none while nothing lands. */
  #tree(): string | undefined {
    if (!this.#plan) return this.#merger.tree;
    const { order, baseTree } = this.#plan;
    return order.at(-1)?.tree ?? (this.#landed.size > 0 ? baseTree : undefined);
  }

  #report(problem?: LandReport['problem']): LandReport {
    const { host, tester } = this.parts;
    const pulls = this.#pulls();
    const tree = this.#tree();
    const partial = pulls.some(({ state }) => state === 'held');
    return {
      status: problem ? 'stopped' : partial ? 'partial' : 'complete',
      repo: host.name,
      base: this.#snapshot.base,
      merge: this.input.merge,
      pulls,
      tree,
      tested: tree !== undefined && (tester?.history.runsOf(tree).some(passed) ?? false),
      testRuns: tester?.runs ?? 0,
      flaky: this.#flaky,
      ...(problem && { problem }),
    };
  }
}
