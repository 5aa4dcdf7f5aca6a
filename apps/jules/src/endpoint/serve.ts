import { once } from 'node:events';
import { isLoopback, oneLine, redact } from '@jules-kit/core/internal';
import {
  agentInstructions,
  generateLogin,
  type Login,
  NO_SANDBOX_WARNING,
  openSandbox,
  openTunnel,
  RepositoryRules,
  RunCommandHandler,
  type RunEvent,
  RunLimitsSchema,
  readLogin,
  SandboxSchema,
  ServerSchema,
  startEndpoint,
  type Tunnel,
} from '@jules-kit/endpoint-runner/internal';
import {
  allowedHosts,
  type Context,
  connectGitHubOptional,
  defineCommand,
  style,
} from '@jules-kit/terminal';
import * as z from 'zod';

const ArgsSchema = z.object({
  ...ServerSchema.shape,
  allowRepo: z
    .array(z.string())
    .default([])
    .describe(
      'Admit only repositories under this URL prefix, and read private ones there with your GitHub credentials',
    ),
  tunnel: z.boolean().default(false).describe('Start cloudflared and print the public URL'),
  ...SandboxSchema.shape,
  ...RunLimitsSchema.shape,
});

interface Ready {
  url: string;
  publicUrl?: string;
  user: string;
  /** Only when it was made here. */
  password?: string;
  sandbox: boolean;
  instructions: string;
}

async function chooseLogin(context: Context): Promise<Login & { generated: boolean }> {
  const { out } = context;
  const loaded = await context.settings();
  // Whoever wrote a checked-out .env would know the password of a shell on this machine.
  const trusted = (name: string): string | undefined => loaded.trusted(name)?.value;
  const given = readLogin(trusted);
  if (!given) return { ...generateLogin(trusted('JULES_ENDPOINT_USER')), generated: true };
  out.hide(given.password);
  return { ...given, generated: false };
}

function announce({ out, json }: Context, ready: Ready): void {
  if (json) return out.json(ready);
  const password = ready.password
    ? `${ready.password} (shown only this once)`
    : 'the one in JULES_ENDPOINT_PASSWORD';
  out.line(
    [
      `Listening on ${style.bold(ready.url)}`,
      ...(ready.publicUrl ? [`Public URL: ${style.bold(ready.publicUrl)}`] : []),
      `User: ${ready.user}`,
      `Password: ${password}`,
      '',
      style.dim(
        'Give the agent the password as JULES_ENDPOINT_PASSWORD, and paste this into its instructions:',
      ),
      '',
      ready.instructions,
    ].join('\n'),
  );
}

function describeEvent({ id, state, request, exitCode }: RunEvent): string {
  const detail =
    state === 'running'
      ? `${request.repo} ${request.branch}: ${oneLine(request.command)}`
      : `exit code ${exitCode}`;
  return redact(`${new Date().toISOString()} ${id.slice(0, 8)} ${state}, ${detail}`);
}

export default defineCommand({
  args: ArgsSchema,
  details:
    'This is a remote shell. The login is in JULES_ENDPOINT_USER and JULES_ENDPOINT_PASSWORD; without a password, one is made and shown once.',
  examples: [
    'jules endpoint serve',
    'jules endpoint serve --tunnel --allow-repo https://github.com/acme',
  ],
  async run(args, context) {
    const { out, env, signal, json } = context;
    const cacheFolder = context.folders.cache;
    const login = await chooseLogin(context);
    const allowHost = await allowedHosts(context, args.allowHost);
    const sandbox = await openSandbox(env, { ...args, allowHost });
    const allow = args.allowRepo;
    const github = allow.length > 0 ? await connectGitHubOptional(context) : undefined;
    const rules = new RepositoryRules({ allow, github });
    const handler = new RunCommandHandler({ sandbox, rules, cacheFolder, limits: args });
    const onEvent = json ? undefined : (event: RunEvent): void => out.note(describeEvent(event));
    const server = await startEndpoint({ ...args, handler, login, cacheFolder, onEvent });
    let tunnel: Tunnel | undefined;
    try {
      if (!sandbox.confined) out.warn(NO_SANDBOX_WARNING);
      if (!isLoopback(args.host)) {
        out.warn(
          `On ${args.host} the login crosses the network unencrypted, unless a TLS proxy is in front.`,
        );
      }
      if (args.tunnel) tunnel = await openTunnel(server.url, { env, signal });
      announce(context, {
        url: server.url,
        publicUrl: tunnel?.url,
        user: login.user,
        password: login.generated ? login.password : undefined,
        sandbox: sandbox.confined,
        instructions: agentInstructions({
          url: tunnel?.url ?? server.url,
          user: login.user,
          allowed: allow,
        }),
      });
      out.hide(login.password);
      if (signal.aborted) return;
      const stopped = once(signal, 'abort').then(() => undefined);
      const failure = await Promise.race([stopped, ...(tunnel ? [tunnel.ended] : [])]);
      // Ctrl-C reaches cloudflared too.
      if (failure && !signal.aborted) throw failure;
    } finally {
      await server.close();
      await tunnel?.close();
    }
  },
});
