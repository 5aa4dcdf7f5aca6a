import {
  attempt,
  BranchSchema,
  type Clock,
  type ExecuteOptions,
  Handler,
  isLoopback,
  KitError,
  oneLine,
  serviceUrl,
  systemClock,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import type { TaskDefaults } from '../tasks/identity.js';
import { NO_SOURCE, TaskSchema, TaskSourceSchema } from '../tasks/schema.js';
import { Chat } from './chat.js';
import { openingOf, readAnswer, repairOf } from './conversation.js';
import { sharedFiles } from './ordering.js';

export const MAX_PLANNER_TEXT = 200_000;

const text = z
  .string()
  .trim()
  .max(MAX_PLANNER_TEXT, {
    error: `Over the limit of ${MAX_PLANNER_TEXT} characters`,
  });

export const PlanTasksInputSchema = z.object({
  description: text.min(1, { error: 'Must not be blank' }).describe('The work to split into tasks'),
  maxTasks: z.number().int().min(1).max(50).default(8).describe('Most tasks to make'),
  independent: z
    .boolean()
    .default(false)
    .describe('Give no task dependsOn, so that one batch can send them all'),
  source: TaskSourceSchema.optional().describe('Repository for every task: owner/repo, or none'),
  branch: BranchSchema.optional().describe('Starting branch for every task'),
  context: text.optional().describe('Background for the planner, such as conventions'),
  model: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .optional()
    .describe('Model, in place of the configured one'),
  baseUrl: z
    .string()
    .trim()
    .min(1)
    .optional()
    .describe('OpenAI-compatible address; it gets a key only if one is configured for it'),
});

export type PlanTasksInput = z.output<typeof PlanTasksInputSchema>;

const tokens = z.number().optional();

export const PlannedSchema = z.object({
  model: z.string(),
  tasks: z.array(
    TaskSchema.pick({
      title: true,
      prompt: true,
      source: true,
      branch: true,
      id: true,
      dependsOn: true,
    }),
  ),
  rationale: z.string().optional(),
  usage: z.object({ promptTokens: tokens, completionTokens: tokens, totalTokens: tokens }),
  /** Files that the model gave to tasks that run at the same time. */
  sharedFiles: z.array(z.string()).optional(),
});

export type Planned = z.infer<typeof PlannedSchema>;

/** An address, with the key that its owner set for it. A local server may need none. */
export interface Provider {
  baseUrl: string;
  apiKey?: string | undefined;
  model: string;
}

export interface PlannerOptions {
  /** The first is used, unless the input's `baseUrl` names another. */
  providers: [Provider, ...Provider[]];
  headers?: Record<string, string> | undefined;
  /** For each request. Default 60 s. */
  timeoutMs?: number | undefined;
  defaults?: TaskDefaults | undefined;
  /** The paths in a checkout of `source`, if there is one at hand. */
  listFiles?: ((source: string | undefined) => Promise<string[] | undefined>) | undefined;
  clock?: Clock | undefined;
}

/** Asks a model to split a description into tasks, and to say which must wait for others. */
export class PlanTasksHandler extends Handler<typeof PlanTasksInputSchema, Planned> {
  protected readonly schema = PlanTasksInputSchema;

  constructor(private readonly options: PlannerOptions) {
    super();
  }

  protected async run(input: PlanTasksInput, { signal }: ExecuteOptions): Promise<Planned> {
    const { headers, defaults, listFiles, timeoutMs = 60_000, clock = systemClock } = this.options;
    const { provider, isTrusted } = this.#providerFor(input.baseUrl);
    const model = input.model ?? provider.model;
    const chat = new Chat({ ...provider, model, headers, timeoutMs, clock });
    const source = input.source ?? defaults?.source;
    const branch = input.branch ?? defaults?.branch;
    const isRepoless = source === NO_SOURCE;
    const files = isTrusted && !isRepoless ? await listFiles?.(source) : undefined;

    // Without a repository nothing is merged, so no task can wait for that.
    const independent = input.independent || isRepoless;
    const brief = { ...input, independent, source: isRepoless ? undefined : source, files };
    const messages = openingOf(brief);
    const first = await chat.ask(messages, signal);
    let answer = await attempt(() => readAnswer(first, brief));
    if (!answer.success) {
      const second = await chat.ask(
        [...messages, ...repairOf(first, answer.error.message)],
        signal,
      );
      answer = await attempt(() => readAnswer(second, brief));
    }
    if (!answer.success) {
      const message = `${model} gave no usable plan in two tries: ${oneLine(answer.error.message, 400)}`;
      throw new KitError('PLANNER_FAILED', message, {
        recoverable: true,
        suggestion: 'Try again, describe the work more exactly, or choose a stronger model.',
      });
    }
    const shared = sharedFiles(answer.data.tasks);
    return {
      model,
      tasks: answer.data.tasks.map(({ files: _files, ...task }) => ({ ...task, source, branch })),
      rationale: answer.data.rationale,
      usage: chat.usage,
      sharedFiles: shared.length > 0 ? shared : undefined,
    };
  }

  /** An address that the user never configured gets no key, and no file list unless it is local. */
  #providerFor(asked: string | undefined): { provider: Provider; isTrusted: boolean } {
    const { providers } = this.options;
    if (asked === undefined) return { provider: providers[0], isTrusted: true };
    const baseUrl = serviceUrl(asked, 'baseUrl');
    const known = providers.find((one) => serviceUrl(one.baseUrl, 'LLM_BASE_URL') === baseUrl);
    return {
      provider: known ?? { baseUrl, model: providers[0].model },
      isTrusted: known !== undefined || isLoopback(new URL(baseUrl).hostname),
    };
  }
}
