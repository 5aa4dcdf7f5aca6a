import { PullNumberSchema, RepositorySchema, readAllPages } from '@jules-kit/core/internal';
import * as z from 'zod';
import { ignoreInaccessible } from '../github/errors.js';
import { hideTokens } from '../hide-tokens.js';
import { isBot } from '../pulls/logins.js';
import type { Pull } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';
import { commentReader } from './read-comments.js';
import type { Feedback, Label, Remark, Review } from './types.js';
import { isHoldLabel } from './wording.js';
import { WriteAccess } from './write-access.js';

type Subject = Pick<Pull, 'number' | 'createdAt' | 'labels'> &
  Partial<Pick<Pull, 'title' | 'author'>>;

export const FeedbackInputSchema = z.strictObject({
  repo: RepositorySchema,
  pulls: z
    .array(
      // A whole pull request is taken, so its other fields are no unknown options.
      z.custom<Subject>().pipe(
        z.object({
          number: PullNumberSchema,
          createdAt: z.string(),
          labels: z.array(z.string()),
          title: z.string().optional(),
          author: z.string().optional(),
        }),
      ),
    )
    .describe('The pull requests, as another handler gave them'),
  holdLabels: z
    .array(z.string())
    .default([])
    .describe('Labels that hold a pull request, besides the usual ones'),
});

type Input = z.output<typeof FeedbackInputSchema>;

interface RemarkReply {
  id: number;
  user: { login: string } | null;
  body?: string;
  html_url: string;
  created_at?: string;
  updated_at?: string;
  submitted_at?: string;
}

const SUBMITTED = ['APPROVED', 'CHANGES_REQUESTED', 'COMMENTED', 'DISMISSED'] as const;

async function toRemark(data: RemarkReply, access: WriteAccess): Promise<Remark> {
  return {
    id: data.id,
    ...(await access.of(data.user)),
    body: hideTokens(data.body ?? ''),
    createdAt: data.submitted_at ?? data.created_at ?? '',
    updatedAt: data.updated_at,
    url: data.html_url,
  };
}

async function readReviews(
  { octokit, scope }: RepositoryApi,
  number: number,
  access: WriteAccess,
): Promise<Pick<Feedback, 'reviews' | 'reviewComments'>> {
  const pull = { ...scope, pull_number: number };
  const listed = await readAllPages((paging) =>
    octokit.rest.pulls.listReviews({ ...pull, ...paging }),
  );
  // The token's own user also sees a review that they have not submitted yet.
  const reviews = await Promise.all(
    listed.flatMap((data) =>
      SUBMITTED.filter((state) => state === data.state).map(
        async (state): Promise<Review> => ({
          ...(await toRemark(data, access)),
          state,
          commit: data.commit_id ?? undefined,
        }),
      ),
    ),
  );
  // Each review comment belongs to a review.
  if (reviews.length === 0) return { reviews, reviewComments: [] };
  const comments = await readAllPages((paging) =>
    octokit.rest.pulls.listReviewComments({ ...pull, ...paging }),
  );
  const reviewComments = await Promise.all(
    comments.map(async (data) => ({
      ...(await toRemark(data, access)),
      path: data.path,
      line: data.line ?? data.original_line ?? undefined,
      reviewId: data.pull_request_review_id ?? undefined,
    })),
  );
  return { reviews, reviewComments };
}

type IssueEvent = Awaited<
  ReturnType<RepositoryApi['octokit']['rest']['issues']['listEvents']>
>['data'][number];

export function readEvents(
  { octokit, scope }: RepositoryApi,
  number: number,
): Promise<IssueEvent[] | undefined> {
  return readAllPages((paging) =>
    octokit.rest.issues.listEvents({ ...scope, ...paging, issue_number: number }),
  ).catch(ignoreInaccessible);
}

function labelsOf(names: string[], events: IssueEvent[], access: WriteAccess): Promise<Label[]> {
  return Promise.all(
    names.map(async (name) => {
      const actor = events.findLast(
        (event) => event.event === 'labeled' && 'label' in event && event.label.name === name,
      )?.actor;
      // An App that can label was installed to do so, often on a maintainer's command.
      if (!actor || isBot(actor.login)) return { name, author: actor?.login, canWrite: null };
      return { name, ...(await access.of(actor)) };
    }),
  );
}

/** By pull request number. */
export async function readFeedback(
  api: RepositoryApi,
  pulls: Input['pulls'],
  holdLabels: string[] = [],
): Promise<Record<number, Feedback>> {
  const access = new WriteAccess(api);
  const commentsOn = await commentReader(api, pulls);
  const readOne = async (pull: Input['pulls'][number]): Promise<[number, Feedback]> => {
    const [reviews, comments] = await Promise.all([
      readReviews(api, pull.number, access),
      commentsOn(pull.number).then((all) => Promise.all(all.map((data) => toRemark(data, access)))),
    ]);
    const title = pull.title === undefined ? undefined : { text: pull.title, author: pull.author };
    const isApproved =
      reviews.reviews.some(({ state }) => state === 'APPROVED') ||
      comments.some(({ body }) => /^\s*approved\b/i.test(body));
    const isHeld = pull.labels.some((name) => isHoldLabel(name, holdLabels));
    // Events cost a request, so they are read only for who added a hold, or to date an approval.
    const events = ((isHeld || isApproved) && (await readEvents(api, pull.number))) || [];
    const labels = await labelsOf(pull.labels, isHeld ? events : [], access);
    const retargetedAt = isApproved
      ? events.findLast(({ event }) => event === 'base_ref_changed')?.created_at
      : undefined;
    return [pull.number, { ...reviews, comments, labels, title, retargetedAt }];
  };
  return Object.fromEntries(await Promise.all(pulls.map(readOne)));
}

/** The reviews, comments and labels of pull requests, each with whether its author may push. */
export class FeedbackHandler extends RepositoryHandler<
  typeof FeedbackInputSchema,
  Record<number, Feedback>
> {
  protected readonly schema = FeedbackInputSchema;

  protected runIn(
    api: RepositoryApi,
    { pulls, holdLabels }: Input,
  ): Promise<Record<number, Feedback>> {
    return readFeedback(api, pulls, holdLabels);
  }
}
