import {
  type ErrorCode,
  KitError,
  type KitErrorOptions,
  oneLine,
  redact,
} from '@jules-kit/core/internal';
import { type GitRemote, secretsOf } from './environment.js';

interface Cause extends KitErrorOptions {
  pattern: RegExp;
  code: ErrorCode;
}

// The first match wins: a failed lazy fetch prints its real cause before a general one.
const CAUSES: Cause[] = [
  {
    pattern: /returned error: 429/,
    code: 'RATE_LIMITED',
    recoverable: true,
    suggestion: 'Try again in a minute.',
  },
  {
    pattern:
      /Authentication failed|could not read (?:Username|Password)|returned error: 40[13]|Permission denied \(publickey/,
    code: 'AUTH_FAILED',
    suggestion: "Set GITHUB_TOKEN to a token with access to the repository's contents.",
  },
  {
    pattern:
      /[Rr]epository (?:'.*' )?(?:not found|does not exist)|returned error: 404|does not appear to be a git repository/,
    code: 'NOT_FOUND',
    suggestion: 'Check the name. A private repository also needs a token that can read it.',
  },
  {
    pattern: /couldn't find remote ref|not our ref|unadvertised object|no such remote ref/,
    code: 'REF_NOT_FOUND',
    suggestion: 'Check that the branch or commit has been pushed.',
  },
  {
    pattern:
      /returned error: 5\d\d|Internal Server Error|fatal error in commit_refs|\[remote rejected\].* \(failure\)/,
    code: 'SERVER_ERROR',
    recoverable: true,
    suggestion: 'Try again in a minute.',
  },
  {
    pattern:
      /unable to access 'http|Could not resolve host|RPC failed|early EOF|remote end hung up|\[remote failure\]|ssh: connect to host|Connection (?:reset|closed) by/,
    code: 'NETWORK_ERROR',
    recoverable: true,
    suggestion: 'Check the network, the proxy settings and GITHUB_SERVER_URL, then try again.',
  },
  {
    pattern: /info\/refs not valid|invalid server response|bad line length character/,
    code: 'SERVER_ERROR',
    recoverable: true,
    suggestion: 'A web page may have answered. Check GITHUB_SERVER_URL, and any proxy on the way.',
  },
  {
    pattern: /not a git repository/,
    code: 'NOT_A_REPOSITORY',
    suggestion: 'Run this inside a git repository.',
  },
  {
    pattern: /No space left on device/,
    code: 'WRITE_FAILED',
    recoverable: true,
    suggestion: 'Free some disk space.',
  },
  {
    pattern: /usage: git merge-tree/,
    code: 'GIT_TOO_OLD',
    suggestion: 'Install git 2.39 or later.',
  },
];

export function commandOf(args: readonly string[]): string {
  return args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? 'command';
}

/** The error for a git command that failed, from what it printed. */
export function gitFailure(args: readonly string[], stderr: string, remote?: GitRemote): KitError {
  const cause = CAUSES.find(({ pattern }) => pattern.test(stderr));
  const lines = redact(stderr, secretsOf(remote)).split('\n');
  const said = oneLine(lines.filter((line) => !line.startsWith('hint:')).join(' '), 600);
  const code = cause?.code ?? 'GIT_FAILED';
  return new KitError(
    code === 'AUTH_FAILED' && !remote?.token ? 'AUTH_MISSING' : code,
    `git ${commandOf(args)} failed${said ? `: ${said}` : '.'}`,
    cause,
  );
}
