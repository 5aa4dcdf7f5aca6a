import type { IncomingHttpHeaders } from 'node:http';
import { match } from 'path-to-regexp';

export type ServiceName = 'jules' | 'github' | 'git';

export interface Incoming {
  service: ServiceName;
  method: string;
  /** Without the service's prefix: `/sessions`, `/repos/acme/shop`, `/acme/shop.git/info/refs`. */
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  /** Parsed JSON, or the text when it is not JSON. Undefined when empty, and for git. */
  body: unknown;
}

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  body?: string | Buffer;
}

export interface Service {
  handle(request: Incoming, raw: Buffer, options: { repeatPage: boolean }): Promise<Reply>;
  /** What goes on every reply, errors too. */
  headers?(): Record<string, string>;
  /** An error reply in this service's format. */
  failure(status: number, message?: string): Reply;
}

/** Thrown to end a request with the given reply. */
export class Refusal extends Error {
  constructor(readonly reply: Reply) {
    super(`${reply.status} ${String(reply.body)}`);
  }
}

export function json(status: number, value: unknown, indent = 0): Reply {
  const headers = { 'content-type': 'application/json; charset=utf-8' };
  return { status, headers, body: JSON.stringify(value, null, indent) };
}

export type Param = (name: string) => string;

/** Builds a look-up over a table whose keys read `GET /sessions/:id`. */
export function router<Route>(
  table: Record<string, Route>,
): (request: Incoming) => { route: Route; param: Param } | undefined {
  const routes = Object.entries(table).map(([key, route]) => {
    const [method, pattern = ''] = key.split(' ');
    return { method, test: match(pattern, { sensitive: true }), route };
  });
  return (request) => {
    for (const { method, test, route } of routes) {
      const found = method === request.method && test(request.path);
      if (found) return { route, param: (name) => [found.params[name] ?? ''].flat().join('/') };
    }
    return undefined;
  };
}
