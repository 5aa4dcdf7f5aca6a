import { invalid } from './errors.js';

export function isLoopback(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

/** The base URL of a service that gets a key, without a final slash. `name` is its setting. */
export function serviceUrl(text: string, name: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text is left out of these messages because it may hold a password.
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:') {
    throw invalid(`${name} is not an HTTP address.`, 'Give a full URL that starts with https://.');
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw invalid(
      `${name} uses plain http, which would expose credentials on the way to ${url.host}.`,
      'Use https. Plain http is for loopback only.',
    );
  }
  if (url.username || url.password || url.search || url.hash) {
    throw invalid(`${name} must not hold a login, a query or a fragment.`);
  }
  return url.href.replace(/\/+$/, '');
}

/** A credential that is fit for a header. The error never shows it. */
export function headerSecret(value: string, name: string): string {
  const secret = value.trim();
  if (/^[\x21-\x7e]+$/.test(secret)) return secret;
  throw invalid(
    `${name} is empty or holds a space, a line break or a character outside ASCII.`,
    'Copy it again, without anything around it.',
  );
}
