import { messageOf } from '@jules-kit/core/internal';
import type { SimpleGit } from 'simple-git';
import { gitEnvironment } from './environment.js';
import { gitFailure } from './failure.js';
import { interrupted, withRetries } from './retries.js';

export interface PorcelainOptions {
  cwd: string;
  signal?: AbortSignal | undefined;
}

/**
 * Runs an everyday command in the user's checkout through simple-git, with the user's own settings.
 * A failure is a `KitError`, in which `command` names it.
 */
export async function porcelain<Value>(
  command: string,
  { cwd, signal }: PorcelainOptions,
  work: (git: SimpleGit) => Promise<Value>,
): Promise<Value> {
  const { simpleGit } = await import('simple-git');
  const env = gitEnvironment({ userConfig: true });
  try {
    const git = simpleGit({
      baseDir: cwd,
      abort: signal,
      // The same command typed by hand would use these settings too.
      allowEnvironment: Object.keys(env),
      allowConfig: ['*'],
      // By default, a command that fails without a message counts as a success.
      errors: (error, { exitCode }) =>
        error ?? (exitCode === 0 ? undefined : new Error(`exit code ${exitCode}`)),
    });
    return await work(git.env(env));
  } catch (error) {
    throw signal?.aborted ? interrupted() : gitFailure([command], messageOf(error));
  }
}

/** `git fetch` of only what `args` name, with the checkout's own credentials. */
export async function fetchInto(options: PorcelainOptions, args: string[]): Promise<void> {
  const flags = ['--no-tags', '--no-auto-gc', '--recurse-submodules=no'];
  const fetch = (): Promise<unknown> =>
    porcelain('fetch', options, (git) => git.fetch([...flags, ...args]));
  await withRetries(fetch, options.signal);
}
