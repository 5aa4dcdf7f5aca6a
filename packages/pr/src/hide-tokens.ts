import { TOKEN_SHAPES } from '@jules-kit/core/internal';

const HIDDEN = '[REDACTED]';

const SHAPES = Object.values(TOKEN_SHAPES).map(({ source }) => source);
const TOKEN = new RegExp(
  String.raw`(?:(?<![A-Za-z0-9+])|(?<=\\[nrt]))(?:${SHAPES.join('|')})`,
  'g',
);
const WORD = /^(?=.{0,20}$)[A-Z]?[a-z]*(?:[A-Z][a-z]{2,})?\d{0,4}$/;

const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]*?(?:-----END |$)/g;
const KEY_LINE = /(\\[nr])?[A-Za-z0-9+/]{40,}={0,2}/g;
const BREAK = String.raw`(?:\\[nr]|[^\w/=\\[]){1,40}`;
const LAST_KEY_LINE = new RegExp(
  String.raw`(\[REDACTED\]${BREAK})[A-Za-z0-9/][A-Za-z0-9+/]{0,38}={0,2}(?=${BREAK}(?:=|END $))`,
);

/** Names such as `npm_package_dependencies_left_pad` have the prefix of a token too. */
const isName = (text: string): boolean => text.split(/[_-]/).every((piece) => WORD.test(piece));

const hideKeyBody = (key: string): string =>
  key.replace(KEY_LINE, `$1${HIDDEN}`).replace(LAST_KEY_LINE, `$1${HIDDEN}`);

/**
 * Hides well-known tokens and the bodies of private keys in other people's text. Unlike `redact`,
 * it leaves code such as `TOKEN=$1` alone, and every line keeps its number.
 */
export function hideTokens(text: string): string {
  return text
    .replace(PRIVATE_KEY, hideKeyBody)
    .replace(TOKEN, (found) => (isName(found) ? found : HIDDEN));
}
