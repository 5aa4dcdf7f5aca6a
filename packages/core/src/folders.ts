import { isAbsolute, join } from 'node:path';
import envPaths from 'env-paths';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface UserFolders {
  config: string;
  cache: string;
  state: string;
}

const NAME = 'jules-kit';

/** The platform's folders for this user. XDG variables in `env` hold on every platform. */
export function userFolders(env: Environment = {}): UserFolders {
  const platform = envPaths(NAME, { suffix: '' });
  const choose = (xdg: string | undefined, fallback: string): string =>
    xdg && isAbsolute(xdg) ? join(xdg, NAME) : fallback;
  return {
    config: choose(env.XDG_CONFIG_HOME, platform.config),
    cache: choose(env.XDG_CACHE_HOME, platform.cache),
    // env-paths gives the XDG state folder as `log`; elsewhere log folders get cleaned out.
    state: choose(env.XDG_STATE_HOME, process.platform === 'linux' ? platform.log : platform.data),
  };
}
