import { describeOrigin, findJulesKey, type Settings } from '@jules-kit/terminal';

export interface KeyOrigin {
  profile: string;
  /** The file that holds the key. Null when it comes from the environment, or there is none. */
  envFile: string | null;
  /** The same in words, or undefined without a key. */
  source?: string;
}

export function keyOrigin(settings: Settings): KeyOrigin {
  const key = findJulesKey(settings);
  return {
    profile: settings.profile?.name ?? '[default]',
    envFile: key?.path ?? null,
    source: key && describeOrigin(key),
  };
}
