import { KitError } from '@jules-kit/core';
import type { Provider } from '@jules-kit/dispatch';
import { addressFor, type Context, type Setting, type Settings } from '@jules-kit/terminal';

const OPENAI = { url: 'https://api.openai.com/v1', model: 'gpt-4o-mini' };
const OPENROUTER = { url: 'https://openrouter.ai/api/v1', model: 'openai/gpt-4o-mini' };

/** Each prefix has its own `_API_KEY` and `_BASE_URL`, which belong together. */
const VENDORS = [
  { prefix: 'OPENAI', modelVariable: 'OPENAI_MODEL', home: OPENAI },
  { prefix: 'OPENROUTER', modelVariable: 'OPENROUTER_MODEL', home: OPENROUTER },
  { prefix: 'AI_INTEGRATIONS_OPENROUTER', modelVariable: 'OPENROUTER_MODEL', home: OPENROUTER },
];

interface Pairing {
  key: Setting | undefined;
  url: Setting | undefined;
  home: typeof OPENAI;
  model: string | undefined;
}

const urlOf = ({ url, home }: Pairing): string => url?.value.replace(/\/+$/, '') ?? home.url;

/** The configured keys and addresses, the one in force first. */
function pairingsOf(settings: Settings): Pairing[] {
  const vendors = VENDORS.map(({ prefix, modelVariable, home }) => ({
    key: settings.find(`${prefix}_API_KEY`),
    url: settings.find(`${prefix}_BASE_URL`),
    model: settings.get(modelVariable),
    home,
  }));
  const keyed = vendors.filter(({ key }) => key);
  const key = settings.find('LLM_API_KEY');
  const url = settings.find('LLM_BASE_URL');
  if (!key && !url) return keyed;

  // LLM_API_KEY names no vendor, but OpenRouter's keys can be told by their start.
  const isOpenRouter = key?.value.startsWith('sk-or-') === true;
  const fitting = vendors.filter(({ home }) => !isOpenRouter || home === OPENROUTER);
  const address = url ?? fitting.find((vendor) => vendor.url)?.url;
  const general = { key, url: address, home: isOpenRouter ? OPENROUTER : OPENAI, model: undefined };
  const vendor = [...keyed, ...vendors].find((one) => urlOf(one) === urlOf(general));
  return [key || !vendor?.key ? { ...vendor, ...general, model: vendor?.model } : vendor, ...keyed];
}

/** Whether a planner key, or the address of a server that needs none, is set. */
export async function hasPlanner(context: Context): Promise<boolean> {
  return pairingsOf(await context.settings()).length > 0;
}

export async function plannerProviders(context: Context): Promise<[Provider, ...Provider[]]> {
  const settings = await context.settings();
  const providerOf = (pairing: Pairing): Provider => {
    const { key, url, home } = pairing;
    if (key) context.out.hide(key.value);
    const baseUrl = key ? addressFor(url, home.url, key) : urlOf(pairing);
    const usual = baseUrl === OPENROUTER.url ? OPENROUTER : home;
    const model = settings.get('LLM_MODEL') ?? pairing.model ?? usual.model;
    return { baseUrl, apiKey: key?.value, model };
  };
  const [first, ...others] = pairingsOf(settings);
  if (first) return [providerOf(first), ...others.map(providerOf)];
  throw new KitError('AUTH_MISSING', 'No planner is set up.', {
    suggestion:
      'Set LLM_API_KEY, OPENAI_API_KEY or OPENROUTER_API_KEY, or LLM_BASE_URL for a local server that needs no key.',
  });
}
