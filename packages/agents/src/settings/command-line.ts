import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { invalid, messageOf, shellQuote } from '@jules-kit/core/internal';
import { split } from 'shlex';
import { AGENT_VARIABLES } from './schema.js';

const SHELL_OPERATOR = /^(?:[|&;<>]+|\d>.*)$/;
const ADVICE = 'Give a program and its arguments, such as "goose acp". No shell reads them.';

export function splitCommand(command: string): [program: string, ...args: string[]] {
  let words: string[];
  try {
    words = split(command);
  } catch (error) {
    throw invalid(`${AGENT_VARIABLES.command} cannot be read: ${messageOf(error)}.`, ADVICE);
  }
  const [program, ...args] = words;
  if (!program) throw invalid(`${AGENT_VARIABLES.command} names no program.`, ADVICE);
  if (/^\w+=/.test(program) || args.some((word) => SHELL_OPERATOR.test(word))) {
    throw invalid(`${AGENT_VARIABLES.command} holds shell syntax.`, ADVICE);
  }
  return [program, ...args];
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The file that an argument names, alone or as `--flag=path`. */
export function fileNamedBy(word: string): { flag: string; path: string } | undefined {
  const [, flag = '', path = word] = /^(--[\w-]+=)(.+)$/.exec(word) ?? [];
  // A bare word such as "acp" is not a path, whatever the current folder holds.
  return /[./\\]/.test(path) && isFile(path) ? { flag, path } : undefined;
}

/** A command that means from any folder what this one means from the current folder. */
export function absoluteCommand(command: string): string {
  const words = splitCommand(command);
  const absolute = words.map((word, index) => {
    const named = index > 0 || word.includes('/') ? fileNamedBy(word) : undefined;
    return named ? named.flag + resolve(named.path) : word;
  });
  const isSame = absolute.every((word, index) => word === words[index]);
  return isSame ? command : absolute.map(shellQuote).join(' ');
}
