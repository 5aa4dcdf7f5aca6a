import { digest } from './digest.js';
import { KitError } from './errors.js';

export const GITHUB_PAGE_SIZE = 100;

export interface Paging {
  page: number;
  per_page: number;
}

/** A list reply as Octokit gives it. */
export interface ListReply<Entry> {
  data: Entry[];
  headers: { link?: string | undefined };
}

/**
 * Every entry of one of GitHub's lists, from page `first` on. A full page or a `next` link each
 * mean that there may be more: a proxy can drop the header, and a server can cap the page size.
 */
export async function readAllPages<Entry>(
  read: (paging: Paging) => Promise<ListReply<Entry>>,
  first = 1,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const seen = new Set<string>();
  for (let page = first; ; page++) {
    const { data: found, headers } = await read({ page, per_page: GITHUB_PAGE_SIZE });
    entries.push(...found);
    const linksOn = found.length > 0 && headers.link?.includes('rel="next"');
    if (found.length < GITHUB_PAGE_SIZE && !linksOn) return entries;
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
