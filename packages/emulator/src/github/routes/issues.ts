import * as z from 'zod';
import { json } from '../../http/exchange.js';
import { bodyOf, loginOf, paged, type RepositoryCall, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { IssueResources } from '../issue-resources.js';
import type { Issue } from '../issues.js';
import type { Pulls } from '../pulls.js';
import type { Resources } from '../resources.js';
import { commentBody } from './feedback.js';

const newIssue = z.object({
  title: z.string().min(1),
  body: z.string().max(65_536).optional(),
  labels: z.array(z.string()).optional(),
});
const issueChanges = z.object({
  title: z.string().optional(),
  body: z.string().optional(),
  state: z.enum(['open', 'closed']).optional(),
});

/** Issues share their numbers and some routes with pull requests, whose routes are `forPulls`. */
export function issueRoutes(
  resources: Resources,
  issueResources: IssueResources,
  pulls: Pulls,
  forPulls: Routes,
): Routes {
  const { issues } = pulls;

  function find(call: RepositoryCall): Issue | undefined {
    const number = Number(call.param('number'));
    const issue = issues.of(call.repository).find((one) => one.number === number);
    return issue?.deleted ? refuse(410, 'This issue was deleted') : issue;
  }

  const shared = (
    route: string,
    serve: (issue: Issue, call: RepositoryCall) => ReturnType<Routes[string]>,
  ): Routes => ({
    [route]: (call) => {
      const issue = find(call);
      return issue ? serve(issue, call) : (forPulls[route]?.(call) ?? refuse(404));
    },
  });

  return {
    'GET /labels/:name': (call) => {
      const name = call.param('name');
      return issues.hasLabel(call.repository, name)
        ? json(200, resources.label(call.repository, name))
        : refuse(404);
    },
    'GET /issues': (call) => {
      const { state = 'open', labels, direction = 'desc' } = call.query;
      const wanted = labels?.toLowerCase().split(',') ?? [];
      const present = issues.of(call.repository).filter(({ deleted }) => !deleted);
      const found = [...present, ...pulls.of(call.repository)]
        .filter((one) => state === 'all' || (state === 'open') === (one.state === 'open'))
        .filter((one) =>
          wanted.every((name) => one.labels.some((own) => own.toLowerCase() === name)),
        )
        .sort((a, b) => (a.number - b.number) * (direction === 'asc' ? 1 : -1));
      return paged(call, found, (page) => page.map((one) => issueResources.issue(one)));
    },
    'POST /issues': (call) => {
      const author = loginOf(call);
      const seed = { ...bodyOf(call, newIssue), author, labelledBy: author };
      return json(201, issueResources.issue(issues.open(call.repository, seed)));
    },
    'PATCH /issues/comments/:id': (call) => {
      for (const issue of issues.of(call.repository)) {
        const comment = issue.comments.find(({ id }) => String(id) === call.param('id'));
        if (!comment) continue;
        issues.editComment(comment, bodyOf(call, commentBody).body);
        return json(200, issueResources.comment(issue, comment));
      }
      return refuse(404);
    },
    'GET /issues/:number': (call) => {
      const found = find(call) ?? pulls.find(call.repository, Number(call.param('number')));
      return json(200, issueResources.issue(found ?? refuse(404)));
    },
    ...shared('PATCH /issues/:number', (issue, call) => {
      const { state, ...text } = bodyOf(call, issueChanges);
      issues.edit(issue, text, loginOf(call));
      if (state) issues.setState(issue, state, loginOf(call));
      return json(200, issueResources.issue(issue));
    }),
    ...shared('GET /issues/:number/comments', (issue, call) =>
      paged(call, issue.comments, (page) => page.map((one) => issueResources.comment(issue, one))),
    ),
    ...shared('POST /issues/:number/comments', (issue, call) => {
      const comment = issues.comment(issue, bodyOf(call, commentBody).body, loginOf(call));
      return json(201, issueResources.comment(issue, comment));
    }),
    ...shared('GET /issues/:number/events', (issue, call) =>
      paged(call, issue.events, (page) =>
        page.map((one) => issueResources.event(issue.repository, one)),
      ),
    ),
    ...shared('GET /issues/:number/dependencies/blocked_by', (issue, call) =>
      paged(call, issue.blockedBy, (page) => page.map((one) => issueResources.issue(one))),
    ),
  };
}
