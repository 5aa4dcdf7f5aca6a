import { createHash } from 'node:crypto';

/** Hex digits that look random but depend only on `seed`, so that runs repeat. */
export function hexId(seed: string | Buffer, length = 40): string {
  return createHash('sha1').update(seed).digest('hex').slice(0, length);
}
