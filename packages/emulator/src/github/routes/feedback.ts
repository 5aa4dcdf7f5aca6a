import * as z from 'zod';
import { USER } from '../../git/repository.js';
import { json, type Reply } from '../../http/exchange.js';
import { bodyOf, loginOf, paged, type RepositoryCall, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import { type Feedback, maintainerFor, type Review } from '../feedback.js';
import type { IssueResources, TimelineEvent } from '../issue-resources.js';
import type { Issue } from '../issues.js';
import type { Comment, Pull, Pulls } from '../pulls.js';
import { each, identity, type Resource, type Resources, timestamp } from '../resources.js';
import { pullOf } from './pulls.js';

export const commentBody = z.object({ body: z.string().min(1).max(65_536) });
const BASE_ROLES: Record<string, string> = { maintain: 'write', triage: 'read' };

function eventsOf(pull: Pull): TimelineEvent[] {
  // A label that was put straight into `pull.labels` counts as a maintainer's.
  const unrecorded = pull.labels
    .filter((name) => !pull.labelEvents.some((event) => event.name === name))
    .map((name) => ({
      id: identity(`${pull.number} ${name}`).id,
      name,
      author: maintainerFor(pull),
      createdAt: pull.createdAt,
    }));
  const labels = [...unrecorded, ...pull.labelEvents].map(
    ({ name: label, author: actor, ...rest }): TimelineEvent => ({
      ...rest,
      event: 'labeled',
      actor,
      label,
    }),
  );
  const byUser = (event: TimelineEvent['event'], times: number[]): TimelineEvent[] =>
    times.map((at) => ({ id: at, event, actor: USER, createdAt: at }));
  return [
    ...labels,
    ...byUser('base_ref_changed', pull.retargetedAt),
    ...byUser('convert_to_draft', pull.draftedAt),
  ].sort((a, b) => a.createdAt - b.createdAt);
}

export function feedbackRoutes(
  resources: Resources,
  issueResources: IssueResources,
  pulls: Pulls,
  feedback: Feedback,
): Routes {
  function reviewFields(pull: Pull, comment: Comment, anchor: string): Resource {
    const url = `${resources.apiUrl(pull.repository)}/pulls/${pull.number}`;
    const page = `${pull.url}#${anchor}${comment.id}`;
    return {
      ...issueResources.authored(pull.repository, comment),
      html_url: page,
      pull_request_url: url,
      _links: { ...each('self html', { href: page }), pull_request: { href: url } },
    };
  }

  function reviewComments(pull: Pull, review: Review): Resource[] {
    return review.comments.map(({ id, body, path, line }) => ({
      ...reviewFields(pull, { ...review, id, body }, 'discussion_r'),
      url: `${resources.apiUrl(pull.repository)}/pulls/comments/${id}`,
      pull_request_review_id: review.id,
      path,
      ...each('line original_line', line),
      diff_hunk: `@@ -${line} +${line} @@`,
      ...each('commit_id original_commit_id', review.commit),
      ...each('created_at updated_at', timestamp(review.createdAt)),
    }));
  }

  function commentsOn(call: RepositoryCall, all: (Issue | Pull)[]): Reply {
    const since = call.query.since ? Date.parse(call.query.since) : 0;
    const comments = all
      .flatMap((issue) => issue.comments.map((comment: Comment) => ({ issue, comment })))
      .filter(({ comment }) => (comment.updatedAt ?? comment.createdAt) >= since)
      .sort((a, b) => a.comment.createdAt - b.comment.createdAt || a.comment.id - b.comment.id);
    return paged(call, comments, (page) =>
      page.map(({ issue, comment }) => issueResources.comment(issue, comment)),
    );
  }

  return {
    'GET /issues/comments': (call) => {
      const issues = pulls.issues.of(call.repository).filter(({ deleted }) => !deleted);
      return commentsOn(call, [...issues, ...pulls.of(call.repository)]);
    },
    'GET /issues/:number/comments': (call) => commentsOn(call, [pullOf(pulls, call)]),
    'POST /issues/:number/comments': (call) => {
      const pull = pullOf(pulls, call);
      const comment = feedback.addComment(pull, bodyOf(call, commentBody).body, loginOf(call));
      return json(201, issueResources.comment(pull, comment));
    },
    'GET /issues/:number/events': (call) =>
      paged(call, eventsOf(pullOf(pulls, call)), (page) =>
        page.map((event) => issueResources.event(call.repository, event)),
      ),
    'GET /pulls/:number/reviews': (call) => {
      const pull = pullOf(pulls, call);
      return paged(call, pull.reviews, (page) =>
        page.map((review) => ({
          ...reviewFields(pull, review, 'pullrequestreview-'),
          state: review.state,
          commit_id: review.commit,
          submitted_at: timestamp(review.createdAt),
        })),
      );
    },
    'GET /pulls/:number/comments': (call) => {
      const pull = pullOf(pulls, call);
      const comments = pull.reviews.flatMap((review) => reviewComments(pull, review));
      return paged(call, comments, (page) => page);
    },
    'GET /collaborators/:login/permission': ({ repository, caller, param }) => {
      if (caller === 'anonymous') refuse(401, 'Requires authentication');
      if (caller === 'user' && repository.readOnly) {
        refuse(403, 'Must have push access to view collaborator permission.');
      }
      const role = repository.roleOf(param('login'));
      return json(200, {
        permission: BASE_ROLES[role] ?? role,
        role_name: role,
        user: { ...resources.user(param('login')), role_name: role },
      });
    },
  };
}
