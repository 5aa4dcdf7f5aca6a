import {
  codeForStatus,
  isKitError,
  isRecord,
  KitError,
  messageOf,
  oneLine,
  redact,
} from '@jules-kit/core/internal';

interface Answer {
  status: number;
  headers: Record<string, string | number | undefined>;
  data?: { message?: unknown; errors?: unknown; details?: unknown };
}

const TAKEN_DOWN = 451;
const SUGGESTIONS: Record<string, string> = {
  AUTH_FAILED: 'Check that the GitHub token is current and may do this in the repository.',
  NOT_FOUND: 'Check the name. A private repository also needs a token that can read it.',
  SERVER_ERROR: 'Try again in a minute.',
};

function hasAnswer(error: unknown): error is Error & { response: Answer } {
  return error instanceof Error && 'response' in error && error.response !== undefined;
}

function wordsOf({ data }: Answer): string {
  const details: unknown[] = Array.isArray(data?.errors) ? data.errors : [];
  const parts = [data?.message, data?.details, ...details].map((part) =>
    part instanceof Object && 'message' in part ? part.message : part,
  );
  return oneLine(redact(parts.filter((part) => typeof part === 'string').join(': ')), 400);
}

function limitAdvice({ headers }: Answer): string {
  if (headers['retry-after']) return `Try again in ${Number(headers['retry-after'])} seconds.`;
  const reset = Number(headers['x-ratelimit-reset']);
  if (headers['x-ratelimit-remaining'] !== '0' || !reset) return 'Try again in a minute.';
  return `Try again after ${new Date(reset * 1000).toISOString()}.`;
}

/** What Octokit threw, as a `KitError`. `request` is the method and path. */
export function githubFailure(error: unknown, request: string): KitError {
  if (isKitError(error)) return error;
  if (error instanceof Error && isKitError(error.cause)) return error.cause;
  if (!hasAnswer(error)) {
    const why = oneLine(redact(messageOf(error)));
    return new KitError('NETWORK_ERROR', `GitHub did not answer ${request}: ${why}`, {
      recoverable: true,
      suggestion: 'Check the network, the proxy settings and GITHUB_API_URL, then try again.',
    });
  }
  const { status } = error.response;
  const words = wordsOf(error.response);
  const limited = status === 429 || (status === 403 && /rate limit/i.test(words));
  const code = limited ? 'RATE_LIMITED' : codeForStatus(status);
  return new KitError(
    code,
    `GitHub answered ${status} to ${request}${words ? `: ${words}` : '.'}`,
    {
      status,
      recoverable: limited || code === 'SERVER_ERROR',
      suggestion: limited ? limitAdvice(error.response) : SUGGESTIONS[code],
    },
  );
}

/** GraphQL reports a rate limit and a fault of its own with status 200. */
export function statusOfGraphQl(data: unknown): number | undefined {
  const errors: unknown[] = isRecord(data) && Array.isArray(data.errors) ? data.errors : [];
  if (errors.some((error) => isRecord(error) && error.type === 'RATE_LIMITED')) return 429;
  const [first] = errors;
  return isRecord(first) && String(first.message).startsWith('Something went wrong')
    ? 500
    : undefined;
}

/** Whether a write that failed in this way may have taken effect anyway. */
export function isLostReply(error: unknown): error is KitError {
  return isKitError(error, 'NETWORK_ERROR', 'SERVER_ERROR');
}

/** For `catch`: gives undefined if the token is valid but may not see the resource. */
export function ignoreInaccessible(error: unknown): undefined {
  const isHidden =
    isKitError(error, 'NOT_FOUND') ||
    (isKitError(error, 'AUTH_FAILED') && error.status === 403) ||
    (isKitError(error) && error.status === TAKEN_DOWN);
  if (!isHidden) throw error;
}

/** GitHub's answer when an App's or a workflow's token asks what only a user can. */
export function isRefusedAsApp(error: unknown): boolean {
  return isKitError(error, 'AUTH_FAILED') && /by integration/.test(error.message);
}
