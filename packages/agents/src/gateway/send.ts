import {
  type Clock,
  formsOfSecret,
  type HttpRequest,
  type HttpResponse,
  httpFetch,
  redactValues,
} from '@jules-kit/core/internal';
import { keyHeaders, type Upstream, upstreamUrl } from '../providers.js';
import { type Problem, problemOfNetwork, problemOfReply } from './problems.js';

const MAX_ERROR_BYTES = 64 * 1024;

export interface ModelRequest extends Pick<HttpRequest, 'method' | 'body'> {
  path: string;
  headers: Record<string, string>;
  signal: AbortSignal;
}

/** A failure's `body` is fit for the agent: it does not hold the key. */
export type Answer =
  { response: HttpResponse } | { problem: Problem; status: number; body: string };

export async function* chunksOf({ body }: HttpResponse): AsyncGenerator<Buffer> {
  for await (const chunk of body ?? []) yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
}

export function errorBody(message: string): string {
  return JSON.stringify({ type: 'error', error: { type: 'gateway_error', message } });
}

async function readError(response: HttpResponse, key: string | undefined): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunksOf(response)) {
    size += chunk.length;
    // None of it is kept, because a cut could leave half a key.
    if (size > MAX_ERROR_BYTES) return errorBody('The reply is too long to show.');
    chunks.push(chunk);
  }
  const escaped = key ? [encodeURIComponent(key), key.replaceAll('/', '\\/')] : [];
  return redactValues(Buffer.concat(chunks).toString(), [...formsOfSecret(key), ...escaped]);
}

/** Sends one request with the real key. It throws only when the signal aborts. */
export async function send(
  upstream: Upstream,
  { path, headers, ...request }: ModelRequest,
  clock: Clock,
): Promise<Answer> {
  try {
    const response = await httpFetch(upstreamUrl(upstream, path), {
      ...request,
      headers: { ...headers, ...keyHeaders(upstream) },
    });
    // A proxy's or a network's own page can come as a success, which agents take for an empty reply.
    const isPage = /^text\/html/i.test(response.headers.get('content-type') ?? '');
    if (response.ok && !isPage) return { response };
    const { status } = response;
    const body = await readError(response, upstream.apiKey);
    if (response.ok) {
      const problem: Problem = { kind: 'page', detail: `status ${status}` };
      return { problem, status: 502, body: errorBody('The provider answered with a web page.') };
    }
    const retryAfter = response.headers.get('retry-after');
    const problem = problemOfReply({ status, retryAfter, body }, upstream, clock.now());
    return { problem, status: status < 400 ? 502 : status, body };
  } catch (error) {
    request.signal.throwIfAborted();
    const problem = problemOfNetwork(error, upstream);
    return { problem, status: 502, body: errorBody(problem.detail) };
  }
}
