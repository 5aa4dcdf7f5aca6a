import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  type Environment,
  isolated,
  KitError,
  oneLine,
  redact,
  withLock,
} from '@jules-kit/core/internal';
import { findPrograms } from './find-program.js';
import { type AgentPackage, installedProgram } from './packages.js';

export interface InstallOptions {
  /** The user's environment: npm takes its registry, proxy and certificates from it. */
  env: Environment;
  signal?: AbortSignal;
  onProgress?(this: void, text: string): void;
}

const INSTALL_MS = 30 * 60_000;
const PROGRESS_MS = 10_000;

// Each overrides what a user's own npm settings might say.
const NPM_ARGUMENTS = [
  'install',
  '--ignore-scripts',
  '--include=optional',
  '--install-strategy=hoisted',
  '--no-global',
  '--no-dry-run',
  '--no-engine-strict',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--loglevel=error',
];

function installFailed({ name, version }: AgentPackage, why: string): KitError {
  return new KitError('AGENT_UNAVAILABLE', `Cannot install ${name} ${version}: ${why}`, {
    recoverable: true,
    suggestion: `Check that "npm view ${name}@${version}" works and that the disk has room.`,
  });
}

async function runNpm(
  wanted: AgentPackage,
  folder: string,
  { env, signal }: InstallOptions,
): Promise<void> {
  const [npm] = await findPrograms('npm', env);
  if (!npm) throw installFailed(wanted, 'npm is not on PATH.');
  const dependencies = { [wanted.name]: wanted.version, ...wanted.pins };
  await writeFile(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies }));
  // On Windows, npm is a batch file, which only a shell can start.
  const [file, ...script] =
    process.platform === 'win32'
      ? [process.execPath, join(dirname(npm), 'node_modules/npm/bin/npm-cli.js')]
      : [npm];
  const args = [...script, ...NPM_ARGUMENTS, '--prefix', folder];
  const options = { cwd: folder, env, signal, timeout: INSTALL_MS, killSignal: 'SIGKILL' as const };
  const problem = await new Promise<string | undefined>((resolve) => {
    execFile(file, args, options, (error, _, stderr) =>
      resolve(error ? stderr.replace(/^npm (?:error|ERR!)/gm, '') || error.message : undefined),
    );
  });
  signal?.throwIfAborted();
  if (problem) throw installFailed(wanted, oneLine(redact(problem), 500));
  if (!installedProgram(wanted, folder)) {
    throw installFailed(wanted, `npm fetched no build for ${process.platform}-${process.arch}.`);
  }
}

/** Installs beside `folder` and then renames, so that a kill leaves it whole or absent. */
async function installWhole(
  wanted: AgentPackage,
  folder: string,
  options: InstallOptions,
): Promise<void> {
  const partial = `${folder}.partial`;
  const remove = (path: string): Promise<void> =>
    rm(path, { recursive: true, force: true, maxRetries: 5 });
  await remove(partial);
  await mkdir(partial);
  try {
    // A new name, because the npm of a killed install may still be writing to the old one.
    const staging = await mkdtemp(join(partial, 'npm-'));
    await runNpm(wanted, staging, options);
    await remove(folder);
    await rename(staging, folder);
  } finally {
    await remove(partial);
  }
}

/** Resolves to the package's program. `label` is what progress calls it. */
export async function npmInstall(
  wanted: AgentPackage,
  folder: string,
  label: string,
  options: InstallOptions,
): Promise<string> {
  const { signal } = options;
  const onProgress = isolated(options.onProgress);
  onProgress?.(`Installing ${label} from npm, once (about ${wanted.megabytes} MB).`);
  const ticker = setInterval(() => onProgress?.(`Still installing ${label}.`), PROGRESS_MS);
  try {
    const install = async (): Promise<string | undefined> => {
      if (!installedProgram(wanted, folder)) await installWhole(wanted, folder, options);
      return installedProgram(wanted, folder);
    };
    const program = await withLock(folder, install, { signal, waitMs: INSTALL_MS });
    if (!program) throw installFailed(wanted, `${folder} was removed meanwhile.`);
    onProgress?.(`Installed ${label}.`);
    return program;
  } finally {
    clearInterval(ticker);
  }
}
