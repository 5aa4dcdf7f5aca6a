import { createServer, type ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { abortable, headerSecret, systemClock, validate } from '@jules-kit/core/internal';
import { newSecret } from './api/keys.js';
import { claimFolder } from './control/claim.js';
import { readRecord, type ServerRecord } from './control/record.js';
import type { JulesServer, ServerOptions } from './options.js';
import { Service } from './service.js';
import { SessionSettingsSchema } from './setup/settings.js';
import { Setup } from './setup/setup.js';

const CHECK_MS = 1000;
/** How long requests that are under way get to finish when the server ends. */
const GRACE_MS = 3000;

export async function listen(
  options: ServerOptions,
  identity: Pick<ServerRecord, 'program' | 'network'> = {},
): Promise<JulesServer> {
  const { folder, cacheFolder, port, idleMs, version = '', clock = systemClock } = options;
  const { onError = () => {} } = options;
  const settings = options.settings && validate(SessionSettingsSchema, options.settings);
  const givenKey = options.apiKey && headerSecret(options.apiKey, 'JULES_API_KEY');
  if (settings) {
    // Whoever starts it is told at once what would stop every session.
    const setup = new Setup(settings, cacheFolder);
    await setup.check();
    if (!setup.usesActions) await setup.agent(options.onProgress, options.signal);
  }
  const http = createServer({ keepAliveTimeout: 65_000 });
  const answering = new Set<ServerResponse>();
  let lastRequestAt = performance.now();
  let stop = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    stop = resolve;
  });

  const open = async (): Promise<{ service: Service; token: string }> => {
    const background = idleMs !== undefined;
    const token = newSecret();
    const record = await claimFolder(folder, http, {
      ...identity,
      port,
      token,
      version,
      background,
    });
    const service = new Service({ folder, cacheFolder, record, clock, onError, onStop: stop });
    await service.engine.resume();
    return { service, token };
  };
  const opening = open();
  // A racing command may call as soon as the record is there, before the sessions are read.
  const listener = getRequestListener(
    async (request, env) => (await opening).service.app.fetch(request, env),
    { overrideGlobalObjects: false },
  );
  http.on('request', (request, response) => {
    answering.add(response);
    response.once('close', () => {
      answering.delete(response);
      if (!request.url?.startsWith('/control/status')) lastRequestAt = performance.now();
    });
    void listener(request, response);
  });
  const stopListening = (): Promise<unknown> =>
    new Promise((resolve) => http.close(resolve).closeAllConnections());
  const { service, token } = await opening.catch(async (error: unknown) => {
    await stopListening();
    throw error;
  });

  const check = (): void => {
    if (answering.size > 0 || !service.engine.isIdle) lastRequestAt = performance.now();
    const isIdle = idleMs !== undefined && performance.now() - lastRequestAt > idleMs;
    // The folder was deleted, or a server that could not see this one has taken it.
    if (isIdle || readRecord(folder)?.token !== token) stop();
  };
  const timer = setInterval(check, Math.min(CHECK_MS, Math.max(idleMs ?? CHECK_MS, 20)));
  const closed = stopped.then(async () => {
    clearInterval(timer);
    const underWay = [...answering].map((each) => new Promise((done) => each.once('close', done)));
    await service.close().catch(onError);
    await abortable(Promise.all(underWay), AbortSignal.timeout(GRACE_MS)).catch(() => {});
    // Last, because the next server starts as soon as this one no longer answers.
    await stopListening();
  });
  const close = (): Promise<void> => {
    stop();
    return closed;
  };
  try {
    const setup = settings && service.add(settings);
    if (setup) service.engine.adopt(setup);
    const apiKey = setup && (await service.share(setup, givenKey));
    const status = (): ReturnType<Service['status']> => service.status();
    return { baseUrl: status().baseUrl, apiKey, status, closed, close };
  } catch (error) {
    await close();
    throw error;
  }
}
