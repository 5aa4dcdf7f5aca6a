import { clip, codeBlock, invalid, messageOf, validate } from '@jules-kit/core';
import * as z from 'zod';
import { TaskSchema } from '../tasks/schema.js';
import type { ChatMessage } from './chat.js';

export interface Brief {
  description: string;
  maxTasks: number;
  context?: string | undefined;
  source?: string | undefined;
  files?: string[] | undefined;
}

export interface Answer {
  tasks: { title: string; prompt: string; files?: string[] | undefined }[];
  rationale?: string | undefined;
}

const FILE_LIST_CHARACTERS = 24_000;

const INSTRUCTIONS = `You split a piece of software work into tasks for Jules, a coding agent.
Each task runs at the same time as the others, in its own copy of the repository, and ends in its own pull request. So:
- No task may need the result of another. Keep work that belongs together in one task.
- Different tasks must touch different files, or their pull requests will conflict.
- Each prompt must stand alone: say what to change, in which files, and how to check it.
- Use as few tasks as the work needs.
Answer with one JSON object and nothing else:
{"tasks": [{"title": "a short title", "prompt": "the instructions", "files": ["each/path/it/changes"]}], "rationale": "why it is split this way"}`;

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

export function openingOf({ description, maxTasks, context, source, files }: Brief): ChatMessage[] {
  const parts = [
    `Make at most ${maxTasks} tasks for this work:\n${description}`,
    source && `Repository: ${source}`,
    context && `Background:\n${codeBlock(context)}`,
    files?.length && `The repository's files:\n${codeBlock(fileList(files))}`,
  ];
  return [
    { role: 'system', content: INSTRUCTIONS },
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

/** Only the wording is taken from the model: it cannot choose a repository or lift a gate. */
export function readAnswer(answer: string, maxTasks: number): Answer {
  const { title, prompt } = TaskSchema.shape;
  const files = z.array(z.string()).optional().catch(undefined);
  const schema = z.object({
    tasks: z.array(z.object({ title, prompt, files })).min(1).max(maxTasks),
    rationale: z.string().optional().catch(undefined),
  });
  const json = jsonIn(answer);
  return validate(schema, Array.isArray(json) ? { tasks: json } : json);
}

/** The files that more than one task means to change. */
export function sharedFiles({ tasks }: Answer): string[] {
  const seen = new Set<string>();
  const shared = new Set<string>();
  for (const { files = [] } of tasks) {
    for (const file of new Set(files)) (seen.has(file) ? shared : seen).add(file);
  }
  return [...shared];
}
