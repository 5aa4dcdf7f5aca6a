import { digest } from '@jules-kit/core/internal';
import type { IssueEvent, IssueText } from '@jules-kit/pr';

export type CanWrite = (login?: string) => Promise<boolean | null>;

export interface Wording {
  title: string;
  body: string;
}

/** The description at a time, or undefined where the history cannot prove it. */
async function bodyAt(
  text: IssueText,
  at: number,
  canWrite: CanWrite,
): Promise<string | undefined> {
  if (!text.isEdited) return text.body;
  for (const [index, revision] of text.revisions.entries()) {
    if (revision.at > at) continue;
    const isOldest = index === text.revisions.length - 1;
    if (isOldest && text.mayHaveGaps) return undefined;
    // Times count whole seconds, so an edit in the label's second may have come after it.
    const isOriginal = isOldest && revision.at <= text.createdAt;
    if (revision.at === at && !isOriginal && !(await canWrite(revision.editor))) return undefined;
    return index === 0 ? text.body : revision.body;
  }
  return undefined;
}

/** The title and description as they stood at an event. `events` must be newer than `text`. */
export async function wordingAt(
  text: IssueText,
  events: IssueEvent[],
  event: IssueEvent,
  canWrite: CanWrite,
): Promise<Wording | undefined> {
  const renamed = events.find(
    ({ type, at, id }) =>
      type === 'renamed' && (at > event.at || (at === event.at && id > event.id)),
  );
  const body = await bodyAt(text, event.at, canWrite);
  return body === undefined ? undefined : { title: renamed?.oldTitle ?? text.title, body };
}

const nameOf = (text: string): string => digest(text.replace(/\r\n?/g, '\n').trim());

export const wordingName = ({ title, body }: Wording): string => `${nameOf(title)}.${nameOf(body)}`;

/** Finds the earlier title and description that have this `wordingName` digest. */
export function wordingNamed(
  text: IssueText,
  events: IssueEvent[],
  name: string,
): Wording | undefined {
  const [titleName, bodyName] = name.split('.');
  const titles = [text.title, ...events.flatMap(({ oldTitle }) => oldTitle ?? [])];
  const bodies = [text.body, ...text.revisions.flatMap(({ body }) => body ?? [])];
  const title = titles.find((one) => nameOf(one) === titleName);
  const body = bodies.find((one) => nameOf(one) === bodyName);
  return title === undefined || body === undefined ? undefined : { title, body };
}
