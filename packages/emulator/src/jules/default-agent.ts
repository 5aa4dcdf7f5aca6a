import type { Edits } from '../git/commit-stream.js';
import type { Script, Task, Turn } from './script.js';

const DIRECTIVE = /\[emulator: *([\w-]+)([^\]]{0,10000})\]/g;
const NAMES = 'ask, fail, stall, takes <ms>, no-change, write <path> <text> and delete <path>';

/** Reads directives such as `[emulator: ask Which file?]`. */
function directedTurn(text: string): Turn {
  const turn: Turn = {};
  const edits: Edits = {};
  for (const [directive, name, rest = ''] of text.matchAll(DIRECTIVE)) {
    const argument = rest.trim();
    const [, path, content] = /^(\S+) ?(.*)$/s.exec(argument) ?? [];
    if (name === 'ask') turn.question = argument || 'How should I go on?';
    else if (name === 'fail') turn.fail = argument || 'Jules was unable to complete the task.';
    else if (name === 'stall') turn.stall = true;
    else if (name === 'takes' && /^\d+$/.test(argument)) turn.takesMs = Number(argument);
    else if (name === 'no-change') turn.edits = undefined;
    else if (name === 'write' && path) edits[path] = `${content}\n`;
    else if (name === 'delete' && argument) edits[argument] = null;
    else return { fail: `The emulator does not understand ${directive}. It knows ${NAMES}.` };
  }
  return Object.keys(edits).length > 0 ? { ...turn, edits } : turn;
}

/** Writes one file that no other session writes, unless the prompt directs otherwise. */
export function defaultScript(task: Task): Script {
  return {
    edits: { [`jules/${task.id}.md`]: `${task.prompt}\n` },
    ...directedTurn(task.prompt),
    onMessage: directedTurn,
  };
}
