import {
  abortable,
  type Clock,
  isolated,
  KitError,
  type RequestTrace,
  systemClock,
} from '@jules-kit/core/internal';
import { Octokit } from '@octokit/rest';
import { githubFailure, statusOfGraphQl } from './errors.js';
import { githubFetch } from './fetch.js';
import { pacer } from './pacing.js';

export interface RequestSettings {
  /** How long one request may take. Default 60 s. */
  timeoutMs?: number | undefined;
  /** Further tries of a read after a transient failure. Default 3. */
  retries?: number | undefined;
  /**
   * The gap between writes, which GitHub asks to be a second: the default. It is also the unit
   * of the waits between tries, and between polls of a merge that GitHub is still working out.
   */
  paceMs?: number | undefined;
  /** Memory for replies that are asked for again by their ETag. Default 32 MiB; 0 turns it off. */
  cacheBytes?: number | undefined;
  clock?: Clock | undefined;
  onRequest?: ((trace: RequestTrace) => void) | undefined;
}

// The next version drops `merge_commit_sha`, and older Enterprise Servers know only this one.
const VERSION_HEADER = { 'x-github-api-version': '2022-11-28' };

const ignore = (): void => {};
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

type RequestOptions = ReturnType<Octokit['request']['endpoint']['merge']> & { url: string };

async function withKitErrors<Value>(
  octokit: Octokit,
  options: RequestOptions,
  sending: Value | Promise<Value>,
): Promise<Value> {
  try {
    // A wait in the queue, or in the plugins of a caller's Octokit, takes no signal.
    return await abortable(Promise.resolve(sending), options.request?.signal);
  } catch (error) {
    if (options.request?.signal?.aborted)
      throw new KitError('ABORTED', 'Interrupted.', { recoverable: true });
    const { pathname } = new URL(octokit.request.endpoint.parse(options).url);
    throw githubFailure(error, `${options.method} ${decodeURIComponent(pathname)}`);
  }
}

/** Sends through a caller's Octokit, with its login and plugins, and leaves that one unchanged. */
export function wrapOctokit(theirs: Octokit): Octokit {
  const { baseUrl } = theirs.request.endpoint.DEFAULTS;
  const octokit = new Octokit({ baseUrl, log: SILENT });
  octokit.hook.wrap('request', (_send, options) => {
    // Our hook would take the place of theirs.
    const { hook: _hook, ...request } = options.request;
    const sending = theirs.request({ ...options, headers: VERSION_HEADER, request });
    return withKitErrors(octokit, options, sending);
  });
  return octokit;
}

/** An Octokit that throws only `KitError`s. It retries reads, and writes marked `repeatable`. */
export function createOctokit(
  baseUrl: string,
  token: () => Promise<string | undefined>,
  {
    timeoutMs = 60_000,
    retries = 3,
    paceMs = 1000,
    cacheBytes = 32 * 1024 ** 2,
    clock = systemClock,
    onRequest,
  }: RequestSettings,
): Octokit {
  const octokit = new Octokit({
    baseUrl,
    userAgent: 'jules-kit',
    log: SILENT,
    request: {
      fetch: githubFetch(timeoutMs, cacheBytes, isolated(onRequest)),
      log: { warn: ignore },
    },
  });
  const paced = pacer({ clock, retries, paceMs });
  octokit.hook.wrap('request', async (send, options) => {
    const secret = await token();
    options.headers = { ...VERSION_HEADER, ...options.headers };
    if (secret) options.headers.authorization = `token ${secret}`;
    const { signal, repeatable } = options.request;
    const isGraphQl = options.url === '/graphql';
    const isRead = ['GET', 'HEAD'].includes(options.method) || (isGraphQl && repeatable === true);
    const sendOnce = async (): Promise<Awaited<ReturnType<typeof send>>> => {
      const response = await send(options);
      const status = isGraphQl && statusOfGraphQl(response.data);
      if (!status) return response;
      throw Object.assign(new Error('GraphQL failed'), {
        status,
        response: { ...response, status },
      });
    };
    const request = { isWrite: !isRead, isRepeatable: isRead || repeatable === true, signal };
    return withKitErrors(octokit, options, paced(sendOnce, request));
  });
  octokit.auth = async () => ({ type: 'token', token: await token() });
  return octokit;
}
