import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { resolveAgentSettings } from '@jules-kit/agents';
import { invalid, KitError, repositoryName, unwrap } from '@jules-kit/core/internal';
import { NO_SOURCE } from '@jules-kit/dispatch/internal';
import {
  IssueApi,
  mayPushWorkflows,
  RepositoryApi,
  refusedWrites,
  secretNames,
  TokenAccessHandler,
  WorkflowApi,
} from '@jules-kit/pr/internal';
import { ENVIRONMENT, SESSION_WORKFLOW_FILE } from '@jules-kit/server/internal';
import {
  actionsNeeds,
  RUN_WORKFLOW_FILE,
  RUN_WORKFLOW_PATH,
  type RunWorkflowSettings,
  readRunWorkflow,
  serviceContext,
  TOKEN_SECRET,
} from '@jules-kit/services/internal';
import { type Context, connectGitHub } from '@jules-kit/terminal';
import { taskDefaults } from '../services.js';
import { findWorkspace } from '../workspace.js';
import { type Check, type Concern, check } from './check.js';

const lacking = (message: string, suggestion: string): KitError =>
  new KitError('NOT_READY', message, { suggestion });

async function workflows(api: RepositoryApi): Promise<string> {
  for (const file of [SESSION_WORKFLOW_FILE, RUN_WORKFLOW_FILE]) {
    const state = await new WorkflowApi(api, file).state();
    if (!state) throw lacking(`${api.name} has no ${file}.`, 'Push it to the default branch.');
    if (state !== 'active')
      throw lacking(`${file} is disabled.`, `Run "gh workflow enable ${file}".`);
  }
  return `Both are active in ${api.name}.`;
}

async function secrets(
  api: RepositoryApi,
  { label = '', env }: RunWorkflowSettings,
): Promise<string | Concern> {
  const agent = resolveAgentSettings((name) => env[name]);
  if (!agent) throw invalid(`${RUN_WORKFLOW_PATH} names no agent.`, 'Set JULES_AGENT in its env.');
  const needed = actionsNeeds(agent, label).secrets.map(({ names }) => names);
  const listOf = (all: string[][]): string => all.map((names) => names.join(' or ')).join(', and ');
  const present = await secretNames(api, ENVIRONMENT);
  if (!present) {
    const message = `Your credentials may not list the secrets of ${api.name}.`;
    return { message, fix: `See that it has ${listOf(needed)}.` };
  }
  const missing = needed.filter((names) => !names.some((name) => present.includes(name)));
  if (missing.length === 0) return 'They are set. GitHub does not show their values.';
  throw lacking(`${api.name} lacks ${listOf(missing)}.`, 'Add each with "gh secret set NAME".');
}

async function label(
  { github, name, signal }: RepositoryApi,
  { label: wanted }: RunWorkflowSettings,
): Promise<string> {
  if (!wanted) throw invalid(`${RUN_WORKFLOW_PATH} names no label.`, 'Set LABEL in its env.');
  if (await (await IssueApi.open(github, name, signal)).hasLabel(wanted))
    return `Issues with "${wanted}" are taken.`;
  throw lacking(`${name} has no label "${wanted}".`, 'Create it with "gh label create".');
}

async function token(context: Context, repo: string): Promise<string | Concern> {
  const { env, signal } = context;
  const value = env[TOKEN_SECRET];
  if (!value) {
    const message = `GitHub does not show a secret, so the permissions of ${TOKEN_SECRET} are unchecked.`;
    return { message, fix: `Run this with that token in the variable ${TOKEN_SECRET}.` };
  }
  const flags = { GITHUB_TOKEN: value };
  const github = await connectGitHub(
    serviceContext({ ...context, flags, profile: (await context.settings()).profile?.name }),
  );
  const reads = unwrap(await new TokenAccessHandler(github).execute({ repo }, { signal }));
  const api = await RepositoryApi.open(github, repo, signal);
  const missing = [...reads.missing, ...(await refusedWrites(api, SESSION_WORKFLOW_FILE))];
  if (missing.length > 0) {
    throw new KitError('AUTH_FAILED', `${TOKEN_SECRET} lacks ${missing.join(', ')}.`, {
      suggestion: "Change the token in GitHub's developer settings.",
    });
  }
  if (!(await mayPushWorkflows(api)))
    return `${TOKEN_SECRET} has the permissions that a run needs.`;
  return {
    message: `${TOKEN_SECRET} may push workflows, so one that an agent has changed could read the secrets.`,
    fix: 'Take the workflow scope from it.',
  };
}

/** What `actions init` has asked for. There are none of these where it has written nothing. */
export async function actionsChecks(context: Context): Promise<Check[]> {
  const workspace = await findWorkspace(context).catch(() => undefined);
  const path = join(workspace?.root ?? context.projectDir, RUN_WORKFLOW_PATH);
  const text = await readFile(path, 'utf8').catch(() => undefined);
  if (text === undefined) return [];
  const open = async (): Promise<RepositoryApi> => {
    const remote = (await workspace?.remote())?.repository;
    const repo = remote ? repositoryName(remote) : (await taskDefaults(context)).source;
    if (!repo || repo === NO_SOURCE)
      throw invalid('This folder has no remote on GitHub.', 'Set JULES_DEFAULT_SOURCE.');
    return RepositoryApi.open(await connectGitHub(context), repo, context.signal);
  };
  const api = open();
  const workflow = readRunWorkflow(text);
  const probes: Record<string, () => Promise<string | Concern>> = {
    actions_workflows: () => api.then(workflows),
    actions_secrets: async () => secrets(...(await Promise.all([api, workflow]))),
    actions_label: async () => label(...(await Promise.all([api, workflow]))),
    actions_token: async () => token(context, (await api).name),
  };
  const fix = 'See docs/actions.md in jules-kit.';
  return Promise.all(Object.entries(probes).map(([name, probe]) => check(name, probe, { fix })));
}
