import { type Environment, onAbort, toFailure } from '@jules-kit/core/internal';
import type { SessionJobOptions } from './actions/run-job.js';
import { networkOf, stampOf } from './control/embedded.js';
import type { JulesServer, ServerOptions } from './options.js';

// The server's own code is loaded on demand, because every command imports the rest.

/** Serves the Jules API on loopback. */
export async function startServer(options: ServerOptions): Promise<JulesServer> {
  return (await import('./server.js')).listen(options);
}

/** Runs, in a GitHub Actions job, the turn that a server dispatched it for. */
export async function runSessionJob(options: SessionJobOptions): Promise<void> {
  return (await import('./actions/run-job.js')).runJob(options);
}

/** For the process that `EmbeddedServer` starts. Resolves when the server has ended. */
export async function serveInBackground(
  options: ServerOptions & {
    idleMs: number;
    script: string;
    env: Environment;
    signal: AbortSignal;
  },
): Promise<void> {
  const { script, env, signal } = options;
  // The command that started it may have gone already.
  const tell = (message: object): Promise<unknown> =>
    new Promise((sent) => (process.send ? process.send(message, sent) : sent(undefined)));
  const identity = { program: { path: script, stamp: stampOf(script) }, network: networkOf(env) };
  let server: JulesServer;
  try {
    server = await (await import('./server.js')).listen(options, identity);
  } catch (error) {
    await tell({ error: toFailure(error) });
    return;
  }
  await tell({});
  const stopListening = onAbort(signal, () => void server.close());
  await server.closed.finally(stopListening);
}
