import { KitError, redact, toFailure } from '@jules-kit/core/internal';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

type Status = readonly [ContentfulStatusCode, string];

const INVALID: Status = [400, 'INVALID_ARGUMENT'];
const UNAUTHENTICATED: Status = [401, 'UNAUTHENTICATED'];
const UNAVAILABLE: Status = [503, 'UNAVAILABLE'];

const STATUS_OF_CODE: Record<string, Status> = {
  WRONG_STATE: [400, 'FAILED_PRECONDITION'],
  AUTH_MISSING: UNAUTHENTICATED,
  AUTH_FAILED: UNAUTHENTICATED,
  FORBIDDEN: [403, 'PERMISSION_DENIED'],
  NOT_FOUND: [404, 'NOT_FOUND'],
  RATE_LIMITED: [429, 'RESOURCE_EXHAUSTED'],
  UNKNOWN_ERROR: [500, 'INTERNAL'],
};

export function notFound(message: string, suggestion?: string): KitError {
  return new KitError('NOT_FOUND', message, { suggestion });
}

/** An error in the envelope of Google's APIs. The remedy travels as a detail. */
export function errorReply(error: unknown): { status: ContentfulStatusCode; body: object } {
  const { code: ours, message, recoverable, suggestion } = toFailure(error);
  const [code, status] = STATUS_OF_CODE[ours] ?? (recoverable ? UNAVAILABLE : INVALID);
  const type = 'type.googleapis.com/google.rpc.LocalizedMessage';
  const details = suggestion && [{ '@type': type, locale: 'en', message: suggestion }];
  return { status: code, body: { error: { code, message: redact(message), status, details } } };
}
