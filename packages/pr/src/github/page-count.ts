import { GITHUB_PAGE_SIZE, type ListReply } from '@jules-kit/core/internal';

/** How many pages a list has, by its page number `page`. Infinity when that does not tell. */
export function pageCount({ data, headers }: ListReply<unknown>, page: number): number {
  const last = /[?&]page=(\d+)[^>]*>; rel="last"/.exec(headers.link ?? '')?.[1];
  return Number(last ?? (data.length < GITHUB_PAGE_SIZE ? page : Infinity));
}
