import { messageOf, oneLine, parseJson, redact } from '@jules-kit/core/internal';
import { numberAt, textAt, valueAt } from '../fields.js';
import type { Upstream } from '../providers.js';
import { AGENT_VARIABLES } from '../settings/schema.js';
import type { TurnOutcome } from '../types.js';

export type ProblemKind =
  'key' | 'credit' | 'model' | 'redirect' | 'request' | 'rate' | 'outage' | 'page';

/** Why a provider did not answer a request. */
export interface Problem {
  kind: ProblemKind;
  /** The provider's own words, without the key. */
  detail: string;
  retryAfterMs?: number;
}

interface Policy {
  /** `agent`: the agent may repair the request, as by shortening a long conversation. */
  retry: 'gateway' | 'agent' | 'never';
  what: string;
  blame?: 'key' | 'prompt';
  remedy?(upstream: Upstream): string;
}

const POLICIES: Record<ProblemKind, Policy> = {
  key: {
    retry: 'never',
    what: 'refused the key',
    blame: 'key',
    remedy: ({ keyVariables }) => `Check ${keyVariables.toReversed().join(' or ')}.`,
  },
  credit: {
    retry: 'never',
    what: 'says that the credit is spent',
    blame: 'key',
    remedy: () => 'Add credit to that account, or raise its limit.',
  },
  model: {
    retry: 'never',
    what: 'does not serve that model',
    remedy: () => `Check ${AGENT_VARIABLES.model} and ${AGENT_VARIABLES.baseUrl}.`,
  },
  redirect: {
    retry: 'never',
    what: 'answered with a redirect, which a key must not follow',
    remedy: () => `Set ${AGENT_VARIABLES.baseUrl} to the final address.`,
  },
  request: { retry: 'agent', what: 'refused the request', blame: 'prompt' },
  rate: { retry: 'gateway', what: 'is limiting the rate' },
  outage: { retry: 'gateway', what: 'is unavailable' },
  page: {
    retry: 'gateway',
    what: 'answered with a web page',
    remedy: () => `If that lasts, check ${AGENT_VARIABLES.baseUrl} and any proxy.`,
  },
};

// Statuses mislead: OpenAI gives spent credit as 429, Anthropic as 400, and Gemini a bad key as 400.
const SPENT_CREDIT = /insufficient_quota|credit balance|billing_error|billing_hard_limit/i;
const BAD_KEY =
  /API_KEY_INVALID|API key (?:not valid|expired)|authentication_error|invalid_api_key/;
const UNKNOWN_MODEL = /model_not_found|not a valid model/;
const RATE_LIMIT = /rate_limit|RESOURCE_EXHAUSTED/;
const BAD_REQUEST = /invalid_request|invalid_prompt|context_length|INVALID_ARGUMENT/;

function kindOf(status: number | undefined, body: string): ProblemKind {
  if (status === 402 || SPENT_CREDIT.test(body)) return 'credit';
  if (UNKNOWN_MODEL.test(body)) return 'model';
  if (status === 401 || status === 403 || BAD_KEY.test(body)) return 'key';
  if (status === 404) return 'model';
  if (status === 429 || RATE_LIMIT.test(body)) return 'rate';
  if (status === undefined) return BAD_REQUEST.test(body) ? 'request' : 'outage';
  if (status < 400) return 'redirect';
  return status >= 500 || status === 408 || status === 409 ? 'outage' : 'request';
}

function wordsOf(body: string): string {
  const json = parseJson(body);
  const reply = Array.isArray(json) ? json[0] : json;
  return (
    textAt(reply, 'error', 'message') ?? textAt(reply, 'error') ?? textAt(reply, 'message') ?? body
  );
}

function retryAfterOf(header: string | null, body: string, now: number): number | undefined {
  // Gemini gives the delay in the body.
  const text = header ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  if (!text) return undefined;
  const ms = /^[\d.]+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now;
  return Number.isFinite(ms) ? Math.max(0, Math.round(ms)) : undefined;
}

const clean = (text: string, { apiKey }: Upstream): string => oneLine(redact(text, [apiKey]), 300);

export function problemOfReply(
  reply: { status: number; retryAfter: string | null; body: string },
  upstream: Upstream,
  now: number,
): Problem {
  const { status, body } = reply;
  return {
    kind: kindOf(status, body),
    detail: clean(`${status} ${wordsOf(body)}`, upstream),
    retryAfterMs: retryAfterOf(reply.retryAfter, body, now),
  };
}

/** The error in one event of a reply that began as a success, in any of the four APIs. */
export function problemOfEvent(event: unknown, upstream: Upstream): Problem | undefined {
  const error =
    valueAt(event, 'error') ??
    valueAt(event, 'response', 'error') ??
    (textAt(event, 'type') === 'error' ? event : undefined);
  if (!error) return undefined;
  const body = JSON.stringify(error);
  const code = numberAt(error, 'code') ?? 0;
  const status = code >= 400 && code < 600 ? code : undefined;
  return { kind: kindOf(status, body), detail: clean(wordsOf(body), upstream) };
}

export function problemOfNetwork(error: unknown, upstream: Upstream): Problem {
  const why = messageOf(error).replace(/^request to \S+ failed, reason: /, '');
  return { kind: 'outage', detail: clean(why || 'no connection', upstream) };
}

export function whoRetries({ kind }: Problem): Policy['retry'] {
  return POLICIES[kind].retry;
}

export function describeProblem({ kind, detail }: Problem, upstream: Upstream): string {
  const policy = POLICIES[kind];
  const cause = `${new URL(upstream.baseUrl).host} ${policy.what} (${detail}).`;
  return policy.remedy ? `${cause} ${policy.remedy(upstream)}` : cause;
}

export function outcomeOfProblem(problem: Problem, upstream: Upstream): TurnOutcome {
  const reason = describeProblem(problem, upstream);
  const { kind, retryAfterMs } = problem;
  const { retry, blame } = POLICIES[kind];
  if (retry !== 'gateway') return { type: 'failed', reason, ...(blame && { blame }) };
  return {
    type: 'unavailable',
    reason,
    rateLimited: kind === 'rate',
    ...(retryAfterMs !== undefined && { retryAfterMs }),
  };
}
