import { headerSecret, validate } from '@jules-kit/core/internal';
import { PROVIDER_NAMES, PROVIDERS, type ProviderName } from '../providers.js';
import { checkConsistency } from './check.js';
import { AGENT_VARIABLES, type AgentSettings, AgentSettingsSchema } from './schema.js';
import { agentNameOf, keyVariablesOf, providerOf } from './upstream.js';

type Lookup = (name: string) => string | undefined;

const MODEL_NAMES: Record<ProviderName, RegExp> = {
  anthropic: /^(?:anthropic\/|claude-)/,
  openai: /^(?:openai\/|gpt-|o\d)/,
  gemini: /^(?:google\/|gemini-)/,
};

export function providerOfModel(model = ''): ProviderName | undefined {
  return PROVIDER_NAMES.find((name) => MODEL_NAMES[name].test(model));
}

function inferProvider({ model }: AgentSettings, read: Lookup): ProviderName | undefined {
  const byModel = providerOfModel(model);
  // Another variable says nothing about whose key ours holds.
  if (byModel || read(AGENT_VARIABLES.apiKey)) return byModel;
  const withKeys = PROVIDER_NAMES.filter((name) => read(PROVIDERS[name].variables.key));
  return withKeys.length === 1 ? withKeys[0] : undefined;
}

function readKey(settings: AgentSettings, read: Lookup): string | undefined {
  for (const variable of keyVariablesOf(settings)) {
    const key = read(variable);
    if (key) return headerSecret(key, variable);
  }
  return undefined;
}

/** Where the provider's own variables name another address, their key is that server's. */
function addressOfKey(settings: AgentSettings, read: Lookup): Pick<AgentSettings, 'baseUrl'> {
  const provider = providerOf(settings);
  if (!provider || read(AGENT_VARIABLES.apiKey)) return {};
  const baseUrl = read(PROVIDERS[provider].variables.baseUrl);
  return baseUrl ? { baseUrl } : {};
}

/** Reads the settings from their variables. Undefined when they choose no agent. */
export function resolveAgentSettings(lookup: Lookup): AgentSettings | undefined {
  const read: Lookup = (name) => lookup(name)?.trim() || undefined;
  const chosen = read(AGENT_VARIABLES.command) ? 'command' : 'agent';
  if (!read(AGENT_VARIABLES[chosen])) return undefined;

  const fields = ([chosen, 'model', 'baseUrl', 'provider'] as const)
    .map((field) => [field, read(AGENT_VARIABLES[field])])
    .filter(([, value]) => value);
  const settings = validate(
    AgentSettingsSchema,
    Object.fromEntries(fields),
    ([field]) => AGENT_VARIABLES[field as keyof AgentSettings],
  );
  if (agentNameOf(settings) && !providerOf(settings)) {
    const provider = inferProvider(settings, read);
    if (provider) settings.provider = provider;
  }
  const apiKey = readKey(settings, read);
  if (apiKey) Object.assign(settings, { apiKey }, addressOfKey(settings, read));
  checkConsistency(settings);
  return settings;
}
