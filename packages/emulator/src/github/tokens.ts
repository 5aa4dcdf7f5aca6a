import type { Repository } from '../git/repository.js';
import type { Incoming } from '../http/exchange.js';
import { hexId } from '../ids.js';

const HOUR_MS = 3_600_000;

export const APP_LOGIN = 'emulator-app[bot]';
export const JOB_LOGIN = 'github-actions[bot]';

export type Caller = 'anonymous' | 'user' | 'installation';
export type Permission =
  | 'actions'
  | 'checks'
  | 'contents'
  | 'issues'
  | 'pull_requests'
  | 'secrets'
  | 'statuses'
  | 'variables';
export type Permissions = Partial<Record<Permission, 'read' | 'write'>>;

/** A workflow's `GITHUB_TOKEN` is an installation token. By default a token has every permission. */
export type TokenSeed =
  | { type: 'classic'; scopes?: string[] }
  | { type: 'fine-grained' | 'installation'; permissions?: Permissions };

/** A job's token is `only` for the repository of its workflow. */
export type Token = Required<TokenSeed> & { expires: number; only?: Repository };

const PREFIXES = { classic: 'ghp_', 'fine-grained': 'github_pat_', installation: 'ghs_' };

export const ALL_PERMISSIONS: Permissions = {
  actions: 'write',
  checks: 'read',
  contents: 'write',
  issues: 'write',
  pull_requests: 'write',
  secrets: 'read',
  statuses: 'write',
  variables: 'read',
};

/** The secret in a `token`, `Bearer` or `Basic` authorization header. */
export function credentialOf(request: Incoming): string | undefined {
  const [scheme, value] = request.headers.authorization?.split(' ') ?? [];
  if (scheme?.toLowerCase() !== 'basic') return value ?? scheme;
  const [user, password] = Buffer.from(value ?? '', 'base64')
    .toString()
    .split(':');
  return password || user;
}

function toToken(seed: TokenSeed, expires: number): Token {
  return seed.type === 'classic'
    ? { type: seed.type, scopes: seed.scopes ?? ['repo', 'workflow'], expires }
    : { type: seed.type, permissions: seed.permissions ?? ALL_PERMISSIONS, expires };
}

/** The user's tokens, and those issued to an app's installation. */
export class Tokens {
  private readonly bySecret: Map<string, Token>;

  constructor(
    userToken: string,
    private readonly now: () => number,
  ) {
    this.bySecret = new Map([[userToken, toToken({ type: 'classic' }, Infinity)]]);
  }

  add(seed: TokenSeed, expires = Infinity): string {
    const secret = PREFIXES[seed.type] + hexId(`token ${this.bySecret.size}`, 36);
    this.bySecret.set(secret, toToken(seed, expires));
    return secret;
  }

  issue(permissions: Permissions): { token: string; expires: number } {
    const expires = this.now() + HOUR_MS;
    return { token: this.add({ type: 'installation', permissions }, expires), expires };
  }

  issueForJob(only: Repository, permissions: Permissions): string {
    const secret = this.add({ type: 'installation' });
    this.bySecret.set(secret, { type: 'installation', permissions, expires: Infinity, only });
    return secret;
  }

  revoke(secret: string): void {
    Object.assign(this.bySecret.get(secret) ?? {}, { expires: -Infinity });
  }

  of(request: Incoming): Token | undefined {
    return this.bySecret.get(credentialOf(request) ?? '');
  }

  callerOf(request: Incoming): Caller {
    if (credentialOf(request) === undefined) return 'anonymous';
    return this.of(request)?.type === 'installation' ? 'installation' : 'user';
  }

  check(request: Incoming): 'anonymous' | 'accepted' | 'refused' {
    if (credentialOf(request) === undefined) return 'anonymous';
    return (this.of(request)?.expires ?? -Infinity) > this.now() ? 'accepted' : 'refused';
  }
}
