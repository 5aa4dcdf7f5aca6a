import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type AgentChoice, type Environment, invalid } from '@jules-kit/core/internal';
import { PROVIDERS } from '../providers.js';
import { providerOfModel, resolveAgentSettings } from './resolve.js';
import { AGENT_VARIABLES, type AgentName, type AgentSettings } from './schema.js';
import { agentNameOf, providerOf } from './upstream.js';

/** The providers' own variables for a key and its address. */
export const PROVIDER_VARIABLES = Object.values(PROVIDERS).flatMap(({ variables }) => [
  variables.key,
  variables.baseUrl,
]);

export interface ChoiceOptions {
  /** The values of `PROVIDER_VARIABLES` that the user has set. */
  providers: Environment;
  env: Environment;
  confined: boolean;
}

/** A login may be in a keychain, so the folder that an agent makes for its user stands for it. */
const LOGIN_FOLDERS: Record<AgentName, (env: Environment, home: string) => string> = {
  claude: (env, home) => env.CLAUDE_CONFIG_DIR ?? join(home, '.claude'),
  codex: (env, home) => env.CODEX_HOME ?? join(home, '.codex'),
  gemini: (env, home) => join(env.GEMINI_CLI_HOME ?? home, '.gemini'),
  opencode: (env, home) => join(env.XDG_DATA_HOME ?? join(home, '.local', 'share'), 'opencode'),
};

/** Whether the user's key is of no use for this model, which only opencode could ask for. */
function needsAnotherKey(own: AgentSettings, model: string | undefined): boolean {
  if (agentNameOf(own) !== 'opencode' || own.baseUrl || !own.apiKey) return false;
  return (providerOfModel(model) ?? own.provider) !== own.provider;
}

/**
 * The settings for a task that names its agent or model. Another agent gets nothing that was set
 * for the user's own: only its provider's key, at that key's address, or its own login.
 */
export function chooseAgent(
  own: AgentSettings,
  { agent = agentNameOf(own), model }: AgentChoice,
  { providers, env, confined }: ChoiceOptions,
): AgentSettings {
  if (!agent || (agent === agentNameOf(own) && !needsAnotherKey(own, model)))
    return { ...own, ...(model && { model }) };

  const named: Environment = {
    ...providers,
    [AGENT_VARIABLES.agent]: agent,
    [AGENT_VARIABLES.model]: model,
  };
  const settings = resolveAgentSettings((name) => named[name]) ?? {};
  if (settings.apiKey) return settings;
  if (!confined && existsSync(LOGIN_FOLDERS[agent](env, env.HOME ?? homedir()))) return settings;

  const provider = providerOf(settings);
  const key = provider ? PROVIDERS[provider].variables.key : "a provider's key";
  const which = provider ? '' : ' Name a model that shows its provider, such as anthropic/<name>.';
  throw invalid(
    `The task names ${[agent, model].filter(Boolean).join(' with ')}, for which you have no ${confined ? 'key' : 'key or login'}.`,
    `Set ${key} in your environment or profile, or change the task.${which}`,
  );
}
