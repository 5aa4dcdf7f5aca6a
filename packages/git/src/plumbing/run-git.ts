import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import {
  formatBytes,
  invalid,
  KitError,
  redactValues,
  systemCodeOf,
} from '@jules-kit/core/internal';
import { type GitSettings, gitEnvironment, secretsOf } from './environment.js';
import { commandOf, gitFailure } from './failure.js';
import { interrupted, withRetries } from './retries.js';

export interface GitOptions extends GitSettings {
  cwd?: string;
  input?: string | Uint8Array;
  /** Stops git. The call rejects with `ABORTED` once git has gone. */
  signal?: AbortSignal;
  /** Exit codes besides 0 that are answers, not failures. */
  allowExit?: readonly number[] | 'any';
  /** More output than this stops git, with `TOO_LARGE`. */
  maxBytes?: number;
}

export interface GitOutput {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

// Below the longest string that Node can make.
const MAX_OUTPUT_BYTES = 500 * 1024 * 1024;
const REMOTE_READS = ['fetch', 'clone', 'ls-remote'];

function startFailure(error: Error, cwd: string | undefined): Error {
  if (systemCodeOf(error) !== 'ENOENT') return error;
  if (cwd && !existsSync(cwd)) return invalid(`There is no folder ${cwd}.`);
  return new KitError('GIT_MISSING', 'git is not installed, or not on PATH.', {
    suggestion: 'Install git 2.39 or later.',
  });
}

/** Runs git without a shell or prompts. An exit code that was not allowed is a `KitError`. */
export function runGit(args: readonly string[], options: GitOptions = {}): Promise<GitOutput> {
  const run = (): Promise<GitOutput> => runOnce(args, options);
  return REMOTE_READS.includes(commandOf(args)) ? withRetries(run, options.signal) : run();
}

function runOnce(args: readonly string[], options: GitOptions): Promise<GitOutput> {
  const { cwd, signal, remote, allowExit = [], maxBytes = MAX_OUTPUT_BYTES } = options;
  return new Promise((resolve, reject) => {
    if (signal?.aborted) throw interrupted();
    const child = spawn('git', args, { cwd, env: gitEnvironment(options), windowsHide: true });
    const out: Buffer[] = [];
    const err: Buffer[] = [];
    let size = 0;
    let failure: Error | undefined;
    const stop = (reason: Error): void => {
      failure ??= reason;
      child.kill();
      // A transport helper can outlive git and keep these open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const abort = (): void => stop(interrupted());
    signal?.addEventListener('abort', abort, { once: true });
    child.stdout.on('data', (chunk: Buffer) => {
      out.push(chunk);
      size += chunk.length;
      if (size <= maxBytes) return;
      stop(new KitError('TOO_LARGE', `git printed more than ${formatBytes(maxBytes)}.`));
    });
    child.stderr.on('data', (chunk: Buffer) => err.push(chunk));
    // Git may exit before it has read everything; its exit code tells why.
    child.stdin.on('error', () => {}).end(options.input);
    child.on('error', (error) => {
      failure ??= startFailure(error, cwd);
    });
    child.on('close', (exitCode, killedBy) => {
      signal?.removeEventListener('abort', abort);
      const stderr = redactValues(Buffer.concat(err).toString(), secretsOf(remote));
      if (failure) reject(failure);
      else if (exitCode === null) reject(gitFailure(args, `stopped by ${killedBy}`, remote));
      else if (exitCode === 0 || allowExit === 'any' || allowExit.includes(exitCode)) {
        resolve({ exitCode, stdout: Buffer.concat(out), stderr });
      } else reject(gitFailure(args, stderr, remote));
    });
  });
}

/** What git prints, as text without the final newline. */
export async function gitText(args: readonly string[], options?: GitOptions): Promise<string> {
  return (await runGit(args, options)).stdout.toString().replace(/\n$/, '');
}

/** The fields of a command that was given `-z`. */
export async function gitFields(args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await runGit(args, options)).stdout.toString().split('\0').slice(0, -1);
}
