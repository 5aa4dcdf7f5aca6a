import { unwrap } from '@jules-kit/core';
import { NO_SOURCE } from '@jules-kit/dispatch/internal';
import { type TokenAccess, TokenAccessHandler } from '@jules-kit/pr';
import { type Context, connectGitHub } from '@jules-kit/terminal';
import { taskDefaults } from '../services.js';
import { type Check, type Concern, check } from './check.js';

const FIXES: Record<TokenAccess['type'], string> = {
  classic: 'Use a token with the repo scope, of an account that may push.',
  'fine-grained': "Change the token's repositories and permissions in GitHub's developer settings.",
  installation: 'Add it to the App\'s permissions, or to the workflow\'s "permissions".',
};

function describe({ type, login, missing, unverified }: TokenAccess): string | Concern {
  const signedIn = login ? `Signed in as ${login} with a ${type} token.` : 'Signed in as an App.';
  if (missing.length > 0) {
    return { message: `${signedIn} Landing also needs ${missing.join(', ')}.`, fix: FIXES[type] };
  }
  return [
    signedIn,
    type === 'fine-grained' && 'It cannot see check runs of Apps other than Actions.',
    unverified.length > 0 && `GitHub does not show whether it has ${unverified.join(' and ')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** Only landing and conflict checks need GitHub, so a problem is a warning. */
export function githubCheck(context: Context): Promise<Check> {
  const probe = async (): Promise<string | Concern> => {
    const handler = new TokenAccessHandler(await connectGitHub(context));
    // Settings that cannot be read are another check's to report.
    const source = await taskDefaults(context).then(
      (defaults) => defaults.source,
      () => undefined,
    );
    const repo = source === NO_SOURCE ? undefined : source;
    return describe(unwrap(await handler.execute({ repo }, { signal: context.signal })));
  };
  const fix = 'Set GITHUB_TOKEN, or run "gh auth login".';
  return check('github', probe, { onError: 'warn', fix });
}
