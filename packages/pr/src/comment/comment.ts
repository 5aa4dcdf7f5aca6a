import { GITHUB_PAGE_SIZE, readAllPages, recode } from '@jules-kit/core/internal';
import * as z from 'zod';
import { isLostReply } from '../github/errors.js';
import { PullInputSchema } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { markOf } from './mark.js';

// GitHub takes 65,536; the rest is room for the mark of a key.
const MAX_BODY = 65_400;
const MAX_POLLS = 3;

export const CommentInputSchema = PullInputSchema.extend({
  body: z
    .string()
    .max(MAX_BODY, { error: `Over the limit of ${MAX_BODY} characters` })
    .refine((text) => text.trim() !== '', { error: 'Must not be blank' })
    .describe('The comment, in Markdown'),
  key: z.string().min(1).optional().describe('Post only if no earlier comment had this key'),
});

export interface CommentData {
  commentUrl: string;
  /** False when a comment with the same key was there already. */
  posted: boolean;
}

/** The URL of the first comment that matches, after the oldest `skip`. */
async function findComment(
  api: RepositoryApi,
  number: number,
  matches: (body: string) => boolean,
  skip = 0,
): Promise<string | undefined> {
  const comments = await readAllPages(
    (paging) => api.octokit.issues.listComments({ ...api.scope, ...paging, issue_number: number }),
    Math.floor(skip / GITHUB_PAGE_SIZE) + 1,
  );
  return comments.slice(skip % GITHUB_PAGE_SIZE).find(({ body = '' }) => matches(body))?.html_url;
}

/** Posts a comment. One whose reply is lost is looked for, and never sent again. */
export class CommentHandler extends RepositoryHandler<typeof CommentInputSchema, CommentData> {
  protected readonly schema = CommentInputSchema;

  protected async runIn(
    api: RepositoryApi,
    { number, body: text, key }: z.output<typeof CommentInputSchema>,
  ): Promise<CommentData> {
    // The comment call would also take the number of an issue.
    const pull = await api.pull(number);
    const mark = key && markOf(key);
    const earlier =
      mark &&
      pull.comments > 0 &&
      (await findComment(api, number, (body) => body.startsWith(mark)));
    if (earlier) return { commentUrl: earlier, posted: false };

    const body = mark ? `${mark}\n\n${text}` : text;
    try {
      const { data } = await api.octokit.issues.createComment({
        ...api.scope,
        issue_number: number,
        body,
      });
      return { commentUrl: data.html_url, posted: true };
    } catch (error) {
      if (!isLostReply(error)) throw error;
      const isOurs = (posted: string): boolean => posted.trim() === body.trim();
      for (let poll = 1; poll <= MAX_POLLS; poll++) {
        await api.pause(poll);
        const commentUrl = await findComment(api, number, isOurs, pull.comments).catch(
          () => undefined,
        );
        if (commentUrl) return { commentUrl, posted: true };
      }
      throw recode(
        error,
        'OUTCOME_UNKNOWN',
        'The comment has not appeared, and was not sent again. ',
        {
          recoverable: key !== undefined,
          suggestion: `Look at ${pull.url} before you repeat it.`,
        },
      );
    }
  }
}
