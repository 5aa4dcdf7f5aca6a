import { readFileSync } from 'node:fs';
import { type Environment, invalid, messageOf, oneLine, validate } from '@jules-kit/core/internal';
import type * as z from 'zod';
import { confinedSandbox } from './bubblewrap/confined.js';
import { findProgram, orAbsent, requireMounts } from './paths.js';
import { SandboxSchema } from './schema.js';
import { readUserSettings } from './settings/user-settings.js';
import type { Sandbox } from './types.js';
import { type Machine, unavailable } from './unavailable.js';
import { unconfinedSandbox } from './unconfined.js';

export type SandboxOptions = z.input<typeof SandboxSchema> & {
  /** How the user turns the sandbox off, for the error where it does not work. */
  optOut?: string;
};

const thisMachine = (): Machine => ({
  platform: process.platform,
  read: (path) => orAbsent(() => readFileSync(path, 'utf8').trim()),
});

/**
 * The sandbox rule: processes run under bubblewrap, and where that does not work this throws,
 * unless `sandbox` is false. `env` is the caller's environment, of which they get very little.
 */
export async function openSandbox(
  env: Environment,
  { optOut = '--no-sandbox', ...given }: SandboxOptions = {},
): Promise<Sandbox> {
  const options = validate(SandboxSchema, given);
  const unset = options.env.find((name) => env[name] === undefined);
  if (unset)
    throw invalid(`${unset} is not set, so it cannot be passed to commands.`, 'Export it first.');
  requireMounts(options.mount);
  const user = await readUserSettings(env, options.env);
  if (!options.sandbox) return unconfinedSandbox(user);

  const bwrap = process.platform === 'linux' ? findProgram('bwrap', user.path) : undefined;
  if (!bwrap) throw unavailable(undefined, optOut, thisMachine());
  const sandbox = confinedSandbox(bwrap, user, options);
  try {
    await sandbox.check();
  } catch (error) {
    // The first line repeats the arguments.
    const failure = oneLine(messageOf(error).replace(/^Command failed.*\n/, ''), 300);
    throw unavailable(failure || 'bubblewrap failed', optOut, thisMachine());
  }
  return sandbox;
}
