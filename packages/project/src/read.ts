import { Readable } from 'node:stream';
import {
  formatBytes,
  invalid,
  isRecord,
  nearest,
  oneLine,
  readText,
  readYaml,
} from '@jules-kit/core/internal';
import { type GitRepository, readBlobs } from '@jules-kit/git/internal';
import type * as z from 'zod';
import { CONFIG_FILE, MISSPELT_FILE, type ProjectConfig, ProjectConfigSchema } from './schema.js';

const MAX_BYTES = 64 * 1024;
const PROBLEMS_SHOWN = 10;
const ADVICE = `Correct ${CONFIG_FILE} on the base branch.`;
const FIELDS = Object.keys(ProjectConfigSchema.shape);
const GATE_FIELDS = Object.keys(ProjectConfigSchema.shape.gate.unwrap().shape);
const LISTS = ['ignoreForTests', 'protect', 'allow', 'holdLabels', 'ignoreChecks'];
const NUMBERS = ['maxFiles', 'maxLines'];

const tooLarge = (): Error =>
  invalid(`${CONFIG_FILE} is over the limit of ${formatBytes(MAX_BYTES)}.`, ADVICE);

/** Accepts unambiguous variants, such as one string for a list, or a quoted number. */
function plainValue(field: string, value: unknown): unknown {
  if (value === null) return undefined;
  if (field === 'gate') return plainFields(value);
  if (typeof value !== 'string') return value;
  if (LISTS.includes(field)) return [value];
  if (field === 'method') return value.trim().toLowerCase();
  return NUMBERS.includes(field) && /^\d+$/.test(value.trim()) ? Number(value) : value;
}

function plainFields(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).filter(([field]) => field !== '$schema');
  return Object.fromEntries(fields.map(([field, item]) => [field, plainValue(field, item)]));
}

function unknownField(field: string, inGate: boolean): string {
  const [here, elsewhere] = inGate ? [GATE_FIELDS, FIELDS] : [FIELDS, GATE_FIELDS];
  if (elsewhere.includes(field))
    return `"${field}" belongs ${inGate ? 'outside' : 'under'} "gate".`;
  const similar = nearest(field, here);
  const help = similar ? `Did you mean "${similar}"?` : `The fields are ${here.join(', ')}.`;
  return `unknown field "${oneLine(field, 60)}". ${help}`;
}

function problemsOf(issue: z.core.$ZodIssue): { path: PropertyKey[]; message: string }[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((field) => ({
      path: [...path, field],
      message: unknownField(field, path.length > 0),
    }));
  }
  if (path.length === 0) return [{ path, message: 'expected fields, such as "test: npm test".' }];
  return [{ path, message: `${path.join('.')}: ${issue.message}.` }];
}

/** The settings in the text of a `jules-kit.yaml`. A mistake is a `VALIDATION` error with its line. */
export async function parseProjectConfig(text: string): Promise<ProjectConfig> {
  if (Buffer.byteLength(text) > MAX_BYTES) throw tooLarge();
  const [document, second] = await readYaml(text, {
    name: CONFIG_FILE,
    format: 'yaml',
    textFields: ['rules', 'test', 'setup'],
    maxAliases: 100,
    advice: ADVICE,
    repeatAdvice: 'Keep one of them.',
  });
  if (second) throw invalid(`${CONFIG_FILE}:${second.lineOf([])}: expected one document.`, ADVICE);
  const parsed = ProjectConfigSchema.safeParse(plainFields(document?.value ?? {}));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap(problemsOf).slice(0, PROBLEMS_SHOWN);
  const written = text.split('\n');
  const lines = problems.map(({ path, message }) => {
    const line = document?.lineOf(path) ?? 1;
    const hasOddSpace = written[line - 1]?.includes('\u00a0');
    return `${CONFIG_FILE}:${line}: ${hasOddSpace ? 'that line has a non-breaking space; type a plain one.' : message}`;
  });
  throw invalid(lines.join('\n'), ADVICE);
}

/** The settings in a commit of the base branch, or the defaults where it has no such file. */
export async function readProjectConfig(
  git: GitRepository,
  baseCommit: string,
): Promise<ProjectConfig> {
  // Git lists them in this order too.
  const [entry] = await git.lines(['ls-tree', baseCommit, '--', CONFIG_FILE, MISSPELT_FILE]);
  if (!entry) return ProjectConfigSchema.parse({});
  const [mode = '', , id = '', name = ''] = entry.split(/\s/);
  return parseConfigEntry(git, { mode, id, name });
}

/** The settings in an entry at the top of a commit's tree. */
export async function parseConfigEntry(
  git: GitRepository,
  { mode, id, name }: { mode: string; id: string; name: string },
): Promise<ProjectConfig> {
  // Ignoring a misnamed file would silently turn off the project's protected paths.
  if (name !== CONFIG_FILE) throw invalid(`${name} is not read.`, `Rename it to ${CONFIG_FILE}.`);
  if (!mode.startsWith('100')) throw invalid(`${CONFIG_FILE} is a link or a folder.`, ADVICE);
  const content = (await readBlobs(git, [id])).get(id);
  if (!content) throw tooLarge();
  return parseProjectConfig(await readText(Readable.from([content]), CONFIG_FILE, MAX_BYTES));
}
