import { invalid, nearest, oneLine } from '@jules-kit/core/internal';
import type { LoadedTask } from './schema.js';

/** Where a task was written, for an error. */
export function placeOf({ taskFile, line, title }: LoadedTask): string {
  return line === undefined ? `Task "${oneLine(title, 60)}"` : `${taskFile}:${line}`;
}

/** Refuses repeated ids, unknown ids and cycles. `sharedIds` are suggested before the tasks' own. */
export function checkDependencies(tasks: LoadedTask[], sharedIds: string[] = []): void {
  const byId = new Map<string, LoadedTask>();
  for (const task of tasks) {
    if (task.id === undefined) continue;
    const first = byId.get(task.id);
    if (first) {
      throw invalid(`${placeOf(task)}: the id "${task.id}" is taken by ${placeOf(first)}.`);
    }
    byId.set(task.id, task);
  }
  for (const task of tasks) {
    const unknown = task.dependsOn?.find((id) => !byId.has(id));
    if (unknown === undefined) continue;
    const similar = nearest(unknown, [...sharedIds, ...byId.keys()]);
    throw invalid(
      `${placeOf(task)}: dependsOn names "${unknown}", and no task has that id.`,
      similar && `Did you mean "${similar}"?`,
    );
  }
  refuseCycles(byId);
}

/** Walks with a stack of its own, because a chain can be as long as the batch. */
function refuseCycles(byId: Map<string, LoadedTask>): void {
  const states = new Map<string, 'on the path' | 'cleared'>();
  const path: { id: string; ahead: string[] }[] = [{ id: '', ahead: [...byId.keys()].reverse() }];
  for (let step = path.at(-1); step; step = path.at(-1)) {
    const id = step.ahead.pop();
    if (id === undefined) {
      states.set(step.id, 'cleared');
      path.pop();
      continue;
    }
    const task = byId.get(id);
    if (!task || states.get(id) === 'cleared') continue;
    if (states.has(id)) {
      const ids = path.map((earlier) => earlier.id);
      const cycle = oneLine([...ids.slice(ids.indexOf(id)), id].join(' → '), 300);
      throw invalid(
        `${placeOf(task)}: tasks depend on each other in a cycle: ${cycle}.`,
        'Remove one of these dependencies.',
      );
    }
    states.set(id, 'on the path');
    path.push({ id, ahead: [...(task.dependsOn ?? [])] });
  }
}
