import * as z from 'zod';
import type { Actions } from '../../actions/actions.js';
import type { Artifact } from '../../actions/records.js';
import type { Triggers } from '../../actions/triggers.js';
import { type Workflow, WORKFLOWS } from '../../actions/workflow.js';
import { json, type Reply } from '../../http/exchange.js';
import type { Context } from '../../settings.js';
import { bodyOf, loginOf, pagedUnder, type RepositoryCall, type Routes } from '../call.js';
import { archiveOf, type Downloads } from '../downloads.js';
import { refuse } from '../errors.js';
import {
  each,
  identity,
  type Resource,
  type Resources,
  timestamp,
  workflowId,
} from '../resources.js';

const dispatchBody = z.object({
  ref: z.string(),
  inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  return_run_details: z.boolean().optional(),
});

const DATES = each('created_at updated_at', timestamp(0));

/** What only a workflow that is really run here has: dispatches, artifacts, secrets, variables. */
export function workflowRoutes(
  context: Context,
  resources: Resources,
  { actions, triggers, downloads }: { actions: Actions; triggers: Triggers; downloads: Downloads },
): Routes {
  async function workflowOf(call: RepositoryCall): Promise<Workflow> {
    const all = await triggers.workflows(call.repository);
    const id = call.param('id');
    return all.find(({ file }) => [file, String(workflowId(file))].includes(id)) ?? refuse(404);
  }

  function workflowResource({ repository }: RepositoryCall, { file, name }: Workflow): Resource {
    return {
      ...identity(`workflow file ${file}`),
      name,
      path: WORKFLOWS + file,
      state: 'active',
      url: `${resources.apiUrl(repository)}/actions/workflows/${workflowId(file)}`,
      html_url: `${repository.htmlUrl}/blob/${repository.defaultBranch}/${WORKFLOWS}${file}`,
      badge_url: `${repository.htmlUrl}/actions/workflows/${file}/badge.svg`,
      ...DATES,
    };
  }

  const artifactsIn = ({ repository }: RepositoryCall): Artifact[] =>
    actions.runs(repository).flatMap((run) => run.artifacts.filter(({ deleted }) => !deleted));

  const artifactOf = (call: RepositoryCall): Artifact =>
    artifactsIn(call).find(({ id }) => String(id) === call.param('id')) ?? refuse(404);

  function artifactResource(artifact: Artifact): Resource {
    const { id, name, run, createdAt, expiresAt } = artifact;
    const url = `${resources.apiUrl(run.repository)}/actions/artifacts/${id}`;
    return {
      ...identity(`artifact ${id}`),
      id,
      name,
      url,
      archive_download_url: `${url}/zip`,
      size_in_bytes: (artifact.size ??= archiveOf(artifact).length),
      expired: expiresAt <= context.now(),
      expires_at: timestamp(expiresAt),
      ...each('created_at updated_at', timestamp(createdAt)),
      workflow_run: { id: run.id, head_branch: run.branch, head_sha: run.sha },
    };
  }

  function artifactList(call: RepositoryCall, artifacts: Artifact[]): Reply {
    const named = artifacts.filter(({ name }) => name === (call.query.name ?? name));
    return pagedUnder(call, 'artifacts', named.reverse(), artifactResource);
  }

  const secretsOf = (call: RepositoryCall, secrets = call.repository.secrets): Resource[] =>
    Object.keys(secrets).map((name) => ({ name, ...DATES }));
  const variablesOf = ({ repository }: RepositoryCall): Resource[] =>
    Object.entries(repository.variables).map(([name, value]) => ({ name, value, ...DATES }));
  const oneOf = (call: RepositoryCall, all: Resource[]): Reply =>
    json(200, all.find(({ name }) => name === call.param('name').toUpperCase()) ?? refuse(404));

  return {
    'GET /actions/workflows': async (call) => {
      const all = await triggers.workflows(call.repository);
      return pagedUnder(call, 'workflows', all, (one) => workflowResource(call, one));
    },
    'GET /actions/workflows/:id': async (call) =>
      json(200, workflowResource(call, await workflowOf(call))),
    'POST /actions/workflows/:id/dispatches': async (call) => {
      const { repository, headers } = call;
      const { return_run_details: wantsRun, ...request } = bodyOf(call, dispatchBody);
      const { file } = await workflowOf(call);
      const { id } = await triggers.dispatch(repository, file, {
        ...request,
        actor: loginOf(call),
      });
      if (!wantsRun && headers['x-github-api-version'] !== '2026-03-10') return { status: 204 };
      return json(200, {
        workflow_run_id: id,
        run_url: `${resources.apiUrl(repository)}/actions/runs/${id}`,
        html_url: `${repository.htmlUrl}/actions/runs/${id}`,
      });
    },
    'POST /actions/runs/:id/cancel': (call) => {
      const runs = actions.runs(call.repository);
      const run = runs.find(({ id }) => String(id) === call.param('id')) ?? refuse(404);
      if (actions.cancel(run, loginOf(call))) return json(202, {});
      return refuse(409, 'Cannot cancel a workflow run that is completed.');
    },
    'GET /actions/runs/:id/artifacts': (call) =>
      artifactList(
        call,
        artifactsIn(call).filter(({ run }) => String(run.id) === call.param('id')),
      ),
    'GET /actions/artifacts': (call) => artifactList(call, artifactsIn(call)),
    'GET /actions/artifacts/:id': (call) => json(200, artifactResource(artifactOf(call))),
    'DELETE /actions/artifacts/:id': (call) => {
      artifactOf(call).deleted = true;
      return { status: 204 };
    },
    'GET /actions/artifacts/:id/zip': (call) => {
      if (call.caller === 'anonymous') refuse(401, 'Requires authentication');
      const artifact = artifactOf(call);
      if (artifact.expiresAt <= context.now()) refuse(410, 'Artifact has expired');
      return downloads.toArtifact(artifact);
    },
    'GET /actions/secrets': (call) => pagedUnder(call, 'secrets', secretsOf(call)),
    'GET /actions/secrets/:name': (call) => oneOf(call, secretsOf(call)),
    'GET /actions/organization-secrets': (call) => pagedUnder(call, 'secrets', []),
    'GET /environments/:name/secrets': (call) => {
      const secrets = call.repository.environmentSecrets[call.param('name')] ?? refuse(404);
      return pagedUnder(call, 'secrets', secretsOf(call, secrets));
    },
    'GET /actions/variables': (call) => pagedUnder(call, 'variables', variablesOf(call)),
    'GET /actions/variables/:name': (call) => oneOf(call, variablesOf(call)),
  };
}
