import {
  formatBytes,
  invalid,
  isRecord,
  type KitError,
  nearest,
  oneLine,
} from '@jules-kit/core/internal';
import { TASK_LIMITS, type Task, TaskSchema } from './schema.js';

/** Something that was written as a task and is not checked yet. */
export interface Draft {
  value: unknown;
  /** The line of a field, or of the task. Absent for a task that did not come as text. */
  lineOf?: ((field?: string) => number) | undefined;
  /** The prompt as it stands in the text, before YAML folds its lines. */
  rawPrompt?: string | undefined;
}

export interface Problem {
  field?: string;
  message: string;
}

export const TASK_FIELDS = Object.keys(TaskSchema.shape);
export const SWITCHES = ['requirePlanApproval', 'environmentVariablesEnabled'];
export const PROBLEMS_SHOWN = 10;
export const CORRECT_IT = 'Correct it; nothing was sent.';

const WRITTEN_FIELDS = [...TASK_FIELDS, 'matrix'];
const GATE_IN_PROMPT =
  /^[ \t]*require[_-]?plan[_-]?approval:[ \t]*(?:true|yes|on)[ \t]*(?:#.*)?$/im;

export function overLimit(name: string): KitError {
  return invalid(
    `${name} is over the limit of ${TASK_LIMITS.count} tasks or ${formatBytes(TASK_LIMITS.bytes)} for one batch.`,
    'Split it into smaller batches.',
  );
}

/** Reads the spellings that can mean only one thing. */
function plainValue(field: string, value: unknown): unknown {
  if (SWITCHES.includes(field)) {
    const word = typeof value === 'string' ? value.trim().toLowerCase() : '';
    if (['true', 'yes', 'on'].includes(word)) return true;
    // A blank switch stays null and is refused, because it may have been meant as a gate.
    return ['false', 'no', 'off'].includes(word) ? false : value;
  }
  if (value === null) return undefined;
  if (field === 'dependsOn') return [value].flat().map((id) => plainValue('id', id));
  if (field === 'autoMode' && typeof value === 'string') return value.toUpperCase();
  if (field === 'agent' && typeof value === 'string') return value.trim().toLowerCase();
  return typeof value === 'number' ? String(value) : value;
}

export function unknownFields(written: Record<string, unknown>): Problem[] {
  const unknown = Object.keys(written).filter((field) => !WRITTEN_FIELDS.includes(field));
  return unknown.slice(0, PROBLEMS_SHOWN).map((field) => {
    const similar = nearest(field, WRITTEN_FIELDS);
    const help = similar
      ? `Did you mean "${similar}"?`
      : `The fields are ${WRITTEN_FIELDS.join(', ')}.`;
    return { field, message: `unknown field "${oneLine(field, 60)}". ${help}` };
  });
}

/** A draft's fields, without the one that is only for editors. */
export function fieldsOf({ value }: Draft): Record<string, unknown> | undefined {
  if (!isRecord(value)) return undefined;
  const { $schema: _forEditors, ...fields } = value;
  return fields;
}

/** The task that these fields describe, or what is wrong with them. */
export function checkFields(written: Record<string, unknown>, rawPrompt = ''): Task | Problem[] {
  const fields = Object.entries(written).map(([field, item]) => [field, plainValue(field, item)]);
  const parsed = TaskSchema.safeParse(Object.fromEntries(fields), {
    error: ({ input }) => (input === undefined || input === '' ? 'A value is required' : undefined),
  });
  if (!parsed.success) {
    return parsed.error.issues.map(({ path, message }) => {
      const field = String(path[0]);
      return { field, message: `${field}: ${message}.` };
    });
  }
  const task = parsed.data;
  if (
    task.requirePlanApproval === undefined &&
    GATE_IN_PROMPT.test(`${task.prompt}\n${rawPrompt}`)
  ) {
    const message =
      'the requirePlanApproval line is part of the prompt, where it does nothing. Make it a field of the task: in YAML, indent it like "prompt".';
    return [{ field: 'prompt', message }];
  }
  return task;
}
