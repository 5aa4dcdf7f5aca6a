import {
  isRecord,
  nearest,
  oneLine,
  repositoryKey,
  tryParseRepository,
} from '@jules-kit/core/internal';
import type { Problem } from '../drafts.js';
import { idPart, joinId } from '../ids.js';
import { TASK_LIMITS } from '../schema.js';

type Fields = Record<string, unknown>;

/** A task as it was written, which stands for one task for each combination of its values. */
export interface Template {
  /** Without `matrix`. */
  fields: Fields;
  /** In name order, so that ids do not depend on the order of writing. */
  matrix: Map<string, string[]>;
  /** Set when `source` is a list. */
  sources: string[] | undefined;
}

/** One of the tasks that a template stands for. */
export interface Instance {
  fields: Fields;
  /** The id as it was written, with its placeholders filled. */
  sharedId: string | undefined;
  /** Its value for each name of the matrix, as a part of an id, and its repository if listed. */
  coordinates: Map<string, string>;
}

/** No name in a matrix can be this. */
const SOURCE_LIST = 'source list';
const NAME = /^[A-Za-z_][\w-]{0,39}$/;
const PLACEHOLDER = /\{\{ ?([\w-]{1,40}) ?\}\}/g;
const ID_FIELDS = ['id', 'dependsOn'];

const isScalar = (value: unknown): value is string | number | boolean =>
  ['string', 'number', 'boolean'].includes(typeof value);

const textsIn = (value: unknown): string[] =>
  [value].flat().filter((item) => typeof item === 'string');

function namesIn(value: unknown): string[] {
  return textsIn(value).flatMap((text) =>
    [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name),
  );
}

function sourceKey(source: string): string {
  const repository = tryParseRepository(source);
  return repository ? repositoryKey(repository) : source.trim();
}

function listProblem(values: unknown[], keyOf: (value: string) => string): string | undefined {
  if (values.length === 0) return 'the list is empty, so it gives no task';
  if (!values.every(isScalar)) return 'expected a list of plain values';
  const seen = new Set<string>();
  const twice = values.map(String).find((value) => seen.size === seen.add(keyOf(value)).size);
  return twice === undefined ? undefined : `"${oneLine(twice, 60)}" is listed twice`;
}

function matrixOf(written: unknown): Template['matrix'] | string {
  if (!isRecord(written)) return 'expected names, each with a list of values';
  const names = Object.keys(written).sort();
  if (names.length > TASK_LIMITS.matrixNames)
    return `over the limit of ${TASK_LIMITS.matrixNames} names`;
  const matrix: Template['matrix'] = new Map();
  for (const name of names) {
    if (!NAME.test(name))
      return `"${oneLine(name, 60)}" is no name. Use up to 40 letters, digits and dashes`;
    const values = [written[name] ?? []].flat();
    const problem = listProblem(values, (value) => value);
    if (problem) return `${name}: ${problem}`;
    matrix.set(name, values.map(String));
  }
  return matrix;
}

/** Other placeholders stay, since a prompt may well quote a template. */
function placeholderProblem({ fields, matrix }: Template): Problem | undefined {
  const names = [...matrix.keys()];
  const used = new Set<string>();
  for (const [field, value] of names.length > 0 ? Object.entries(fields) : []) {
    for (const name of new Set(namesIn(value))) {
      if (!ID_FIELDS.includes(field)) used.add(name);
      const similar = !matrix.has(name) && name.length > 3 && nearest(name, names);
      if (!similar) continue;
      const message = `${field}: the matrix has no "${name}". Did you mean {{${similar}}}? If that text should stay, rename "${similar}".`;
      return { field, message };
    }
  }
  const unused = names.find((name) => !used.has(name));
  if (unused === undefined) return undefined;
  const message = `matrix: the task has no {{${unused}}}, so its values would give the same task.`;
  return { field: 'matrix', message };
}

export function templateOf({ matrix: written, ...fields }: Fields): Template | Problem {
  const matrix = matrixOf(written ?? {});
  if (typeof matrix === 'string') return { field: 'matrix', message: `matrix: ${matrix}.` };
  const { source } = fields;
  const problem = Array.isArray(source) && listProblem(source, sourceKey);
  if (problem) return { field: 'source', message: `source: ${problem}.` };
  const sources = Array.isArray(source) ? source.map(String) : undefined;
  const template = { fields, matrix, sources };
  return placeholderProblem(template) ?? template;
}

/** The most that a template would expand to, worked out without expanding it. */
export function sizeOf({
  fields,
  matrix,
  sources,
}: Template): Record<'count' | 'bytes' | 'links', number> {
  const lists = [...matrix.values(), sources ?? ['']];
  const count = lists.reduce((product, { length }) => product * length, 1);
  const bytesOf = (texts: string[]): number =>
    texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0);
  const growth = new Map(
    [...matrix].map(([name, values]) => [
      name,
      Math.max(0, bytesOf(values) / values.length - `{{${name}}}`.length),
    ]),
  );
  const average = (value: unknown): number =>
    (matrix.size > 0 ? namesIn(value) : []).reduce(
      (sum, name) => sum + (growth.get(name) ?? 0),
      bytesOf(textsIn(value)),
    );
  const each = Object.entries(fields).reduce(
    (sum, [field, value]) =>
      sum + average(value) / (field === 'source' ? (sources?.length ?? 1) : 1),
    0,
  );
  return { count, bytes: count * each, links: count * [fields.dependsOn ?? []].flat().length };
}

/** Which of a repository and a branch differ between the tasks of a template. */
export function varyingFields({ fields, matrix, sources = [] }: Template): ('source' | 'branch')[] {
  return (['source', 'branch'] as const).filter(
    (field) =>
      (field === 'source' && sources.length > 1) ||
      namesIn(fields[field]).some((name) => (matrix.get(name)?.length ?? 0) > 1),
  );
}

/** One pass, so that a value which looks like a placeholder stays as it is. */
function fill(value: unknown, values: Map<string, string>): unknown {
  const fillText = (text: unknown): unknown =>
    typeof text === 'string'
      ? text.replace(PLACEHOLDER, (whole, name: string) => values.get(name) ?? whole)
      : text;
  return Array.isArray(value) ? value.map(fillText) : fillText(value);
}

function* combinations([first, ...rest]: [string, string[]][]): Generator<[string, string][]> {
  if (!first) return yield [];
  const [name, values] = first;
  for (const value of values) for (const more of combinations(rest)) yield [[name, value], ...more];
}

export function* instancesOf({ fields, matrix, sources }: Template): Generator<Instance> {
  if (matrix.size === 0 && !sources)
    return yield { fields, sharedId: undefined, coordinates: new Map() };
  const inId = new Set(namesIn(fields.id));
  for (const combination of combinations([...matrix])) {
    const values = new Map(combination);
    const parts = new Map(combination.map(([name, value]) => [name, idPart(value)]));
    const filled = Object.fromEntries(
      Object.entries({ ...fields, ...(sources && { source: '' }) }).map(([field, value]) => [
        field,
        fill(value, ID_FIELDS.includes(field) ? parts : values),
      ]),
    );
    const sharedId = isScalar(filled.id) ? String(filled.id) : undefined;
    for (const listed of sources ?? [undefined]) {
      const source = listed === undefined ? undefined : String(fill(listed, values));
      const coordinates = new Map(parts);
      if (source !== undefined) coordinates.set(SOURCE_LIST, idPart(sourceKey(source)));
      const rest = [...coordinates].filter(([name]) => !inId.has(name)).map(([, part]) => part);
      const id = sharedId && joinId(sharedId, rest);
      const own = { ...(source !== undefined && { source }), ...(id && { id }) };
      yield { fields: { ...filled, ...own }, sharedId, coordinates };
    }
  }
}
