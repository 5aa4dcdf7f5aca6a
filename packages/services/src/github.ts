import { KitError } from '@jules-kit/core';
import {
  DEFAULT_GITHUB_API_URL,
  DEFAULT_GITHUB_SERVER_URL,
  type FoundCredentials,
  findCredentials,
  GitHub,
  type GitHubAddresses,
  type GitHubOptions,
  ghLogin,
  githubAddresses,
  loginHost,
} from '@jules-kit/pr/internal';
import type { ServiceContext } from './context.js';
import { addressFor } from './settings.js';

async function loginOfGh(
  addresses: GitHubAddresses,
  { env }: ServiceContext,
): Promise<FoundCredentials | undefined> {
  const host = loginHost(addresses);
  const token = host && (await ghLogin(host, env));
  return token ? { variable: 'the login of gh', credentials: { token } } : undefined;
}

/** The addresses, credentials and timings that are configured. */
export async function githubOptions(context: ServiceContext): Promise<GitHubOptions> {
  const { out } = context;
  const settings = await context.settings();
  const api = settings.find('GITHUB_API_URL');
  const server = settings.find('GITHUB_SERVER_URL');
  const addresses = githubAddresses({ apiUrl: api?.value, serverUrl: server?.value });
  const found =
    findCredentials((name) => settings.get(name)) ?? (await loginOfGh(addresses, context));
  if (found) {
    const { credentials, variable } = found;
    out.hide('token' in credentials ? credentials.token : credentials.privateKey);
    const key = settings.find(variable) ?? { name: variable };
    addressFor(api, DEFAULT_GITHUB_API_URL, key);
    addressFor(server, DEFAULT_GITHUB_SERVER_URL, key);
  }
  return {
    ...addresses,
    credentials: found?.credentials,
    timeoutMs: settings.integer('GITHUB_REQUEST_TIMEOUT_MS'),
    retries: settings.integer('GITHUB_RETRIES'),
    paceMs: settings.integer('GITHUB_PACE_MS'),
  };
}

/** GitHub with the configured credentials, or with none: public repositories need none to be read. */
export async function connectGitHubOptional(context: ServiceContext): Promise<GitHub> {
  return new GitHub({
    ...(await githubOptions(context)),
    onToken: (token) => context.out.hide(token),
    onRequest: context.onRequest,
  });
}

/** GitHub with the configured credentials. Having none is an error. */
export async function connectGitHub(context: ServiceContext): Promise<GitHub> {
  const github = await connectGitHubOptional(context);
  if (github.hasCredentials) return github;
  throw new KitError('AUTH_MISSING', 'No GitHub credentials are set.', {
    suggestion:
      'Set GITHUB_TOKEN, or run "gh auth login". An App needs GITHUB_APP_ID, GITHUB_APP_INSTALLATION_ID and GITHUB_APP_PRIVATE_KEY.',
  });
}
