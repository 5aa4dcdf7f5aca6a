import { GITHUB_PAGE_SIZE, isKitError, readAllPages } from '@jules-kit/core/internal';
import { nextPage, type PageSpan } from './next-page.js';
import type { Pull } from './pull.js';
import type { RepositoryApi } from './repository-api.js';

/** Pull requests by number, in any state, in few requests. One that does not exist is left out. */
export async function readPulls(api: RepositoryApi, numbers: number[]): Promise<Map<number, Pull>> {
  const found = new Map<number, Pull>();
  const missing = new Set(numbers);
  const spans: PageSpan[] = [];
  let lastPage = Infinity;
  for (;;) {
    const page = nextPage([...missing], spans, lastPage);
    if (page === undefined) break;
    const { data: pulls, pages } = await api.pullPage({ state: 'all', page });
    for (const pull of pulls) if (missing.delete(pull.number)) found.set(pull.number, pull);
    const onPage = pulls.map(({ number }) => number);
    if (pulls.length > 0)
      spans.push({ page, highest: Math.max(...onPage), lowest: Math.min(...onPage) });
    lastPage = pulls.length > 0 ? Math.min(lastPage, pages) : page - 1;
  }
  await Promise.all(
    [...missing].map(async (number) => {
      try {
        found.set(number, await api.pull(number));
      } catch (error) {
        if (!isKitError(error, 'NOT_FOUND')) throw error;
      }
    }),
  );
  return found;
}

/** Oldest first. */
export async function readOpenPulls(api: RepositoryApi, base?: string): Promise<Pull[]> {
  const pulls = await readAllPages(({ page }) => api.pullPage({ state: 'open', page, base }));
  // One that is opened meanwhile pushes another onto a second page.
  const unique = new Map(pulls.map((pull) => [pull.number, pull]));
  return [...unique.values()].sort((a, b) => a.number - b.number);
}

/** The newest `max` into a branch, in any state, newest first. */
export async function readNewestPulls(
  api: RepositoryApi,
  { base, max }: { base: string; max: number },
): Promise<Pull[]> {
  const read = (page: number): ReturnType<RepositoryApi['pullPage']> =>
    api.pullPage({ state: 'all', base, page });
  const maxPages = Math.ceil(max / GITHUB_PAGE_SIZE);
  const first = await read(1);
  const replies = [first];
  const readInTurn = async (): Promise<void> => {
    for (let page = 2, { pages } = first; page <= Math.min(pages, maxPages); page++) {
      const reply = await read(page);
      replies.push(reply);
      pages = reply.pages;
    }
  };
  if (first.pages <= 2 || first.pages === Infinity) await readInTurn();
  else {
    const length = Math.min(first.pages, maxPages) - 1;
    replies.push(...(await Promise.all(Array.from({ length }, (_, index) => read(index + 2)))));
    // One that is opened meanwhile moves the rest, so pages read out of order can miss one.
    const again = await read(1);
    replies.push(again);
    if (again.data[0]?.number !== first.data[0]?.number) await readInTurn();
  }
  const unique = new Map(replies.flatMap(({ data }) => data).map((pull) => [pull.number, pull]));
  return [...unique.values()].sort((a, b) => b.number - a.number);
}
