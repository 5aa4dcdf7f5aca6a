import { resolve } from 'node:path';
import {
  AGENT_VARIABLES,
  absoluteCommand,
  type AgentSettings,
  keyVariablesOf,
  PROVIDER_VARIABLES,
  resolveAgentSettings,
} from '@jules-kit/agents/internal';
import { type Environment, invalid, oneLine, validate } from '@jules-kit/core/internal';
import { githubAddresses } from '@jules-kit/pr/internal';
import { SessionSettingsSchema, serverFolder } from '@jules-kit/server/internal';
import type * as z from 'zod';
import type { ServiceContext } from '../context.js';
import { githubOptions } from '../github.js';
import { allowedHosts } from '../sandbox.js';
import { DEFAULT_PROFILE, type Layer, listOf, type Settings } from '../settings.js';

const NUMBERS = {
  maxSessions: 'JULES_MAX_SESSIONS',
  maxMinutes: 'JULES_MAX_MINUTES',
  maxRequests: 'JULES_MAX_REQUESTS',
  maxTokens: 'JULES_MAX_TOKENS',
  maxSilentMinutes: 'JULES_MAX_SILENT_MINUTES',
  maxFixes: 'JULES_MAX_FIXES',
  maxTestMinutes: 'JULES_MAX_TEST_MINUTES',
};
const LISTS = { env: 'JULES_AGENT_ENV', mount: 'JULES_AGENT_MOUNT' };
const SANDBOX = 'JULES_AGENT_SANDBOX';
const TESTS = 'JULES_SESSION_TESTS';
const PUSH_WORKFLOWS = 'JULES_PUSH_WORKFLOWS';
const RUNNER = 'JULES_RUNNER';
const VARIABLES: Record<PropertyKey, string> = { ...NUMBERS, ...LISTS, runner: RUNNER };

function choiceOf({ values }: Layer): string | undefined {
  return values[AGENT_VARIABLES.command]?.trim() || values[AGENT_VARIABLES.agent]?.trim();
}

/** What a profile holds for its own agent, such as a key, does not pass to one chosen over it. */
export function agentSettingsOf(settings: Settings): AgentSettings | undefined {
  const chosen = settings.ownLayers.map(choiceOf).find(Boolean);
  const fitting = settings.ownLayers.filter((layer) => (choiceOf(layer) || chosen) === chosen);
  return resolveAgentSettings((name) =>
    (name.startsWith(AGENT_VARIABLES.agent) ? fitting : settings.ownLayers)
      .map(({ values }) => values[name]?.trim())
      .find(Boolean),
  );
}

/** The providers' own variables, for tasks that name another agent. No project's file counts. */
function providersOf({ ownLayers }: Settings): Environment {
  const own = (name: string): string | undefined =>
    ownLayers.map(({ values }) => values[name]?.trim()).find(Boolean);
  return Object.fromEntries(PROVIDER_VARIABLES.map((name) => [name, own(name)]));
}

/** The folder of the server that this profile and this GitHub address have. */
export async function serverFolderOf(context: ServiceContext): Promise<string> {
  const settings = await context.settings();
  const { serverUrl } = githubAddresses({
    apiUrl: settings.get('GITHUB_API_URL'),
    serverUrl: settings.get('GITHUB_SERVER_URL'),
  });
  return serverFolder(context.folders.state, settings.profile?.name ?? DEFAULT_PROFILE, serverUrl);
}

function isOn(settings: Settings, name: string, byDefault = 'on'): boolean {
  const value = settings.trusted(name)?.value ?? byDefault;
  if (/^(?:on|off)$/i.test(value)) return value.toLowerCase() === 'on';
  throw invalid(`${name} must be on or off, not "${oneLine(value, 40)}".`);
}

export function isSandboxed(settings: Settings): boolean {
  return isOn(settings, SANDBOX);
}

/** All that sessions run with. Nothing in it but a GitHub login can come from a project's file. */
export async function sessionSettingsOf(
  context: ServiceContext,
): Promise<z.output<typeof SessionSettingsSchema>> {
  const settings = await context.settings();
  const agent = agentSettingsOf(settings);
  const missingKeys = agent && !agent.apiKey ? keyVariablesOf(agent) : [];
  for (const name of [...Object.values(AGENT_VARIABLES), ...missingKeys]) settings.trusted(name);
  if (!agent) {
    throw invalid(
      'No coding agent is chosen.',
      'Run "jules init", or set JULES_AGENT to claude, codex, gemini or opencode.',
    );
  }
  context.out.hide(agent.apiKey ?? '');
  const numbers = Object.entries(NUMBERS).map(([field, name]) => {
    const text = settings.trusted(name)?.value;
    return [field, text && Number(text)];
  });
  const given = {
    runner: settings.trusted(RUNNER)?.value.toLowerCase(),
    // The server works in another folder, so paths are made absolute.
    agent: { ...agent, command: agent.command && absoluteCommand(agent.command) },
    providers: providersOf(settings),
    github: await githubOptions(context),
    sandbox: {
      sandbox: isSandboxed(settings),
      env: listOf(settings.trusted(LISTS.env)),
      mount: listOf(settings.trusted(LISTS.mount)).map((path) => resolve(path)),
      allowHost: await allowedHosts(context),
    },
    env: { ...context.env },
    tests: isOn(settings, TESTS),
    pushWorkflows: isOn(settings, PUSH_WORKFLOWS, 'off'),
    ...Object.fromEntries(numbers),
  };
  return validate(
    SessionSettingsSchema,
    given,
    (path) => path.map((field) => VARIABLES[field]).find(Boolean) ?? path.join('.'),
  );
}
