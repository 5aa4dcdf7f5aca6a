import type { GitOptions } from '../plumbing/run-git.js';
import type { CheckoutRequest, RemoteAccess } from './types.js';

const NOWHERE = '/dev/null';

/**
 * Someone else chooses the URL, so git must not find the user's credential helpers, `.netrc`,
 * URL rewrites or filters, and may use one transport only.
 */
export function isolated(
  request: Pick<CheckoutRequest, 'env' | 'signal'>,
  remote?: RemoteAccess,
): GitOptions {
  const scheme = remote && /^https?(?=:)/.exec(remote.url)?.[0];
  return {
    remote,
    signal: request.signal,
    env: {
      ...request.env,
      HOME: NOWHERE,
      NETRC: undefined,
      XDG_CONFIG_HOME: undefined,
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_GLOBAL: NOWHERE,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ALLOW_PROTOCOL: scheme ?? 'file',
      ...(remote?.proxy && { NO_PROXY: undefined, no_proxy: undefined }),
    },
    config: {
      'http.followRedirects': remote?.followRedirects ? 'initial' : 'false',
      ...(remote?.proxy && { 'http.proxy': remote.proxy }),
      'checkout.workers': '0',
      // Every checkout links or copies each file of objects, so a few packs beat many loose ones.
      'fetch.unpackLimit': '1',
    },
  };
}
