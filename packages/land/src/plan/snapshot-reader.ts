import { invalid, unwrap } from '@jules-kit/core/internal';
import type { NamedCommit } from '@jules-kit/git';
import { type JulesClient, millisOf, SessionWatcher } from '@jules-kit/jules-client/internal';
import {
  type Checks,
  ChecksHandler,
  ListOpenPullsHandler,
  type OwnRun,
  type SessionPull,
  wasConvertedToDraft,
} from '@jules-kit/pr/internal';
import type { ProjectConfig } from '@jules-kit/project';
import type { LandingObserver } from '../land/landing.js';
import type { LandingRecords } from '../land/records.js';
import { mergeableStateOf } from '../merging/refusals.js';
import { type LandRequest, MAX_PULLS } from '../land/schema.js';
import type { Hold } from '../land/types.js';
import { type TestCommands, testCommandsOf } from '../project/settings.js';
import { hasWorkflows } from '../project/workflows.js';
import { Inspector } from '../review/inspector.js';
import { NO_REVIEWS } from '../review/opinions.js';
import { readViews, type ViewSources } from '../review/views.js';
import type { Messenger } from '../send-back/messenger.js';
import { isTrial } from '../testing/ci/trial.js';
import type { TestRunner } from '../testing/runners.js';
import { CHECKS_LAG_MS } from './check-times.js';
import { fetchPulls } from './fetch-pulls.js';
import { heldParents } from './held-parents.js';
import { DRAFT, hold, pullHold, sessionHold } from './holds.js';
import type { Entry, Snapshot } from './snapshot.js';
import { commitsBeyond } from './stacks.js';
import { checksHold, type Facts, hasTestChecks, type VerdictRules, verdictOf } from './verdict.js';

export interface SnapshotSources extends ViewSources {
  records: LandingRecords;
  jules?: JulesClient;
  watcher?: SessionWatcher;
  messenger?: Messenger;
  ownRun?: OwnRun;
  observer?: LandingObserver;
  runnerFor: (
    commands: TestCommands | undefined,
    config: ProjectConfig,
  ) => Promise<TestRunner | undefined>;
}

interface RecheckOptions {
  /** A head that only merges the base into the one that was evaluated. */
  updated?: string;
  /** Checks were waited for since the snapshot, so sessions and checks are read again too. */
  hasWaited?: boolean;
}

const NO_CHECKS: Checks = { state: 'none', checks: [] };

/** GitHub keeps the secrets from both. Only tests by CI are meant to start workflows. */
function outsiderOf({ isFork, author }: SessionPull, commands?: TestCommands): Facts['pushesFrom'] {
  if (isFork) return 'a fork';
  return commands?.withCi && author === 'dependabot[bot]' ? 'Dependabot' : undefined;
}

/** Gathers the facts of one landing. `verdictOf` decides what they mean. */
export class SnapshotReader {
  #inspector?: Inspector;

  constructor(
    private readonly sources: SnapshotSources,
    private readonly input: LandRequest,
  ) {}

  /** `prs` replaces those of the input. */
  async take(base: NamedCommit, prs?: number[]): Promise<Snapshot> {
    const { host, records, runnerFor } = this.sources;
    const entries = await this.#list(base.name, prs);
    const open = entries.filter(({ pull, hold }) => pull.state === 'open' && !hold);
    const pulls = open.map(({ pull }) => pull);
    const heads = pulls.map(({ headSha }) => headSha);
    const { inspector, commits, workflows } = await host.withClone(async (git) => {
      await fetchPulls(git, base, pulls);
      if (this.#inspector?.base.commit === base.commit) await this.#inspector.load(git, heads);
      else this.#inspector = await Inspector.open(git, base, heads, this.input);
      const commits = await commitsBeyond(git, base.commit, heads);
      return {
        inspector: this.#inspector,
        commits,
        workflows: await hasWorkflows(git, base.commit),
      };
    });
    const commands = testCommandsOf(this.input, inspector.config);
    const command = commands?.command;
    const runner = await runnerFor(commands, inspector.config);
    for (const { pull } of entries) commits.delete(pull.headSha);
    const [views, checks, outside] = await Promise.all([
      readViews(this.sources, inspector, pulls),
      this.#checks(inspector, pulls),
      heldParents(this.sources, inspector, { entries, commits, hasTest: command !== undefined }),
    ]);
    const startChecks = await this.#startChecks(inspector, checks);
    const snapshot = { base, inspector, command, commands, entries, outside, runner };
    for (const entry of open) {
      const { pull } = entry;
      const inspection = inspector.of(pull.headSha);
      if (!inspection) {
        entry.hold = hold('unknown', `cannot be evaluated: its head, ${pull.headSha}, is gone`);
        continue;
      }
      entry.facts = {
        ...(views.get(pull.number) ?? NO_REVIEWS),
        findings: inspection.findings,
        checks: checks[pull.headSha] ?? NO_CHECKS,
        baseChecks: checks[base.commit],
        startChecks: startChecks.get(pull.headSha),
        checksDue: this.#checksDue(pull, checks[base.commit], workflows),
        failure: records.failureOf(pull.number, inspection.fingerprint),
        pushesFrom: runner?.pushes ? outsiderOf(pull, commands) : undefined,
      };
      entry.hold = verdictOf(entry.facts, this.#rules(snapshot, pull));
    }
    await Promise.all(
      open.map(async (entry) => {
        const { pull, facts, hold } = entry;
        // GitHub's own summary costs a request, so it is asked only of what would otherwise land.
        if (hold || !facts?.checks.partial) return;
        facts.unstable = await this.#isUnstable(pull);
        entry.hold = verdictOf(facts, this.#rules(snapshot, pull));
      }),
    );
    return snapshot;
  }

  /** Reads again what people say, just before a merge. Resolves to why it must not be made. */
  async recheck(
    snapshot: Snapshot,
    entries: Entry[],
    { updated, hasWaited }: RecheckOptions = {},
  ): Promise<string | undefined> {
    const { base, inspector } = snapshot;
    const numbers = entries.map(({ pull }) => pull.number);
    const found = await (hasWaited ? this.#list(base.name, numbers) : this.#listPulls(numbers));
    const pulls = found.map(({ pull }, index) =>
      pull.headSha === updated ? { ...pull, headSha: entries[index]?.pull.headSha ?? '' } : pull,
    );
    const checks = hasWaited ? await this.#checksAgain(inspector, found) : [];
    const views = await readViews(this.sources, inspector, pulls);
    for (const [index, pull] of pulls.entries()) {
      const { pull: evaluated, facts } = entries[index] ?? {};
      const { number, headSha, state, draft } = pull;
      if (state !== 'open') return `#${number} is no longer open`;
      if (headSha !== evaluated?.headSha) return `the head of #${number} moved`;
      const now = facts && { ...facts, ...checks[index], ...views.get(number) };
      const held =
        pullHold(pull, base.name) ??
        (draft ? DRAFT : undefined) ??
        found[index]?.hold ??
        (now && verdictOf(now, this.#rules(snapshot, evaluated)));
      if (held) return `#${number} ${held.message}`;
    }
    return this.withdrawalOf(entries);
  }

  /** Says which of them is no longer up for landing, if one is. It makes no request. */
  withdrawalOf(entries: Entry[]): string | undefined {
    const found = entries.find(({ pull }) => this.sources.observer?.isCancelled(pull.number));
    return found && `the task of #${found.pull.number} was cancelled`;
  }

  /** What the checks of a commit that we made for a merge say against it. */
  async checksHoldOf({ base, inspector }: Snapshot, commit: string): Promise<Hold | undefined> {
    const { [commit]: checks = NO_CHECKS } = await this.#readChecks(inspector, [commit]);
    const onBase =
      checks.state === 'failing' ? await this.#readChecks(inspector, [base.commit]) : {};
    return checksHold({ checks, baseChecks: onBase[base.commit] }, base.name);
  }

  #rules({ base, command }: Snapshot, pull: SessionPull): VerdictRules {
    const { untested, needsReview } = this.input;
    const review = this.input.review || needsReview?.(pull) === true;
    return { base: base.name, hasTest: command !== undefined, untested, review };
  }

  /** Without their sessions. */
  async #listPulls(numbers: number[]): Promise<Entry[]> {
    const { github, host } = this.sources;
    const request = { repo: host.name, numbers };
    const listed = await new ListOpenPullsHandler(github).execute(request, { signal: host.signal });
    return unwrap(listed).pulls.map((pull) => ({ pull }));
  }

  async #checksAgain(
    inspector: Inspector,
    entries: Entry[],
  ): Promise<Pick<Facts, 'checks' | 'unstable'>[]> {
    const heads = entries.map(({ pull }) => pull.headSha);
    const found = await this.#readChecks(inspector, heads);
    return Promise.all(
      entries.map(async ({ pull }) => {
        const checks = found[pull.headSha] ?? NO_CHECKS;
        return { checks, unstable: checks.partial && (await this.#isUnstable(pull)) };
      }),
    );
  }

  async #isUnstable({ number }: SessionPull): Promise<boolean> {
    return (await mergeableStateOf(this.sources.host, number)) === 'unstable';
  }

  async #list(base: string, given?: number[]): Promise<Entry[]> {
    const { github, jules, host } = this.sources;
    const { name: repo, signal } = host;
    const { prs, label: labels, author: authors } = this.input;
    const which = given || prs.length > 0 ? { numbers: given ?? prs } : { base, labels, authors };
    const lister = new ListOpenPullsHandler(github, jules);
    const listed = unwrap(await lister.execute({ repo, ...which }, { signal }));
    const pulls = listed.pulls.filter((pull) => !isTrial(pull));
    if (pulls.length > MAX_PULLS) {
      throw invalid(
        `${pulls.length} pull requests are over the limit of ${MAX_PULLS}.`,
        'Name the ones to land.',
      );
    }
    const watcher = this.sources.watcher ?? (jules && new SessionWatcher(jules));
    return Promise.all(
      pulls.map(async (pull): Promise<Entry> => {
        const hold = pullHold(pull, base);
        if (hold || pull.state === 'merged') return { pull, hold };
        const row = pull.session && (await watcher?.observe(pull.session, { signal }))?.row;
        // Turning a pull request into a draft is a way to hold it.
        const staysDraft =
          pull.draft &&
          (row?.status !== 'completed' ||
            (await wasConvertedToDraft(await host.api(), pull.number)));
        return {
          pull,
          hold: (row && sessionHold(row)) ?? (staysDraft ? DRAFT : undefined),
          isWorking: row?.status === 'running' && !row.stalled,
        };
      }),
    );
  }

  /** The base's checks show that the repository has some, and which failures are not new. */
  async #checks(inspector: Inspector, pulls: SessionPull[]): Promise<Record<string, Checks>> {
    const { base } = inspector;
    const read = (heads: string[]): Promise<Record<string, Checks>> =>
      this.#readChecks(inspector, heads);
    const heads = pulls.map(({ headSha }) => headSha);
    if (pulls.some((pull) => this.#isNew(pull))) return read([...heads, base.commit]);
    const checks = await read(heads);
    const anyFails = Object.values(checks).some(({ state }) => state === 'failing');
    return anyFails ? { ...checks, ...(await read([base.commit])) } : checks;
  }

  async #readChecks({ base, config }: Inspector, heads: string[]): Promise<Record<string, Checks>> {
    if (heads.length === 0) return {};
    const { github, host, ownRun } = this.sources;
    const request = {
      repo: host.name,
      base: base.name,
      ignore: config.gate.ignoreChecks,
      ownRun,
      heads,
    };
    return unwrap(await new ChecksHandler(github).execute(request, { signal: host.signal }));
  }

  #isNew({ session, updatedAt }: SessionPull): boolean {
    const { jules, github } = this.sources;
    const age =
      session && jules
        ? jules.serverTime() - millisOf(session.updateTime)
        : github.clock.now() - millisOf(updatedAt);
    return age < CHECKS_LAG_MS;
  }

  #checksDue(
    pull: SessionPull,
    onBase: Checks | undefined,
    workflows: boolean,
  ): Facts['checksDue'] {
    if (!this.#isNew(pull)) return undefined;
    if (hasTestChecks(onBase) || this.sources.messenger?.hadFailingChecks(pull)) return 'surely';
    return workflows ? 'perhaps' : undefined;
  }

  /** The checks of the commit that each failing head was built on, unless that is the tip. */
  async #startChecks(
    inspector: Inspector,
    checks: Record<string, Checks>,
  ): Promise<Map<string, Checks | undefined>> {
    const tip = inspector.base.commit;
    const failing = Object.keys(checks).filter(
      (head) => checks[head]?.state === 'failing' && inspector.of(head),
    );
    if (failing.length === 0) return new Map();
    const starts = new Map<string, string>();
    await this.sources.host.withClone(async (git) => {
      for (const head of failing) {
        const start = await git.mergeBase(tip, head);
        if (start && start !== tip) starts.set(head, start);
      }
    });
    const found = await this.#readChecks(inspector, [...new Set(starts.values())]);
    return new Map([...starts].map(([head, start]) => [head, found[start]]));
  }
}
