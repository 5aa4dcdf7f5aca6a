import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import { getRequestListener } from '@hono/node-server';
import { invalid, messageOf, refuseUnknownOptions, validate } from '@jules-kit/core/internal';
import {
  isPageRunning,
  newSecret,
  PAGE_HEARTBEAT_MS,
  readPageRecord,
  writePageRecord,
} from '@jules-kit/server/internal';
import { type ServiceContext, serverFolderOf } from '@jules-kit/services/internal';
import type * as z from 'zod';
import { createApp } from './http/app.js';
import { readAssets } from './http/assets.js';
import { SignIn } from './http/sign-in.js';
import { PageOptionsSchema } from './options.js';
import { openState } from './state/state.js';

export interface Page {
  port: number;
  /** Signs a browser in, for as long as this page is served. */
  url: string;
  /** Works once, within two minutes. It is for a command line, which other users can read. */
  oneTimeUrl: string;
  close(): Promise<void>;
}

/** A restart this soon keeps tabs signed in. Later, another program on the port may have seen the cookie. */
const RESTART_GRACE_MS = 600_000;

async function listen(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Serves the page on loopback. It throws a `KitError`. */
export async function startPage(
  context: ServiceContext,
  given: z.input<typeof PageOptionsSchema> = {},
): Promise<Page> {
  refuseUnknownOptions(PageOptionsSchema, given);
  const options = validate(PageOptionsSchema, given);
  // The same from src/, from the library's dist/ and from a binary's.
  const assets = await readAssets(fileURLToPath(new URL('../dist/page/', import.meta.url)));
  const folder = await serverFolderOf(context);
  const state = await openState(context, options);
  const earlier = readPageRecord(folder);
  const server = createServer();
  const port = await listen(server, options.port ?? earlier?.port ?? 0).catch((error: unknown) => {
    if (options.port === undefined) return listen(server, 0);
    throw invalid(`Cannot listen: ${messageOf(error)}.`, 'Choose another --port.');
  });
  const isRestart = earlier?.port === port && Date.now() - earlier.seenAt < RESTART_GRACE_MS;
  const key = isRestart ? earlier.key : newSecret();
  const signIn = new SignIn(key, port);
  const app = createApp({ state, signIn, assets, port });
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  server.on('request', (request, response) => void listener(request, response));
  const stopListening = (): Promise<unknown> =>
    new Promise((closed) => server.close(closed).closeAllConnections());

  const record = (pid?: number): Promise<void> =>
    writePageRecord(folder, { pid, port, key, seenAt: Date.now() });
  /** Leaves the record alone while it belongs to another page that is running. */
  const renew = async (pid?: number): Promise<void> => {
    const now = readPageRecord(folder);
    if (now && now.port !== port && isPageRunning(now)) return;
    await record(pid).catch((error: unknown) => context.out.warn(messageOf(error)));
  };
  await record(process.pid).catch(async (error: unknown) => {
    await stopListening();
    throw error;
  });
  const heartbeat = setInterval(() => void renew(process.pid), PAGE_HEARTBEAT_MS);
  const polling = state.sessions.follow(() => state.journals.openSessions(), state.signal);

  const linkWith = (secret: string): string => `http://127.0.0.1:${port}/#secret=${secret}`;
  return {
    port,
    url: linkWith(signIn.secret),
    oneTimeUrl: linkWith(signIn.oneTimeSecret),
    close: async () => {
      clearInterval(heartbeat);
      state.stop();
      await Promise.all([polling, stopListening(), renew()]);
    },
  };
}
