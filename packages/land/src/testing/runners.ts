import { hostname } from 'node:os';
import { digest, isKitError, unwrap } from '@jules-kit/core/internal';
import {
  chainCommands,
  type RemoteRunHandler,
  type RunCommandHandler,
  type RunOutcome,
} from '@jules-kit/endpoint-runner/internal';
import type { CachedRepository } from '@jules-kit/git';
import type { HostedRepository } from '@jules-kit/merge-conflict';

export interface TestJob {
  host: HostedRepository;
  /** The clone that holds `commit`, which is on no branch. */
  git: CachedRepository;
  commit: string;
  /** The commit of the base branch that `commit` builds on, which no pull request has a say in. */
  base: string;
  /** Prepares a fresh checkout. */
  setup?: string;
  test: string;
  /** `setup` and then `test`, as one shell command. */
  command: string;
  /** The pull requests that `commit` adds to the base. */
  pulls?: number[];
  /** The names of the checks that have run on those. */
  checks?: string[];
  /** Names the lock that this landing holds. No other job on this machine has it meanwhile. */
  lockPath: string;
  /** Takes the output as it comes. Without that, only the end of the log can be quoted. */
  onOutput?: (chunk: Buffer) => void;
  /** Ends this job. Default: the signal of `host`. */
  signal?: AbortSignal;
}

/** Where test commands run. */
export interface TestRunner {
  /** Results are remembered under this, so it should cover whatever can change them. */
  readonly key: string;
  /** How many jobs it takes at once. Default: 1. */
  readonly jobs?: number;
  /** It pushes what it tests to a branch of the repository. */
  readonly pushes?: boolean;
  /** Said when the base fails: what the runner may have to do with that. */
  readonly advice?: string;
  run(job: TestJob): Promise<RunOutcome>;
}

export interface TestRunnerOptions {
  key?: string;
}

const SANDBOX_ADVICE =
  'It also runs in the sandbox, which hides your home folder, variables and local network: see --mount, --env and --allow-host, or compare with --no-sandbox.';

/** Runs tests on this machine, in the handler's sandbox. */
export function localTests(
  handler: RunCommandHandler,
  { key = 'local' }: TestRunnerOptions = {},
): TestRunner {
  return {
    key,
    advice: handler.sandbox.confined ? SANDBOX_ADVICE : undefined,
    run: async ({
      host,
      git,
      commit,
      base,
      setup,
      test,
      command,
      onOutput,
      signal = host.signal,
    }) => {
      await git.fetchTags();
      await git.complete(commit);
      // A runner that wraps this one may have replaced the command.
      const isAsGiven = command === chainCommands(setup, test);
      if (isAsGiven) await git.complete(base);
      const steps = isAsGiven ? { base, setup, command: test } : { command };
      const job = { gitDir: git.path, origin: git.remote.url, commit, ...steps };
      return unwrap(await handler.execute(job, { signal, onOutput }));
    },
  };
}

/** Runs tests on a remote runner, which reads the commit from a temporary branch. */
export function remoteTests(
  handler: RemoteRunHandler,
  { key = 'remote', timeout }: TestRunnerOptions & { timeout?: number } = {},
): TestRunner {
  return {
    key,
    pushes: true,
    run: async ({ host, git, commit, command, lockPath, onOutput, signal = host.signal }) => {
      // The name is the same each time, so a branch that a killed process left is found again.
      const branch = `jules-kit/test-${digest(hostname(), lockPath).slice(0, 12)}`;
      const job = { repo: git.remote.url, branch: commit, command, timeout };
      const run = (): Promise<RunOutcome> =>
        git.withRemoteBranch(branch, commit, async () =>
          unwrap(await handler.execute(job, { signal, onOutput })),
        );
      try {
        return await run();
      } catch (error) {
        if (!isKitError(error, 'BRANCH_EXISTS')) throw error;
      }
      await (await host.api()).deleteBranch(branch);
      return run();
    },
  };
}
