import type { HttpBindings } from '@hono/node-server';
import {
  attempt,
  digest,
  fail,
  invalid,
  KitError,
  ok,
  parseJson,
  type Result,
  readText,
  redact,
  redactValues,
  toFailure,
  validate,
} from '@jules-kit/core/internal';
import { TASK_LIMITS } from '@jules-kit/dispatch/internal';
import { type Context, Hono } from 'hono';
import { getCookie, setCookie } from 'hono/cookie';
import * as z from 'zod';
import type { State } from '../state/state.js';
import { type Assets, SHELL } from './assets.js';
import { ACTIONS, READS } from './methods.js';
import type { Method } from './method.js';
import type { SignIn } from './sign-in.js';

type App = { Bindings: HttpBindings };

export interface AppParts {
  state: State;
  signIn: SignIn;
  assets: Assets;
  port: number;
}

const HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
    ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map(
      (one) => `${one} 'none'`,
    ),
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
  'cache-control': 'no-store',
};

const STATUSES: Record<string, 400 | 401 | 403 | 404> = {
  SIGNED_OUT: 401,
  FORBIDDEN: 403,
  NOT_FOUND: 404,
};
const SIGN_IN_BYTES = 1024;
const COOKIE_SECONDS = 30 * 86_400;

const signedOut = (): KitError =>
  new KitError('SIGNED_OUT', 'Open the link that "jules ui" printed.');

async function readInput(
  { req, env: { incoming } }: Context<App>,
  maxBytes: number,
): Promise<unknown> {
  const text =
    req.method === 'GET'
      ? req.query('input')
      : await readText(
          incoming.iterator({ destroyOnReturn: false }),
          'The request',
          maxBytes,
        ).finally(() => incoming.resume());
  const input = parseJson(text || '{}');
  if (input === undefined) throw invalid('The request is not JSON.');
  return input;
}

export function createApp({ state, signIn, assets, port }: AppParts): Hono<App> {
  const hosts = ['127.0.0.1', 'localhost'].map((name) => new URL(`http://${name}:${port}`).host);
  const { secrets } = state.context.out;

  function reply(c: Context<App>, result: Result<unknown>): Response {
    const safe = result.success
      ? result
      : { ...result, error: { ...result.error, message: redact(result.error.message, secrets) } };
    const asInJson = [...secrets].map((secret) => JSON.stringify(secret).slice(1, -1));
    const text = redactValues(JSON.stringify(safe), asInJson);
    const status = result.success ? 200 : (STATUSES[result.error.code] ?? 400);
    const etag = `"${digest(text)}"`;
    if (status === 200 && c.req.header('if-none-match') === etag) return c.body(null, 304);
    return c.body(text, status, { etag, 'content-type': 'application/json; charset=utf-8' });
  }

  const serve =
    (methods: Record<string, Method<z.ZodType, unknown>>) => async (c: Context<App>) => {
      if (!signIn.admits(getCookie(c, signIn.cookieName), c.req.header('x-jules-token')))
        throw signedOut();
      const name = c.req.param('name') ?? '';
      const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
      if (!method) throw new KitError('NOT_FOUND', 'There is no such method. Reload the page.');
      const input = validate(method.input, await readInput(c, TASK_LIMITS.bytes));
      return reply(c, await attempt(() => method.run(state, input)));
    };

  const app = new Hono<App>();
  app.use((c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
    const { req } = c;
    const host = req.header('host') ?? '';
    const origin = req.header('origin');
    // Another site can make a browser call loopback, from its own origin or by DNS rebinding.
    const isOwn = origin === undefined ? req.method === 'GET' : origin === `http://${host}`;
    if (!hosts.includes(host) || !isOwn)
      throw new KitError('FORBIDDEN', 'Only the page itself may call this address.');
    return next();
  });
  app.post('/api/sign-in', async (c) => {
    const { secret } = validate(
      z.object({ secret: z.string() }),
      await readInput(c, SIGN_IN_BYTES),
    );
    if (!signIn.accepts(secret)) throw signedOut();
    setCookie(c, signIn.cookieName, signIn.cookie, {
      httpOnly: true,
      sameSite: 'Strict',
      path: '/api',
      maxAge: COOKIE_SECONDS,
    });
    return reply(c, ok({ token: signIn.token }));
  });
  app.get('/api/:name', serve(READS));
  app.post('/api/:name', serve(ACTIONS));
  app.get('/assets/:name', (c) => {
    const asset = assets.get(c.req.param('name'));
    if (!asset) return c.notFound();
    const headers = { etag: `"${digest(asset.text)}"`, 'cache-control': 'no-cache' };
    if (c.req.header('if-none-match') === headers.etag) return c.body(null, 304, headers);
    return c.body(asset.text, 200, { ...headers, 'content-type': asset.type });
  });
  app.get('*', (c) => c.html(SHELL));
  app.notFound((c) => reply(c, fail('NOT_FOUND', 'There is nothing at this address.')));
  return app.onError((error, c) => reply(c, { success: false, error: toFailure(error) }));
}
