import type { CachedRepository } from '@jules-kit/git';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import type { LandEvent } from '../land/types.js';
import { numberOf } from '../plan/holds.js';
import type { TestRunner } from './runners.js';
import { logExcerpt, type TestHistory, type TestRun } from './test-history.js';
import { type Build, NoVerdict, type TestBench } from './trials.js';

export interface TesterOptions {
  host: HostedRepository;
  runner: TestRunner;
  history: TestHistory;
  command: string;
  turn: string;
  secrets: Iterable<string>;
  onEvent: (event: LandEvent) => void;
}

/** Runs one landing's test command, and records each result. */
export class Tester {
  readonly command: string;
  readonly history: TestHistory;
  runs = 0;

  constructor(private readonly options: TesterOptions) {
    this.command = options.command;
    this.history = options.history;
  }

  benchIn(git: CachedRepository): TestBench {
    return {
      runsOf: (tree) => this.history.runsOf(tree),
      test: (build) => this.#test(git, build),
    };
  }

  async #test(git: CachedRepository, { ids, commit, tree }: Build): Promise<TestRun> {
    const { host, runner, command, turn, secrets, onEvent } = this.options;
    const pulls = ids.map(numberOf);
    onEvent({ type: 'testing', pulls });
    const outcome = await runner.run({ host, git, commit, command, turn });
    // Ctrl-C may have reached the command first.
    host.signal?.throwIfAborted();
    const log = logExcerpt(outcome.logTail, secrets);
    if (outcome.failure === 'setup') {
      throw new NoVerdict(
        'TEST_SETUP_FAILED',
        'The tests could not be started, so no pull request is blamed.',
        'The log says why the checkout or the sandbox failed.',
        log,
      );
    }
    this.runs++;
    const run = await this.history.add(tree, outcome, log);
    onEvent({ type: 'tested', pulls, passed: outcome.exitCode === 0 });
    return run;
  }
}
