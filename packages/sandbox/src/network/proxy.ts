import { once } from 'node:events';
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  request as httpRequest,
  type ServerResponse,
} from 'node:http';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isKitError, messageOf, systemCodeOf } from '@jules-kit/core/internal';
import { type DialOptions, dial } from './dial.js';
import { formatTarget, parseHost, type Target, targetOf } from './hosts.js';
import { splice } from './sockets.js';
import { requestUpstream, tunnelUpstream } from './upstream.js';

interface EgressOptions extends DialOptions {
  onRefusal?: ((message: string) => void) | undefined;
}

/** An error response. Its text is also the reason phrase, which is all that many clients show. */
type Reply = [status: number, text: string];

const BAD_REQUEST: Reply = [400, 'This proxy takes http URLs, and CONNECT with a host and a port.'];
const NO_PROXIES = { http: undefined, https: undefined, except: '' };
const HOP_BY_HOP = /^(?:connection|keep-alive|proxy-.*|te|trailer|upgrade)$/;

function endToEnd(headers: IncomingHttpHeaders): IncomingHttpHeaders {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name)));
}

/** Aborts when the client has gone. */
function lifetimeOf(client: Duplex | ServerResponse): AbortSignal {
  const controller = new AbortController();
  if (client.destroyed) controller.abort();
  // A client that ended properly may still have bytes on their way out.
  client.once(
    'close',
    () => ('readableEnded' in client && client.readableEnded) || controller.abort(),
  );
  return controller.signal;
}

/** The way out for one confined process: an HTTP proxy that applies the rules, and plain TCP. */
export class Egress {
  // Listens nowhere: it is handed its connections.
  private readonly server = createServer({ requestTimeout: 0 })
    .on('request', (request, response) => void this.relay(request, response))
    .on('connect', (request, client, head) => void this.tunnel(request, client, head));

  constructor(private readonly options: EgressOptions) {}

  proxy(client: Duplex): void {
    this.server.emit('connection', client);
  }

  /** Plain TCP does not go through the user's proxy, as it would not outside the sandbox. */
  async forward(client: Duplex, target: Target): Promise<void> {
    const rules = { ...this.options.rules, proxies: NO_PROXIES };
    splice(client, await this.connect(target, client, { rules, services: [] }));
  }

  private async connect(target: Target, client: Duplex, options: DialOptions): Promise<Duplex> {
    const signal = lifetimeOf(client);
    const way = await dial(target, 'https', options, signal);
    return typeof way === 'string' ? tunnelUpstream(way, target, signal) : way;
  }

  private async tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const reply = ([status, text]: Reply): void => {
      const headers = `Content-Length: ${text.length + 1}\r\nConnection: close`;
      client.resume().end(`HTTP/1.1 ${status} ${text}\r\n${headers}\r\n\r\n${text}\n`);
    };
    const { host, port } = parseHost(request.url ?? '') ?? {};
    if (!host || !port) return reply(BAD_REQUEST);
    try {
      const remote = await this.connect({ host, port }, client, this.options);
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      if (head.length > 0) remote.write(head);
      splice(client, remote);
    } catch (error) {
      reply(this.explain(error, { host, port }));
    }
  }

  private async relay(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = ([status, text]: Reply): void => {
      if (response.headersSent) response.destroy();
      else response.writeHead(status, text, { 'content-type': 'text/plain' }).end(`${text}\n`);
    };
    const url = URL.canParse(request.url ?? '') ? new URL(request.url ?? '') : undefined;
    if (url?.protocol !== 'http:' || !parseHost(url.host)) return reply(BAD_REQUEST);
    const target = targetOf(url);
    const signal = lifetimeOf(response);
    const path = url.pathname + url.search;
    const headers = { ...endToEnd(request.headers), host: url.host };
    const options = { method: request.method, headers, signal };
    try {
      const way = await dial(target, 'http', this.options, signal);
      const outgoing =
        typeof way === 'string'
          ? requestUpstream(way, { ...options, path: url.origin + path })
          : httpRequest({ ...options, path, createConnection: () => way });
      request.pipe(outgoing.on('error', () => {}));
      const [answer]: IncomingMessage[] = await once(outgoing, 'response');
      if (!answer) return;
      // Node frames the body again, in a way that this client understands.
      const { 'transfer-encoding': _, ...answerHeaders } = endToEnd(answer.headers);
      await pipeline(answer, response.writeHead(answer.statusCode ?? 502, answerHeaders));
    } catch (error) {
      reply(this.explain(error, target));
    }
  }

  private explain(error: unknown, target: Target): Reply {
    if (isKitError(error, 'HOST_REFUSED')) {
      this.options.onRefusal?.(error.message);
      return [403, error.message];
    }
    const reason = (systemCodeOf(error) ?? messageOf(error)).replace(/[^ -~]/g, ' ');
    return [502, `The sandbox could not connect to ${formatTarget(target)}: ${reason}.`];
  }
}
