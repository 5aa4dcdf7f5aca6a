import { clip, codeBlock, invalid, messageOf, validate } from '@jules-kit/core/internal';
import * as z from 'zod';
import { TaskSchema } from '../tasks/schema.js';
import type { ChatMessage } from './chat.js';
import { type PlannedTask, withOwnIds } from './ordering.js';

export interface Brief {
  description: string;
  maxTasks: number;
  independent: boolean;
  context?: string | undefined;
  source?: string | undefined;
  files?: string[] | undefined;
}

export interface Answer {
  tasks: PlannedTask[];
  rationale?: string | undefined;
}

const FILE_LIST_CHARACTERS = 24_000;

const INDEPENDENT = `Each task runs at the same time as the others, in its own copy of the repository, and ends in its own pull request. So:
- No task may need the result of another. Keep work that belongs together in one task.
- Different tasks must touch different files, or their pull requests will conflict.`;

const ORDERED = `Tasks run at the same time, each in its own copy of the repository, and each ends in its own pull request. So:
- Prefer tasks that do not need each other. Keep work that belongs together in one task.
- A task that does need another's result names that task's id in "dependsOn". It then starts once that one is merged.
- Tasks that run at the same time must touch different files, or their pull requests will conflict.`;

const instructions = (independent: boolean): string =>
  `You split a piece of software work into tasks for Jules, a coding agent.
${independent ? INDEPENDENT : ORDERED}
- Each prompt must stand alone: say what to change, in which files, and how to check it.
- Use as few tasks as the work needs.
Answer with one JSON object and nothing else:
{"tasks": [{"title": "a short title", "prompt": "the instructions", "files": ["each/path/it/changes"]${independent ? '' : ', "id": "a-short-name", "dependsOn": []'}}], "rationale": "why it is split this way"}`;

/** Every path if they fit, else the shallowest ones, with a count for each folder that is cut. */
function fileList(files: string[]): string {
  const listAt = (depth: number): string => {
    const folders = new Map<string, number>();
    const lines = files.filter((file) => {
      const parts = file.split('/');
      if (parts.length <= depth) return true;
      const folder = parts.slice(0, depth).join('/');
      folders.set(folder, (folders.get(folder) ?? 0) + 1);
      return false;
    });
    const counts = [...folders].map(([folder, count]) => `${folder}/ (${count} files)`);
    return [...lines, ...counts].sort().join('\n');
  };
  for (const depth of [Infinity, 5, 4, 3, 2]) {
    const list = listAt(depth);
    if (list.length <= FILE_LIST_CHARACTERS) return list;
  }
  return clip(listAt(1), FILE_LIST_CHARACTERS);
}

export function openingOf(brief: Brief): ChatMessage[] {
  const { description, maxTasks, independent, context, source, files } = brief;
  const parts = [
    `Make at most ${maxTasks} tasks for this work:\n${description}`,
    source && `Repository: ${source}`,
    context && `Background:\n${codeBlock(context)}`,
    files?.length && `The repository's files:\n${codeBlock(fileList(files))}`,
  ];
  return [
    { role: 'system', content: instructions(independent) },
    { role: 'user', content: parts.filter(Boolean).join('\n\n') },
  ];
}

export function repairOf(answer: string, problem: string): ChatMessage[] {
  const content = `That answer cannot be used: ${problem}\nSend the whole JSON object again, corrected, and nothing else.`;
  return [
    { role: 'assistant', content: answer || '(empty)' },
    { role: 'user', content },
  ];
}

/** The JSON in an answer that may have reasoning, prose or a code fence around it. */
function jsonIn(answer: string): unknown {
  const text = answer.replace(/^\s*<think>[\s\S]*?<\/think>/, '').trim();
  const between = (from: number, to: number): string => (from < 0 ? '' : text.slice(from, to));
  const fenced = between(text.indexOf('```'), text.lastIndexOf('```')).replace(/^`+\w*/, '');
  const braced = between(text.indexOf('{'), text.lastIndexOf('}') + 1);
  let problem = 'the answer is empty';
  for (const candidate of [text, fenced, braced].filter(Boolean)) {
    try {
      return JSON.parse(candidate);
    } catch (error) {
      problem = messageOf(error);
    }
  }
  throw invalid(`it is not JSON (${problem})`);
}

/** Only wording and order are taken from the model: it cannot choose a repository or lift a gate. */
export function readAnswer(answer: string, { maxTasks, independent }: Brief): Answer {
  const { title, prompt } = TaskSchema.shape;
  const files = z.array(z.string()).optional().catch(undefined);
  const name = z.union([z.string(), z.number()]).transform((id) => String(id).trim());
  const id = name.optional().catch(undefined);
  const dependsOn = z
    .preprocess((ids) => [ids ?? []].flat().filter((id) => id !== ''), z.array(name))
    .optional();
  const schema = z.object({
    tasks: z.array(z.object({ title, prompt, files, id, dependsOn })).min(1).max(maxTasks),
    rationale: z.string().optional().catch(undefined),
  });
  const json = jsonIn(answer);
  const { tasks, rationale } = validate(schema, Array.isArray(json) ? { tasks: json } : json);
  return { tasks: withOwnIds(tasks, independent), rationale };
}
