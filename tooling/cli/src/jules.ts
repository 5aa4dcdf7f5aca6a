import { KitError } from '@jules-kit/core';
import { DEFAULT_JULES_BASE_URL, JulesClient } from '@jules-kit/jules-client';
import type { Context } from './context.js';
import { addressFor, type Setting, type Settings } from './settings.js';
import { requestTracer } from './trace.js';

/** The Jules key in force. A named profile never borrows another account's key. */
export function findJulesKey(settings: Settings): Setting | undefined {
  const key = settings.find('JULES_API_KEY');
  const { profile } = settings;
  return !profile || key?.origin === 'flag' || key?.path === profile.path ? key : undefined;
}

function missingKey({ profile }: Settings): KitError {
  return new KitError(
    'AUTH_MISSING',
    profile ? `The profile "${profile.name}" has no JULES_API_KEY.` : 'No Jules API key is set.',
    {
      suggestion: profile
        ? `Add it to ${profile.path}.`
        : 'Set JULES_API_KEY, or run the init command. Keys are made at https://jules.google.com/settings.',
    },
  );
}

/** A client for the configured account, or for `key`, such as one that was just typed. */
export async function connectJules(context: Context, key?: Setting): Promise<JulesClient> {
  const { out, folders } = context;
  const settings = await context.settings();
  const apiKey = key ?? findJulesKey(settings);
  if (!apiKey) throw missingKey(settings);
  out.hide(apiKey.value);
  return new JulesClient({
    apiKey: apiKey.value,
    baseUrl: addressFor(settings.find('JULES_BASE_URL'), DEFAULT_JULES_BASE_URL, apiKey),
    cacheDir: folders.cache,
    timeoutMs: settings.integer('JULES_REQUEST_TIMEOUT_MS'),
    retries: settings.integer('JULES_RETRIES'),
    settleMs: settings.integer('JULES_SETTLE_MS'),
    onRequest: requestTracer(context),
  });
}
