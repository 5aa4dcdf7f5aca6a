import { printable, redactValues, TOKEN_SHAPES } from '@jules-kit/core/internal';

export interface Credential {
  what: string;
  value: string;
  /** It was found by a variable's name alone, so in a test or an example it may be made up. */
  byName: boolean;
}

const PREFIXED = Object.entries(TOKEN_SHAPES).map(([what, { source }]) => ({
  what,
  pattern: new RegExp(`(?<![A-Za-z0-9+])(${source})`, 'g'),
  byName: false,
}));

const SHAPES = [
  ...PREFIXED,
  {
    what: 'a private key',
    // Between the header and the key come line breaks, which may be escaped, and a cipher's name.
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,160}?(?<![\w+/\\])(?:\\n)?([A-Za-z0-9+/]{60,76}(?:(?:\s|\\[nr]){1,20}[A-Za-z0-9+/]{20,76}){0,3})/g,
    byName: false,
  },
  {
    what: 'a password in an address',
    pattern: /:\/\/[\w.%+-]{1,64}:([\w%+=!*~.-]{12,200})@(?!localhost|127\.|[\w.-]{0,60}example)/g,
    byName: true,
  },
  {
    what: 'a secret',
    pattern:
      /(?:secret|passw(?:or)?d|token|(?:api|access|account|secret|private)[_-]?key)["']?[ \t]{0,8}(?::=|[:=])[ \t]{0,8}["']?([\w+/=-]{20,200})(?![\w+/=.(-])/gi,
    byName: true,
  },
];

const PLACEHOLDER =
  /example|sample|placeholder|dummy|redacted|changeme|your[_-]|[_-](?:here|fake|test|mock)(?![a-z])|xxxxx|000000|123456|abcdef/i;
/** Tokens that GitHub's documentation shows, without their prefix. */
const DOCUMENTED = /16C7e42F292c6912E7710c838347Ae178B4a|1B4a2e77838347a7E420ce178F2E7c6912E1/;
/** The address of an account or a contract on Ethereum, which is public. Its keys are longer. */
const PUBLIC_ADDRESS = /^0x[\da-f]{40}$/i;

const KEY_HEADER = /PRIVATE KEY(?: BLOCK)?-----/;
/** A diff's sign and an escaped line break are not part of the run. */
const BASE64_RUN = /(^\+|\\[nr])?([A-Za-z0-9+/]{2,}={0,2})/gm;
const LINE_START = /(?:^|\n)[-+]?[ \t]{0,40}["']?$/;
const LINE_END = /^(?:\\n)?["']?[ \t\r,+]{0,8}(?:\n|$)/;
const LINE_BREAK = /^(?:[\s"',+-]|\\[nr]){1,60}$/;
const KEY_END = /^(?:[\s"',+-]|\\[nr]){0,60}-----END /;

/** Random text switches between letters, case and digits far more often than words do. */
function looksGenerated(value: string): boolean {
  const tail = value.replace(/^[A-Za-z]{2,10}(?:[_-][a-z]{2,8}\d{0,2})?[_.-]/, '');
  if (new Set(tail).size < Math.min(9, tail.length / 2)) return false;
  if (/^A[KS]IA/.test(value)) return true;
  const runs = tail.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const pieces = tail.split(/[_-]/);
  return runs.length * 4 >= tail.length && pieces.some(({ length }) => length >= 10);
}

/** What looks like a real credential in a text. Placeholders and documented examples do not. */
export function findCredentials(text: string): Credential[] {
  const found = new Map<string, Credential>();
  for (const { what, pattern, byName } of SHAPES) {
    for (const [, value = ''] of text.matchAll(pattern)) {
      if (found.has(value) || PLACEHOLDER.test(value) || DOCUMENTED.test(value)) continue;
      if (looksGenerated(value) && !PUBLIC_ADDRESS.test(value))
        found.set(value, { what, value, byName });
    }
  }
  return [...found.values()];
}

/** Takes out each line of a key's body. A diff may show those without the header. */
function hideKeyBodies(text: string): string {
  let hiddenTo = -Infinity;
  return text.replace(BASE64_RUN, (match, lead = '', run: string, index: number) => {
    const [from, to] = [index + lead.length, index + match.length];
    const continues = from - hiddenTo <= 120 && LINE_BREAK.test(text.slice(hiddenTo, from));
    if (!continues && run.length < 40) return match;
    const [before, after] = [text.slice(Math.max(0, from - 200), from), text.slice(to, to + 140)];
    const isRandom = run.length >= 16 && /[G-Z]/.test(run) && looksGenerated(run);
    const isLastLine = KEY_END.test(after) || (run.endsWith('=') && LINE_END.test(after));
    const isWholeLine =
      run.length >= 60 && run.length <= 76 && LINE_START.test(before) && LINE_END.test(after);
    const isBody = continues
      ? isRandom || (isLastLine && run.length % 4 === 0)
      : isRandom && (isWholeLine || KEY_HEADER.test(before));
    if (!isBody) return match;
    hiddenTo = to;
    return `${lead}[REDACTED]`;
  });
}

/**
 * A diff or quoted lines without the credentials that the gate finds and the bodies of keys.
 * Core's `redact` takes out far more, which would hide code from the person who approves it.
 */
export function hideCredentials(text: string): string {
  const values = findCredentials(text).map(({ value }) => value);
  return redactValues(hideKeyBodies(text), values);
}

/** Code as it may be shown. The text inside a terminal's escape sequence is code too, so it stays. */
export function shownCode(text: string): string {
  // Control characters go first: one inside a credential would keep it from being recognised.
  return hideCredentials(printable(text.replaceAll('\u001b', '').replaceAll('\u009b', '')));
}
