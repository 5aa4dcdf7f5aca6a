import type { IncomingMessage } from 'node:http';
import type { HttpBindings } from '@hono/node-server';
import { type Clock, isLoopback } from '@jules-kit/core/internal';
import type { MiddlewareHandler } from 'hono';
import { errorLines } from '../run/log.js';
import type { Login } from './login.js';
import { LoginChecker } from './login-checker.js';
import { closeSignal } from './replies.js';

export type App = { Bindings: HttpBindings };

const FREE_FAILURES = 3;
const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 8000;
const FORGET_AFTER_MS = 300_000;
/** Holding more would use up the sockets that the owner needs. */
const MAX_HELD = 256;

/** A tunnel or proxy on this machine adds its caller last. This orders logins and grants nothing. */
function addressOf({ socket, headersDistinct }: IncomingMessage): string {
  const address = socket.remoteAddress ?? '';
  const forwarded = headersDistinct['x-forwarded-for']?.join().split(',').at(-1)?.trim();
  const isLocal = isLoopback(address.replace(/^::ffff:/, ''));
  return (isLocal && forwarded) || address;
}

/** A guesser may share the owner's address, so nobody is banned: wrong logins get ever slower answers. */
export function requireLogin(login: Login, clock: Clock): MiddlewareHandler<App> {
  const checker = new LoginChecker(login, clock);
  let failures = 0;
  let lastFailure = 0;
  let held = 0;

  const penalize = async (signal: AbortSignal): Promise<void> => {
    failures = clock.now() - lastFailure > FORGET_AFTER_MS ? 1 : failures + 1;
    lastFailure = clock.now();
    if (failures <= FREE_FAILURES || held >= MAX_HELD) return;
    held++;
    const delay = Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** (failures - FREE_FAILURES - 1));
    await clock.sleep(delay, signal).catch(() => {});
    held--;
  };

  return async (c, next) => {
    const [, encoded] = /^Basic +(\S+)$/i.exec(c.req.header('authorization') ?? '') ?? [];
    // Many clients ask once without a login, to learn the scheme.
    if (encoded) {
      const signal = closeSignal(c.env.outgoing);
      const credentials = Buffer.from(encoded, 'base64');
      if (await checker.accepts(credentials, addressOf(c.env.incoming), signal)) return next();
      await penalize(signal);
    }
    c.header('WWW-Authenticate', 'Basic realm="jules endpoint", charset="UTF-8"');
    return c.text(errorLines('Unauthorized.'), 401);
  };
}

/** A browser that once was given the login sends it for any page, and we serve no page. */
export const refuseWebPages: MiddlewareHandler = async (c, next) => {
  const site = c.req.header('sec-fetch-site') ?? 'none';
  if (c.req.header('origin') === undefined && site === 'none') return next();
  return c.text(errorLines('Requests from web pages are refused.'), 403);
};
