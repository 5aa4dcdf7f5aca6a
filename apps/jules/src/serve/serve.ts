import { invalid, messageOf, onAbort, plural } from '@jules-kit/core/internal';
import { type JulesServer, serverStatus, startServer, stopServer } from '@jules-kit/server';
import { type Context, defineCommand, EXIT } from '@jules-kit/terminal';
import { favourMemory, serverFolderOf, sessionSettingsOf } from '@jules-kit/services/internal';
import * as z from 'zod';
import { statusText } from './status-text.js';

const NOT_RUNNING = 'No server is running.';

async function showStatus(folder: string, { out, json, signal }: Context): Promise<number> {
  const status = await serverStatus(folder, signal);
  if (json) out.json({ running: status !== undefined, ...status });
  else out.line(status ? statusText(status) : NOT_RUNNING);
  return status ? EXIT.done : EXIT.failed;
}

async function stop(folder: string, { out, json, signal }: Context): Promise<void> {
  const status = await stopServer(folder, signal);
  const { QUEUED = 0, IN_PROGRESS = 0 } = status?.sessions ?? {};
  const unfinished = QUEUED + IN_PROGRESS;
  if (json) return out.json({ stopped: status !== undefined, unfinished });
  const rest = ` ${plural(unfinished, 'unfinished session')} will go on when a command next starts it.`;
  out.line(status ? `Stopped the server.${unfinished > 0 ? rest : ''}` : NOT_RUNNING);
}

async function start(
  folder: string,
  port: number | undefined,
  context: Context,
): Promise<JulesServer> {
  const { out, folders, app, signal } = context;
  const settings = await sessionSettingsOf(context);
  // A background server can be replaced without asking: this one resumes its turns.
  if ((await serverStatus(folder, signal))?.background) await stopServer(folder, signal);
  favourMemory();
  return startServer({
    folder,
    port,
    settings,
    cacheFolder: folders.cache,
    apiKey: (await context.settings()).trusted('JULES_API_KEY')?.value,
    version: app.version,
    signal,
    onProgress: (text) => out.note(text),
    onError: (error) => out.warn(messageOf(error)),
  });
}

export default defineCommand({
  args: z.object({
    port: z
      .number()
      .int()
      .min(0)
      .max(65_535)
      .optional()
      .describe('Port on 127.0.0.1; by default the last one, or any that is free'),
    status: z
      .boolean()
      .default(false)
      .describe('Show the running server; exits 1 if there is none'),
    stop: z.boolean().default(false).describe('Stop the running server and its agents'),
  }),
  details:
    "Our own commands start this server by themselves. Run it for other programs, such as Google's SDK.\nIts key is JULES_API_KEY, or else one that it makes and keeps in a private file.",
  examples: ['jules serve --port 8787', 'jules serve --status', 'jules serve --stop'],
  async run(args, context) {
    const { out, json, signal } = context;
    if ([args.status, args.stop, args.port !== undefined].filter(Boolean).length > 1)
      throw invalid('Give only one of --port, --status and --stop.');
    const folder = await serverFolderOf(context);
    if (args.status) return showStatus(folder, context);
    if (args.stop) return stop(folder, context);
    const server = await start(folder, args.port, context);
    if (json) out.json(server.status());
    else out.line(statusText(server.status()));
    onAbort(signal, () => void server.close());
    return server.closed;
  },
});
