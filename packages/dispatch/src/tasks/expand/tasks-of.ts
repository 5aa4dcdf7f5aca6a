import { invalid } from '@jules-kit/core/internal';
import {
  CORRECT_IT,
  checkFields,
  type Draft,
  fieldsOf,
  overLimit,
  PROBLEMS_SHOWN,
  type Problem,
  unknownFields,
} from '../drafts.js';
import { type LoadedTask, TASK_LIMITS } from '../schema.js';
import { checkLinkCount, type Expanded, linkTasks } from './links.js';
import { instancesOf, sizeOf, type Template, templateOf, varyingFields } from './template.js';

export type FiledDraft = Draft & { file: string };

function readTemplate(draft: Draft): Template | Problem[] {
  const fields = fieldsOf(draft);
  if (!fields) return [{ message: 'expected a task, with a title and a prompt.' }];
  const unknown = unknownFields(fields);
  if (unknown.length > 0) return unknown;
  const template = templateOf(fields);
  return 'message' in template ? [template] : template;
}

/** Adds a template's tasks to `all`, up to the first that is wrong. */
function expand(template: Template, draft: FiledDraft, all: Expanded[]): Problem[] {
  const { file, lineOf, rawPrompt } = draft;
  const varies = varyingFields(template);
  const origin = {
    taskFile: file,
    ...(lineOf && { line: lineOf() }),
    ...(varies.length > 0 && { varies }),
  };
  for (const { fields, ...instance } of instancesOf(template)) {
    const checked = checkFields(fields, rawPrompt);
    if (Array.isArray(checked)) return checked;
    all.push({ ...instance, template, task: { ...checked, ...origin } });
  }
  return [];
}

/** The tasks that the drafts of one batch stand for, or one error that lists what is wrong and where. */
export function tasksOf(drafts: FiledDraft[], name: string): LoadedTask[] {
  if (drafts.length > TASK_LIMITS.count) throw overLimit(name);
  // Nothing is expanded until all of it is known to fit.
  const total = { count: 0, bytes: 0, links: 0 };
  const read: { draft: FiledDraft; template: Template | Problem[] }[] = [];
  let faulty = 0;
  for (const draft of drafts) {
    const template = readTemplate(draft);
    read.push({ draft, template });
    if (Array.isArray(template)) {
      if (++faulty < PROBLEMS_SHOWN) continue;
      break;
    }
    const { count, bytes, links } = sizeOf(template);
    total.count += count;
    total.bytes += bytes;
    total.links += links;
    checkLinkCount(total.links, name);
    if (total.count > TASK_LIMITS.count || total.bytes > TASK_LIMITS.bytes) throw overLimit(name);
  }

  const all: Expanded[] = [];
  // A mistake in the defaults is found once for each task.
  const problems = new Set<string>();
  for (const [index, { draft, template }] of read.entries()) {
    const { file, lineOf } = draft;
    const found = Array.isArray(template) ? template : expand(template, draft, all);
    for (const { field, message } of found)
      problems.add(`${lineOf ? `${file}:${lineOf(field)}` : `Task ${index + 1}`}: ${message}`);
    if (problems.size >= PROBLEMS_SHOWN) break;
  }
  if (problems.size > 0)
    throw invalid([...problems].slice(0, PROBLEMS_SHOWN).join('\n'), CORRECT_IT);
  return linkTasks(all, name);
}
