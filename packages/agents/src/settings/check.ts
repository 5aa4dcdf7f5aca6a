import { invalid, KitError, serviceUrl } from '@jules-kit/core/internal';
import { PROVIDER_NAMES } from '../providers.js';
import { splitCommand } from './command-line.js';
import { AGENT_NAMES, AGENT_VARIABLES, type AgentSettings } from './schema.js';
import { agentNameOf, keyVariablesOf, providerOf } from './upstream.js';

const NAME_A_PROVIDER = `Set ${AGENT_VARIABLES.provider} to one of ${PROVIDER_NAMES.join(', ')}.`;

function checkBaseUrl(baseUrl: string, apiKey: string | undefined): void {
  // Without a key, plain http exposes no credential, so a model on the LAN may use it.
  serviceUrl(apiKey ? baseUrl : baseUrl.replace(/^http:/i, 'https:'), AGENT_VARIABLES.baseUrl);
}

/** Throws where the settings are malformed or contradict each other. */
export function checkConsistency(settings: AgentSettings): void {
  const { agent, command, baseUrl, apiKey, provider } = settings;
  if (!agent && !command) {
    throw invalid(
      'No coding agent is chosen.',
      `Set ${AGENT_VARIABLES.agent} to one of ${AGENT_NAMES.join(', ')}, or set ${AGENT_VARIABLES.command}.`,
    );
  }
  if (command) splitCommand(command);
  if (baseUrl) checkBaseUrl(baseUrl, apiKey);
  if (provider && provider !== providerOf(settings)) {
    throw invalid(
      `${AGENT_VARIABLES.provider} is ${provider}, but ${agent} speaks only the ${providerOf(settings)} API.`,
      `Unset it, or set ${AGENT_VARIABLES.agent} to opencode.`,
    );
  }
}

/** Throws unless a turn can run with these settings. */
export function checkAgentSettings(
  settings: AgentSettings,
  { confined = true }: { confined?: boolean } = {},
): void {
  checkConsistency(settings);
  const name = agentNameOf(settings);
  const { apiKey, baseUrl, model } = settings;
  // Among Google's models, its own choice is one for images.
  if (name === 'opencode' && !model && (baseUrl || (apiKey && settings.provider === 'gemini'))) {
    throw invalid('opencode cannot tell which model to use.', `Set ${AGENT_VARIABLES.model}.`);
  }
  if (!name || baseUrl || (!confined && !apiKey)) return;
  if (apiKey) {
    if (providerOf(settings)) return;
    throw invalid(`Cannot tell which provider ${AGENT_VARIABLES.apiKey} is for.`, NAME_A_PROVIDER);
  }
  const variables = keyVariablesOf(settings).toReversed().join(' or ');
  throw new KitError('AUTH_MISSING', `${name} needs a model key, and ${variables} is not set.`, {
    suggestion: providerOf(settings)
      ? `Set it, or set ${AGENT_VARIABLES.baseUrl} to use a local model. A subscription's login does not reach the sandbox.`
      : `${NAME_A_PROVIDER} That provider's usual key variable then works too.`,
  });
}
