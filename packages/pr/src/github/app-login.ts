import { isKitError, KitError, recode } from '@jules-kit/core/internal';
import { createAppAuth } from '@octokit/auth-app';
import type { AppCredentials } from './credentials.js';
import { createOctokit, type RequestSettings } from './octokit.js';

/** Gives the installation's token, and a new one when that is about to expire. */
export function appLogin(
  app: AppCredentials,
  apiUrl: string,
  settings: RequestSettings,
): () => Promise<string> {
  const { request } = createOctokit(apiUrl, async () => undefined, settings);
  const auth = createAppAuth({ ...app, installationId: Number(app.installationId), request });
  return async () => {
    try {
      return (await auth({ type: 'installation' })).token;
    } catch (error) {
      const suggestion =
        "Check GITHUB_APP_ID, GITHUB_APP_INSTALLATION_ID and the App's private key.";
      if (!isKitError(error)) {
        throw new KitError('AUTH_FAILED', "The GitHub App's key is not an RSA key in PEM form.", {
          suggestion,
        });
      }
      if (error.recoverable) throw error;
      throw recode(error, 'AUTH_FAILED', 'The GitHub App could not sign in. ', { suggestion });
    }
  };
}
