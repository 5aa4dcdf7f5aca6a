import { createHash, timingSafeEqual } from 'node:crypto';
import type { Clock } from '@jules-kit/core';
import type { MiddlewareHandler } from 'hono';
import { errorLines } from '../run/log.js';
import { basicCredentials, type Login } from './login.js';

const FREE_FAILURES = 3;
const FIRST_DELAY_MS = 250;
const MAX_DELAY_MS = 8000;
const FORGET_AFTER_MS = 300_000;
/** Holding more would use up the sockets that the owner needs. */
const MAX_HELD = 256;

// Digests have one length, so the comparison does not reveal the password's.
const hash = (bytes: Buffer): Buffer => createHash('sha256').update(bytes).digest();

/**
 * Behind a tunnel every caller has the same address, so a ban would hit the owner too. Wrong
 * logins are answered ever more slowly instead, and the right one always at once.
 */
export function requireLogin(login: Login, clock: Clock): MiddlewareHandler {
  const expected = hash(basicCredentials(login));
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
    if (encoded && timingSafeEqual(hash(Buffer.from(encoded, 'base64')), expected)) return next();
    // Many clients ask once without a login, to learn the scheme.
    if (encoded) await penalize(c.req.raw.signal);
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
