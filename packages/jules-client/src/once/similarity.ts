import { tryParseRepository } from '@jules-kit/core/internal';
import type { Session } from '../api/resources.js';
import { sourceNameOf } from '../sources/resolver.js';
import type { SessionTask } from './session-task.js';

export type Content = Pick<SessionTask, 'prompt' | 'title' | 'source' | 'branch'>;

/** `similar`: the server may have changed what differs, so the session cannot be ruled out. */
export type Similarity = 'equal' | 'similar' | 'different';

const ELLIPSIS = /\s*(?:\.{3}|…)$/;
// A shorter start of a title is more likely another title: "Task 1" beside "Task 10".
const SHORTEST_CUT = 40;

/** Text without the differences that storing it may make, such as line ends or a lone surrogate. */
function plain(text = ''): string {
  return Buffer.from(text).toString().normalize().replace(/\s+/g, ' ').trim();
}

export function sameText(a: string | undefined, b: string | undefined): boolean {
  return plain(a) === plain(b);
}

/** Whether `stored` is missing, or is the start of `sent`. */
function isCutFrom(sent: string, stored: string | undefined): boolean {
  const text = plain(stored);
  const looksCut = text === '' || text.length >= SHORTEST_CUT || ELLIPSIS.test(text);
  return looksCut && plain(sent).startsWith(text.replace(ELLIPSIS, ''));
}

/** Google's samples spell source names with hyphens where recordings have slashes. */
function sourceKey(source = ''): string {
  const name = tryParseRepository(source) ? sourceNameOf(source) : source;
  return name.replaceAll('/', '-').toLowerCase();
}

/** How well a listed session fits what a create asked for. */
export function similarityOf(
  session: Session,
  { prompt, title, source, branch }: Content,
): Similarity {
  const stored = session.sourceContext;
  const storedBranch = stored?.githubRepoContext?.startingBranch;
  const sameSource = sourceKey(stored?.source) === sourceKey(source);
  if (stored?.source && !sameSource) return 'different';
  if (branch && storedBranch && branch !== storedBranch) return 'different';

  const titleFits = !title || sameText(title, session.title) || isCutFrom(title, session.title);
  if (sameText(prompt, session.prompt)) return titleFits && sameSource ? 'equal' : 'similar';
  return titleFits && isCutFrom(prompt, session.prompt) ? 'similar' : 'different';
}
