import { once } from 'node:events';
import { createServer } from 'node:http';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import {
  type Clock,
  invalid,
  isolated,
  messageOf,
  systemClock,
  validate,
} from '@jules-kit/core/internal';
import { ScratchFolder } from '@jules-kit/sandbox';
import type * as z from 'zod';
import type { RunCommandHandler } from '../run/handler.js';
import { checkLogin, type Login } from './login.js';
import type { RunEvent } from './runs.js';
import { SERVER_LIMITS, ServerSchema } from './schema.js';

export interface EndpointOptions extends z.input<typeof ServerSchema> {
  handler: RunCommandHandler;
  login: Login;
  /** The user's cache folder. Logs go there, because a temporary folder may be held in memory. */
  cacheFolder: string;
  clock?: Clock;
  /** Called when a run starts and when it ends. */
  onEvent?: (event: RunEvent) => void;
}

export interface Endpoint {
  url: string;
  /** Ends every run, tells their callers, and removes their folders and logs. */
  close(): Promise<void>;
}

/** How long callers get to read their last lines when the server stops. */
const DRAIN_MS = 2000;

/** Serves a run handler over HTTP. */
export async function startEndpoint(options: EndpointOptions): Promise<Endpoint> {
  const { handler, login, onEvent, clock = systemClock } = options;
  const settings = validate(ServerSchema, options);
  checkLogin(login);
  const logsParent = join(options.cacheFolder, 'endpoint', 'logs');
  const [{ getRequestListener }, { createRoutes }, { Runs }] = await Promise.all([
    import('@hono/node-server'),
    import('./routes.js'),
    import('./runs.js'),
    handler.removeLeftovers(),
    ScratchFolder.removeLeftovers(logsParent),
  ]);
  const logs = await ScratchFolder.create(logsParent, 'logs');
  const runs = new Runs({
    handler,
    logsFolder: logs.path,
    settings,
    clock,
    onEvent: isolated(onEvent),
  });
  const listener = getRequestListener(createRoutes(runs, login, clock).fetch, {
    overrideGlobalObjects: false,
  });
  const server = createServer(
    { requestTimeout: SERVER_LIMITS.requestMs, connectionsCheckingInterval: 5000, keepAlive: true },
    (request, response) => void listener(request, response),
  );
  try {
    await once(server.listen(settings.port, settings.host), 'listening');
  } catch (error) {
    await logs.remove();
    throw invalid(`Cannot listen: ${messageOf(error)}.`, 'Choose another --port or --host.');
  }

  const shutDown = async (): Promise<void> => {
    const closed = new Promise((resolve) => server.close(resolve));
    await runs.close();
    const idle = setInterval(() => server.closeIdleConnections(), 20);
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await closed;
    clearInterval(idle);
    clearTimeout(deadline);
    await logs.remove();
  };
  let closing: Promise<void> | undefined;
  const address = server.address();
  const port = typeof address === 'object' && address ? address.port : settings.port;
  return {
    url: `http://${isIPv6(settings.host) ? `[${settings.host}]` : settings.host}:${port}`,
    close: () => {
      closing ??= shutDown();
      return closing;
    },
  };
}
