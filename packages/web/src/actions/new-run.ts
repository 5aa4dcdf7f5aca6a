import {
  attempt,
  type Failure,
  KitError,
  oneLine,
  optionsFor,
  unwrap,
} from '@jules-kit/core/internal';
import { type LoadedTask, parseTasks } from '@jules-kit/dispatch';
import { ListSourcesHandler } from '@jules-kit/jules-client';
import { PreviewRunHandler, type RunInputSchema, type RunPreview } from '@jules-kit/land/internal';
import {
  connectLanding,
  type StartedRun,
  startRunWorker,
  TestRunnerSchema,
  taskDefaults,
} from '@jules-kit/services/internal';
import * as z from 'zod';
import type { State } from '../state/state.js';
import { pageRunSettings } from './runs.js';

const optional = z
  .string()
  .trim()
  .transform((text) => text || undefined)
  .optional();

export const NewRunSchema = z.strictObject({
  source: optional,
  branch: optional,
  text: z.string(),
  /** `auto` is a checklist if the text has a checkbox, and otherwise one prompt. */
  format: z.enum(['auto', 'prompt', 'markdown', 'yaml']).default('auto'),
  test: optional,
  merge: z.boolean().default(false),
  approvePlans: z.boolean().default(false),
});

type Input = z.output<typeof NewRunSchema>;

export interface NewRunPreview {
  tasks: Pick<LoadedTask, 'title' | 'prompt'>[];
  /** What `run --dry-run` says, or why it refuses. */
  plan?: RunPreview;
  error?: Failure;
  warnings: string[];
}

const CHECKBOX = /^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[[ xX]?\](?![(:[])/m;
const MAX_TITLE = 80;

async function tasksOf(
  { text, format, approvePlans }: Input,
  onWarning: (text: string) => void,
): Promise<LoadedTask[]> {
  const isPrompt = format === 'prompt' || (format === 'auto' && !CHECKBOX.test(text));
  const prompt = text.trim();
  if (!prompt) throw new KitError('NO_TASKS', 'Write a prompt, or paste a checklist.');
  const title = oneLine(prompt.split('\n', 1)[0] ?? '', MAX_TITLE);
  const tasks = await (isPrompt
    ? parseTasks({ title, prompt }, { name: 'The prompt' })
    : parseTasks(text, {
        name: 'line',
        format: format === 'yaml' ? 'yaml' : 'markdown',
        onWarning,
      }));
  if (tasks.length === 0) throw new KitError('NO_TASKS', 'That text has no open task.');
  return approvePlans ? tasks.map((task) => ({ ...task, requirePlanApproval: true })) : tasks;
}

function runInput(
  { options }: State,
  input: Input,
  tasks: LoadedTask[],
): z.input<typeof RunInputSchema> {
  const { source, branch, test, merge } = input;
  return { tasks, source, branch, test, merge, intervalMs: options.intervalMs, wait: true };
}

export async function previewRun(state: State, input: Input): Promise<NewRunPreview> {
  const { context, client: jules, signal } = state;
  const warnings: string[] = [];
  const tasks = await tasksOf(input, (text) => warnings.push(text));
  const planned = await attempt(async () => {
    const flags = TestRunnerSchema.parse(optionsFor(TestRunnerSchema, state.options));
    const { services, options } = await connectLanding(context, flags);
    const defaults = await taskDefaults(context);
    const handler = new PreviewRunHandler({ ...services, jules }, { ...options, defaults });
    return unwrap(await handler.execute(runInput(state, input, tasks), { signal }));
  });
  return {
    tasks: tasks.map(({ title, prompt }) => ({
      title,
      prompt: oneLine(prompt.startsWith(title) ? prompt.slice(title.length) : prompt, 300),
    })),
    warnings: [...warnings, ...(planned.success ? planned.data.warnings : [])],
    ...(planned.success ? { plan: planned.data } : { error: planned.error }),
  };
}

export async function startRun(state: State, given: Input): Promise<StartedRun> {
  const { context, signal } = state;
  const input = runInput(state, given, await tasksOf(given, () => {}));
  return startRunWorker(
    context,
    { input, defaults: await taskDefaults(context), extra: pageRunSettings(state) },
    signal,
  );
}

/** Suggestions for the form. Any name can be typed, so a failure gives an empty list. */
export async function repositories({
  client,
  context,
  signal,
}: State): Promise<{ names: string[]; preferred?: string }> {
  const found = await new ListSourcesHandler(client).execute({ branches: false }, { signal });
  const names = (found.success ? found.data.sources : []).flatMap(({ githubRepo: hosted }) =>
    hosted ? `${hosted.owner}/${hosted.repo}` : [],
  );
  return { names, preferred: (await taskDefaults(context)).source };
}
