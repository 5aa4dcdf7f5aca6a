import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { type Environment, headerSecret, invalid } from '@jules-kit/core/internal';

export interface AppCredentials {
  appId: string;
  installationId: string;
  /** In PEM form. */
  privateKey: string;
}

export type GitHubCredentials = { token: string } | AppCredentials;

export interface FoundCredentials {
  credentials: GitHubCredentials;
  /** The variable that holds the secret. */
  variable: string;
}

type Lookup = (variable: string) => string | undefined;

const ENCODED_KEY = 'GITHUB_APP_PRIVATE_KEY_BASE64';
const GH_TIMEOUT_MS = 10_000;

function appCredentials(lookup: Lookup): FoundCredentials | undefined {
  const appId = lookup('GITHUB_APP_ID');
  const installationId = lookup('GITHUB_APP_INSTALLATION_ID');
  const variable = lookup(ENCODED_KEY) ? ENCODED_KEY : 'GITHUB_APP_PRIVATE_KEY';
  const key = lookup(variable);
  if (!appId || !installationId || !key) return undefined;
  if (!/^\d+$/.test(installationId)) throw invalid('GITHUB_APP_INSTALLATION_ID must be a number.');
  const privateKey = variable === ENCODED_KEY ? Buffer.from(key, 'base64').toString() : key;
  return { variable, credentials: { appId, installationId, privateKey } };
}

/** The App when its three variables are all set, else `GITHUB_TOKEN`, else `GH_TOKEN`. */
export function findCredentials(lookup: Lookup): FoundCredentials | undefined {
  const app = appCredentials(lookup);
  if (app) return app;
  for (const variable of ['GITHUB_TOKEN', 'GH_TOKEN']) {
    const value = lookup(variable);
    if (value) return { variable, credentials: { token: headerSecret(value, variable) } };
  }
  return undefined;
}

/** The token that `gh` holds for exactly this host, if it is installed and logged in. */
export async function ghLogin(host: string, env: Environment): Promise<string | undefined> {
  try {
    const { stdout } = await promisify(execFile)('gh', ['auth', 'token', '--hostname', host], {
      env,
      timeout: GH_TIMEOUT_MS,
      windowsHide: true,
    });
    return headerSecret(stdout, 'The login of gh');
  } catch {
    return undefined;
  }
}
