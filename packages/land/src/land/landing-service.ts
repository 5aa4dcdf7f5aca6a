import { join } from 'node:path';
import {
  attempt,
  invalid,
  isKitError,
  unwrap,
  userFolders,
  withLock,
} from '@jules-kit/core/internal';
import { Ledger } from '@jules-kit/dispatch';
import type { NamedCommit } from '@jules-kit/git';
import type { JulesClient, SessionWatcher } from '@jules-kit/jules-client';
import { HostedRepository, type HostOptions } from '@jules-kit/merge-conflict';
import { BranchRulesHandler, type GitHub, type OwnRun } from '@jules-kit/pr';
import type { ProjectConfig } from '@jules-kit/project';
import { refuseTwoTesters, type TestCommands } from '../project/settings.js';
import { LiveReview } from '../review/live-review.js';
import { Messenger } from '../send-back/messenger.js';
import { type CiOptions, CiTests } from '../testing/ci/ci-tests.js';
import { removeOldTrials } from '../testing/ci/trial.js';
import type { TestRunner } from '../testing/runners.js';
import { Testers } from '../testing/testers.js';
import { type LandingObserver, Landing } from './landing.js';
import { LandingRecords, landingPlace } from './records.js';
import type { LandRequest } from './schema.js';
import type { LandEvent, LandReport, Reviewer } from './types.js';

export interface LandServices {
  github: GitHub;
  /** Without it, no pull request has a session, and failures are told in a comment. */
  jules?: JulesClient;
  /** Needed for a landing with a test command. A function is called once there is one. */
  tests?: TestRunner | (() => Promise<TestRunner>);
}

export interface LandOptions extends Omit<HostOptions, 'serverUrl'> {
  /** Where the ledger and the locks go. Default: the user's state folder. */
  stateDir?: string;
  /** Values to remove from logs and messages, besides whatever looks like a credential. */
  secrets?: Iterable<string>;
  /** With `review` and `merge`, asked about each change that waits for an approval. */
  reviewer?: Reviewer;
  /** The Actions job that this landing runs in. Its check would never finish first. */
  ownRun?: OwnRun;
  /** For tests by the repository's own checks. */
  ci?: CiOptions;
  /** Called where there turns out to be no test command. Throw to stop. */
  onNoTest?: () => void;
  /** One that already follows the sessions, so that their activities are not read again. */
  watcher?: SessionWatcher;
}

type Listener = (event: LandEvent) => void;

interface Job {
  input: LandRequest;
  host: HostedRepository;
  branchKey: string;
  /** The path of the lock that it holds. */
  lockPath: string;
  onEvent: Listener;
  observer?: LandingObserver;
}

const ABANDONED_MS = 4000;
const LONGEST_WAIT_MS = 24 * 3_600_000;

/** Runs whole landings, one at a time for each branch. */
export class LandingService {
  readonly #options: LandOptions & { stateDir: string; cacheDir: string };
  readonly #liveReview?: LiveReview;
  #messenger?: Messenger;
  #runner?: TestRunner;

  constructor(
    private readonly services: LandServices,
    options: LandOptions = {},
  ) {
    const { stateDir = userFolders().state, cacheDir = userFolders().cache, reviewer } = options;
    this.#options = { ...options, stateDir, cacheDir };
    this.#liveReview = reviewer && new LiveReview(services.github, reviewer);
  }

  async openMessenger(jules: JulesClient, signal?: AbortSignal): Promise<Messenger> {
    const { stateDir, secrets } = this.#options;
    this.#messenger ??= new Messenger(
      jules,
      await Ledger.open(stateDir, jules, { signal }),
      secrets,
    );
    return this.#messenger;
  }

  async runnerFor(command: string | undefined): Promise<TestRunner | undefined> {
    const { tests } = this.services;
    if (!command) {
      this.#options.onNoTest?.();
      return undefined;
    }
    if (!tests) throw invalid('A test command needs a "tests" runner.');
    this.#runner ??= typeof tests === 'function' ? await tests() : tests;
    return this.#runner;
  }

  async tipOf(repo: string, base: string, signal?: AbortSignal): Promise<string> {
    const host = new HostedRepository(this.services.github, repo, this.#options, signal);
    return (await host.branch(base)).commit;
  }

  async land(
    input: LandRequest,
    onEvent: Listener,
    signal?: AbortSignal,
    observer?: LandingObserver,
  ): Promise<LandReport> {
    const { github, jules } = this.services;
    if (input.prs.length > 0 && input.label.length + input.author.length > 0) {
      throw invalid('Name the pull requests, or choose them by label and author, but not both.');
    }
    refuseTwoTesters(input);
    if (input.test) await this.runnerFor(input.test);
    if (jules) await this.openMessenger(jules, signal);
    const host = new HostedRepository(github, input.repo, this.#options, signal);
    const base = await host.branch(input.base);
    const { branchKey, lockPath } = landingPlace(this.#options.stateDir, github, host, base.name);
    const land = (tip: NamedCommit): Promise<LandReport> =>
      this.#landOn(tip, { input, host, branchKey, lockPath, onEvent, observer });
    const locking = { staleMs: ABANDONED_MS, signal };
    const first = withLock(lockPath, () => attempt(() => land(base)), { ...locking, waitMs: 0 });
    return first.then(unwrap, (error: unknown) => {
      if (!isKitError(error, 'LOCKED')) throw error;
      onEvent({ type: 'waiting' });
      const afterTheOther = async (): Promise<LandReport> => land(await host.branch(base.name));
      return withLock(lockPath, afterTheOther, { ...locking, waitMs: LONGEST_WAIT_MS });
    });
  }

  async #landOn(base: NamedCommit, { input, ...job }: Job): Promise<LandReport> {
    const { github, jules } = this.services;
    const { cacheDir, stateDir, secrets = [], ownRun, watcher, ci } = this.#options;
    const { host, lockPath, onEvent, observer } = job;
    const { name: repo, signal } = host;
    const { clock } = jules ?? github;
    const branch = base.name;
    const rules = unwrap(
      await new BranchRulesHandler(github).execute({ repo, branch }, { signal }),
    );
    const logDir = join(stateDir, 'test-logs');
    let cleaned: Promise<void> | undefined;
    const runnerFor = async (
      commands: TestCommands | undefined,
      { gate }: ProjectConfig,
    ): Promise<TestRunner | undefined> => {
      if (!commands?.withCi) return this.runnerFor(commands?.command);
      this.#options.onNoTest?.();
      const place = { github, host, lockPath };
      await (cleaned ??= removeOldTrials(place));
      return new CiTests({ ...place, ...ci, branch, secrets, ignore: gate.ignoreChecks });
    };
    const parts = {
      github,
      jules,
      host,
      ownRun,
      watcher,
      observer,
      onEvent,
      secrets,
      lockPath,
      rules,
      runnerFor,
      messenger: this.#messenger,
      liveReview: input.review ? this.#liveReview : undefined,
      records: new LandingRecords(lockPath, clock),
      testers: new Testers({ ...job, cacheDir, logDir, secrets, clock, retest: input.retest }),
    };
    return (await Landing.begin(parts, input, base)).run();
  }
}
