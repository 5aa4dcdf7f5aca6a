const REDACTED = '[REDACTED]';
// Replacing a shorter value would garble ordinary words.
const MIN_SECRET_LENGTH = 6;

const TOKEN_SHAPES =
  /\b(?:AIza[\w-]{30,}|AQ\.[\w-]{30,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|sk-[\w-]{20,}|npm_\w{30,}|xox[abprs]-[\w-]{10,}|AKIA[0-9A-Z]{16})/g;
const PRIVATE_KEY =
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|$)/g;
const URL_LOGIN = /(:\/\/)[^\s/]{1,512}@/g;
const AUTH_HEADER = /\b(authorization["']?\s?[:=]\s?["']?(?:basic|bearer|token) )[^\s"']+/gi;
const ASSIGNMENT =
  /\b([A-Z0-9_]{0,60}(?:API_KEY|PRIVATE_KEY|ACCESS_KEY|TOKEN|SECRET|PASSWORD)[A-Z0-9_]{0,30}=)(?:"[^"\n]*"|'[^'\n]*'|\S+)/g;

/** A secret, and how it reads inside base64 (such as a Basic login) at each of three alignments. */
export function formsOfSecret(secret: string | undefined): string[] {
  if (!secret || secret.length < MIN_SECRET_LENGTH) return [];
  const bytes = Buffer.from(secret);
  const encoded = [0, 1, 2].map((skip) => {
    const groups = Math.floor((bytes.length - skip) / 3);
    return bytes.toString('base64', skip, skip + 3 * groups);
  });
  return [secret, bytes.toString('base64'), ...encoded];
}

/** Replaces exactly the given values, and leaves all other text as it is. */
export function redactValues(text: string, secrets: Iterable<string | undefined>): string {
  let result = text;
  for (const secret of secrets) {
    if (secret && secret.length >= MIN_SECRET_LENGTH) result = result.replaceAll(secret, REDACTED);
  }
  return result;
}

/** Replaces the given values in any form, and whatever looks like a credential: for error text. */
export function redact(text: string, secrets: Iterable<string | undefined> = []): string {
  return redactValues(text, [...secrets].flatMap(formsOfSecret))
    .replace(PRIVATE_KEY, REDACTED)
    .replace(TOKEN_SHAPES, REDACTED)
    .replace(URL_LOGIN, `$1${REDACTED}@`)
    .replace(AUTH_HEADER, `$1${REDACTED}`)
    .replace(ASSIGNMENT, `$1${REDACTED}`);
}
