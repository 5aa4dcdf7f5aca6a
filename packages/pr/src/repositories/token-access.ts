import {
  type ExecuteOptions,
  Handler,
  isKitError,
  RepositorySchema,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { ignoreInaccessible, isRefusedAsApp } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import { RepositoryApi } from '../pulls/repository-api.js';

export const TokenAccessInputSchema = z.strictObject({
  repo: RepositorySchema.optional().describe('The repository to try the token on'),
});

export interface TokenAccess {
  /** A workflow's `GITHUB_TOKEN` is an installation token, and the login of `gh` is classic. */
  type: 'classic' | 'fine-grained' | 'installation';
  /** An installation has none. */
  login?: string;
  /** What landing needs and the token lacks, as GitHub's settings name it. */
  missing: string[];
  /** What no read can show: GitHub lists only a classic token's rights. */
  unverified: string[];
}

type Identity = Pick<TokenAccess, 'type' | 'login'> & { scopes?: string[] };

const WRITES = ['Contents: write', 'Pull requests: write'];

async function identify(github: GitHub, signal?: AbortSignal): Promise<Identity> {
  const octokit = await github.octokit();
  try {
    const { data, headers } = await octokit.rest.users.getAuthenticated({ request: { signal } });
    const scopes = headers['x-oauth-scopes']?.split(/,\s*/);
    return { type: scopes ? 'classic' : 'fine-grained', login: data.login, scopes };
  } catch (error) {
    if (!isRefusedAsApp(error)) throw error;
    return { type: 'installation' };
  }
}

async function missingReads(
  { octokit: { rest }, scope }: RepositoryApi,
  type: TokenAccess['type'],
  ref: string,
): Promise<string[]> {
  const one = { ...scope, per_page: 1 };
  const reads: Record<string, Promise<unknown>> = {
    'Contents: read': rest.repos.listBranches(one),
    'Pull requests: read': rest.pulls.list(one),
    'Commit statuses: read': rest.repos.getCombinedStatusForRef({ ...one, ref }),
    'Actions: read': rest.actions.listWorkflowRunsForRepo(one),
    // A fine-grained token cannot be given this one.
    ...(type !== 'fine-grained' && { 'Checks: read': rest.checks.listForRef({ ...one, ref }) }),
  };
  const refused = await Promise.all(
    Object.entries(reads).map(([name, read]) =>
      read.then(
        () => [],
        (error: unknown) => {
          // An empty repository has no commit to ask about.
          if (isKitError(error, 'INVALID_REQUEST', 'NOT_FOUND')) return [];
          ignoreInaccessible(error);
          return [name];
        },
      ),
    ),
  );
  return refused.flat();
}

function missingScopes(scopes: string[], isPrivate: boolean): string[] {
  const enough = isPrivate ? ['repo'] : ['repo', 'public_repo'];
  return enough.some((scope) => scopes.includes(scope)) ? [] : ['the repo scope'];
}

/** What kind of token this is, and whether it can land changes. It only reads. */
export class TokenAccessHandler extends Handler<typeof TokenAccessInputSchema, TokenAccess> {
  protected readonly schema = TokenAccessInputSchema;

  constructor(private readonly github: GitHub) {
    super();
  }

  protected async run(
    { repo }: z.output<typeof TokenAccessInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<TokenAccess> {
    const { scopes, ...identity } = await identify(this.github, signal);
    const unverified = scopes ? [] : WRITES;
    if (!repo)
      return { ...identity, missing: scopes ? missingScopes(scopes, false) : [], unverified };

    const api = await RepositoryApi.open(this.github, repo, signal);
    const data = (await api.octokit.rest.repos.get(api.scope).catch(ignoreInaccessible))?.data;
    const missing = scopes ? missingScopes(scopes, data?.private ?? true) : [];
    if (!data) {
      // A classic token sees all that its user does, so the name may be what is wrong.
      const access = [`access to ${api.name}`];
      return scopes
        ? { ...identity, missing, unverified: access }
        : { ...identity, missing: access, unverified };
    }
    if (identity.login && data.permissions?.push === false) {
      missing.push(`the write role in ${api.name}`);
    }
    if (!scopes) missing.push(...(await missingReads(api, identity.type, data.default_branch)));
    return { ...identity, missing, unverified };
  }
}
