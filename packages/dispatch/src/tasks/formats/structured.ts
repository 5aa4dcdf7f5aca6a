import {
  invalid,
  isRecord,
  type KitError,
  oneLine,
  type YamlDocument,
} from '@jules-kit/core/internal';
import { CORRECT_IT, type Draft, SWITCHES, TASK_FIELDS, unknownFields } from '../drafts.js';

/** A YAML document, or a value that was given as it is and so has no lines. */
export type Structured = Pick<YamlDocument, 'value'> & Partial<YamlDocument>;

type Path = PropertyKey[];
type Defaults = Draft & { value: Record<string, unknown> };

const TOP_FIELDS = ['tasks', 'defaults', '$schema'];

function draftAt({ lineOf, sourceOf }: Structured, path: Path, value: unknown): Draft {
  return {
    value,
    rawPrompt: sourceOf?.([...path, 'prompt']),
    lineOf: lineOf && ((field) => lineOf(field === undefined ? path : [...path, field])),
  };
}

function withDefaults(draft: Draft, defaults: Defaults | undefined): Draft {
  const { value, lineOf } = draft;
  if (!defaults || !isRecord(value)) return draft;
  const isOwn = (field: string): boolean =>
    value[field] !== undefined && (value[field] !== null || SWITCHES.includes(field));
  const taken = Object.entries(defaults.value).filter(([field]) => !isOwn(field));
  const isTaken = (field = ''): boolean => taken.some(([name]) => name === field);
  return {
    value: { ...value, ...Object.fromEntries(taken) },
    rawPrompt: (isTaken('prompt') ? defaults : draft).rawPrompt,
    lineOf: lineOf && ((field) => ((isTaken(field) && defaults.lineOf) || lineOf)(field)),
  };
}

function refusal({ lineOf }: Structured, name: string, path: Path, message: string): KitError {
  return invalid(`${lineOf ? `${name}:${lineOf(path)}` : name}: ${message}`, CORRECT_IT);
}

function defaultsOf(document: Structured, value: unknown, name: string): Defaults {
  if (!isRecord(value))
    throw refusal(document, name, ['defaults'], 'defaults: expected the fields of a task.');
  const notShared = { field: 'id', message: 'an id belongs to one task, not to defaults.' };
  const [problem] = 'id' in value ? [notShared] : unknownFields(value);
  if (problem) throw refusal(document, name, ['defaults', problem.field ?? ''], problem.message);
  return { ...draftAt(document, ['defaults'], value), value };
}

/** The drafts of one document, and its defaults. Without `drafts`, it holds only defaults. */
function contentsOf(document: Structured, name: string): { drafts?: Draft[]; defaults?: Defaults } {
  const { value } = document;
  if (Array.isArray(value))
    return { drafts: value.map((task, index) => draftAt(document, [index], task)) };
  if (!isRecord(value) || !('tasks' in value || 'defaults' in value))
    return { drafts: [draftAt(document, [], value)] };

  const stray = Object.keys(value).find((field) => !TOP_FIELDS.includes(field));
  if (stray !== undefined) {
    const help = [...TASK_FIELDS, 'matrix'].includes(stray)
      ? 'belongs inside each task, or under "defaults"'
      : 'is unknown here, where the fields are "defaults" and "tasks"';
    throw refusal(document, name, [stray], `"${oneLine(stray, 60)}" ${help}.`);
  }
  const { tasks } = value;
  if (tasks !== undefined && !Array.isArray(tasks))
    throw refusal(document, name, ['tasks'], 'tasks: expected a list of tasks.');
  return {
    drafts: tasks?.map((task, index) => draftAt(document, ['tasks', index], task)),
    defaults: 'defaults' in value ? defaultsOf(document, value.defaults ?? {}, name) : undefined,
  };
}

/** A document that holds only `defaults` sets them for the documents below it, up to the next. */
export function structuredDrafts(documents: Structured[], name: string): Draft[] {
  let shared: Defaults | undefined;
  let unused: Structured | undefined;
  const refuseUnused = (): void => {
    const message = 'these defaults apply to no task. They hold only for the tasks below them.';
    if (unused) throw refusal(unused, name, ['defaults'], message);
  };
  const all = documents.flatMap((document) => {
    const { drafts, defaults } = contentsOf(document, name);
    if (drafts) {
      unused = undefined;
      return drafts.map((draft) => withDefaults(withDefaults(draft, defaults), shared));
    }
    refuseUnused();
    [shared, unused] = [defaults, document];
    return [];
  });
  refuseUnused();
  return all;
}
