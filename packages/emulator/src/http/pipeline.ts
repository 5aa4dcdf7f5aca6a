import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Context } from '../settings.js';
import { type Incoming, Refusal, type Reply, type Service, type ServiceName } from './exchange.js';
import { type Fault, Faults } from './faults.js';
import { type LoggedRequest, RequestLog } from './log.js';
import { destinationOf } from './paths.js';

/** Awaited before a request is handled, and again before its reply is sent. */
export type RequestHook = (request: LoggedRequest, phase: 'before' | 'after') => unknown;

const HTML_PAGE = '<!DOCTYPE html>\n<html><body><h1>Something went wrong</h1></body></html>\n';

function parseBody(raw: Buffer): unknown {
  if (raw.length === 0) return undefined;
  try {
    return JSON.parse(raw.toString());
  } catch {
    return raw.toString();
  }
}

function parseRequest(message: IncomingMessage, raw: Buffer): Incoming {
  const { pathname, searchParams } = new URL(`http://emulator${message.url}`);
  const { service, path } = destinationOf(pathname);
  return {
    service,
    method: message.method ?? 'GET',
    path,
    query: Object.fromEntries(searchParams),
    headers: message.headers,
    body: service === 'git' ? undefined : parseBody(raw),
  };
}

/** Everything between the socket and a service: latency, hooks, faults, gzip and the log. */
export class RequestPipeline {
  readonly log = new RequestLog();
  readonly faults = new Faults();
  readonly hooks = new Set<RequestHook>();
  private readonly closing = new AbortController();
  private readonly serving = new Set<Promise<void>>();

  constructor(
    private readonly context: Context,
    private readonly services: Record<ServiceName, Service>,
    private readonly settle: () => Promise<void>,
  ) {}

  accept(message: IncomingMessage, response: ServerResponse): void {
    response.setHeader('x-simulation', 'jules-kit emulator; not Jules, not GitHub');
    const serving = this.serve(message, response)
      .catch(() => void response.destroy())
      .finally(() => this.serving.delete(serving));
    this.serving.add(serving);
  }

  /** Waits for the requests in flight, but only briefly, since a hook may hold one for ever. */
  async close(): Promise<void> {
    this.closing.abort();
    await Promise.race([Promise.all(this.serving), setTimeout(1000, undefined, { ref: false })]);
  }

  private async pause(ms: number): Promise<void> {
    if (ms > 0) await setTimeout(ms, undefined, { ref: false });
    this.closing.signal.throwIfAborted();
  }

  private async serve(message: IncomingMessage, response: ServerResponse): Promise<void> {
    let raw: Buffer = await buffer(message);
    if (message.headers['content-encoding'] === 'gzip') raw = await promisify(gunzip)(raw);
    const request = this.log.record(parseRequest(message, raw), this.context.now());
    const fault = this.faults.take(request);
    if (fault) request.fault = fault.kind ?? 'status';
    const { latencyMs, gitLatencyMs } = this.context.settings;
    await this.pause(request.service === 'git' ? gitLatencyMs : latencyMs);
    const reply = await this.answer(request, raw, fault).catch((error: unknown) =>
      this.services[request.service].failure(500, `The emulator failed: ${String(error)}`),
    );
    if (reply) await this.send(request, reply, response, fault);
    else if (request.fault !== 'hang') response.destroy();
  }

  private async answer(
    request: LoggedRequest,
    raw: Buffer,
    fault: Fault = {},
  ): Promise<Reply | undefined> {
    const service = this.services[request.service];
    for (const hook of this.hooks) await hook(request, 'before');
    if (request.fault === 'drop' || request.fault === 'hang') return undefined;
    if (request.fault === 'status') return service.failure(fault.status ?? 503, fault.message);
    if (request.fault === 'html') {
      const headers = { 'content-type': 'text/html' };
      return { status: fault.status ?? 200, headers, body: HTML_PAGE };
    }
    await this.settle();
    const reply = await service
      .handle(request, raw, { repeatPage: request.fault === 'repeat-page-token' })
      .catch((error: unknown) => {
        if (error instanceof Refusal) return error.reply;
        if (error instanceof URIError) return service.failure(400);
        throw error;
      });
    const lost = request.fault === 'lose-reply';
    if (!lost) request.status = reply.status;
    for (const hook of this.hooks) await hook(request, 'after');
    if (!lost) return reply;
    return fault.status === undefined ? undefined : service.failure(fault.status, fault.message);
  }

  private async send(
    request: LoggedRequest,
    reply: Reply,
    response: ServerResponse,
    fault: Fault = {},
  ): Promise<void> {
    const headers: Record<string, string> = {
      ...this.services[request.service].headers?.(),
      ...reply.headers,
      date: new Date(this.context.now()).toUTCString(),
    };
    let body =
      typeof reply.body === 'string' ? Buffer.from(reply.body) : (reply.body ?? Buffer.of());
    request.status = reply.status;
    request.bytes = body.length;
    const wantsGzip = request.headers['accept-encoding']?.includes('gzip');
    if (this.context.settings.gzip && wantsGzip && request.service !== 'git' && body.length > 0) {
      body = await promisify(gzip)(body, { level: 3, chunkSize: 64 * 1024 });
      headers['content-encoding'] = 'gzip';
    }
    if (fault.retryAfter !== undefined) headers['retry-after'] = String(fault.retryAfter);
    response.writeHead(reply.status, { ...headers, 'content-length': body.length });

    const half = Math.floor(body.length / 2);
    request.wireBytes = fault.kind === 'cut-body' ? half : body.length;
    if (fault.kind === 'cut-body') {
      response.write(body.subarray(0, half), () => response.destroy());
    } else if (fault.kind === 'slow-body') {
      response.write(body.subarray(0, half));
      await this.pause(fault.delayMs ?? 1000);
      response.end(body.subarray(half));
    } else {
      response.end(body);
    }
  }
}
