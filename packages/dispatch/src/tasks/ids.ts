import { digest } from '@jules-kit/core/internal';

const MAX_ID_LENGTH = 100;

/** Text as one part of an id. A hash keeps apart the texts that would read the same. */
export function idPart(text: string): string {
  if (/^\w[\w-]{0,39}$/.test(text)) return text;
  const words = text.slice(0, 100).match(/\w+/g) ?? [];
  return [words.join('-').slice(0, 30), digest(text).slice(0, 8)].filter(Boolean).join('-');
}

/** An id that depends only on its own parts, so that it outlasts changes to the tasks around it. */
export function joinId(base: string, parts: string[]): string {
  const id = [base, ...parts].join('.');
  if (id.length <= MAX_ID_LENGTH) return id;
  return `${id.slice(0, MAX_ID_LENGTH - 17)}-${digest(id).slice(0, 16)}`;
}
