import { isRecord } from '@jules-kit/core/internal';
import { type Draft, TASK_FIELDS } from '../drafts.js';
import type { TaskFormat } from '../schema.js';
import { type Structured, structuredDrafts } from './structured.js';

export interface TaskText {
  text: string;
  /** What errors call it. */
  name: string;
  warn: (message: string) => void;
}

/** Undefined when the text holds nothing in its format, not even a list with nothing left to do. */
type Reader = (input: TaskText) => Promise<Draft[] | undefined>;

/** Of a task's fields, `gh` writes only these two. */
const SHARED_WITH_ISSUES = ['id', 'title'];

function isIssue(value: unknown): boolean {
  return (
    isRecord(value) &&
    ['body', 'number', 'url'].some((field) => field in value) &&
    TASK_FIELDS.every((field) => SHARED_WITH_ISSUES.includes(field) || !(field in value))
  );
}

/** JSON, as text or as a value, holds either tasks or issues. */
export async function jsonDrafts(documents: Structured[], name: string): Promise<Draft[]> {
  const drafts = structuredDrafts(documents, name);
  if (drafts.length === 0 || !drafts.every(({ value }) => isIssue(value))) return drafts;
  return (await import('./issues.js')).issueDrafts(drafts, name);
}

async function readStructured(
  { text, name }: TaskText,
  format: 'yaml' | 'json',
): Promise<Draft[] | undefined> {
  const { taskDocuments } = await import('./yaml.js');
  const documents = await taskDocuments(text, name, format);
  if (documents.length === 0) return undefined;
  // Standard input is read as YAML, which includes JSON. Other YAML does not come from gh.
  return /^\s*[[{]/.test(text) ? jsonDrafts(documents, name) : structuredDrafts(documents, name);
}

const readTable: Reader = async (input) => (await import('./table.js')).tableDrafts(input);

/** Each parser is loaded when it is first needed. */
export const READERS: Record<TaskFormat, Reader> = {
  yaml: (input) => readStructured(input, 'yaml'),
  json: (input) => readStructured(input, 'json'),
  markdown: async (input) => (await import('./checklist.js')).checklistDrafts(input),
  csv: readTable,
  tsv: readTable,
};
