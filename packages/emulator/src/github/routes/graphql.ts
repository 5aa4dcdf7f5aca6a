import * as z from 'zod';
import type { Repositories } from '../../git/repositories.js';
import { json, type Reply } from '../../http/exchange.js';
import type { Context } from '../../settings.js';
import { allows, canSee, notAccessible } from '../access.js';
import { bodyOf, type Call, loginOf, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { Issue } from '../issues.js';
import type { Merges } from '../merges.js';
import type { Pull, Pulls } from '../pulls.js';
import { pullIdentity, type Resource, timestamp } from '../resources.js';

interface Field {
  name: string;
  /** The argument that holds the pull request's id. */
  argument: string;
  writes: boolean;
  /** Gives the field's value, or the words of a refusal. */
  resolve: (pull: Pull, id: string) => object | string;
}

const operation = z.object({
  query: z.string(),
  variables: z.record(z.string(), z.unknown()).default({}),
});

function fieldsOf(context: Context, { queue }: Merges): Field[] {
  return [
    {
      name: 'markPullRequestReadyForReview',
      argument: 'pullRequestId',
      writes: true,
      resolve(pull, id) {
        Object.assign(pull, { draft: false, updatedAt: context.now() });
        return { pullRequest: { id, isDraft: false } };
      },
    },
    {
      name: 'dequeuePullRequest',
      argument: 'id',
      writes: true,
      resolve: (pull) =>
        queue.delete(pull) ? { clientMutationId: null } : `Failed to remove PR #${pull.number}`,
    },
    {
      name: 'node',
      argument: 'id',
      writes: false,
      resolve: (pull) => ({ isInMergeQueue: queue.has(pull) }),
    },
  ];
}

function idIn({ query, variables }: z.output<typeof operation>, field: Field): string | undefined {
  const call = String.raw`\b${field.name}\s*\([^)]*?\b${field.argument}:\s*(?:\$(\w+)|"(.*?)")`;
  const [asked, variable = '', literal] = new RegExp(call).exec(query) ?? [];
  return asked && (literal ?? String(variables[variable]));
}

/** An issue as GraphQL gives it, with its newest 100 revisions first. */
function issueNode({ title, body, createdAt, revisions }: Issue): Resource {
  const last = revisions.at(-1);
  const nodes = revisions
    .toReversed()
    .slice(0, 100)
    .map(({ body, editor, editedAt, deletedAt }) => ({
      editedAt: timestamp(editedAt),
      deletedAt: deletedAt === undefined ? null : timestamp(deletedAt),
      diff: deletedAt === undefined ? body : null,
      editor: { login: editor },
    }));
  return {
    title,
    body,
    createdAt: timestamp(createdAt),
    lastEditedAt: last ? timestamp(last.editedAt) : null,
    userContentEdits: { nodes },
  };
}

/** GraphQL reports a refusal with status 200. */
const failure = ({ name }: Pick<Field, 'name'>, type: string, message: string): Reply =>
  json(200, { data: { [name]: null }, errors: [{ type, path: [name], message }] });

/** What REST cannot do: drafts, the merge queue, an issue's edit history and an App's own login. */
export function graphqlRoutes(
  context: Context,
  repositories: Repositories,
  pulls: Pulls,
  merges: Merges,
): Routes<Call> {
  const fields = fieldsOf(context, merges);
  return {
    'POST /graphql': (call) => {
      const token = call.token ?? refuse(401, 'This endpoint requires you to be authenticated.');
      const body = bodyOf(call, operation);
      if (/\bviewer\b/.test(body.query))
        return json(200, { data: { viewer: { login: loginOf(call) } } });
      if (/\bissue\(number:/.test(body.query)) {
        const { owner, repo, number } = body.variables;
        const repository = repositories.find(`${String(owner)}/${String(repo)}`);
        const visible = repository && canSee(token, repository) ? pulls.issues.of(repository) : [];
        const issue = visible.find((one) => one.number === number && !one.deleted);
        if (issue) return json(200, { data: { repository: { issue: issueNode(issue) } } });
        const message = `Could not resolve to an Issue with the number of ${String(number)}.`;
        return failure({ name: 'repository' }, 'NOT_FOUND', message);
      }
      const field = fields.find((each) => idIn(body, each));
      const id = field && idIn(body, field);
      if (!field || !id) {
        const known = fields.map(({ name }) => name).join(', ');
        return json(200, { errors: [{ message: `The emulator has only ${known}.` }] });
      }
      const pull = repositories
        .all()
        .filter((repository) => canSee(token, repository))
        .flatMap((repository) => pulls.of(repository))
        .find((each) => pullIdentity(each).node_id === id);
      if (!pull) {
        const message = `Could not resolve to a node with the global id of '${id}'`;
        return failure(field, 'NOT_FOUND', message);
      }
      const isAllowed = field.writes
        ? allows(token, 'pull_requests', 'write') &&
          allows(token, 'contents', 'write') &&
          !pull.repository.readOnly
        : allows(token, 'pull_requests', 'read');
      if (!isAllowed) return failure(field, 'FORBIDDEN', notAccessible(token));
      const value = field.resolve(pull, id);
      if (typeof value === 'string') return failure(field, 'UNPROCESSABLE', value);
      return json(200, { data: { [field.name]: value } });
    },
  };
}
