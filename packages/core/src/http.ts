import type { RequestInit, Response } from 'node-fetch';

export type HttpResponse = Response;
export type HttpRequest = RequestInit;

export interface RequestTrace {
  method: string;
  url: string;
  /** Absent when there was no answer. */
  status?: number;
  bytes: number;
  ms: number;
}

// Loaded by the first request, so that a server's start and a local command do without it.
let client: Promise<typeof import('./http-client.js')> | undefined;

/**
 * `fetch` with connection reuse, gzip and `HTTPS_PROXY`. The global one ignores the proxy on
 * Node 20 and triples start-up time. Redirects are not followed unless asked for, because a key
 * in a header would follow them.
 */
export async function httpFetch(url: string, init: HttpRequest = {}): Promise<HttpResponse> {
  client ??= import('./http-client.js');
  return (await client).send(url, init);
}
