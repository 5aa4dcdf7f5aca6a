import { randomUUID } from 'node:crypto';
import { invalid } from '@jules-kit/core/internal';
import QuickLRU from 'quick-lru';
import { cutToFit, nextPage, type Remainder } from './cut.js';

/** Hosts cap a reply at 25,000 tokens or 50,000 characters. */
export const MAX_REPLY_CHARACTERS = 45_000;

export interface BoundedReply {
  data: unknown;
  truncated?: { cursor: string; hint: string };
}

/** Keeps replies within what hosts accept, and holds the rest for a call with `cursor`. */
export class Replies {
  readonly #held = new QuickLRU<string, Remainder[]>({ maxSize: 20 });

  first(data: object): BoundedReply {
    const { kept, remainders } = cutToFit(data, 'data', MAX_REPLY_CHARACTERS);
    return this.#reply(kept, remainders);
  }

  next(cursor: unknown): BoundedReply {
    const held = this.#held.get(String(cursor));
    if (!held) {
      throw invalid(
        'That cursor is unknown or has expired.',
        'Read again without it. Do not repeat a call that started sessions; list them instead.',
      );
    }
    const { kept, remainders } = nextPage(held, MAX_REPLY_CHARACTERS);
    return this.#reply({ rest: kept }, remainders);
  }

  #reply(data: unknown, remainders: Remainder[]): BoundedReply {
    if (remainders.length === 0) return { data };
    const cursor = randomUUID();
    this.#held.set(cursor, remainders);
    const paths = remainders.slice(0, 3).map(({ path }) => path);
    if (remainders.length > paths.length) paths.push('more');
    const hint = `Cut to fit: ${paths.join(', ')}. For the rest, call this tool again with this cursor added; the work is not repeated.`;
    return { data, truncated: { cursor, hint } };
  }
}
