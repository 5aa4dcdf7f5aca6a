import {
  type Clock,
  Deadline,
  formsOfSecret,
  httpFetch,
  messageOf,
  parseJson,
  type RequestTrace,
  redactValues,
  systemCodeOf,
} from '@jules-kit/core/internal';
import type * as z from 'zod';
import type { Address, ServerLocation } from './address.js';
import { errorFromReply, networkError, RequestError, unreadableReply } from './errors.js';
import {
  FEATURES_HEADER,
  parseFeatures,
  REQUEST_ID_HEADER,
  SERVER_FEATURES,
  type ServerFeature,
} from './features.js';

export interface ApiRequest<Reply> {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  query?: Record<string, string | number | undefined>;
  body?: object;
  idempotencyKey?: string | undefined;
  reply: z.ZodType<Reply>;
  signal?: AbortSignal | undefined;
}

export interface TransportOptions {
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
  /** How far the server's clock is ahead of ours; 0 while the two cannot be told apart. */
  clockSkewMs = 0;
  /** What the server offers. Undefined until a reply has shown it. */
  features: readonly ServerFeature[] | undefined;
  readonly #options: TransportOptions;
  #isStale = false;

  constructor(
    readonly address: Address,
    options: TransportOptions,
  ) {
    this.#options = options;
    this.features = address.isEmbedded ? SERVER_FEATURES : undefined;
  }

  async send<Reply>(request: ApiRequest<Reply>): Promise<Reply> {
    try {
      return await this.#sendOnce(request);
    } catch (error) {
      // The embedded server may have restarted with another key. A 401 did nothing.
      const isRefused = error instanceof RequestError && error.status === 401;
      if (!isRefused || !this.address.isEmbedded) throw error;
      this.#isStale = true;
      return this.#sendOnce(request);
    }
  }

  async #sendOnce<Reply>(request: ApiRequest<Reply>): Promise<Reply> {
    const stale = this.#isStale;
    this.#isStale = false;
    try {
      return await this.#sendTo(
        await this.address.locate({ signal: request.signal, stale }),
        request,
      );
    } catch (error) {
      if (error instanceof RequestError) {
        // With no status there was no answer, or no server was found.
        this.#isStale ||= error.status === undefined || error.status === 401;
        error.message += this.address.notice;
      }
      throw error;
    }
  }

  async #sendTo<Reply>(location: ServerLocation, request: ApiRequest<Reply>): Promise<Reply> {
    const label = `${request.method} ${request.path}`;
    const { status, text, retryAfter } = await this.#exchange(request, label, location);
    if (status >= 300) {
      throw errorFromReply(label, {
        status,
        body: parseJson(redactValues(text, formsOfSecret(location.apiKey))),
        retryAfterMs: this.#retryAfterMs(retryAfter),
        announcesFeatures: Boolean(this.features?.length),
      });
    }
    const parsed = request.reply.safeParse(parseJson(text || '{}'));
    if (!parsed.success) throw unreadableReply(label);
    return parsed.data;
  }

  async #exchange(
    request: ApiRequest<unknown>,
    label: string,
    { baseUrl, apiKey }: ServerLocation,
  ): Promise<{ status: number; text: string; retryAfter: string | null }> {
    const { timeoutMs, onRequest } = this.#options;
    const url = this.#urlOf(baseUrl, request);
    const trace: RequestTrace = { method: request.method, url: url.href, bytes: 0, ms: 0 };
    const started = performance.now();
    const silence = new Deadline(timeoutMs, request.signal);
    try {
      const response = await httpFetch(url.href, {
        method: request.method,
        headers: {
          'x-goog-api-key': apiKey,
          // Google's front ends compress only for agents that name gzip.
          'user-agent': 'jules-kit (gzip)',
          'accept-encoding': 'gzip',
          ...(request.body && { 'content-type': 'application/json' }),
          ...(request.idempotencyKey && { [REQUEST_ID_HEADER]: request.idempotencyKey }),
        },
        body: request.body && JSON.stringify(request.body),
        signal: silence.signal,
      });
      trace.status = response.status;
      this.#noteServerTime(response.headers.get('date'));
      this.#noteFeatures(response.headers.get(FEATURES_HEADER), response.ok);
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

  #urlOf(baseUrl: string, { path, query }: ApiRequest<unknown>): URL {
    const url = new URL(`${baseUrl}/${path}`);
    for (const [name, value] of Object.entries({ ...query, prettyPrint: 'false' })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    return url;
  }

  #noteFeatures(header: string | null, succeeded: boolean): void {
    // An error without the header may come from a proxy.
    if (this.address.isEmbedded || (header === null && !succeeded)) return;
    this.features = parseFeatures(header ?? '');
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
