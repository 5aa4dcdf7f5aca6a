import { KitError, oneLine, redact } from '@jules-kit/core/internal';
import type { RepositoryApi } from '../pulls/repository-api.js';

interface GraphQLError {
  type?: string;
  message: string;
}

const CODES = {
  FORBIDDEN: 'AUTH_FAILED',
  INSUFFICIENT_SCOPES: 'AUTH_FAILED',
  NOT_FOUND: 'NOT_FOUND',
  RATE_LIMITED: 'RATE_LIMITED',
} as const;

/** Sends a query or a mutation. GraphQL refuses with status 200, so its errors are mapped here. */
export async function graphql<Data>(
  { octokit, scope }: RepositoryApi,
  action: string,
  query: string,
  variables: Record<string, string | number>,
): Promise<Data> {
  // Enterprise Server has it beside the REST API, not under it.
  const baseUrl = octokit.request.endpoint.DEFAULTS.baseUrl.replace(/\/api\/v3$/, '/api');
  const { data } = await octokit.request('POST /graphql', {
    baseUrl,
    data: { query, variables },
    request: { ...scope.request, repeatable: query.startsWith('query') },
  });
  const [error]: GraphQLError[] = data.errors ?? [];
  if (!error) return data.data;
  const code =
    Object.entries(CODES).find(([type]) => type === error.type)?.[1] ?? 'INVALID_REQUEST';
  throw new KitError(code, `GitHub refused to ${action}: ${oneLine(redact(error.message), 400)}`, {
    recoverable: code === 'RATE_LIMITED',
    suggestion:
      code === 'AUTH_FAILED'
        ? 'The token needs write access to both pull requests and contents.'
        : undefined,
  });
}
