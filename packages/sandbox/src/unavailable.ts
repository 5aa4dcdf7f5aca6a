import { invalid, type KitError } from '@jules-kit/core/internal';

export const NO_SANDBOX_WARNING =
  'Without the sandbox, a command can read and change all of your files, keys included, see and stop your processes, and reach your local network.';

const INSTALL =
  'Install it: `sudo apt install bubblewrap`, `sudo dnf install bubblewrap` or `sudo pacman -S bubblewrap`.';
const APPARMOR =
  'AppArmor stops it from making user namespaces, as on Ubuntu 24.04. Load its profile: `sudo apt install apparmor-profiles && sudo install -m 644 /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/ && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict`. On a throwaway machine, such as a CI runner, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0` is enough.';
const CONTAINER =
  'This container does not allow the namespaces that it needs. Run on the host, or start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`.';
const LINUX = 'Use Linux, which on Windows can be WSL 2 and on macOS a virtual machine.';

/** What bubblewrap says when it has a user namespace and no rights in it. */
const NO_RIGHTS = /setting up uid map|RTM_NEWADDR/;

/** What the remedy depends on. */
export interface Machine {
  platform: string;
  /** The trimmed text of a file, or undefined where there is none. */
  read(path: string): string | undefined;
}

function remedyFor(failure: string, machine: Machine): string {
  const setting = (name: string): string | undefined => machine.read(`/proc/sys/${name}`);
  if (setting('user/max_user_namespaces') === '0') {
    return 'User namespaces are turned off. Turn them on with `sudo sysctl user.max_user_namespaces=15000`.';
  }
  if (setting('kernel/unprivileged_userns_clone') === '0') {
    return 'User namespaces are turned off. Turn them on with `sudo sysctl kernel.unprivileged_userns_clone=1`.';
  }
  const restricted = setting('kernel/apparmor_restrict_unprivileged_userns') === '1';
  if (restricted && NO_RIGHTS.test(failure)) return APPARMOR;
  if (['/.dockerenv', '/run/.containerenv'].some((path) => machine.read(path) !== undefined)) {
    return CONTAINER;
  }
  return restricted ? APPARMOR : 'Allow bubblewrap to make user namespaces and to mount /proc.';
}

/** Why there is no sandbox, and the remedy. `failure` is what bubblewrap said, if there is one. */
export function unavailable(
  failure: string | undefined,
  optOut: string,
  machine: Machine,
): KitError {
  const error = (why: string, remedy: string): KitError =>
    invalid(
      `Commands cannot be sandboxed: ${why}.`,
      `${remedy} To do without the sandbox, use ${optOut}. ${NO_SANDBOX_WARNING}`,
    );
  if (machine.platform !== 'linux') return error('bubblewrap exists only on Linux', LINUX);
  if (failure === undefined) return error('bubblewrap (bwrap) is not on PATH', INSTALL);
  return error(failure.replace(/\.$/, ''), remedyFor(failure, machine));
}
