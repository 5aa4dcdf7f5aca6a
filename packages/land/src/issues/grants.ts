import { digest, KitError } from '@jules-kit/core/internal';
import type { Issue, IssueApi, IssueEvent } from '@jules-kit/pr';
import { type CanWrite, type Wording, wordingAt, wordingName, wordingNamed } from './history.js';

/** What authorised an issue as a task: a label event, or the user giving its number. */
export interface Grant {
  /** `<kind>/<which>`. A new one of the same kind starts the task anew. */
  grant: string;
  /** When the text was taken, by GitHub's clock. */
  at: number;
}

export type Refusal = 'untrusted' | 'reopened' | 'text_lost' | 'named_text_lost';

/** `wording` is absent when the grant is the one that the caller already knows. */
export type Decision = (Grant & { wording?: Wording }) | { refusal: Refusal };

const NAMED = 'named';

export const kindOf = (grant: string): string => grant.replace(/\/.*/, '');

export const isSameLabel = (a: string, b = ''): boolean => a.toLowerCase() === b.toLowerCase();

/** The latest event that added the label, and the latest reopening after it. */
function decisiveEvents(events: IssueEvent[], label: string): IssueEvent[] {
  const index = events.findLastIndex(
    (event) => event.type === 'labeled' && isSameLabel(label, event.label),
  );
  if (index < 0) return [];
  const since = events.slice(index);
  return [...since.slice(0, 1), ...since.filter(({ type }) => type === 'reopened').slice(-1)];
}

export async function grantByLabel(
  api: IssueApi,
  { number }: Issue,
  label: string,
  { events, canWrite, known }: { events: IssueEvent[]; canWrite: CanWrite; known?: string },
): Promise<Decision> {
  const [labelled, reopened] = decisiveEvents(events, label);
  if (!labelled) return { refusal: 'untrusted' };
  const kind = digest(label.toLowerCase()).slice(0, 8);
  const granted = { grant: `${kind}/${(reopened ?? labelled).id}`, at: labelled.at };
  if (granted.grant === known) return granted;
  if (!(await canWrite(labelled.actor))) return { refusal: 'untrusted' };
  if (reopened && !(await canWrite(reopened.actor))) return { refusal: 'reopened' };
  const text = await api.text(number);
  // Only events that are newer than the text are sure to hold each change of its title.
  const later = await api.events(number);
  if (decisiveEvents(later, label)[0]?.id !== labelled.id)
    throw new KitError('LOCKED', `#${number} was labelled again while it was read.`, {
      recoverable: true,
    });
  const wording = await wordingAt(text, later, labelled, canWrite);
  return wording ? { ...granted, wording } : { refusal: 'text_lost' };
}

/** For an issue given by number. It keeps its first text, so a repeated job ignores later edits. */
export async function grantByName(
  api: IssueApi,
  issue: Issue,
  { events, shown }: { events: IssueEvent[]; shown?: Partial<Grant> },
): Promise<Decision> {
  const { title, body, number, updatedAt } = issue;
  const current = `${NAMED}/${wordingName(issue)}`;
  const { grant = current, at = updatedAt } =
    kindOf(shown?.grant ?? '') === NAMED ? { ...shown } : {};
  if (grant === current) return { grant, at, wording: { title, body } };
  const wording = wordingNamed(await api.text(number), events, grant.slice(NAMED.length + 1));
  return wording ? { grant, at, wording } : { refusal: 'named_text_lost' };
}
