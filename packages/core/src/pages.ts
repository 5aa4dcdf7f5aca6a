import { digest } from './digest.js';
import { KitError } from './errors.js';

export const GITHUB_PAGE_SIZE = 100;

export interface Paging {
  page: number;
  per_page: number;
}

/** Every entry of one of GitHub's lists, from page `first` on. No `Link` header is trusted to end it. */
export async function readAllPages<Entry>(
  read: (paging: Paging) => Promise<Entry[]>,
  first = 1,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const seen = new Set<string>();
  for (let page = first; ; page++) {
    const found = await read({ page, per_page: GITHUB_PAGE_SIZE });
    entries.push(...found);
    if (found.length < GITHUB_PAGE_SIZE) return entries;
    const content = digest(found);
    if (seen.has(content)) {
      throw new KitError('SERVER_ERROR', 'GitHub repeated a page, so the list has no end.', {
        recoverable: true,
        suggestion: 'Try again shortly, and check any caching proxy on the way.',
      });
    }
    seen.add(content);
  }
}
