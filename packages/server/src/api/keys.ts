import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { digest } from '@jules-kit/core/internal';
import type { Setup } from '../setup/setup.js';
import type { Setups } from '../setup/setups.js';

export const newSecret = (): string => randomBytes(32).toString('base64url');

export function sameSecret(given: string | undefined, secret: string | undefined): boolean {
  if (!given || !secret) return false;
  return timingSafeEqual(Buffer.from(digest(given)), Buffer.from(digest(secret)));
}

/** Maps API keys to the settings that they select. */
export class Keys {
  /** The persistent key for other programs, and the settings that they get. */
  shared: { key: string; setupId: string } | undefined;
  readonly #secret = newSecret();

  constructor(private readonly setups: Setups) {}

  /** A key for one of our commands. It ends with this process. */
  issue(setupId: string): string {
    return `${setupId}.${createHmac('sha256', this.#secret).update(setupId).digest('base64url')}`;
  }

  setupOf(key = ''): Setup | undefined {
    if (this.shared && sameSecret(key, this.shared.key))
      return this.setups.get(this.shared.setupId);
    const [setupId = ''] = key.split('.');
    return sameSecret(key, this.issue(setupId)) ? this.setups.get(setupId) : undefined;
  }
}
