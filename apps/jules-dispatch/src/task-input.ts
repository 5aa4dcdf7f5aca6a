import { join } from 'node:path';
import {
  type LoadedTask,
  loadTasks,
  parseTasks,
  TASK_LIMITS,
  type TaskFormat,
} from '@jules-kit/dispatch/internal';
import type { Context } from '@jules-kit/terminal';

export const defaultTaskFolder = ({ projectDir }: Context): string => join(projectDir, 'tasks');

/**
 * The tasks in a file, a folder, or standard input for `-`. There may be none, but blank input
 * is refused: it is what a failed command leaves in a pipe or a file.
 */
export async function readTasks(
  path: string,
  format: TaskFormat | undefined,
  context: Context,
): Promise<LoadedTask[]> {
  const options = { refuseBlank: true, onWarning: (text: string) => context.out.warn(text) };
  if (path !== '-') return loadTasks(path, options);
  const text = await context.readStdin(TASK_LIMITS.bytes);
  return parseTasks(text, { ...options, name: '<stdin>', format });
}
