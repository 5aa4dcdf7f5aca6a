import { readYaml, type YamlDocument } from '@jules-kit/core/internal';
import { Lexer, stringify } from 'yaml';
import { CORRECT_IT, overLimit } from '../drafts.js';
import { TASK_LIMITS, type Task } from '../schema.js';

// A task with every field takes about 80 tokens.
const MAX_TOKENS = TASK_LIMITS.count * 100;

/** Counting tokens is many times quicker than parsing them, so a flood is refused early. */
function hasTooManyTokens(text: string): boolean {
  if (text.length < MAX_TOKENS / 2) return false;
  let count = 0;
  for (const _token of new Lexer().lex(text)) if (++count > MAX_TOKENS) return true;
  return false;
}

export function taskDocuments(
  text: string,
  name: string,
  format: 'yaml' | 'json',
): Promise<YamlDocument[]> {
  if (hasTooManyTokens(text)) throw overLimit(name);
  return readYaml(text, {
    name,
    format,
    textFields: ['prompt', 'title'],
    maxAliases: TASK_LIMITS.count * 2,
    advice: CORRECT_IT,
    repeatAdvice: 'Separate tasks with a line of "---", or write them as a list.',
  });
}

export function writeDocuments(tasks: Task[]): string {
  return tasks.map((task) => stringify(task, { lineWidth: 0 })).join('---\n');
}
