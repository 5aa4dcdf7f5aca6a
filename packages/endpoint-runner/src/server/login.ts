import { randomBytes } from 'node:crypto';
import { invalid } from '@jules-kit/core/internal';

export interface Login {
  user: string;
  password: string;
}

const DEFAULT_USER = 'jules';
const MIN_PASSWORD_LENGTH = 8;

/** The login in `JULES_ENDPOINT_USER` and `JULES_ENDPOINT_PASSWORD`, if there is a password. */
export function readLogin(setting: (name: string) => string | undefined): Login | undefined {
  const password = setting('JULES_ENDPOINT_PASSWORD');
  return password ? { user: setting('JULES_ENDPOINT_USER') || DEFAULT_USER, password } : undefined;
}

/** A login with a password of 192 random bits. */
export function generateLogin(user: string = DEFAULT_USER): Login {
  return {
    user,
    password: randomBytes(24).toString('hex'),
  };
}

/** Refuses a login that a server should not accept, or that no client could send. */
export function checkLogin({ user, password }: Login): void {
  if (!/^[^:\p{Cc}]+$/u.test(user)) {
    throw invalid('JULES_ENDPOINT_USER must not be empty, or hold a colon or a line break.');
  }
  if (password.length < MIN_PASSWORD_LENGTH || /\p{Cc}/u.test(password)) {
    throw invalid(
      `JULES_ENDPOINT_PASSWORD must have at least ${MIN_PASSWORD_LENGTH} characters and no line break.`,
      'Unset it, and the server makes a strong one.',
    );
  }
}

export function basicCredentials({ user, password }: Login): Buffer {
  return Buffer.from(`${user}:${password}`);
}
