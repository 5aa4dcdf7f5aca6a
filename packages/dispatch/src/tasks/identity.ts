import {
  digest,
  invalid,
  namesAgent,
  parseRepository,
  repositoryKey,
} from '@jules-kit/core/internal';
import type { SessionTask } from '@jules-kit/jules-client';
import { placeOf } from './dependencies.js';
import { type LoadedTask, NO_SOURCE, type Task } from './schema.js';

/** What a task gets where it says nothing. Without a mode, Jules opens a pull request. */
export type TaskDefaults = Pick<Task, 'source' | 'branch' | 'autoMode'>;

/** The session that a task asks for. An override beats the task, which beats a default. */
export function sessionTaskOf(
  task: LoadedTask,
  defaults: TaskDefaults = {},
  overrides: Pick<Task, 'source' | 'branch'> = {},
): SessionTask {
  const folded = task.varies?.find((field) => overrides[field] !== undefined);
  if (folded) {
    throw invalid(
      `${placeOf(task)}: this task is for more than one ${folded}, so --${folded} would send copies of it to one.`,
      `Leave out --${folded}, or change the task.`,
    );
  }
  const { title, prompt, requirePlanApproval, environmentVariablesEnabled, agent, model } = task;
  const source = overrides.source ?? task.source ?? defaults.source ?? NO_SOURCE;
  if (source === NO_SOURCE) return { title, prompt, requirePlanApproval, agent, model };
  return {
    title,
    prompt,
    source,
    branch: overrides.branch ?? task.branch ?? defaults.branch,
    autoMode: task.autoMode ?? defaults.autoMode ?? 'AUTO_CREATE_PR',
    requirePlanApproval,
    environmentVariablesEnabled,
    agent,
    model,
  };
}

/**
 * A name for each task that depends only on what it asks for, not on its file or position.
 * Equal tasks are told apart by counting them.
 */
export function fingerprintsOf(tasks: SessionTask[]): string[] {
  const seen = new Map<string, number>();
  return tasks.map((task) => {
    const content = digest(
      task.title,
      task.prompt,
      task.source && repositoryKey(parseRepository(task.source)),
      task.branch ?? 'main',
      task.autoMode === 'AUTO_CREATE_PR',
      task.requirePlanApproval === true,
      task.environmentVariablesEnabled === true,
      // Ledgers hold the fingerprints of tasks from before these fields.
      ...(namesAgent(task) ? [task.agent, task.model] : []),
    );
    const earlier = seen.get(content) ?? 0;
    seen.set(content, earlier + 1);
    return earlier === 0 ? content : `${content}.${earlier}`;
  });
}
