import * as z from 'zod';
import { type Repository, USER } from '../../git/repository.js';
import { json, type Reply } from '../../http/exchange.js';
import { bodyOf, paged, type RepositoryCall, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import { type Feedback, maintainerFor, type Review } from '../feedback.js';
import type { Comment, LabelEvent, Pull, Pulls } from '../pulls.js';
import { each, identity, type Resource, type Resources, timestamp } from '../resources.js';
import { pullOf } from './pulls.js';

const newComment = z.object({ body: z.string().min(1).max(65_536) });
const BASE_ROLES: Record<string, string> = { maintain: 'write', triage: 'read' };

/** A label that was put straight into `pull.labels` counts as a maintainer's. */
function labelEventsOf(pull: Pull): LabelEvent[] {
  const unrecorded = pull.labels
    .filter((name) => !pull.labelEvents.some((event) => event.name === name))
    .map((name) => ({
      id: identity(`${pull.number} ${name}`).id,
      name,
      author: maintainerFor(pull),
      createdAt: pull.createdAt,
    }));
  return [...unrecorded, ...pull.labelEvents];
}

type PullEvent = Omit<LabelEvent, 'name'> & { event: string; name?: string };

function eventsOf(pull: Pull): PullEvent[] {
  const at = (event: string, times: number[]): PullEvent[] =>
    times.map((time) => ({ event, id: time, author: USER, createdAt: time }));
  return [
    ...labelEventsOf(pull).map((one) => ({ ...one, event: 'labeled' })),
    ...at('base_ref_changed', pull.retargetedAt),
    ...at('convert_to_draft', pull.draftedAt),
  ].sort((a, b) => a.createdAt - b.createdAt);
}

export function feedbackRoutes(resources: Resources, pulls: Pulls, feedback: Feedback): Routes {
  function written(repository: Repository, { id, author, body }: Comment): Resource {
    const isCollaborator = repository.permissions.has(author.toLowerCase());
    return {
      ...identity(`comment ${id}`),
      id,
      user: resources.user(author),
      body,
      author_association: isCollaborator ? 'COLLABORATOR' : 'NONE',
    };
  }

  function commentResource(pull: Pull, comment: Comment): Resource {
    const api = resources.apiUrl(pull.repository);
    return {
      ...written(pull.repository, comment),
      url: `${api}/issues/comments/${comment.id}`,
      html_url: `${pull.url}#issuecomment-${comment.id}`,
      issue_url: `${api}/issues/${pull.number}`,
      ...each('created_at updated_at', timestamp(comment.createdAt)),
    };
  }

  function onPull(pull: Pull, comment: Comment, anchor: string): Resource {
    const url = `${resources.apiUrl(pull.repository)}/pulls/${pull.number}`;
    const page = `${pull.url}#${anchor}${comment.id}`;
    return {
      ...written(pull.repository, comment),
      html_url: page,
      pull_request_url: url,
      _links: { ...each('self html', { href: page }), pull_request: { href: url } },
    };
  }

  function reviewComments(pull: Pull, review: Review): Resource[] {
    return review.comments.map(({ id, body, path, line }) => ({
      ...onPull(pull, { ...review, id, body }, 'discussion_r'),
      url: `${resources.apiUrl(pull.repository)}/pulls/comments/${id}`,
      pull_request_review_id: review.id,
      path,
      ...each('line original_line', line),
      diff_hunk: `@@ -${line} +${line} @@`,
      ...each('commit_id original_commit_id', review.commit),
      ...each('created_at updated_at', timestamp(review.createdAt)),
    }));
  }

  function commentsOn(call: RepositoryCall, all: Pull[]): Reply {
    const since = call.query.since ? Date.parse(call.query.since) : 0;
    const comments = all
      .flatMap((pull) => pull.comments.map((comment) => ({ pull, comment })))
      .filter(({ comment }) => comment.createdAt >= since)
      .sort((a, b) => a.comment.id - b.comment.id);
    return paged(call, comments, (page) =>
      page.map(({ pull, comment }) => commentResource(pull, comment)),
    );
  }

  return {
    'GET /issues/comments': (call) => commentsOn(call, pulls.of(call.repository)),
    'GET /issues/:number/comments': (call) => commentsOn(call, [pullOf(pulls, call)]),
    'POST /issues/:number/comments': (call) => {
      const pull = pullOf(pulls, call);
      const comment = feedback.addComment(pull, bodyOf(call, newComment).body, USER);
      return json(201, commentResource(pull, comment));
    },
    'GET /issues/:number/events': (call) =>
      paged(call, eventsOf(pullOf(pulls, call)), (page) =>
        page.map(({ id, event, name, author, createdAt }) => ({
          ...identity(`event ${id}`),
          id,
          url: `${resources.apiUrl(call.repository)}/issues/events/${id}`,
          event,
          actor: resources.user(author),
          ...(name !== undefined && { label: { name, color: 'ededed' } }),
          created_at: timestamp(createdAt),
          ...each('commit_id commit_url performed_via_github_app', null),
        })),
      ),
    'GET /pulls/:number/reviews': (call) => {
      const pull = pullOf(pulls, call);
      return paged(call, pull.reviews, (page) =>
        page.map((review) => ({
          ...onPull(pull, review, 'pullrequestreview-'),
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
