import { execFile } from 'node:child_process';
import { homedir, tmpdir } from 'node:os';
import { delimiter, isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import {
  type Environment,
  invalid,
  type KitError,
  messageOf,
  oneLine,
  userFolders,
  validate,
} from '@jules-kit/core';
import type * as z from 'zod';
import type { Launch } from '../process/run-process.js';
import { mountAccount } from './account.js';
import { planMounts } from './mounts.js';
import { findProgram, realPaths } from './paths.js';
import { SandboxSchema } from './schema.js';
import { findManagers } from './toolchains.js';

export const NO_SANDBOX_WARNING =
  'Without the sandbox, a command can read and change all of your files, keys included, and see and stop your processes.';

export interface RunFolders {
  checkout: string;
  home: string;
  temp: string;
  /** A confined command must be able to read it and not to write to it: it links to the mirrors. */
  readOnly: string;
}

/** How commands are started on this machine. */
export interface Sandbox {
  /** False when the owner turned the sandbox off. Commands still get a clean environment. */
  readonly confined: boolean;
  launch(command: string, folders: RunFolders): Launch;
}

const HARMLESS_VARIABLES = [
  'LANG',
  'LC_ALL',
  'TZ',
  'USER',
  'LOGNAME',
  'JAVA_HOME',
  'PYENV_VERSION',
  'RBENV_VERSION',
  // Windows programs do not start without these.
  'SystemRoot',
  'SystemDrive',
  'ComSpec',
  'PATHEXT',
];

const CONFINEMENT = [
  '--unshare-all',
  '--share-net',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
  '--proc',
  '/proc',
  '--dev',
  '/dev',
];

function pick(env: Environment, names: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    names.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
  );
}

function unavailable(why: string): KitError {
  return invalid(
    `Commands cannot be sandboxed: ${why}.`,
    `On Linux, install bubblewrap and allow it to make user namespaces. Or pass --no-sandbox. ${NO_SANDBOX_WARNING}`,
  );
}

function unconfined(shell: string, variables: Record<string, string>): Sandbox {
  return {
    confined: false,
    launch: (command, { checkout: cwd, home, temp }) => {
      const env = { HOME: home, TMPDIR: temp, ...variables };
      if (process.platform !== 'win32')
        return { file: shell, args: ['-c', `exec 2>&1; ${command}`], cwd, env };
      const profile = {
        USERPROFILE: home,
        APPDATA: home,
        LOCALAPPDATA: home,
        TEMP: temp,
        TMP: temp,
      };
      const file = variables.ComSpec ?? 'cmd.exe';
      return { file, args: ['/d', '/s', '/c', `"${command}"`], cwd, env: { ...profile, ...env } };
    },
  };
}

/**
 * The sandbox rule: commands run under bubblewrap, and where that does not work this throws,
 * unless `sandbox` is false. `env` is the runner's environment, of which commands get very little.
 */
export async function openSandbox(
  env: Environment,
  options: z.input<typeof SandboxSchema> = {},
): Promise<Sandbox> {
  const settings = validate(SandboxSchema, options);
  const unset = settings.env.find((name) => env[name] === undefined);
  if (unset)
    throw invalid(`${unset} is not set, so it cannot be passed to commands.`, 'Export it first.');
  const missing = settings.mount.find((mount) => realPaths([mount]).length === 0);
  if (missing) throw invalid(`${missing} does not exist, so it cannot be mounted.`);

  // A relative entry would find programs in the checkout.
  const path = [
    ...new Set(realPaths((env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute))),
  ];
  const [home = homedir()] = realPaths([env.HOME, homedir()]);
  const managers = findManagers(path, home, env);
  const variables = {
    LANG: 'C.UTF-8',
    ...pick(env, HARMLESS_VARIABLES),
    ...managers.variables,
    PATH: path.join(delimiter),
    CI: 'true',
    ...pick(env, settings.env),
  };
  const shell = findProgram('bash', path) ?? '/bin/sh';
  if (!settings.sandbox) return unconfined(shell, variables);

  const bwrap = findProgram('bwrap', path);
  if (!bwrap) throw unavailable('bubblewrap (bwrap) is not on PATH');
  const hidden = realPaths([
    home,
    process.cwd(),
    tmpdir(),
    '/tmp',
    ...Object.values(userFolders(env)),
  ]);
  const mounts = planMounts({
    path,
    home,
    hidden,
    managers: managers.paths,
    extra: realPaths(settings.mount),
  });
  try {
    await promisify(execFile)(bwrap, [...CONFINEMENT, ...mounts([]), '--', shell, '-c', ':'], {
      env: variables,
    });
  } catch (error) {
    // The first line repeats the arguments.
    throw unavailable(
      oneLine(messageOf(error).replace(/^Command failed.*\n/, '')) || 'bubblewrap failed',
    );
  }
  return {
    confined: true,
    launch: (command, { checkout, home: ownHome, temp, readOnly }) => ({
      file: bwrap,
      args: [
        ...CONFINEMENT,
        // First, so that they cover nothing that is mounted under them.
        ...['/tmp', '/var/tmp'].flatMap((folder) => ['--bind', temp, folder]),
        ...mounts([
          ...[checkout, ownHome].flatMap((folder) => ['--bind', folder, folder]),
          '--ro-bind',
          readOnly,
          readOnly,
          ...mountAccount(ownHome, shell, readOnly),
        ]),
        '--chdir',
        checkout,
        '--json-status-fd',
        '3',
        '--',
        shell,
        '-c',
        command,
      ],
      cwd: checkout,
      env: { HOME: ownHome, TMPDIR: '/tmp', ...variables },
      reportsStatus: true,
    }),
  };
}
