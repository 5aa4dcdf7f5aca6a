import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { type Clock, type HttpResponse, redactValues } from '@jules-kit/core/internal';
import type { Upstream } from '../providers.js';
import type { TurnLimits, TurnOutcome, Usage } from '../types.js';
import { hideKey } from './hide-key.js';
import { outcomeOfProblem, type Problem, problemOfNetwork, whoRetries } from './problems.js';
import { ReplyReader } from './reply-reader.js';
import { RequestBodies } from './request-bodies.js';
import { type Purpose, purposeOf, RequestLog } from './request-log.js';
import { forwardedHeaders, parseTarget, routeOf } from './routes.js';
import { type Answer, chunksOf, errorBody, type ModelRequest, send } from './send.js';
import { Silence } from './silence.js';

export interface GatewayOptions {
  upstream: Upstream;
  limits: TurnLimits;
  clock: Clock;
  /** How long the provider may send nothing. */
  silenceMs: number;
  onUsage(): void;
  onRateLimit(retryAfterMs: number | undefined): void;
  /** The turn cannot go on. */
  onEnd(outcome: TurnOutcome): void;
}

const MAX_CONNECTIONS = 64;
const RETRY_DELAYS_MS = [1000, 2000, 4000];
/** A longer wait is better spent with no process running. */
const MAX_WAIT_MS = 30_000;
/** An agent's hang-up can arrive just after the end of its turn. */
const HANG_UP_GRACE_MS = 500;

function reply(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(body);
}

/** One turn's proxy to the model provider. It holds the real key, and sees every reply. */
export class Gateway {
  /** What the agent gets in place of the real key. */
  readonly key = `jules-placeholder-${randomBytes(24).toString('hex')}`;
  readonly usage: Usage = { requests: 0, inputTokens: 0, outputTokens: 0 };
  readonly #options: GatewayOptions;
  readonly #log = new RequestLog();
  readonly #sockets = new Set<Duplex>();
  readonly #handling = new Set<Promise<unknown>>();
  readonly #server = createServer((request, response) => {
    const handling = this.#handle(request, response)
      .catch(() => response.destroy())
      .finally(() => this.#handling.delete(handling));
    this.#handling.add(handling);
  });
  readonly #aborts = new Set<AbortController>();
  readonly #silences = new Set<Silence>();
  readonly #bodies = new RequestBodies();
  #unanswered = 0;
  #closed = false;

  constructor(options: GatewayOptions) {
    this.#options = options;
  }

  /** Why the conversation's last request failed, if it did. Agents may report that as success. */
  get failure(): TurnOutcome | undefined {
    return this.#log.failure;
  }

  accept(socket: Duplex): void {
    if (this.#closed || this.#sockets.size >= MAX_CONNECTIONS) {
      socket.destroy();
      return;
    }
    this.#sockets.add(socket);
    socket.once('close', () => this.#sockets.delete(socket));
    this.#server.emit('connection', socket);
  }

  /** Resolves when the usage is final. */
  async close(): Promise<void> {
    if ([...this.#silences].some(({ isLong }) => isLong))
      await Promise.race([Promise.all(this.#handling), setTimeout(HANG_UP_GRACE_MS)]);
    this.#closed = true;
    for (const abort of this.#aborts) abort.abort();
    for (const socket of this.#sockets) socket.destroy();
    await Promise.all(this.#handling);
  }

  #isOurAgent({ headers }: IncomingMessage, url: URL): boolean {
    const key = Buffer.from(this.key);
    return [
      headers['x-api-key'],
      headers['x-goog-api-key'],
      headers.authorization?.replace(/^Bearer /i, ''),
      url.searchParams.get('key'),
    ]
      .map((value) => Buffer.from(String(value)))
      .some((given) => given.length === key.length && timingSafeEqual(given, key));
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET' } = request;
    const url = parseTarget(request.url ?? '');
    if (!url || !this.#isOurAgent(request, url)) {
      return reply(response, 401, errorBody("This is not the turn's placeholder key."));
    }
    const route = routeOf(this.#options.upstream.provider, method, url);
    if (!route) return reply(response, 404, errorBody('The gateway serves only inference.'));
    // One connection can carry any number of requests at once.
    if (this.#closed || this.#aborts.size >= MAX_CONNECTIONS) {
      return reply(response, 503, errorBody('Too many requests are open.'));
    }

    const abort = new AbortController();
    this.#aborts.add(abort);
    response.once('close', () => abort.abort());
    try {
      const body = await this.#bodies.read(request, abort.signal);
      if (!body) return reply(response, 413, errorBody('The request is too large.'));
      const outgoing: ModelRequest = {
        method,
        path: route.path,
        headers: forwardedHeaders(request.headers),
        body: method === 'GET' ? undefined : body,
        signal: abort.signal,
      };
      if (route.inference) await this.#infer(outgoing, purposeOf(route, body), response);
      else await this.#passOn(outgoing, response);
    } finally {
      abort.abort();
      this.#aborts.delete(abort);
    }
  }

  async #passOn(request: ModelRequest, response: ServerResponse): Promise<void> {
    const answer = await send(this.#options.upstream, request, this.#options.clock);
    if ('problem' in answer) return reply(response, answer.status, answer.body);
    await this.#relay(answer.response, response, request.signal);
    response.end();
  }

  async #infer(request: ModelRequest, purpose: Purpose, response: ServerResponse): Promise<void> {
    this.#log.began(purpose);
    const limit = this.#reachedLimit();
    if (limit) {
      this.#fail(purpose, { type: 'limit', limit }, true);
      return reply(response, 400, errorBody(`The session has reached its limit on ${limit}.`));
    }
    const { silenceMs, clock } = this.#options;
    const silence = new Silence(silenceMs, clock, request.signal);
    this.#silences.add(silence);
    try {
      await this.#ask({ ...request, signal: silence.signal }, purpose, response, silence);
    } finally {
      silence.clear();
      this.#silences.delete(silence);
    }
  }

  async #ask(
    request: ModelRequest,
    purpose: Purpose,
    response: ServerResponse,
    silence: Silence,
  ): Promise<void> {
    // A request that is abandoned or breaks off may still be billed, so it stays in this count.
    this.#unanswered += 1;
    const answer = await this.#sendWithRetries(request, silence).catch((error: unknown): Answer => {
      const { problem } = silence;
      // A side request may still be open when the turn ends.
      if (!problem || this.#closed) throw error;
      return { problem, status: 504, body: errorBody(problem.detail) };
    });
    const { upstream } = this.#options;
    if ('problem' in answer) {
      const { problem } = answer;
      this.#unanswered -= 1;
      const isFinal = whoRetries(problem) !== 'agent' && !silence.isAbandoned;
      this.#fail(purpose, outcomeOfProblem(problem, upstream), isFinal);
      return reply(response, answer.status, answer.body);
    }
    const problem = await this.#relayCounting(answer.response, response, silence);
    if (!problem) return this.#log.succeeded(purpose);
    if (problem.kind === 'rate') this.#options.onRateLimit(problem.retryAfterMs);
    // Part of the reply is with the agent, so only the agent can ask again.
    this.#fail(purpose, outcomeOfProblem(problem, upstream), whoRetries(problem) === 'never');
  }

  #reachedLimit(): keyof TurnLimits | undefined {
    const { requests, tokens = Number.POSITIVE_INFINITY } = this.#options.limits;
    if (this.usage.requests + this.#unanswered >= requests) return 'requests';
    return this.usage.inputTokens + this.usage.outputTokens >= tokens ? 'tokens' : undefined;
  }

  #fail(purpose: Purpose, outcome: TurnOutcome, final: boolean): void {
    if (this.#log.failed(purpose, outcome, final)) this.#options.onEnd(outcome);
  }

  async #sendWithRetries(request: ModelRequest, silence: Silence): Promise<Answer> {
    const { upstream, clock } = this.#options;
    let waited = 0;
    for (let attempt = 0; ; attempt += 1) {
      const answer = await send(upstream, request, clock);
      silence.restart();
      if (!('problem' in answer) || whoRetries(answer.problem) !== 'gateway') return answer;
      const { kind, retryAfterMs } = answer.problem;
      if (kind === 'rate') this.#options.onRateLimit(retryAfterMs);
      const usual = RETRY_DELAYS_MS[attempt];
      if (usual === undefined) return answer;
      const delay = retryAfterMs ?? usual;
      waited += delay;
      if (waited > MAX_WAIT_MS) return answer;
      await clock.sleep(delay, request.signal);
    }
  }

  async #relayCounting(
    from: HttpResponse,
    to: ServerResponse,
    silence: Silence,
  ): Promise<Problem | undefined> {
    const { upstream } = this.#options;
    const { signal } = silence;
    const reader = new ReplyReader(from.headers.get('content-type'), upstream);
    let broken: Problem | undefined;
    try {
      await this.#relay(from, to, signal, (chunk) => {
        silence.restart();
        reader.push(chunk);
      });
      to.end();
    } catch (error) {
      if (!signal.aborted) broken = problemOfNetwork(error, upstream);
      // Agents hang up once they have what they need, or leave that reply open until the turn ends.
      else if (!this.#closed) broken = silence.problem;
      to.destroy();
    }
    const { inputTokens, outputTokens } = reader.end();
    this.usage.inputTokens += inputTokens;
    this.usage.outputTokens += outputTokens;
    const problem = reader.problem ?? broken;
    // Only a whole reply counts, since a session takes one for the end of an outage.
    if (!problem) {
      this.#unanswered -= 1;
      this.usage.requests += 1;
    }
    this.#options.onUsage();
    return problem;
  }

  async #relay(
    from: HttpResponse,
    to: ServerResponse,
    signal: AbortSignal,
    onChunk?: (chunk: Buffer) => void,
  ): Promise<void> {
    const { apiKey } = this.#options.upstream;
    const type = from.headers.get('content-type') ?? 'application/json';
    to.writeHead(from.status, { 'content-type': redactValues(type, [apiKey]) }).flushHeaders();
    for await (const chunk of hideKey(chunksOf(from), apiKey)) {
      onChunk?.(chunk);
      if (!to.write(chunk)) await once(to, 'drain', { signal });
    }
  }
}
