import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import fetch, { type RequestInit, type Response } from 'node-fetch';
import { getProxyForUrl } from 'proxy-from-env';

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

const plainAgent = new HttpAgent({ keepAlive: true });
const tlsAgent = new HttpsAgent({ keepAlive: true });

async function agentFor(url: string): Promise<HttpAgent> {
  if (!url.startsWith('https:')) return plainAgent;
  const proxy = getProxyForUrl(url);
  return proxy ? (await import('./proxy-agent.js')).proxyAgent(proxy) : tlsAgent;
}

/**
 * `fetch` with connection reuse, gzip and `HTTPS_PROXY`. The global one ignores the proxy on
 * Node 20 and triples start-up time. Redirects are not followed unless asked for, because a key
 * in a header would follow them.
 */
export async function httpFetch(url: string, init: HttpRequest = {}): Promise<HttpResponse> {
  return fetch(url, { ...init, redirect: init.redirect ?? 'manual', agent: await agentFor(url) });
}
