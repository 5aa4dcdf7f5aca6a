import { AgentSettingsSchema } from '@jules-kit/agents/internal';
import { invalid, parseJson, validate } from '@jules-kit/core/internal';
import { type BundledWork, fromBundle, toBundle } from '@jules-kit/git/internal';
import * as z from 'zod';
import type { TestEnding, TurnEnding } from '../session/events.js';
import { CheckoutSchema, SessionSchema, UsageSchema } from '../session/state.js';
import { IdentitySchema } from '../setup/settings.js';
import { decrypt, encrypt } from './envelope.js';

/** The server and the workflow's package are upgraded separately, so each checks this. */
const FORMAT = 1;

export const requestRefOf = (turn: string): string => `refs/jules-kit/turns/${turn}`;

export const InputsSchema = z.object({
  turn: z.string().regex(/^[0-9a-f]{32}$/),
  key: z.string().regex(/^[0-9a-f]{64}$/),
  request: z.string().nullish(),
});

const RequestSchema = z.object({
  session: SessionSchema,
  prompt: z.string(),
  recap: z.string().optional(),
  interrupted: z.boolean(),
  pull: z.object({ state: z.enum(['open', 'closed', 'merged']), baseRef: z.string() }).optional(),
  identity: IdentitySchema,
  /** The key and its address come from the repository's settings, never from a dispatch. */
  agent: AgentSettingsSchema.omit({ apiKey: true, baseUrl: true }),
  needsBaseUrl: z.boolean(),
});

const reason = z.string();
const tree = z.string().optional();
const commit = z.string().regex(/^[0-9a-f]{40}$/);
const PlanStepSchema = z.object({ title: z.string(), description: z.string().optional() });

const OBSTACLES = [
  z.object({
    type: z.literal('unavailable'),
    reason,
    rateLimited: z.boolean(),
    retryAfterMs: z.number().optional(),
  }),
  z.object({ type: z.literal('crashed'), reason }),
  // `blame` for a key or a login is dropped, since the server cannot replace those of a job.
  z.object({
    type: z.literal('failed'),
    reason,
    blame: z.literal('prompt').optional().catch(undefined),
  }),
  z.object({ type: z.literal('interrupted') }),
] as const;

const TurnEndingSchema: z.ZodType<TurnEnding> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done'), text: z.string(), tree, flaw: z.string().optional() }),
  z.object({ type: z.literal('question'), text: z.string(), tree }),
  z.object({
    type: z.literal('plan'),
    planId: z.string(),
    steps: z.array(PlanStepSchema),
    text: z.string(),
  }),
  ...OBSTACLES,
]);

const TestEndingSchema: z.ZodType<TestEnding> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('tests_passed') }),
  z.object({ type: z.literal('tests_not_run') }),
  z.object({
    type: z.literal('tests_failed'),
    exitCode: z.number(),
    log: z.string(),
    baseFails: z.boolean(),
  }),
  ...OBSTACLES,
]);

const CommandSchema = z.object({
  command: z.string(),
  output: z.string(),
  exitCode: z.number().optional(),
});

/** A job may not report a user's message, or the end of a session. */
const ActivitiesSchema = z.array(
  z.object({
    body: z.object({
      originator: z.enum(['agent', 'system']),
      progressUpdated: PlanStepSchema.optional(),
      agentMessaged: z.object({ agentMessage: z.string() }).optional(),
      planApproved: z.object({ planId: z.string() }).optional(),
      planGenerated: z
        .object({
          plan: z.object({
            id: z.string(),
            steps: z.array(PlanStepSchema.extend({ id: z.string(), index: z.number() })),
          }),
        })
        .optional(),
      artifacts: z.array(z.object({ bashOutput: CommandSchema })).optional(),
    }),
  }),
);

const ResultSchema = z.object({
  ending: TurnEndingSchema,
  unsaved: z.boolean().default(false),
  activities: ActivitiesSchema.default([]),
  usage: UsageSchema.optional(),
  wasRateLimited: z.boolean().default(false),
  conversation: SessionSchema.shape.conversation,
  checkout: CheckoutSchema.extend({ baseTip: commit, remoteTip: commit.optional() }).optional(),
  baseMerged: z.boolean().default(false),
  /** The commit message of the work. */
  message: z.string().optional(),
  test: z.object({ ending: TestEndingSchema, activities: ActivitiesSchema }).optional(),
});

interface Attachments {
  work?: BundledWork | undefined;
  /** The agent's record of the conversation, which only a job unpacks. */
  home?: Buffer | undefined;
}

export type JobRequest = z.output<typeof RequestSchema> & Attachments;
export type JobResult = z.output<typeof ResultSchema> & Attachments;

function write(kind: 'request' | 'result', message: Attachments, key: string): Buffer {
  const { work, home, ...fields } = message;
  const json = Buffer.from(JSON.stringify({ format: FORMAT, ...fields }));
  const files = { 'turn.json': json, 'work.bundle': work && toBundle(work), 'home.zip': home };
  return encrypt(kind, files, key);
}

function read<Schema extends z.ZodType<object>>(
  kind: 'request' | 'result',
  schema: Schema,
  envelope: Buffer,
  key: string,
): z.output<Schema> & Attachments {
  const files = decrypt(kind, envelope, key);
  const value = parseJson(files['turn.json']?.toString() ?? '');
  if (!z.object({ format: z.literal(FORMAT) }).safeParse(value).success) {
    throw invalid(
      `The ${kind} is from another version of jules-kit.`,
      'Write the workflow again, with the package of the version that dispatches it.',
    );
  }
  const bundle = files['work.bundle'];
  return {
    ...validate(schema, value),
    work: bundle && fromBundle(bundle),
    home: files['home.zip'],
  };
}

export const writeRequest = (request: JobRequest, key: string): Buffer =>
  write('request', request, key);

export const readRequest = (envelope: Buffer, key: string): JobRequest =>
  read('request', RequestSchema, envelope, key);

export const writeResult = <Result extends Attachments & Pick<JobResult, 'ending'>>(
  result: Result,
  key: string,
): Buffer => write('result', result, key);

export const readResult = (envelope: Buffer, key: string): JobResult =>
  read('result', ResultSchema, envelope, key);
