import { type Clock, digest, logExcerpt } from '@jules-kit/core/internal';
import { type CachedRepository, listFiles } from '@jules-kit/git/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import pLimit, { type LimitFunction } from 'p-limit';
import { pathMatcher } from '../config/paths.js';
import type { LandEvent } from '../land/types.js';
import type { TestCommands } from '../project/settings.js';
import { saveLog } from './log-files.js';
import { TestOutput } from './output.js';
import type { TestRunner } from './runners.js';
import { passed, sinceOf, type TestHistory, type TestRun } from './test-history.js';

export interface TesterOptions {
  host: HostedRepository;
  runner: TestRunner;
  history: TestHistory;
  commands: TestCommands;
  /** Patterns of the paths that cannot affect the tests. */
  ignored: string[];
  lockPath: string;
  secrets: Iterable<string>;
  logDir: string;
  clock: Clock;
  onEvent: (event: LandEvent) => void;
}

export interface TestRequest {
  commit: string;
  tree: string;
  /** The commit of the base branch that it builds on. */
  base: string;
  pulls: number[];
  checks: string[];
  /** Only a run that began after this position will do. */
  after?: number;
  signal: AbortSignal;
}

export interface TestResult {
  run: TestRun;
  remembered: boolean;
}

/** Runs one landing's test command, and records each result. */
export class Tester {
  readonly command: string;
  readonly history: TestHistory;
  readonly jobs: number;
  runs = 0;
  /** One tree has both passed and failed. */
  flaky = false;
  readonly #used = new Set<TestRun>();
  readonly #busySlots = new Set<number>();
  readonly #limit: LimitFunction;
  readonly #keys = new Map<string, string>();

  constructor(private readonly options: TesterOptions) {
    this.command = options.commands.command;
    this.history = options.history;
    this.jobs = options.runner.jobs ?? 1;
    this.#limit = pLimit(this.jobs);
  }

  /** What the results of a tree are kept under. Trees that differ only in ignored paths share it. */
  async keyOf(git: CachedRepository, tree: string): Promise<string> {
    const { ignored } = this.options;
    if (ignored.length === 0) return tree;
    let key = this.#keys.get(tree);
    if (key === undefined) {
      const isIgnored = pathMatcher(ignored);
      key = digest(
        ignored,
        [...(await listFiles(git, tree))].filter(([path]) => !isIgnored(path)),
      );
      this.#keys.set(tree, key);
    }
    return key;
  }

  async hasPassed(git: CachedRepository, tree: string): Promise<boolean> {
    return this.history.runsOf(await this.keyOf(git, tree)).some(passed);
  }

  /** A remembered result, or else a new one. A failure is given only once, so that it can be tried again. */
  async test(git: CachedRepository, request: TestRequest): Promise<TestResult> {
    const key = await this.keyOf(git, request.tree);
    const { after } = request;
    const runs = this.history.runsOf(key);
    const unused = runs.filter((run) => !this.#used.has(run) && sinceOf(run) >= (after ?? 0));
    const known = (after === undefined ? runs : unused).findLast(passed) ?? unused[0];
    const run = known ?? (await this.#inFreeSlot((slot) => this.#run(git, key, request, slot)));
    this.#used.add(run);
    this.flaky ||= new Set(this.history.runsOf(key).map(passed)).size > 1;
    return { run, remembered: known !== undefined };
  }

  /** A run that was cancelled keeps its slot until it has cleaned up. */
  #inFreeSlot(work: (slot: number) => Promise<TestRun>): Promise<TestRun> {
    return this.#limit(async () => {
      let slot = 0;
      while (this.#busySlots.has(slot)) slot++;
      this.#busySlots.add(slot);
      return work(slot).finally(() => this.#busySlots.delete(slot));
    });
  }

  async #run(
    git: CachedRepository,
    key: string,
    { commit, base, pulls, checks, signal }: TestRequest,
    slot: number,
  ): Promise<TestRun> {
    const { host, runner, commands, secrets, logDir, clock, onEvent } = this.options;
    signal.throwIfAborted();
    onEvent({ type: 'testing', pulls });
    const since = this.history.position;
    const output = new TestOutput();
    const lockPath = slot === 0 ? this.options.lockPath : `${this.options.lockPath}-${slot}`;
    const job = {
      ...commands,
      host,
      git,
      commit,
      base,
      pulls,
      checks,
      lockPath,
      signal,
      onOutput: output.write,
    };
    const { exitCode, logTail, failure } = await runner.run(job).finally(() => {
      if (signal.aborted && !host.signal?.aborted) onEvent({ type: 'test_cancelled', pulls });
    });
    // Ctrl-C may have reached the command first.
    signal.throwIfAborted();
    const text = exitCode === 0 ? '' : output.text(logTail, secrets);
    // A full disk must not cost the result.
    const logFile = text ? await saveLog(logDir, text, clock).catch(() => undefined) : undefined;
    this.runs++;
    const run = await this.history.add({
      tree: key,
      since,
      exitCode,
      log: logExcerpt(text),
      logFile,
      ...(failure === 'setup' && { checkoutFailed: true }),
    });
    onEvent({ type: 'tested', pulls, passed: exitCode === 0, ...(logFile && { logFile }) });
    return run;
  }
}
