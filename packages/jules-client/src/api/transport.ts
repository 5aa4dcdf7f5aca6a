import {
  type Clock,
  Deadline,
  formsOfSecret,
  headerSecret,
  httpFetch,
  messageOf,
  parseJson,
  type RequestTrace,
  redactValues,
  serviceUrl,
  systemCodeOf,
} from '@jules-kit/core';
import type * as z from 'zod';
import { errorFromReply, networkError, unreadableReply } from './errors.js';

export interface ApiRequest<Reply> {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  query?: Record<string, string | number | undefined>;
  body?: object;
  reply: z.ZodType<Reply>;
  signal?: AbortSignal | undefined;
}

export interface TransportOptions {
  apiKey: string;
  baseUrl: string;
  timeoutMs: number;
  clock: Clock;
  onRequest?: ((trace: RequestTrace) => void) | undefined;
}

// A page of whole sessions can take a minute, so a body that keeps arriving gets longer.
const SLOW_BODY_FACTOR = 10;
// A Date header is cut to the second and spends time in transit.
const DATE_HEADER_SLACK_MS = 2000;

/** Sends one request, once, and turns every way it can fail into a `RequestError`. */
export class Transport {
  readonly baseUrl: string;
  /** How far the server's clock is ahead of ours; 0 while the two cannot be told apart. */
  clockSkewMs = 0;
  readonly #apiKey: string;
  readonly #options: Omit<TransportOptions, 'apiKey' | 'baseUrl'>;

  constructor({ apiKey, baseUrl, ...options }: TransportOptions) {
    this.baseUrl = serviceUrl(baseUrl, 'JULES_BASE_URL');
    this.#apiKey = headerSecret(apiKey, 'The Jules API key');
    this.#options = options;
  }

  async send<Reply>(request: ApiRequest<Reply>): Promise<Reply> {
    const label = `${request.method} ${request.path}`;
    const { status, text, retryAfter } = await this.#exchange(request, label);
    if (status >= 300) {
      const body = parseJson(redactValues(text, formsOfSecret(this.#apiKey)));
      throw errorFromReply(label, status, body, this.#retryAfterMs(retryAfter));
    }
    const parsed = request.reply.safeParse(parseJson(text || '{}'));
    if (!parsed.success) throw unreadableReply(label);
    return parsed.data;
  }

  async #exchange(
    request: ApiRequest<unknown>,
    label: string,
  ): Promise<{ status: number; text: string; retryAfter: string | null }> {
    const { timeoutMs, onRequest } = this.#options;
    const url = this.#urlOf(request);
    const trace: RequestTrace = { method: request.method, url: url.href, bytes: 0, ms: 0 };
    const started = performance.now();
    const silence = new Deadline(timeoutMs, request.signal);
    try {
      const response = await httpFetch(url.href, {
        method: request.method,
        headers: {
          'x-goog-api-key': this.#apiKey,
          // Google's front ends compress only for agents that name gzip.
          'user-agent': 'jules-kit (gzip)',
          'accept-encoding': 'gzip',
          ...(request.body && { 'content-type': 'application/json' }),
        },
        body: request.body && JSON.stringify(request.body),
        signal: silence.signal,
      });
      trace.status = response.status;
      this.#noteServerTime(response.headers.get('date'));
      const chunks: Buffer[] = [];
      for await (const chunk of response.body ?? []) {
        if (performance.now() - started < timeoutMs * SLOW_BODY_FACTOR) silence.restart();
        chunks.push(typeof chunk === 'string' ? Buffer.from(chunk) : chunk);
        trace.bytes += chunk.length;
      }
      const text = Buffer.concat(chunks).toString();
      return { status: response.status, text, retryAfter: response.headers.get('retry-after') };
    } catch (error) {
      request.signal?.throwIfAborted();
      const why = silence.passed ? 'timed out' : (systemCodeOf(error) ?? messageOf(error));
      throw networkError(label, url.host, why);
    } finally {
      silence.clear();
      onRequest?.({ ...trace, ms: Math.round(performance.now() - started) });
    }
  }

  #urlOf({ path, query }: ApiRequest<unknown>): URL {
    const url = new URL(`${this.baseUrl}/${path}`);
    for (const [name, value] of Object.entries({ ...query, prettyPrint: 'false' })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }

  #noteServerTime(date: string | null): void {
    const skew = Date.parse(date ?? '') - this.#options.clock.now();
    if (!Number.isNaN(skew)) this.clockSkewMs = Math.abs(skew) > DATE_HEADER_SLACK_MS ? skew : 0;
  }

  #retryAfterMs(header: string | null): number | undefined {
    if (!header) return undefined;
    const serverNow = this.#options.clock.now() + this.clockSkewMs;
    const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - serverNow;
    return Number.isNaN(ms) ? undefined : Math.max(0, ms);
  }
}
