import { KitError } from '@jules-kit/core';
import { DEFAULT_JULES_BASE_URL, JulesClient } from '@jules-kit/jules-client/internal';
import type { ServiceContext } from './context.js';
import { addressFor, type Setting, type Settings } from './settings.js';

/** The Jules key in force. A named profile never borrows another account's key. */
export function findJulesKey(settings: Settings): Setting | undefined {
  const key = settings.find('JULES_API_KEY');
  const { profile } = settings;
  return !profile || key?.origin === 'flag' || key?.path === profile.path ? key : undefined;
}

/** The setting that chooses an agent, when commands are to use our own server. */
export function findAgentChoice(settings: Settings): Setting | undefined {
  if (settings.get('JULES_BASE_URL')) return undefined;
  const names = ['JULES_AGENT_COMMAND', 'JULES_AGENT'];
  for (const name of names) settings.trusted(name);
  return settings.ownLayers
    .flatMap((layer) => names.map((name) => settings.find(name, [layer])))
    .find(Boolean);
}

function missingKey({ profile }: Settings): KitError {
  const init = profile ? `jules init --profile ${profile.name}` : 'jules init';
  return new KitError(
    'AUTH_MISSING',
    profile
      ? `The profile "${profile.name}" has no JULES_API_KEY.`
      : 'No coding agent is chosen, and no Jules API key is set.',
    {
      suggestion: `Run "${init}", or set JULES_AGENT to claude, codex, gemini or opencode. A server elsewhere needs JULES_BASE_URL and JULES_API_KEY.`,
    },
  );
}

/** A client for our own server or the configured account, or for `key`, such as one just typed. */
export async function connectJules(context: ServiceContext, key?: Setting): Promise<JulesClient> {
  const { out, folders } = context;
  const settings = await context.settings();
  const options = {
    cacheDir: folders.cache,
    timeoutMs: settings.integer('JULES_REQUEST_TIMEOUT_MS'),
    retries: settings.integer('JULES_RETRIES'),
    settleMs: settings.integer('JULES_SETTLE_MS'),
    onRequest: context.onRequest,
  };
  if (!key && findAgentChoice(settings)) {
    const { embeddedServer } = await import('./server/connect.js');
    return new JulesClient({ ...options, ...(await embeddedServer(context)) });
  }
  const apiKey = key ?? findJulesKey(settings);
  if (!apiKey) throw missingKey(settings);
  out.hide(apiKey.value);
  const baseUrl = addressFor(settings.find('JULES_BASE_URL'), DEFAULT_JULES_BASE_URL, apiKey);
  return new JulesClient({ ...options, apiKey: apiKey.value, baseUrl });
}

/** Undefined where neither an agent nor a key is set. */
export async function connectJulesOptional(
  context: ServiceContext,
): Promise<JulesClient | undefined> {
  const settings = await context.settings();
  return (findAgentChoice(settings) ?? findJulesKey(settings)) && connectJules(context);
}
