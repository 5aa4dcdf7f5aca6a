import { readAllPages } from '@jules-kit/core/internal';
import { expect, it } from 'vitest';

const ENTRIES = Array.from({ length: 230 }, (_, index) => index);

it.each([
  ['with no Link header', 100, false],
  ['that caps the page size', 30, true],
])('reads a whole list from a server %s', async (_name, size, links) => {
  const read = async ({ page }) => ({
    data: ENTRIES.slice((page - 1) * size, page * size),
    headers: links && page * size < ENTRIES.length ? { link: '<more>; rel="next"' } : {},
  });
  expect(await readAllPages(read)).toEqual(ENTRIES);
});

it('refuses a list that repeats its page', async () => {
  const read = async () => ({ data: [1, 2], headers: { link: '<more>; rel="next"' } });
  await expect(readAllPages(read)).rejects.toThrow('repeated a page');
});
