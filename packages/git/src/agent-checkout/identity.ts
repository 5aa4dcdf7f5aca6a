import type { Environment } from '@jules-kit/core';
import { gitText } from '../plumbing/run-git.js';
import type { Identity } from './types.js';

const FALLBACK_IDENTITY: Identity = { name: 'jules-kit', email: 'jules-kit@users.noreply.invalid' };

/** The name and address in the git settings of the user whose environment this is. */
export async function userIdentity(env?: Environment): Promise<Identity> {
  const { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = env ?? {};
  const variables = env && { HOME, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL };
  const options = { env: variables, allowExit: 'any' } as const;
  const [name, email] = await Promise.all(
    ['user.name', 'user.email'].map((key) =>
      gitText(['config', '--global', '--includes', '--get', key], options),
    ),
  );
  return name && email ? { name, email } : FALLBACK_IDENTITY;
}

export function identityVariables({ name, email }: Identity): Record<string, string> {
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}
