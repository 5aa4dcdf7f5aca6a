import { existsSync, lstatSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, isWithin, modeOf, outermost, realPaths } from './paths.js';
import { toolchainPaths } from './toolchains.js';

const SYSTEM = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/libx32',
  '/etc',
  '/nix/store',
  '/sys/devices/system/cpu',
];
const READABLE_BY_ALL = 0o004;

export interface MountPlan {
  /** The real folders on `PATH`. */
  path: readonly string[];
  home: string;
  /** Never shown whole, even when on `PATH` or inside a system folder. */
  hidden: readonly string[];
  /** What version managers need. */
  managers: readonly string[];
  /** Shown because the owner said so. */
  extra: readonly string[];
}

const isSystem = (path: string): boolean => SYSTEM.some((folder) => isWithin(path, folder));

/** What not every user may read, such as `/etc/shadow`, which a server run by root could. */
function privateEntries(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    if (entry.isSymbolicLink()) return [];
    const path = join(folder, entry.name);
    const mode = modeOf(path);
    if (mode !== undefined && !(mode & READABLE_BY_ALL)) return [path];
    return entry.isDirectory() ? privateEntries(path) : [];
  });
}

/** Gives the bubblewrap arguments for all that a command sees, around those for its own folders. */
export function planMounts(plan: MountPlan): (own: string[]) => string[] {
  const { path, home, hidden, managers, extra } = plan;
  const system = SYSTEM.filter(existsSync).flatMap((folder) =>
    lstatSync(folder).isSymbolicLink()
      ? ['--symlink', readlinkSync(folder), folder]
      : ['--ro-bind', folder, folder],
  );
  // An image may keep the home or the project in a place like /usr/src/app.
  const covered = hidden.filter(
    (folder) =>
      isSystem(folder) &&
      !SYSTEM.includes(folder) &&
      folder !== '/usr/local' &&
      !path.includes(folder),
  );
  const masked = outermost([...covered, ...privateEntries('/etc')]);
  const isShown = (entry: string): boolean =>
    isSystem(entry) && !covered.some((folder) => isWithin(entry, folder));
  const revealsNothing = (entry: string): boolean =>
    realPaths([entry]).some((real) => !hidden.some((folder) => isWithin(folder, real)));
  // systemd-resolved keeps the real resolv.conf under /run.
  const needed = [
    ...toolchainPaths(path, home, isShown),
    ...managers,
    ...realPaths(['/etc/resolv.conf']),
  ];
  const shown = outermost([
    ...needed.filter((entry) => !isShown(entry) && revealsNothing(entry)),
    ...extra,
  ]);
  // Files come and go while the server runs, and bubblewrap cannot cover one that has gone.
  return (own) => {
    const present = masked.filter(existsSync);
    const folders = present.filter((entry) => statSync(entry).isDirectory());
    const files = present.filter((entry) => !folders.includes(entry));
    return [
      ...system,
      ...files.flatMap((file) => ['--ro-bind', '/dev/null', file]),
      ...folders.flatMap((folder) => ['--tmpfs', folder]),
      ...shown.flatMap((entry) => ['--ro-bind-try', entry, entry]),
      ...own,
      ...[...folders, '/'].flatMap((folder) => ['--remount-ro', folder]),
    ];
  };
}
