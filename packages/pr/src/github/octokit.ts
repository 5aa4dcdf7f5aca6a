// oxlint-disable-next-line typescript/triple-slash-reference
/// <reference path="./bottleneck-light.d.ts" />
import { abortable, isolated, KitError, type RequestTrace } from '@jules-kit/core/internal';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { Octokit } from '@octokit/rest';
import Bottleneck from 'bottleneck/light.js';
import { githubFailure } from './errors.js';
import { githubFetch } from './fetch.js';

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
  onRequest?: ((trace: RequestTrace) => void) | undefined;
}

// The next version drops `merge_commit_sha`, and older Enterprise Servers know only this one.
const VERSION_HEADER = { 'x-github-api-version': '2022-11-28' };
const LONGEST_LIMIT_WAIT_SECONDS = 90;
// The throttling plugin deals with 403 and 429, and the others are answers.
const NOT_RETRIED = [400, 401, 403, 404, 405, 406, 409, 410, 422, 429, 451];

const ignore = (): void => {};
const SILENT = { debug: ignore, info: ignore, warn: ignore, error: ignore };

// A request that hit a limit did nothing, so even a write may be sent again.
const waitsOutLimit = (
  seconds: number,
  _request: unknown,
  _octokit: unknown,
  tries: number,
): boolean => seconds <= LONGEST_LIMIT_WAIT_SECONDS && tries < 2;

type RequestOptions = ReturnType<Octokit['request']['endpoint']['merge']> & { url: string };

async function withKitErrors<Value>(
  octokit: Octokit,
  options: RequestOptions,
  sending: Value | Promise<Value>,
): Promise<Value> {
  try {
    // The plugins' own waits cannot be interrupted.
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
    onRequest,
  }: RequestSettings,
): Octokit {
  const octokit = new (Octokit.plugin(retry, throttling))({
    baseUrl,
    userAgent: 'jules-kit',
    log: SILENT,
    request: {
      fetch: githubFetch(timeoutMs, cacheBytes, isolated(onRequest)),
      log: { warn: ignore },
    },
    retry: { retries, doNotRetry: NOT_RETRIED, retryAfterBaseValue: paceMs },
    throttle: {
      onRateLimit: waitsOutLimit,
      onSecondaryRateLimit: waitsOutLimit,
      write: new Bottleneck.Group({ maxConcurrent: 1, minTime: paceMs }),
      // The plugin would add three seconds between merges and comments, which GitHub does not ask for.
      notifications: new Bottleneck.Group({}),
    },
  });
  octokit.hook.wrap('request', async (send, options) => {
    const secret = await token();
    options.headers = { ...VERSION_HEADER, ...options.headers };
    if (secret) options.headers.authorization = `token ${secret}`;
    const isRead = options.method === 'GET' || options.method === 'HEAD';
    const once = !isRead && !options.request.repeatable;
    options.request = { ...options.request, ...(once && { retries: 0 }) };
    return withKitErrors(octokit, options, send(options));
  });
  octokit.auth = async () => ({ type: 'token', token: await token() });
  return octokit;
}
