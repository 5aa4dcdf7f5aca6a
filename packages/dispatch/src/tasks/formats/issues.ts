import {
  invalid,
  isRecord,
  oneLine,
  repositoryKey,
  repositoryName,
  tryParseRepository,
  withoutClosingWords,
} from '@jules-kit/core/internal';
import { findReference } from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import { type Draft, overLimit } from '../drafts.js';
import { idPart, joinId } from '../ids.js';
import { TASK_LIMITS, type Task } from '../schema.js';
import { withoutHiddenText, withoutInvisible } from './hidden-text.js';

const ISSUE_URL = /^https?:\/\/[^/]+\/[^/]+\/[^/]+\/issues\/([1-9]\d{0,9})$/;
/** GitHub's own limit is 65,536 characters, and it counts an emoji as one. */
const MAX_BODY = 4 * 65_536;

const NOT_A_NUMBER = { error: 'Expected the number of an issue' };
const IssueSchema = z.object({
  title: z.string(),
  body: z.string().max(MAX_BODY, { error: 'Longer than GitHub allows' }).nullable(),
  number: z.coerce.number(NOT_A_NUMBER).int(NOT_A_NUMBER).min(1, NOT_A_NUMBER).optional(),
  url: z.string().regex(ISSUE_URL, { error: 'Expected the address of an issue' }).optional(),
  state: z.string().optional(),
  closed: z.boolean().optional(),
});

type Issue = Omit<z.infer<typeof IssueSchema>, 'body'> & { body?: string | null };

/** Our server copies closing words and a task's reference from the prompt to the pull request. */
function inert(text: string): string {
  const lines = text.split('\n').filter((line) => !findReference(line.trim()));
  return withoutClosingWords(lines.join('\n')).trim();
}

function taskOf({ url = '', ...issue }: Issue): Task {
  const repository = tryParseRepository(url);
  const source = repository && repositoryName(repository);
  const number = ISSUE_URL.exec(url)?.[1] ?? issue.number;
  const title = inert(oneLine(withoutInvisible(issue.title), 1000)) || 'Untitled issue';
  const body = inert(withoutHiddenText(issue.body ?? ''));
  // This comes first, because only a prompt's first links reach the pull request.
  const closing = number && `This task closes ${source ?? ''}#${number}. The issue says:`;
  const where = repository ? [idPart(repositoryKey(repository))] : [];
  return {
    title,
    prompt: [closing, title, body].filter(Boolean).join('\n\n'),
    // An issue that only mentions this field does not stop the others.
    requirePlanApproval: false,
    ...(source && { source }),
    ...(number && { id: joinId(`issue-${number}`, where) }),
  };
}

/** The open issues in the output of `gh issue list --json`, each as a task. */
export function issueDrafts(issues: Draft[], name: string): Draft[] {
  if (issues.length > TASK_LIMITS.count) throw overLimit(name);
  // An MCP host may leave out a blank body. If all lack one, it was not asked for.
  const hasBodies = issues.some(({ value }) => isRecord(value) && 'body' in value);
  const schema = hasBodies ? IssueSchema.partial({ body: true }) : IssueSchema;
  return issues.flatMap(({ value, lineOf }, index) => {
    const { data: issue, error } = schema.safeParse(value, {
      error: ({ input }) => (input === undefined ? 'A value is required' : undefined),
    });
    if (!issue) {
      const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`);
      throw invalid(
        `${name}: item ${index + 1} is read as an issue. ${problems.join(' ')}`,
        'Make the list with "gh issue list --json number,title,body,url". A task has a prompt.',
      );
    }
    const isClosed = issue.closed || issue.state?.toLowerCase() === 'closed';
    return isClosed ? [] : [{ value: taskOf(issue), lineOf }];
  });
}
