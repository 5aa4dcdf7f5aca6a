import { mkdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type Clock,
  type Failure,
  formatBytes,
  Handler,
  isKitError,
  KitError,
  onAbort,
  oneLine,
  type Result,
  systemClock,
  toFailure,
  validate,
} from '@jules-kit/core/internal';
import { CheckoutMaker, type CheckoutRequest } from '@jules-kit/git';
import { type RunFolders, runShell, type Sandbox, ScratchFolder } from '@jules-kit/sandbox';
import type * as z from 'zod';
import { SetupCache } from '../setup/cache.js';
import { chainCommands, splitInstall } from '../setup/commands.js';
import { sandboxHints } from './hints.js';
import type { CheckOut, RunJob } from './job.js';
import { failureLines, RunLog } from './log.js';
import { RUN_EXIT, type RunOptions, type RunOutcome } from './outcome.js';
import { withRemotes } from './remotes.js';
import { RepositoryRules } from './repository-rules.js';
import { type RunInput, RunInputSchema, type RunLimits, RunLimitsSchema } from './schema.js';

export interface RunCommandOptions {
  /** From `openSandbox`. */
  sandbox: Sandbox;
  /** The user's cache folder. Mirrors and the set-up cache go in folders of their own inside it. */
  cacheFolder: string;
  /** The most that the set-up cache keeps. Default: 10 GiB. */
  setupCacheBytes?: number;
  /** Where checkouts go. The system's temporary folder unless set. */
  workFolder?: string;
  /** By default: any public HTTPS repository. They hold for submodules too. */
  rules?: RepositoryRules;
  limits?: z.input<typeof RunLimitsSchema>;
  clock?: Clock;
}

type Ending = Pick<RunOutcome, 'exitCode' | 'failure' | 'timedOut' | 'commit'>;

interface Run {
  job: RunJob;
  timeoutMs: number;
  /** Aborting it stops the count towards `timeoutMs`. */
  timer?: AbortController;
  scratch: ScratchFolder;
  log: RunLog;
  /** Aborted with the `KitError` that says why the run must end early. */
  stop: AbortController;
}

const MAX_REFUSALS = 10;
const SETUP_CACHE_BYTES = 10 * 1024 ** 3;

const STOP_EXITS: Record<string, number> = {
  TIMEOUT: RUN_EXIT.timedOut,
  OUTPUT_LIMIT: RUN_EXIT.outputLimit,
};

/**
 * Our usual advice on git failures is for the machine's owner, and a caller may be someone else.
 */
function adviceFor({ code, message, suggestion }: Failure): string | undefined {
  if (code === 'AUTH_MISSING' || code === 'AUTH_FAILED') {
    return 'Check the URL. A private repository needs GitHub credentials on the runner, and must be listed by its --allow-repo.';
  }
  if (/returned error: 30\d/.test(message)) {
    return 'The repository has moved, and a redirect could leave the allow list. Give its exact URL, ending in .git.';
  }
  return code === 'NETWORK_ERROR' ? "Check the URL and the runner's network." : suggestion;
}

/**
 * Runs a command in a fresh checkout. A failed checkout or command is an outcome. The result is
 * a failure only when the input is refused or the run is aborted.
 */
export class RunCommandHandler extends Handler<typeof RunInputSchema, RunOutcome> {
  protected readonly schema = RunInputSchema;
  readonly rules: RepositoryRules;
  readonly limits: RunLimits;
  readonly sandbox: Sandbox;
  private readonly checkouts: CheckoutMaker;
  private readonly setups: SetupCache;
  private readonly workFolder: string;
  private readonly clock: Clock;
  private swept?: Promise<void>;

  constructor(options: RunCommandOptions) {
    super();
    this.rules = options.rules ?? new RepositoryRules();
    this.limits = validate(RunLimitsSchema, options.limits ?? {});
    this.sandbox = options.sandbox;
    this.checkouts = new CheckoutMaker(join(options.cacheFolder, 'endpoint', 'mirrors'));
    this.workFolder = options.workFolder ?? tmpdir();
    this.clock = options.clock ?? systemClock;
    this.setups = new SetupCache({
      folder: join(options.cacheFolder, 'setups'),
      workFolder: this.workFolder,
      maxBytes: options.setupCacheBytes ?? SETUP_CACHE_BYTES,
      clock: this.clock,
    });
  }

  override execute(
    input: z.input<typeof RunInputSchema>,
    options: RunOptions = {},
  ): Promise<Result<RunOutcome>> {
    return super.execute(input, options);
  }

  /** Removes the processes and folders of runners that crashed. The first run does this too. */
  removeLeftovers(): Promise<void> {
    this.swept ??= ScratchFolder.removeLeftovers(this.workFolder);
    return this.swept;
  }

  protected async run(input: RunInput, options: RunOptions): Promise<RunOutcome> {
    const { command, timeout } = input;
    if ('repo' in input) {
      this.rules.admit(input.repo);
      const checkOut = this.checkOutOf({ url: input.repo, ref: input.branch });
      return this.runJob({ checkOut, command, timeout }, options);
    }
    const { gitDir, commit, origin, setup } = input;
    const checkOut = this.checkOutOf({ gitDir, commit, origin });
    const base = input.base && {
      commit: input.base,
      origin: origin ?? gitDir,
      checkOut: this.checkOutOf({ gitDir, commit: input.base, origin }),
    };
    return this.runJob({ checkOut, base: base || undefined, setup, command, timeout }, options);
  }

  /** What `execute` does, for a checkout of any kind. It throws where that gives a failure. */
  async runJob(job: RunJob, { signal, onOutput }: RunOptions = {}): Promise<RunOutcome> {
    await this.removeLeftovers();
    signal?.throwIfAborted();
    const startedAt = this.clock.now();
    const scratch = await ScratchFolder.create(this.workFolder, 'run');
    const log = new RunLog(onOutput);
    const stop = new AbortController();
    const stopListening = onAbort(signal, () =>
      stop.abort(new KitError('ABORTED', 'The run was cancelled.', { recoverable: true })),
    );
    const timeoutMs = Math.min(job.timeout ?? this.limits.timeout, this.limits.timeout) * 1000;
    try {
      await log.info(`Created temporary directory at: ${scratch.path}`);
      const ending = await this.perform({ job, scratch, log, stop, timeoutMs });
      await log.info('Cleaning up temporary directory...');
      return { ...ending, durationMs: this.clock.now() - startedAt, logTail: log.tail };
    } finally {
      stopListening();
      stop.abort();
      // A failed removal must not fail the run. A later start tries again.
      await scratch.remove().catch((error: unknown) => log.lines(failureLines(toFailure(error))));
    }
  }

  private startTimer(run: Run): void {
    const { stop, timeoutMs } = run;
    const timer = new AbortController();
    run.timer = timer;
    onAbort(stop.signal, () => timer.abort());
    this.clock.sleep(timeoutMs, timer.signal).then(
      () => stop.abort(new KitError('TIMEOUT', `The run timed out after ${timeoutMs / 1000} s.`)),
      () => {},
    );
  }

  /** What is left to run once the checkout has all that the set-up cache can give it. */
  private async scriptOf(
    run: Run,
    folders: RunFolders,
    content: string,
  ): Promise<string | undefined> {
    const { job, log, stop, timeoutMs } = run;
    const { base, setup, command } = job;
    const withCommand = (first?: string): string | undefined =>
      command ? chainCommands(first, command) : first;
    const { install, rest } = splitInstall(setup ?? command ?? '');
    // A command that begins with an install is a set-up and a test in one.
    const cached = setup ?? (rest && install);
    if (!base || !cached) return withCommand(setup);
    const note = (text: string): Promise<void> => {
      job.onNote?.(text);
      return log.info(text);
    };
    const place = { sandbox: this.sandbox, folders, signal: stop.signal };
    // The base's set-up, and a wait for it, must not use up this commit's time.
    run.timer?.abort();
    const request = { place, content, base, setup: cached, timeoutMs, note };
    const isInstalled = await this.setups.restore(request);
    this.startTimer(run);
    if (!isInstalled) return withCommand(setup);
    return setup ? withCommand(rest) : rest;
  }

  private async perform(run: Run): Promise<Ending> {
    const { job, scratch, log, stop } = run;
    const folders = job.folders ?? scratch.folders;
    this.startTimer(run);
    let commit: string | undefined;
    try {
      commit = await job.checkOut(scratch, stop.signal, log);
      const script = await this.scriptOf(run, folders, commit);
      if (script) job.onStart?.(script);
      await log.info('---', `Executing command: ${script ?? ''}`, '---');
      const exitCode = script ? await this.runCommand(run, folders, script) : 0;
      await log.info('---', `Command finished with exit code ${exitCode}.`);
      return { exitCode, ...(exitCode !== 0 && { failure: 'command' }), timedOut: false, commit };
    } catch (error) {
      const cause: unknown = stop.signal.aborted ? stop.signal.reason : error;
      if (isKitError(cause, 'ABORTED')) throw cause;
      const failure = toFailure(cause);
      const stopExit = stop.signal.aborted ? STOP_EXITS[failure.code] : undefined;
      await log.lines(failureLines({ ...failure, suggestion: adviceFor(failure) }));
      return {
        exitCode: stopExit ?? RUN_EXIT.setupFailed,
        failure: commit && stopExit ? 'command' : 'setup',
        timedOut: stopExit === RUN_EXIT.timedOut,
        commit,
      };
    }
  }

  /** Git must not run in the folder once a command has: its config and hooks are then the command's. */
  private checkOutOf(source: CheckoutRequest['source']): CheckOut {
    return async ({ folders, marker }, signal, log) => {
      await log?.info(
        'ref' in source
          ? `Cloning repository: ${source.url} (branch: ${source.ref})`
          : `Checking out commit ${source.commit}`,
      );
      await Promise.all([folders.home, folders.temp, folders.readOnly].map((path) => mkdir(path)));
      const { commit } = await withRemotes(this.rules, this.sandbox, (access) =>
        this.checkouts.make({
          source,
          folder: folders.checkout,
          readOnlyFolder: this.sandbox.confined ? folders.readOnly : undefined,
          access,
          env: marker,
          signal,
          onSubmodule: (path, url) => log?.info(`Submodule ${oneLine(path)}: ${url}`),
        }),
      );
      await log?.info(
        `HEAD is now at ${commit}`,
        `Repository cloned. Current working directory: ${folders.checkout}`,
      );
      return commit;
    };
  }

  private async runCommand(
    { log, stop }: Run,
    folders: RunFolders,
    command: string,
  ): Promise<number> {
    const limit = Math.ceil(this.limits.maxOutput * 1024 ** 2);
    let room = limit;
    const refusals = new Set<string>();
    const exitCode = await runShell(this.sandbox, {
      command,
      folders,
      signal: stop.signal,
      onRefusal: (message) => {
        if (refusals.size < MAX_REFUSALS) refusals.add(message);
      },
      onOutput: async (chunk) => {
        if (room > 0) await log.write(chunk.subarray(0, room));
        room -= chunk.length;
        if (room >= 0 || stop.signal.aborted) return;
        stop.abort(
          new KitError(
            'OUTPUT_LIMIT',
            `The command printed more than ${formatBytes(limit)} and was stopped.`,
          ),
        );
      },
    });
    // At the end, where they stay in the tail that reports show.
    const hints = exitCode !== 0 && this.sandbox.confined ? sandboxHints(log.tail) : [];
    if (refusals.size + hints.length > 0) await log.info(...refusals, ...hints);
    stop.signal.throwIfAborted();
    return exitCode;
  }
}
