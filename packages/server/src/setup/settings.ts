import { availableParallelism, totalmem } from 'node:os';
import { AgentSettingsSchema, PROVIDER_VARIABLES } from '@jules-kit/agents/internal';
import { SandboxSchema } from '@jules-kit/sandbox/internal';
import * as z from 'zod';

export const AGENT_OPT_OUT = 'JULES_AGENT_SANDBOX=off';

// An agent takes 300 to 600 MB, and the tests that it runs take more.
const BYTES_PER_SESSION = 1.5 * 1024 ** 3;
const MOST_BY_DEFAULT = 16;

/** Agents mostly wait for their model, so a core serves two. */
function sessionsForMachine(): number {
  const fit = Math.floor(totalmem() / BYTES_PER_SESSION);
  return Math.max(1, Math.min(2 * availableParallelism(), fit, MOST_BY_DEFAULT));
}

/** The jobs that GitHub's free plan runs at once. */
const JOBS_BY_DEFAULT = 20;

const count = z.number().int().min(1);
const text = z.string().min(1);
const optionalAmount = z.number().min(0).optional();

const GitHubSchema = z.strictObject({
  apiUrl: text.optional(),
  serverUrl: text.optional(),
  credentials: z
    .union([
      z.strictObject({ token: text }),
      z.strictObject({ appId: text, installationId: text, privateKey: text }),
    ])
    .optional(),
  timeoutMs: optionalAmount,
  retries: optionalAmount,
  paceMs: optionalAmount,
});

export const IdentitySchema = z.strictObject({ name: text, email: text });

const GivenSchema = z.strictObject({
  runner: z.enum(['local', 'actions']).default('local').describe('Where turns run'),
  agent: AgentSettingsSchema,
  /** Keys and their addresses, by variable, for a task that names another agent. */
  providers: z.partialRecord(z.enum(PROVIDER_VARIABLES), text.optional()).default({}),
  github: GitHubSchema.default({}),
  sandbox: SandboxSchema.prefault({}),
  /** The user's environment, of which an agent gets very little. */
  env: z.record(z.string(), z.string().optional()),
  /** The unit of the waits between polls of GitHub Actions. By default, `github.paceMs`. */
  pollMs: optionalAmount,
  /** For commits. By default, from the git settings of `env`. */
  identity: IdentitySchema.optional(),
  maxSessions: count.max(1000).optional().describe('Agents that run at once'),
  maxMinutes: z.number().positive().default(60).describe('Time that an agent may work'),
  maxRequests: count.default(300).describe('Model requests that an agent may make'),
  maxTokens: count.optional().describe('Tokens that an agent may use, input and output together'),
  maxSilentMinutes: z.number().positive().optional().describe('Time that a model may send nothing'),
  tests: z.boolean().default(true).describe("Run the repository's setup and test commands"),
  pushWorkflows: z.boolean().default(false).describe("Push an agent's changes to workflows"),
  maxFixes: z.number().int().min(0).max(20).default(2).describe('Turns to fix failing tests'),
  maxTestMinutes: z
    .number()
    .positive()
    .max(1440)
    .default(30)
    .describe('Time for one run of those commands'),
});

/** All that sessions are run with. It holds keys, and is never written to disk. */
export const SessionSettingsSchema = GivenSchema.transform((settings) => ({
  ...settings,
  maxSessions:
    settings.maxSessions ??
    (settings.runner === 'actions' ? JOBS_BY_DEFAULT : sessionsForMachine()),
}));

export type SessionSettings = z.input<typeof SessionSettingsSchema>;
export type CheckedSettings = z.output<typeof SessionSettingsSchema>;
