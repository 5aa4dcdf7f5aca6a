import { basename } from 'node:path';
import { digest } from '@jules-kit/core/internal';
import { EmbeddedServer } from '@jules-kit/server';
import type { ServiceContext } from '../context.js';
import { serverFolderOf, sessionSettingsOf } from './settings.js';

const DEFAULT_IDLE_MS = 300_000;

/** How a client reaches our own server. Its first request starts it. */
export async function embeddedServer(
  context: ServiceContext,
): Promise<{ account: string; locate: EmbeddedServer['locate'] }> {
  const { program, folders } = context;
  const settings = await context.settings();
  const folder = await serverFolderOf(context);
  const idleMs = settings.integer('JULES_SERVER_IDLE_MS') ?? DEFAULT_IDLE_MS;
  const { locate } = new EmbeddedServer({
    folder,
    version: program.version,
    command: [...program.serve, folder, folders.cache, String(idleMs)],
    settings: await sessionSettingsOf(context),
    apiKey: settings.find('JULES_API_KEY', settings.ownLayers)?.value,
  });
  // The account name depends only on the folder, so the ledger survives a new port or key.
  return { account: digest('embedded', basename(folder)), locate };
}
