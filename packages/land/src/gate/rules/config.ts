import { isKitError } from '@jules-kit/core';
import { parseConfigEntry } from '@jules-kit/project/internal';
import { CONFIG_FILE, MISSPELT_FILE } from '@jules-kit/project/internal';
import type { ChangedFile } from '../changed-file.js';
import type { Violation, Subject } from '../subject.js';

async function problemIn(
  { path, after }: ChangedFile,
  subject: Subject,
): Promise<string | undefined> {
  if (!after) return undefined;
  const [name = ''] = path.split('/', 1);
  try {
    await parseConfigEntry(subject.git, {
      ...after,
      name,
      ...(name !== path && { mode: '040000' }),
    });
    return undefined;
  } catch (error) {
    if (isKitError(error, 'VALIDATION')) return error.message;
    throw error;
  }
}

/** An unreadable config would block every later pull request, including the one that fixes it. */
export async function invalidConfig(subject: Subject): Promise<Violation[]> {
  const { files, baseFolders } = subject;
  const own = files.find(({ path }) => path === CONFIG_FILE);
  const hasConfig = own ? own.after : baseFolders.get('.')?.includes(CONFIG_FILE);
  const names = hasConfig ? [CONFIG_FILE] : [CONFIG_FILE, MISSPELT_FILE];
  const file = files.find(
    ({ path, after }) => after && names.includes(path.split('/', 1)[0] ?? ''),
  );
  const problem = file && (await problemIn(file, subject));
  if (!problem) return [];
  const [first = '', ...rest] = problem.split('\n');
  return [
    {
      file,
      message: `leaves settings that would stop all landing: ${first}`,
      lines: rest.map((line) => ` ${line}`),
    },
  ];
}
