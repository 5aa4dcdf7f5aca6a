/** The numbers on one page of a list that runs from the newest pull request to the oldest. */
export interface PageSpan {
  page: number;
  highest: number;
  lowest: number;
}

// A page is far larger than one pull request, so it must stand in for several reads.
const READS_PER_PAGE = 3;

/** Issues share the numbers, so a page covers an unknown range: that of the nearest one seen. */
function likelyPage(number: number, spans: PageSpan[]): number {
  const distance = ({ highest, lowest }: PageSpan): number =>
    Math.max(0, number - highest, lowest - number);
  const [nearest] = spans.toSorted((a, b) => distance(a) - distance(b));
  if (!nearest) return 1;
  const { page, highest, lowest } = nearest;
  return page + Math.floor((highest - number) / (highest - lowest + 1));
}

/** The unread page that probably holds most of `missing`; none when reads by number cost less. */
export function nextPage(
  missing: number[],
  spans: PageSpan[],
  lastPage: number,
): number | undefined {
  const votes = new Map<number, number>();
  for (const number of missing) {
    const page = Math.min(lastPage, Math.max(1, likelyPage(number, spans)));
    if (!spans.some((span) => span.page === page)) votes.set(page, (votes.get(page) ?? 0) + 1);
  }
  const [[page, count] = [0, 0]] = [...votes].sort((a, b) => b[1] - a[1]);
  return count >= READS_PER_PAGE && page >= 1 ? page : undefined;
}
