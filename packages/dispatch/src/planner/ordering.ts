import { digest, invalid, oneLine } from '@jules-kit/core/internal';
import { checkDependencies } from '../tasks/dependencies.js';
import type { Task } from '../tasks/schema.js';

export type PlannedTask = Pick<Task, 'title' | 'prompt' | 'id' | 'dependsOn'> & {
  files?: string[] | undefined;
};

/**
 * `run` knows a task by its id, and a model gives every plan the same few. So a task that others
 * wait for gets an id from its text, and the rest get none.
 */
export function withOwnIds(tasks: PlannedTask[], independent: boolean): PlannedTask[] {
  const dependent = tasks.find(({ dependsOn }) => dependsOn?.length);
  if (dependent && independent) {
    throw invalid(
      `"${oneLine(dependent.title, 60)}" has dependsOn, but all tasks start at once. Join it and what it needs into one task.`,
    );
  }
  const needed = new Set(tasks.flatMap(({ dependsOn = [] }) => dependsOn));
  const named = tasks.map(({ id, ...task }) => (id && needed.has(id) ? { ...task, id } : task));
  checkDependencies(named);
  const ids = new Map(
    tasks.map(({ id, title, prompt }, index) => {
      const words = title.toLowerCase().match(/\w+/g)?.join('-').slice(0, 40) ?? 'task';
      return [id, `${words}-${digest(title, prompt, index).slice(0, 8)}`];
    }),
  );
  return tasks.map(({ id, dependsOn = [], ...task }) => ({
    ...task,
    ...(id && needed.has(id) && { id: ids.get(id) }),
    ...(dependsOn.length > 0 && { dependsOn: dependsOn.flatMap((one) => ids.get(one) ?? []) }),
  }));
}

/** The files that are to be changed by two tasks of which neither waits for the other. */
export function sharedFiles(tasks: PlannedTask[]): string[] {
  const before = new Map(
    tasks.map((task) => {
      const found = new Set([task]);
      // A set's loop also visits what is added during it.
      for (const { dependsOn = [] } of found)
        for (const other of tasks) if (other.id && dependsOn.includes(other.id)) found.add(other);
      return [task, found];
    }),
  );
  const shared = tasks.flatMap((task) => {
    const alongside = tasks.filter(
      (other) => !before.get(task)?.has(other) && !before.get(other)?.has(task),
    );
    const theirs = new Set(alongside.flatMap(({ files = [] }) => files));
    return task.files?.filter((file) => theirs.has(file)) ?? [];
  });
  return [...new Set(shared)];
}
