import { availableParallelism, totalmem } from 'node:os';
import { digest, invalid, KitError } from '@jules-kit/core/internal';
import {
  NO_SANDBOX_WARNING,
  openSandbox,
  RemoteRunHandler,
  RepositoryRules,
  RunCommandHandler,
  RunLimitsSchema,
  readLogin,
} from '@jules-kit/endpoint-runner/internal';
import {
  type LandOptions,
  type LandServices,
  localTests,
  pooledTests,
  type RunOptions,
  type RunServices,
  remoteTests,
  type TestRunner,
} from '@jules-kit/land';
import { type GitHub, ownRunOf } from '@jules-kit/pr';
import type * as z from 'zod';
import { optionsOf } from './conflicts.js';
import type { ServiceContext } from './context.js';
import { connectGitHub } from './github.js';
import { connectJules, connectJulesOptional, findAgentChoice } from './jules.js';
import { allowedHosts } from './sandbox.js';
import type { TestRunnerSchema } from './test-flags.js';

type RunnerFlags = z.output<typeof TestRunnerSchema>;

const hasLocalFlags = ({ sandbox, env, mount, allowHost, allowRepo }: RunnerFlags): boolean =>
  !sandbox || env.length + mount.length + allowHost.length + allowRepo.length > 0;

const timeoutOf = ({ testTimeout }: RunnerFlags): number =>
  RunLimitsSchema.shape.timeout.parse(testTimeout);

/** A test suite uses several cores by itself, and gigabytes. */
const usualJobs = (): number =>
  Math.max(1, Math.floor(Math.min(4, availableParallelism() / 4, totalmem() / 2 ** 32)));

async function remoteRunner(
  context: ServiceContext,
  url: string,
  flags: RunnerFlags,
): Promise<TestRunner> {
  if (hasLocalFlags(flags)) {
    throw invalid(
      '--no-sandbox, --env, --mount, --allow-host and --allow-repo do not reach a remote runner.',
      'Give them to `jules endpoint serve` there.',
    );
  }
  const settings = await context.settings();
  const login = readLogin((name) => settings.get(name));
  if (!login) {
    throw new KitError('AUTH_MISSING', "The runner's password is not set.", {
      suggestion: 'Set JULES_ENDPOINT_PASSWORD, and JULES_ENDPOINT_USER unless it is "jules".',
    });
  }
  context.out.hide(login.password);
  const timeout = timeoutOf(flags);
  return remoteTests(new RemoteRunHandler({ url, login }), { key: digest(url, timeout), timeout });
}

async function localRunner(
  context: ServiceContext,
  github: GitHub,
  flags: RunnerFlags,
): Promise<TestRunner> {
  const { out, env, folders } = context;
  const allowHost = await allowedHosts(context, flags.allowHost);
  const sandbox = await openSandbox(env, { ...flags, allowHost });
  if (!sandbox.confined) out.warn(NO_SANDBOX_WARNING);
  const passed = flags.env.map((name) => env[name] ?? '');
  for (const value of passed) out.hide(value);
  const timeout = timeoutOf(flags);
  const handler = new RunCommandHandler({
    sandbox,
    rules: new RepositoryRules({ allow: flags.allowRepo, allowPublic: true, github }),
    cacheFolder: folders.cache,
    limits: { timeout },
  });
  const { env: names, mount, allowRepo } = flags;
  const key = digest(sandbox.confined, names, passed, mount, allowHost, allowRepo, timeout);
  // Runs that share this machine's ports or a service would make each other fail.
  const isApart = sandbox.confined && allowHost.length === 0;
  return pooledTests([localTests(handler, { key })], flags.testJobs ?? (isApart ? usualJobs() : 1));
}

/** What `LandHandler` is made from. A runner is set up once there is a command. */
export async function connectLanding(
  context: ServiceContext,
  flags: RunnerFlags,
): Promise<{ services: LandServices; options: LandOptions }> {
  const { runner } = flags;
  const github = await connectGitHub(context);
  const tests = async (): Promise<TestRunner> => {
    if (runner.length === 0) return localRunner(context, github, flags);
    const remote = await Promise.all(runner.map((url) => remoteRunner(context, url, flags)));
    return pooledTests(remote, flags.testJobs);
  };
  const onNoTest = (): void => {
    if (runner.length === 0) return;
    throw invalid(
      '--runner has nothing to run.',
      'Give the command with --test, or in jules-kit.yaml.',
    );
  };
  return {
    services: { github, jules: await connectJulesOptional(context), tests },
    options: {
      ...(await optionsOf(context)),
      stateDir: context.folders.state,
      secrets: context.out.secrets,
      ownRun: ownRunOf(context.env),
      ci: { jobs: flags.testJobs, timeout: flags.testTimeout },
      onNoTest,
    },
  };
}

/** The same for `RunHandler`, which cannot do without sessions. */
export async function connectRun(
  context: ServiceContext,
  flags: RunnerFlags,
): Promise<{ services: RunServices; options: RunOptions }> {
  const { services, options } = await connectLanding(context, flags);
  const jules = services.jules ?? (await connectJules(context));
  const isInCi = Boolean(options.ownRun) || !/^(?:false|0|)$/i.test(context.env.CI ?? '');
  const losesSessions = isInCi && findAgentChoice(await context.settings()) !== undefined;
  return { services: { ...services, jules }, options: { ...options, losesSessions } };
}
