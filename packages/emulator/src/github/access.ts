import type { Repository } from '../git/repository.js';
import { Refusal } from '../http/exchange.js';
import { githubError, refuse } from './errors.js';
import type { Permission, Token } from './tokens.js';

/** The first match decides. The other routes need only the metadata that every token reads. */
const NEEDS: [RegExp, Permission][] = [
  [/\/check-(runs|suites)\b/, 'checks'],
  [/ \/actions\/(organization-)?secrets/, 'secrets'],
  [/ \/actions\/variables/, 'variables'],
  [/\/status(es)?\b/, 'statuses'],
  [/ \/actions\//, 'actions'],
  [/^PUT .*\/merge/, 'contents'],
  [/ \/(pulls|issues)\b/, 'pull_requests'],
  [/ \/(branches|commits|compare|contents|git)\b/, 'contents'],
];

export function canSee(token: Token | undefined, repository: Repository): boolean {
  if (!repository.private) return true;
  if (token?.only) return token.only === repository;
  return token !== undefined && (token.type !== 'classic' || token.scopes.includes('repo'));
}

/** A job's token only reads other repositories, and only public ones. */
export function isForeign(token: Token | undefined, repository: Repository): boolean {
  return token?.only !== undefined && token.only !== repository;
}

export function allows(token: Token, permission: Permission, level: 'read' | 'write'): boolean {
  if (token.type === 'classic') {
    return level === 'read' || token.scopes.some((scope) => /^(public_)?repo$/.test(scope));
  }
  if (token.type === 'fine-grained' && permission === 'checks') return false;
  return [level, 'write'].includes(token.permissions[permission] ?? '');
}

export function notAccessible({ type }: Token): string {
  return `Resource not accessible by ${type === 'installation' ? 'integration' : 'personal access token'}`;
}

/** Refuses a token that lacks what `route`, such as `GET /pulls`, needs. */
export function requirePermission(token: Token, route: string, isAboutIssue: boolean): void {
  const needed = NEEDS.find(([pattern]) => pattern.test(route))?.[1];
  const level = route.startsWith('GET') ? 'read' : 'write';
  // For any token but a job's, `pull_requests` also covers issues.
  const asIssue = isAboutIssue && (token.only || allows(token, 'issues', level));
  const permission = asIssue ? 'issues' : needed;
  if (!permission || allows(token, permission, level)) return;
  if (token.type === 'classic') refuse(404);
  const reply = githubError(403, notAccessible(token));
  const headers = { ...reply.headers, 'x-accepted-github-permissions': `${permission}=${level}` };
  throw new Refusal({ ...reply, headers });
}
