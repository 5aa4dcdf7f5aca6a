import { readdir, stat } from 'node:fs/promises';
import { extname, join, resolve } from 'node:path';
import { attempt, KitError, oneLine, readTextFile } from '@jules-kit/core/internal';
import { overLimit } from './drafts.js';
import { type FiledDraft, tasksOf } from './expand/tasks-of.js';
import { jsonDrafts, READERS } from './formats/read.js';
import type { LoadOptions, ParseOptions } from './load.js';
import { type LoadedTask, TASK_LIMITS, type TaskFormat } from './schema.js';

const FORMAT_OF_EXTENSION: Record<string, TaskFormat> = {
  '.yaml': 'yaml',
  '.yml': 'yaml',
  '.json': 'json',
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.csv': 'csv',
  '.tsv': 'tsv',
};

const formatOf = (file: string): TaskFormat | undefined =>
  FORMAT_OF_EXTENSION[extname(file).toLowerCase()];

const isStructured = (format: TaskFormat | undefined): boolean =>
  format === 'yaml' || format === 'json';

async function draftsIn(
  written: string,
  name: string,
  format: TaskFormat,
  { onWarning: warn = () => {} }: LoadOptions,
): Promise<FiledDraft[] | undefined> {
  const text = written.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const drafts = await READERS[format]({ text, name, warn });
  return drafts?.map((draft) => ({ ...draft, file: name }));
}

function noTasks(name: string, format: TaskFormat | undefined): KitError {
  return new KitError('NO_TASKS', `There are no tasks in ${name}.`, {
    suggestion:
      format === 'markdown'
        ? 'Write each as an item of a checklist: "- [ ] Add tests for the cart".'
        : 'Check what wrote it. A task needs a title and a prompt, and [] says that there are none.',
  });
}

export async function tasksIn(input: unknown, options: ParseOptions): Promise<LoadedTask[]> {
  const { name = '<tasks>', format = 'yaml' } = options;
  if (typeof input !== 'string') {
    const drafts = await jsonDrafts([{ value: input }], name);
    return tasksOf(
      drafts.map((draft) => ({ ...draft, file: name })),
      name,
    );
  }
  if (Buffer.byteLength(input) > TASK_LIMITS.bytes) throw overLimit(name);
  const drafts = await draftsIn(input, name, format, options);
  if (!drafts && options.refuseBlank) throw noTasks(name, format);
  return tasksOf(drafts ?? [], name);
}

/** A folder's README or data is no list of tasks, so other formats are read only when named. */
async function taskFilesAt(path: string, { onWarning }: LoadOptions): Promise<string[]> {
  // Whatever keeps the path from being read is reported when it is read as a file.
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  if (!isFolder) return [path];
  const names = (await readdir(path, { withFileTypes: true }))
    .filter((entry) => !entry.isDirectory() && !entry.name.startsWith('.') && formatOf(entry.name))
    .map(({ name }) => name)
    .sort();
  const read = names.filter((name) => isStructured(formatOf(name)));
  const other = names.find((name) => !/^readme\./i.test(name));
  if (read.length === 0 && other) {
    const example = oneLine(join(path, other), 300);
    onWarning?.(
      `Only a folder's YAML and JSON files are read. To read ${example}, name that file.`,
    );
  }
  return read.map((name) => join(path, name));
}

/** A file of any name may hold YAML tasks, whose prompts may in turn hold a checklist. */
async function formatOfFile(file: string, text: string): Promise<TaskFormat> {
  const format = formatOf(file) ?? 'yaml';
  if (isStructured(format) || !/\bprompt["']?:/.test(text)) return format;
  const asYaml = await attempt(() => tasksIn(text, { name: file }));
  return asYaml.success && asYaml.data.length > 0 ? 'yaml' : format;
}

export async function tasksAt(path: string, options: LoadOptions): Promise<LoadedTask[]> {
  const files = await taskFilesAt(resolve(path), options);
  const lists: FiledDraft[][] = [];
  const total = { count: 0, bytes: 0 };
  for (const file of files) {
    const text = await readTextFile(file, TASK_LIMITS.bytes);
    total.bytes += Buffer.byteLength(text);
    if (total.bytes > TASK_LIMITS.bytes || total.count > TASK_LIMITS.count) throw overLimit(path);
    const drafts = await draftsIn(text, file, await formatOfFile(file, text), options);
    if (drafts) lists.push(drafts);
    total.count += drafts?.length ?? 0;
  }
  const isBlank = files.length > 0 && lists.length === 0;
  if (isBlank && options.refuseBlank) throw noTasks(path, formatOf(path));
  return tasksOf(lists.flat(), path);
}
