import { AgentChoiceSchema } from '@jules-kit/core/internal';
import type { TurnLimits } from '@jules-kit/agents';
import { PreparedCheckoutSchema } from '@jules-kit/git/internal';
import * as z from 'zod';

/** The version of what is stored for a session. Every later release must open it. */
export const STORE_FORMAT = 1;

export const UsageSchema = z.object({
  requests: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().optional(),
  timeMs: z.number(),
});

/** Something that the agent has yet to finish. The task's own text is stored apart. */
const InputSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('task') }),
  z.object({ type: z.literal('approval') }),
  z.object({ type: z.literal('message'), text: z.string(), mergeBase: z.boolean() }),
  /** A merge of the base that had to wait for another merge. */
  z.object({ type: z.literal('merge'), mergeBase: z.boolean() }),
  /** The work failed its tests. `log` is an excerpt. */
  z.object({ type: z.literal('fix'), exitCode: z.number(), log: z.string() }),
]);

const PhaseSchema = z.discriminatedUnion('name', [
  z.object({ name: z.literal('queued'), notBefore: z.number().optional() }),
  z.object({ name: z.literal('working') }),
  z.object({ name: z.literal('testing') }),
  z.object({ name: z.literal('delivering') }),
  z.object({ name: z.literal('awaiting_approval'), planId: z.string() }),
  z.object({ name: z.literal('awaiting_reply') }),
  z.object({ name: z.literal('completed') }),
  z.object({ name: z.literal('failed') }),
]);

const WorkSchema = z.object({
  head: z.string(),
  base: z.string(),
  /** Whether `head` differs from `base`. */
  hasPatch: z.boolean(),
  /** The message that it was saved with, which a fix keeps. */
  message: z.string().optional(),
});

export const CheckoutSchema = PreparedCheckoutSchema.extend({
  baseBranch: z.string().optional(),
  /** The files as the last finished turn left them. */
  lastTree: z.string().optional(),
  /** Whether `work` holds all that is in it, so that it can go. */
  isSaved: z.boolean().optional(),
  /** The agent has finished `merge`. */
  isMerged: z.boolean().optional(),
  /** From `jules-kit.yaml` at `baseTip`. */
  commands: z.object({ setup: z.string().optional(), test: z.string().optional() }).optional(),
  /** Set once `commands.setup` has run in it. Git ignores the `leftovers`. */
  setupRun: z.object({ passed: z.boolean(), leftovers: z.array(z.string()) }).optional(),
});

const TestedSchema = z.object({
  tree: z.string().optional(),
  base: z.string().optional(),
  command: z.string(),
  /** `fixing` is a failure that the agent was asked to fix. With any other, the work is delivered. */
  result: z.enum(['passed', 'fixing', 'failed', 'base_fails', 'not_run']),
});

/** The settings that a session runs with. They hold keys, so only their id and limits are stored. */
const BindingSchema = z.object({
  id: z.string(),
  confined: z.boolean(),
  maxMinutes: z.number(),
  maxRequests: z.number(),
  maxTokens: z.number().optional(),
  maxSilentMinutes: z.number().optional(),
  /** Absent where the repository's `setup` and `test` are not run. */
  tests: z.object({ maxFixes: z.number(), maxMinutes: z.number() }).optional(),
});

const PullSchema = z.object({
  number: z.number(),
  url: z.string(),
  title: z.string(),
  description: z.string(),
  baseRef: z.string(),
  headRef: z.string(),
});

/** A turn's job on GitHub Actions, from just before its dispatch until its result is in. */
const DispatchedSchema = z.object({
  /** In the title of its run. */
  turn: z.string(),
  /** Encrypts its request and its result, and is good for nothing else. */
  key: z.string(),
  repo: z.string(),
  branch: z.string(),
  baseBranch: z.string(),
  /** The session's `taken` for this turn. */
  taken: z.number(),
  interrupted: z.boolean(),
  /** Its request is in a ref, being too large for an input. */
  hasRef: z.boolean(),
  sends: z.number(),
  sentAt: z.number(),
  runId: z.number().optional(),
  /** By us, so its end is no fault. */
  isCancelled: z.boolean().optional(),
});

export const SessionSchema = z.object({
  format: z.literal(STORE_FORMAT),
  /** Counts the writes, so that activities of a write that did not finish can be told. */
  revision: z.number(),
  id: z.string(),
  title: z.string(),
  /** Microseconds since the epoch. No two sessions have the same. */
  createdAt: z.number(),
  updatedAt: z.number(),
  source: z
    .object({
      repo: z.string(),
      startingBranch: z.string(),
      workingBranch: z.string().optional(),
      environmentVariablesEnabled: z.boolean().optional(),
    })
    .optional(),
  autoPr: z.boolean(),
  approval: z.enum(['not_needed', 'needed', 'given']),
  archived: z.boolean(),
  /** From the command that last gave it work. */
  setup: BindingSchema,
  /** The agent and model that its task named. */
  choice: AgentChoiceSchema.optional(),
  createRequest: z.object({ id: z.string(), digest: z.string() }).optional(),
  /** A digest of each message that came with a request id. */
  messageRequests: z.array(z.object({ id: z.string(), digest: z.string() })),

  phase: PhaseSchema,
  inputs: z.array(InputSchema),
  /** How many of `inputs` a turn has been given. */
  taken: z.number(),
  /** Counted since the user last gave it work, to bound each kind of retry. */
  crashes: z.number(),
  pushRaces: z.number(),
  fixes: z.number().optional(),
  lostJobs: z.number().optional(),
  /** `downSince` leaves out the time before the last rate limit. */
  outage: z
    .object({ since: z.number(), downSince: z.number().optional(), tries: z.number() })
    .optional(),

  /** Agents report a conversation's whole cost, so what was spent before it is kept apart. */
  conversation: z
    .object({ agent: z.string(), id: z.string(), costBeforeUsd: z.number() })
    .optional(),
  /** Set while the checkout on disk is whole, and worth going on in. */
  checkout: CheckoutSchema.optional(),
  dispatched: DispatchedSchema.optional(),
  work: WorkSchema.optional(),
  tested: TestedSchema.optional(),
  /** The agent's closing words about the work that has no pull request yet. */
  summary: z.string().optional(),
  pushed: z.object({ branch: z.string(), head: z.string() }).optional(),
  pulls: z.array(PullSchema),
  usage: UsageSchema,
  /** The part of `usage` that counts against the limits: all since the user last gave it work. */
  spent: UsageSchema,
});

export type Session = z.infer<typeof SessionSchema>;
export type Phase = Session['phase'];
export type Input = z.infer<typeof InputSchema>;
export type Usage = z.infer<typeof UsageSchema>;
export type Binding = z.infer<typeof BindingSchema>;
export type Work = z.infer<typeof WorkSchema>;
export type Checkout = z.infer<typeof CheckoutSchema>;
export type Dispatched = z.infer<typeof DispatchedSchema>;
export type Tested = z.infer<typeof TestedSchema>;
export type SessionPull = z.infer<typeof PullSchema>;
export type RequestId = NonNullable<Session['createRequest']>;

export const NO_USAGE: Usage = { requests: 0, inputTokens: 0, outputTokens: 0, timeMs: 0 };

export function addUsage(one: Usage, other: Usage, sign: 1 | -1 = 1): Usage {
  const hasCost = one.costUsd !== undefined || other.costUsd !== undefined;
  return {
    requests: one.requests + sign * other.requests,
    inputTokens: one.inputTokens + sign * other.inputTokens,
    outputTokens: one.outputTokens + sign * other.outputTokens,
    timeMs: one.timeMs + sign * other.timeMs,
    ...(hasCost && { costUsd: (one.costUsd ?? 0) + sign * (other.costUsd ?? 0) }),
  };
}

export function limitsLeft({ setup, spent }: Session): TurnLimits {
  const { maxMinutes, maxRequests, maxTokens } = setup;
  const { timeMs, requests, inputTokens, outputTokens } = spent;
  return {
    timeMs: Math.round(maxMinutes * 60_000 - timeMs),
    requests: maxRequests - requests,
    ...(maxTokens !== undefined && { tokens: maxTokens - inputTokens - outputTokens }),
  };
}

export function reachedLimit(session: Session): keyof TurnLimits | undefined {
  const limits = limitsLeft(session);
  return (['timeMs', 'requests', 'tokens'] as const).find((limit) => (limits[limit] ?? 1) <= 0);
}

export type NewSession = Pick<
  Session,
  | 'id'
  | 'title'
  | 'createdAt'
  | 'source'
  | 'autoPr'
  | 'approval'
  | 'setup'
  | 'choice'
  | 'createRequest'
>;

export function newSession(fields: NewSession): Session {
  return {
    format: STORE_FORMAT,
    revision: 1,
    ...fields,
    updatedAt: fields.createdAt,
    archived: false,
    messageRequests: [],
    phase: { name: 'queued' },
    inputs: [{ type: 'task' }],
    taken: 0,
    crashes: 0,
    pushRaces: 0,
    pulls: [],
    usage: NO_USAGE,
    spent: NO_USAGE,
  };
}

export const wantsMerge = (input: Input): boolean => 'mergeBase' in input && input.mergeBase;

/** The pull request of the branch that was last pushed. */
export function currentPull({ pulls, pushed }: Session): SessionPull | undefined {
  return pulls.findLast(({ headRef }) => headRef === pushed?.branch);
}
