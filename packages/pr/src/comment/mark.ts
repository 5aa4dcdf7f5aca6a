import { digest } from '@jules-kit/core/internal';

const OPENING = '<!-- jules-kit ';

/** The first line of a comment that was posted with a key. GitHub does not show it. */
export function markOf(key: string): string {
  return `${OPENING}${digest(key)} -->`;
}

export function isOwnComment(body: string): boolean {
  return body.startsWith(OPENING);
}
