import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { digest } from '@jules-kit/core/internal';
import type * as z from 'zod';
import { Network } from '../network/network.js';
import { realPaths } from '../paths.js';
import { checkRequest, startProcess } from '../process/start-process.js';
import type { SandboxSchema } from '../schema.js';
import { mirrorFiles } from '../settings/mirrors.js';
import type { UserSettings } from '../settings/user-settings.js';
import type { Sandbox } from '../types.js';
import { accountFiles, chooseAccount, withFirstLine } from './account.js';
import { confine } from './confinement.js';
import { inheritedDescriptors } from './inherited.js';
import { planMounts } from './mounts.js';

const ISOLATION = [
  '--unshare-all',
  '--unshare-user',
  '--die-with-parent',
  '--cap-drop',
  'ALL',
  '--proc',
  '/proc',
  '--dev',
  '/dev',
];
const SETTINGS_FOLDER = '/run/sandbox';

/** Starts processes under bubblewrap. `check` throws where that does not work. */
export function confinedSandbox(
  bwrap: string,
  user: UserSettings,
  options: z.output<typeof SandboxSchema>,
): Sandbox & { check(): Promise<unknown> } {
  const { path, home, shell } = user;
  const account = chooseAccount();
  const isolation = [...ISOLATION, '--uid', String(account.uid), '--gid', String(account.gid)];
  const mounts = planMounts({
    path,
    home,
    hidden: realPaths([home, process.cwd(), tmpdir(), '/tmp', ...user.folders]),
    needed: user.paths,
    extra: options.mount,
  });
  const inherited = inheritedDescriptors();
  const network = new Network(options.allowHost, user);
  const settings = mirrorFiles(network.mirrors).map((file) => ({
    ...file,
    path: `${SETTINGS_FOLDER}/${file.name}`,
  }));
  const variables = network.withProxyVariables({
    TMPDIR: '/tmp',
    ...user.variables,
    USER: account.name,
    LOGNAME: account.name,
    ...network.mirrors.variables,
    ...Object.fromEntries(settings.map((file) => [file.variable, file.path])),
    ...user.passed,
  });
  const sharedFiles = {
    ...Object.fromEntries(settings.map((file) => [file.path, file.text])),
    ...(network.hostLines && withFirstLine('/etc/hosts', network.hostLines)),
  };

  return {
    confined: true,
    fingerprint: digest(
      user.variables,
      user.passed,
      user.mirrors,
      options.mount,
      options.allowHost,
    ),
    shell: (command) => [shell, '-c', command],
    openService: async (onConnection) => network.openService(onConnection),
    openProxy: (onRefusal) => network.openProxy(onRefusal),
    check: () =>
      promisify(execFile)(bwrap, [...isolation, ...mounts(), '--', '/bin/sh', '-c', ':'], {
        env: {},
      }),
    async start(request) {
      checkRequest(request);
      const { folders } = request;
      const env = Object.entries({ HOME: folders.home, ...variables, ...request.env });
      const confinement = confine({
        bwrap,
        inherited,
        files: { ...sharedFiles, ...accountFiles(account, folders.home, shell) },
        listeners: network.listenersFor(request),
        options: (fileMounts) => [
          ...isolation,
          ...mounts(request, fileMounts),
          '--chdir',
          folders.checkout,
          ...env.flatMap(([name, value]) => (value === undefined ? [] : ['--setenv', name, value])),
        ],
      });
      return startProcess(request, { env: {}, confinement });
    },
  };
}
