import {
  Deadline,
  formsOfSecret,
  type HttpRequest,
  type HttpResponse,
  httpFetch,
  type RequestTrace,
  redactValues,
} from '@jules-kit/core/internal';
import { LRUCache } from 'lru-cache';

type Request = Omit<HttpRequest, 'headers'> & {
  signal?: AbortSignal;
  headers?: Record<string, string>;
};
type Reply = Pick<
  HttpResponse,
  'url' | 'status' | 'statusText' | 'headers' | 'text' | 'arrayBuffer'
>;

/** Replies that GitHub can confirm with a 304. */
type ReplyCache = LRUCache<string, Pick<Answer, 'headers' | 'body'> & { etag: string }>;

const MAX_REDIRECTS = 3;
// For the key and the headers, so that tiny replies cannot pile up without bound.
const ENTRY_BYTES = 2000;

/** A renamed repository redirects. The token follows only within the same origin. */
async function follow(url: string, init: HttpRequest, left = MAX_REDIRECTS): Promise<HttpResponse> {
  const response = await httpFetch(url, init);
  const location = response.headers.get('location');
  if (!location || response.status < 300 || response.status >= 400) return response;
  const next = new URL(location, url);
  // A caller that follows a download itself still gets a renamed repository's redirect followed.
  if (init.redirect === 'manual' && response.status === 302) return response;
  await response.arrayBuffer();
  if (left === 0 || next.origin !== new URL(url).origin) {
    throw new Error(`the redirect to ${next.origin} was not followed`);
  }
  return follow(next.href, init, left - 1);
}

type Answer = Pick<Reply, 'status' | 'statusText' | 'headers'> & { body: ArrayBuffer };

/** Asks whether the stored reply still holds. A 304 does not count against the rate limit. */
async function fetchUnlessSame(
  url: string,
  init: Request,
  cache: ReplyCache,
  trace: RequestTrace,
): Promise<Answer> {
  const sent = init.headers ?? {};
  const isCacheable = trace.method === 'GET' && !sent['if-none-match'];
  const key = [url, sent.accept, sent['x-github-api-version'], sent.authorization].join('\n');
  const stored = isCacheable ? cache.get(key) : undefined;
  const condition = stored && { 'if-none-match': stored.etag };
  const response = await follow(url, { ...init, headers: { ...sent, ...condition } });
  const { status, statusText, headers } = response;
  const body = await response.arrayBuffer();
  Object.assign(trace, { status, bytes: body.byteLength });
  if (status < 300 && headers.get('content-type')?.startsWith('text/html')) {
    throw new Error('the address gave a web page, not the API');
  }
  if (stored && status === 304) {
    // The tag covers only the body: a page can stay the same while the list grows.
    for (const [name, value] of headers) {
      if (!name.startsWith('content-')) stored.headers.set(name, value);
    }
    return { ...stored, status: 200, statusText: 'OK' };
  }
  const etag = headers.get('etag');
  if (isCacheable && status === 200 && etag) cache.set(key, { etag, headers, body });
  return { status, statusText, headers, body };
}

/** Reads each body here, because Octokit takes one that breaks off for an empty success. */
export function githubFetch(
  timeoutMs: number,
  cacheBytes: number,
  onRequest?: (trace: RequestTrace) => void,
): (url: string, init: Request) => Promise<Reply> {
  const cache: ReplyCache = new LRUCache({
    // It must be positive. No entry fits in one byte.
    maxSize: Math.max(1, Math.floor(cacheBytes)),
    sizeCalculation: ({ body }) => body.byteLength + ENTRY_BYTES,
  });
  return async (url, init) => {
    const started = performance.now();
    const limit = new Deadline(timeoutMs, init.signal);
    const trace: RequestTrace = { method: init.method ?? 'GET', url, bytes: 0, ms: 0 };
    try {
      const request = { ...init, signal: limit.signal };
      const { status, statusText, headers, body } = await fetchUnlessSame(
        url,
        request,
        cache,
        trace,
      );
      // An error can quote the credential, and errors end up in logs and ledgers.
      const sent = status >= 300 ? init.headers?.authorization?.split(' ').at(-1) : undefined;
      const text = async (): Promise<string> =>
        redactValues(Buffer.from(body).toString(), formsOfSecret(sent));
      return { url, status, statusText, headers, text, arrayBuffer: async () => body };
    } catch (error) {
      throw limit.passed ? new Error(`no reply within ${timeoutMs} ms`) : error;
    } finally {
      limit.clear();
      onRequest?.({ ...trace, ms: Math.round(performance.now() - started) });
    }
  };
}
