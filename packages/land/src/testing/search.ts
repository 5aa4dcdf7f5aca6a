import type { TestRun } from './test-history.js';
import type { Build, Trials } from './trials.js';

/** The changes that a search is about. */
export interface Candidates {
  base: Build;
  count: number;
  /** The merge order without some changes, as the build after each step. */
  arrange(without: ReadonlySet<string>): Promise<Build[]>;
  /** Undefined where the changes do not merge. */
  build(onto: Build, ids: string[]): Promise<Build | undefined>;
  /** Those of `others` that share a file with the change, or have one that the log names. */
  linkedTo(id: string, others: string[], log: string): Promise<string[]>;
}

export interface Culprit {
  id: string;
  /** Its latest failure on top of what lands. */
  run: TestRun;
  passesAlone?: boolean;
  /** It fails on top of these. If it passes alone, one of them is needed for that. */
  suspects: string[];
  /** The suspects that files or the log point to. */
  likely: string[];
}

/** Runs that only add detail stop at this many, or at half of what a serial queue would take. */
const DETAIL_BUDGET = 8;
const FAILURES_NEEDED = 2;
const FAILURES_NEEDED_IF_FLAKY = 5;

/**
 * Finds the changes that make the tests fail. It bisects the merge order for the first change that
 * turns it red, leaves that out, and repeats until the rest pass. Then it tries each again on top.
 */
export class CulpritSearch {
  /** Each change that is left out, with the first build that it made fail. */
  readonly #accused = new Map<string, Build>();
  readonly #cleared = new Set<string>();
  readonly #budget: number;

  constructor(
    private readonly candidates: Candidates,
    private readonly trials: Trials,
    explain: boolean,
  ) {
    this.#budget = explain ? Infinity : Math.max(DETAIL_BUDGET, candidates.count / 2);
  }

  /** Afterwards, the order without the culprits has passed, unless it is empty. */
  async run(): Promise<Culprit[]> {
    search: for (;;) {
      const order = await this.candidates.arrange(new Set(this.#accused.keys()));
      const red = await this.#firstRed([this.candidates.base, ...order]);
      const last = red?.ids.at(-1);
      if (red && last) {
        this.#accused.set(last, red);
        continue;
      }
      const culprits: Culprit[] = [];
      for (const [id, build] of this.#accused) {
        const culprit = await this.#retry(id, build, order.at(-1) ?? this.candidates.base);
        if (!culprit) {
          this.#accused.delete(id);
          this.#cleared.add(id);
          continue search;
        }
        culprits.push(culprit);
      }
      for (const culprit of culprits) await this.#narrow(culprit);
      return culprits;
    }
  }

  /** The first failing build after the last passing one, or undefined once the whole order passes. */
  async #firstRed(builds: Build[]): Promise<Build | undefined> {
    const { trials } = this;
    const { base } = this.candidates;
    const end = builds.length - 1;
    for (;;) {
      const verdicts = builds.map((build) => trials.passes(build));
      const green = Math.max(0, verdicts.lastIndexOf(true));
      if (green === end) return undefined;
      const red = verdicts.indexOf(false, green + 1);
      const [failure] = trials.failuresOf(builds.slice(green + 1));
      if (failure && this.#accused.size === 0) {
        // The oldest failure of all, or a repeated search would check the base again.
        const [oldest = failure] = trials.failuresOf(builds);
        await trials.requirePassSince(oldest, builds[green] ?? base);
      }
      if (red === green + 1) return builds[red];
      const next = red < 0 ? Math.min(end, green + this.#stride(green)) : (green + red) >> 1;
      await trials.test(builds[next] ?? base);
    }
  }

  /** Where culprits are common, testing all the rest would only fail again. */
  #stride(passing: number): number {
    const found = this.#accused.size;
    return found < 2 ? Infinity : Math.ceil((passing + 1) / found);
  }

  /** A change is blamed for two failures with a pass between them. Undefined clears it. */
  async #retry(id: string, first: Build, landing: Build): Promise<Culprit | undefined> {
    const { trials, candidates } = this;
    // One that passed on top and was accused again would otherwise go round for ever.
    const onTop = this.#cleared.has(id) ? undefined : await candidates.build(landing, [id]);
    const target = onTop ?? first;
    for (;;) {
      if (trials.passes(target)) return undefined;
      const failures = trials.failuresOf([first, target]);
      const [oldest] = failures;
      const needed = trials.flaky ? FAILURES_NEEDED_IF_FLAKY : FAILURES_NEEDED;
      const proven =
        oldest && failures.length >= needed && trials.passedBetween(oldest, failures.at(-1));
      if (proven && trials.passes(target) === false) break;
      if (oldest) await trials.requirePassSince(oldest, landing);
      await trials.test(target);
    }
    const passesAlone = await this.#spend(await candidates.build(candidates.base, [id]));
    // Two chance failures look just like this, so a spare run goes to a third try.
    const doubtful = passesAlone && trials.failuresOf([first, target]).length <= FAILURES_NEEDED;
    if (doubtful && trials.spent < this.#budget && (await trials.test(target))) return undefined;
    const run = trials.runsOf(target).at(-1);
    const suspects = passesAlone === false ? [] : first.ids.slice(0, -1);
    return run && { id, run, passesAlone, suspects, likely: [] };
  }

  /** Bisects for the change that a culprit fails with, starting with the likely ones. */
  async #narrow(culprit: Culprit): Promise<void> {
    const { id, run, suspects, passesAlone } = culprit;
    const { candidates } = this;
    if (!passesAlone) return;
    const likely = await candidates.linkedTo(id, suspects, run.log);
    const ranked = [...new Set([...likely, ...suspects])];
    let [green, red] = [0, ranked.length];
    while (red - green > 1) {
      const size =
        green < likely.length && likely.length < red ? likely.length : (green + red) >> 1;
      const chosen = new Set(ranked.slice(0, size));
      const ids = [...suspects.filter((other) => chosen.has(other)), id];
      const passes = await this.#spend(await candidates.build(candidates.base, ids));
      if (passes === undefined) break;
      if (passes) green = size;
      else red = size;
    }
    culprit.suspects = ranked.slice(green, red);
    culprit.likely = likely.slice(green, red);
  }

  /** Whether a build passes, if that is known or a run is left for it. */
  async #spend(build: Build | undefined): Promise<boolean | undefined> {
    if (!build) return undefined;
    const known = this.trials.passes(build);
    return known ?? (this.trials.spent < this.#budget ? this.trials.test(build) : undefined);
  }
}
