import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { formatBytes, KitError } from '@jules-kit/core/internal';
import { unzipSync, type Zippable, zipSync } from 'fflate';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** The largest bundle, home and activities together. */
export const MAX_ENVELOPE_BYTES = 256 * 1024 ** 2;

export type Files = Record<string, Buffer | undefined>;
/** Authenticated with the content, so that a request cannot be taken for a result. */
type Kind = 'request' | 'result';

export const newKey = (): string => randomBytes(32).toString('hex');

export function zip(files: Files, isCompressed: (name: string) => boolean = () => false): Buffer {
  const entries: Zippable = {};
  for (const [name, bytes] of Object.entries(files))
    if (bytes) entries[name] = [bytes, { level: isCompressed(name) ? 0 : 6 }];
  return Buffer.from(zipSync(entries));
}

export function unzip(archive: Buffer): Files {
  let total = 0;
  const files = unzipSync(archive, {
    filter: ({ originalSize }) => {
      if ((total += originalSize) <= MAX_ENVELOPE_BYTES) return true;
      throw new KitError('TOO_LARGE', `It holds more than ${formatBytes(MAX_ENVELOPE_BYTES)}.`);
    },
  });
  return Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)]));
}

/** Anyone can download a public repository's refs and artifacts, so what goes there is encrypted. */
export function encrypt(kind: Kind, files: Files, key: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(key, 'hex'), nonce).setAAD(Buffer.from(kind));
  const plain = zip(files, (name) => !name.endsWith('.json'));
  return Buffer.concat([nonce, cipher.update(plain), cipher.final(), cipher.getAuthTag()]);
}

export function decrypt(kind: Kind, envelope: Buffer, key: string): Files {
  let plain: Buffer;
  try {
    const nonce = envelope.subarray(0, NONCE_BYTES);
    const cipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), nonce);
    cipher.setAAD(Buffer.from(kind)).setAuthTag(envelope.subarray(-TAG_BYTES));
    const body = cipher.update(envelope.subarray(NONCE_BYTES, -TAG_BYTES));
    plain = Buffer.concat([body, cipher.final()]);
  } catch {
    throw new KitError('VALIDATION', `The ${kind} is damaged, or is not this turn's.`);
  }
  return unzip(plain);
}
