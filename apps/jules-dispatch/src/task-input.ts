import { join } from 'node:path';
import {
  type LoadedTask,
  loadTasks,
  parseTasks,
  TASK_LIMITS,
  type TaskFormat,
} from '@jules-kit/dispatch';
import type { Context } from '@jules-kit/terminal';

export const defaultTaskFolder = ({ projectDir }: Context): string => join(projectDir, 'tasks');

/** The tasks in a file, a folder, or standard input for `-`. There may be none. */
export async function readTasks(
  path: string,
  format: TaskFormat | undefined,
  context: Context,
): Promise<LoadedTask[]> {
  if (path !== '-') return loadTasks(path);
  return parseTasks(await context.readStdin(TASK_LIMITS.bytes), { name: '<stdin>', format });
}
