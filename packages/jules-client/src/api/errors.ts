import {
  clip,
  codeForStatus,
  type ErrorCode,
  KitError,
  type KitErrorOptions,
  oneLine,
  printable,
} from '@jules-kit/core/internal';
import * as z from 'zod';

interface RequestFacts {
  /** False when the server surely did nothing, so that sending again cannot repeat a write. */
  mayHaveActed: boolean;
  retryAfterMs?: number;
  /** What the server itself told the user to do. */
  advice?: string;
}

/** A request to Jules that failed. */
export class RequestError extends KitError implements RequestFacts {
  readonly mayHaveActed: boolean;
  readonly retryAfterMs?: number;
  readonly advice?: string;

  constructor(code: ErrorCode, message: string, options: KitErrorOptions & RequestFacts) {
    super(code, message, options);
    this.mayHaveActed = options.mayHaveActed;
    this.retryAfterMs = options.retryAfterMs;
    this.advice = options.advice;
  }
}

const EnvelopeSchema = z.object({
  error: z.object({
    message: z.string().optional(),
    status: z.string().optional(),
    details: z.array(z.unknown()).catch([]),
  }),
});

const AdviceSchema = z.object({
  '@type': z.literal('type.googleapis.com/google.rpc.LocalizedMessage'),
  message: z.string().min(1),
});

const MAX_ADVICE = 2000;

const SUGGESTIONS: Record<string, string> = {
  AUTH_FAILED:
    'Jules refused the API key. Check JULES_API_KEY, and that it is the key for this server.',
  NOT_FOUND: 'Check the id, and that the API key belongs to the same account.',
  RATE_LIMITED: 'Jules is throttling this account. Wait, then try again.',
  SERVER_ERROR: 'Jules is having trouble. Try again shortly.',
  INVALID_REQUEST: 'Check the values that were sent, and the state of the session.',
  QUOTA_REFUSED:
    'Either every session slot is taken or the daily quota is spent; Jules does not say which. Wait for a session to finish, or archive one that waits for you.',
};

interface Refusal {
  status: number;
  body: unknown;
  retryAfterMs: number | undefined;
  announcesFeatures: boolean;
}

export function errorFromReply(
  request: string,
  { status, body, retryAfterMs, announcesFeatures }: Refusal,
): RequestError {
  const detail = EnvelopeSchema.safeParse(body).data?.error;
  const details = announcesFeatures ? (detail?.details ?? []) : [];
  const [words] = details.flatMap((entry) => AdviceSchema.safeParse(entry).data?.message ?? []);
  const advice = words && clip(printable(words), MAX_ADVICE);
  const isCreate = request === 'POST sessions';
  // Such a server refuses a key with 401, so this concerns one repository and not every task.
  const refusedRepository = isCreate && status === 403 && announcesFeatures;
  const refusedCreate = isCreate && detail?.status === 'FAILED_PRECONDITION';
  const code = refusedCreate ? 'QUOTA_REFUSED' : codeForStatus(status);
  const answer = [status, detail?.status].filter(Boolean).join(' ');
  const why = detail?.message ? `: ${oneLine(detail.message, 500)}` : '.';
  // Our own server's messages are written for people, and often concern GitHub or the agent.
  const own = announcesFeatures && advice && detail?.message;
  const message = own ? oneLine(own, 500) : `Jules answered ${answer} to ${request}${why}`;
  return new RequestError(code, message, {
    status,
    ...(refusedRepository && { reason: 'REPOSITORY_REFUSED' }),
    recoverable: ['RATE_LIMITED', 'SERVER_ERROR', 'QUOTA_REFUSED'].includes(code),
    suggestion:
      status < 400
        ? 'Check JULES_BASE_URL; redirects are not followed.'
        : (advice ?? SUGGESTIONS[code]),
    advice,
    mayHaveActed: code === 'SERVER_ERROR',
    retryAfterMs,
  });
}

export function unreadableReply(request: string): RequestError {
  return new RequestError(
    'SERVER_ERROR',
    `The reply to ${request} is not the JSON that Jules sends.`,
    {
      recoverable: true,
      suggestion: 'Check JULES_BASE_URL, and any proxy or sign-in page on the way.',
      mayHaveActed: true,
    },
  );
}

const NEVER_CONNECTED =
  /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$|CERT|^UNABLE_TO_|the proxy answered/;

export function networkError(request: string, host: string, why: string): RequestError {
  return new RequestError('NETWORK_ERROR', `No answer from ${host} to ${request}: ${why}.`, {
    recoverable: true,
    suggestion: 'Check the network, HTTPS_PROXY and JULES_BASE_URL.',
    mayHaveActed: !NEVER_CONNECTED.test(why),
  });
}
