import { join } from 'node:path';
import {
  attempt,
  digest,
  invalid,
  isKitError,
  repositoryKey,
  unwrap,
  userFolders,
  withLock,
} from '@jules-kit/core';
import { Ledger } from '@jules-kit/dispatch';
import { HostedRepository, type HostOptions } from '@jules-kit/merge-conflict';
import { BranchRulesHandler, type MergeMethod } from '@jules-kit/pr';
import type { Services } from '../plan/snapshot.js';
import { isRepairable, Messenger, sentBackEvent } from '../send-back/messenger.js';
import type { TestRunner } from '../testing/runners.js';
import { TestHistory } from '../testing/test-history.js';
import { Tester } from '../testing/tester.js';
import { Landing } from './landing.js';
import type { Route } from './merger.js';
import type { LandInput } from './schema.js';
import type { LandEvent, LandReport } from './types.js';

export interface LandServices extends Services {
  /** Needed for a landing with a test command. */
  tests?: TestRunner;
}

export interface LandOptions extends Omit<HostOptions, 'serverUrl'> {
  /** Where the ledger and the locks go. Default: the user's state folder. */
  stateDir?: string;
  /** Values to remove from logs and messages, besides whatever looks like a credential. */
  secrets?: Iterable<string>;
}

type Listener = (event: LandEvent) => void;

const ABANDONED_MS = 4000;
const LONGEST_WAIT_MS = 24 * 3_600_000;

/** Runs whole landings, one at a time for each branch. */
export class Lander {
  readonly ledger: Ledger;
  readonly messenger: Messenger;
  readonly #options: LandOptions & { stateDir: string; cacheDir: string };

  constructor(
    private readonly services: LandServices,
    options: LandOptions = {},
  ) {
    const { stateDir = userFolders().state, cacheDir = userFolders().cache } = options;
    this.#options = { ...options, stateDir, cacheDir };
    this.ledger = new Ledger(stateDir, services.jules);
    this.messenger = new Messenger(services.jules, this.ledger, options.secrets);
  }

  /** Comes before any use of `ledger`, so that a new API key finds its account's records. */
  async openLedger(signal?: AbortSignal): Promise<void> {
    await Ledger.open(this.#options.stateDir, this.services.jules, { signal });
  }

  requireRunner({ test }: Pick<LandInput, 'test'>): void {
    if (test && !this.services.tests) throw invalid('A test command needs a "tests" runner.');
  }

  async land(input: LandInput, onEvent: Listener, signal?: AbortSignal): Promise<LandReport> {
    const { github } = this.services;
    this.requireRunner(input);
    await this.openLedger(signal);
    const hosting = { ...this.#options, serverUrl: github.serverUrl };
    const host = new HostedRepository(await github.octokit(), input.repo, hosting, signal);
    let base = await host.branch(input.base);
    const branchKey = digest(github.serverUrl, repositoryKey(host.repository), base.name);
    const turn = join(this.#options.stateDir, 'landings', branchKey);
    const land = async (): Promise<LandReport> => {
      const route = await this.#route(host, base.name, input.method);
      const tester = await this.#tester(input, { host, turn, onEvent }, branchKey);
      const parts = {
        services: { ...this.services, messenger: this.messenger },
        host,
        route,
        tester,
        onEvent,
      };
      const report = await new Landing(parts, input, base).run();
      if (input.merge && input.sendBack && !report.problem) {
        await this.#sendBack(report, onEvent, signal);
      }
      return report;
    };
    const first = withLock(turn, () => attempt(land), { waitMs: 0, staleMs: ABANDONED_MS, signal });
    return first.then(unwrap, (error: unknown) => {
      if (!isKitError(error, 'LOCKED')) throw error;
      onEvent({ type: 'waiting' });
      const afterTheOther = async (): Promise<LandReport> => {
        base = await host.branch(base.name);
        return land();
      };
      return withLock(turn, afterTheOther, {
        waitMs: LONGEST_WAIT_MS,
        staleMs: ABANDONED_MS,
        signal,
      });
    });
  }

  /** The method decides the tree, so it must be known before anything is tested. */
  async #route(
    { name: repo, signal }: HostedRepository,
    branch: string,
    asked?: MergeMethod,
  ): Promise<Route> {
    const handler = new BranchRulesHandler(this.services.github);
    const { mergeQueue, method } = unwrap(await handler.execute({ repo, branch }, { signal }));
    // A queue merges in its own way, and runs its own checks on the result.
    return { branch, mergeQueue, method: mergeQueue ? 'merge' : (asked ?? method) };
  }

  async #tester(
    { test: command, retest }: LandInput,
    job: { host: HostedRepository; turn: string; onEvent: Listener },
    branchKey: string,
  ): Promise<Tester | undefined> {
    const { tests: runner, jules } = this.services;
    const { cacheDir, secrets = [] } = this.#options;
    if (!command || !runner) return undefined;
    const path = join(cacheDir, 'test-results', `${digest(branchKey, command, runner.key)}.json`);
    const history = retest
      ? new TestHistory(path, jules.clock)
      : await TestHistory.load(path, jules.clock);
    return new Tester({ ...job, runner, history, command, secrets });
  }

  async #sendBack(report: LandReport, onEvent: Listener, signal?: AbortSignal): Promise<void> {
    const where = { repo: report.repo, base: report.base.name };
    for (const pull of report.pulls.filter(isRepairable)) {
      const sent = await attempt(() => this.messenger.sendBack(where, pull, signal));
      signal?.throwIfAborted();
      if (sent.success) pull.sentBack = sent.data;
      else pull.sendError = sent.error;
      if (pull.sentBack === 'now') {
        onEvent(sentBackEvent(pull));
      }
    }
  }
}
