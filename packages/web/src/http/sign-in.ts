import { createHmac } from 'node:crypto';
import { newSecret, sameSecret } from '@jules-kit/server/internal';

const ONE_TIME_MS = 120_000;

/**
 * Exchanges a link's secret for a cookie and a token, and a request needs both. A browser sends
 * a cookie to every port of its host, but keeps the token's storage to this one.
 */
export class SignIn {
  readonly secret = newSecret();
  readonly oneTimeSecret = newSecret();
  readonly cookieName: string;
  readonly cookie: string;
  readonly token: string;
  #oneTimeUntil = Date.now() + ONE_TIME_MS;

  constructor(key: string, port: number) {
    const derive = (use: string): string =>
      createHmac('sha256', key).update(use).digest('base64url');
    this.cookieName = `jules-ui-${port}`;
    this.cookie = derive('cookie');
    this.token = derive('token');
  }

  accepts(secret: string): boolean {
    if (sameSecret(secret, this.secret)) return true;
    if (!sameSecret(secret, this.oneTimeSecret) || Date.now() >= this.#oneTimeUntil) return false;
    this.#oneTimeUntil = 0;
    return true;
  }

  admits(cookie: string | undefined, token: string | undefined): boolean {
    return sameSecret(cookie, this.cookie) && sameSecret(token, this.token);
  }
}
