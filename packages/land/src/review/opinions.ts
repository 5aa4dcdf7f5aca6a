import { oneLine, unwrap } from '@jules-kit/core/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import {
  type Feedback,
  FeedbackHandler,
  type GitHub,
  isOnPresentBase,
  type Objection,
  objectionsOf,
  type Pull,
} from '@jules-kit/pr/internal';
import type { ProjectConfig } from '@jules-kit/project';
import type { Approval, HoldObjection, ReviewNote } from '../land/types.js';
import { approvedCommit } from './approval.js';

/** What people with write access say of a pull request. */
export interface ReviewState {
  objections: HoldObjection[];
  reviewComments: ReviewNote[];
  approvals: Approval[];
}

export const NO_REVIEWS: ReviewState = { objections: [], reviewComments: [], approvals: [] };

/** GitHub's two times of a comment that was never edited can differ by a second. */
const CREATION_MS = 2000;

const PHRASES: Record<Objection['kind'], (by: string, text: string) => string> = {
  changes_requested: (by) => `has changes requested by ${by}`,
  comment: (by) => `has a "do not merge" comment from ${by}`,
  label: (_by, name) => `has the label "${oneLine(name, 60)}"`,
};

/** What reviewers wrote since they last approved. The text of anyone else never reaches an agent. */
function reviewNotesOf({ reviews, reviewComments }: Feedback): ReviewNote[] {
  const standing = reviews.filter(
    ({ author, canWrite }, index) =>
      canWrite &&
      !reviews
        .slice(index)
        .some(
          (later) => later.author === author && ['APPROVED', 'DISMISSED'].includes(later.state),
        ),
  );
  return standing
    .flatMap(({ id, author, body }): ReviewNote[] => [
      { id: `review/${id}`, author, body },
      ...reviewComments
        .filter(({ reviewId, canWrite }) => reviewId === id && canWrite)
        .map(({ id, author, path, line, body }) => ({
          id: `comment/${id}`,
          author,
          path,
          line,
          body,
        })),
    ])
    .filter(({ body }) => body.trim() !== '');
}

/** An edited comment counts for nothing, because a workflow's token can edit anyone's. */
function commandApprovalsOf(feedback: Feedback): Approval[] {
  const comments = feedback.comments.filter((comment) => isOnPresentBase(comment, feedback));
  return comments.flatMap(({ author, canWrite, body, createdAt, updatedAt = createdAt }) => {
    const commit = approvedCommit(body);
    const isEdited = Date.parse(updatedAt) - Date.parse(createdAt) > CREATION_MS;
    return commit && author && canWrite && !isEdited ? { author, commit, by: 'command' } : [];
  });
}

function opinionsOf(feedback: Feedback, holdLabels: string[]): ReviewState {
  const { objections, approvals } = objectionsOf(feedback, { holdLabels });
  return {
    objections: objections.map(({ kind, by, text, url, inTitle }) => ({
      kind,
      by,
      url,
      message: inTitle
        ? `has "${oneLine(text, 60)}" in its title`
        : PHRASES[kind](by ?? 'someone', text),
    })),
    reviewComments: reviewNotesOf(feedback),
    approvals: [
      ...approvals.map((approval): Approval => ({ ...approval, by: 'review' })),
      ...commandApprovalsOf(feedback),
    ],
  };
}

export async function readReviewState(
  github: GitHub,
  { name: repo, signal }: Pick<HostedRepository, 'name' | 'signal'>,
  pulls: Pull[],
  { gate: { holdLabels } }: ProjectConfig,
): Promise<Map<number, ReviewState>> {
  const found = unwrap(
    await new FeedbackHandler(github).execute({ repo, pulls, holdLabels }, { signal }),
  );
  return new Map(
    Object.entries(found).map(([number, feedback]) => [
      Number(number),
      opinionsOf(feedback, holdLabels),
    ]),
  );
}
