import { RepositorySchema } from '@jules-kit/core/internal';
import { SessionTaskSchema } from '@jules-kit/jules-client/internal';
import * as z from 'zod';

/** The largest plan allows 300 tasks a day. */
export const TASK_LIMITS = {
  count: 10_000,
  /** All the task text of one batch together. */
  bytes: 16 * 1024 * 1024,
  /** All the entries of `dependsOn` together, after expansion. */
  dependencies: 1_000_000,
  matrixNames: 10,
} as const;

/** The `source` of a task that has no repository, even where a default one is set. */
export const NO_SOURCE = 'none';

const { prompt, title, branch, ...sessionOptions } = SessionTaskSchema.shape;

export const TaskSourceSchema = z
  .string()
  .trim()
  .refine((text) => text === NO_SOURCE || RepositorySchema.safeParse(text).success, {
    error: `Expected owner/repo, a source name, a GitHub URL or ${NO_SOURCE}`,
  })
  .describe(`Repository: owner/repo, a source name, a GitHub URL, or ${NO_SOURCE} for repoless`);

const TaskIdSchema = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, { error: 'Use up to 100 letters, digits, dots and dashes' });

export const TaskSchema = z.strictObject({
  title: title.unwrap().describe('Short title for the session'),
  prompt: prompt.trim().describe('What Jules should do'),
  ...sessionOptions,
  source: TaskSourceSchema.optional(),
  branch,
  id: TaskIdSchema.optional().describe('A name that dependsOn can refer to'),
  dependsOn: z
    .array(TaskIdSchema)
    .max(TASK_LIMITS.count)
    .optional()
    .describe('Ids of tasks that must be merged first; needs "jules-dispatch run"'),
});

export type Task = z.infer<typeof TaskSchema>;

export const LoadedTaskSchema = TaskSchema.extend({
  taskFile: z.string().optional(),
  line: z.number().optional(),
  /** The fields in which it differs from others of its matrix or its list of sources. */
  varies: z.array(z.enum(['source', 'branch'])).optional(),
});

/** A task, and where it was written. */
export type LoadedTask = z.infer<typeof LoadedTaskSchema>;

export const TaskListSchema = z
  .array(LoadedTaskSchema)
  .min(1, { error: 'There are no tasks' })
  .max(TASK_LIMITS.count, { error: `Over the limit of ${TASK_LIMITS.count} tasks` });

export const TaskFormatSchema = z
  .enum(['yaml', 'json', 'markdown', 'csv', 'tsv'])
  .describe('How task text is written');

export type TaskFormat = z.infer<typeof TaskFormatSchema>;
