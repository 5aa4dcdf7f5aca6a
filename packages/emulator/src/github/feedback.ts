import { MAINTAINERS } from '../git/repository.js';
import type { IssueChange } from './issues.js';
import type { Comment, Pull } from './pulls.js';

export interface ReviewCommentSeed {
  path: string;
  line: number;
  body: string;
}

export interface ReviewSeed {
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED' | 'DISMISSED';
  body?: string;
  /** Default: someone with write access who did not open the pull request. */
  author?: string;
  /** Default: the present head. */
  commit?: string;
  comments?: ReviewCommentSeed[];
}

export interface Review extends Required<ReviewSeed> {
  id: number;
  createdAt: number;
  comments: (ReviewCommentSeed & { id: number })[];
}

export function maintainerFor({ author }: Pull): string {
  return author === MAINTAINERS[0] ? MAINTAINERS[1] : MAINTAINERS[0];
}

/** The newest approval, request for changes or dismissal of each reviewer with write access. */
export function verdictsOn({ reviews, repository }: Pull): Review['state'][] {
  const counted = reviews.filter(
    ({ state, author }) => state !== 'COMMENTED' && repository.canWrite(author),
  );
  return [...new Map(counted.map(({ author, state }) => [author, state])).values()];
}

/** What people add to a pull request: comments, reviews and labels. */
export class Feedback {
  private lastId = 1000;

  constructor(
    private readonly now: () => number,
    private readonly onChange: (change: IssueChange) => void,
  ) {}

  addComment(pull: Pull, body: string, author = maintainerFor(pull)): Comment {
    const comment = { ...this.touch(pull), author, body };
    pull.comments.push(comment);
    this.onChange({ issue: pull, action: 'created', actor: author, comment });
    return comment;
  }

  addReview(pull: Pull, seed: ReviewSeed): Review {
    const { state, body = '', author = maintainerFor(pull), commit = pull.headSha } = seed;
    if (author === pull.author && state !== 'COMMENTED') {
      throw new Error('GitHub lets the author of a pull request only comment in a review.');
    }
    const comments = (seed.comments ?? []).map((comment) => ({ ...comment, id: ++this.lastId }));
    const review = { ...this.touch(pull), state, body, author, commit, comments };
    pull.reviews.push(review);
    return review;
  }

  addLabel(pull: Pull, name: string, author = maintainerFor(pull)): void {
    if (!pull.labels.includes(name)) pull.labels.push(name);
    pull.labelEvents.push({ ...this.touch(pull), name, author });
  }

  convertToDraft(pull: Pull): void {
    pull.draft = true;
    pull.draftedAt.push(this.touch(pull).createdAt);
  }

  private touch(pull: Pull): { id: number; createdAt: number } {
    pull.updatedAt = this.now();
    return { id: ++this.lastId, createdAt: pull.updatedAt };
  }
}
