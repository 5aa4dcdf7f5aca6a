/** An instruction to a scripted agent, written in a prompt as `[emulator: ask Which file?]`. */
export type Directive =
  | { name: 'ask' | 'elicit' | 'fail' | 'say' | 'run'; text: string }
  | { name: 'write'; path: string; content: string }
  | { name: 'delete'; path: string }
  | { name: 'takes'; ms: number }
  | { name: 'plan'; steps: string[] }
  | { name: 'stall' | 'no-change' | 'crash' | 'history' };

/** The plan of an agent that was given none. */
export const DEFAULT_PLAN = ['Read the code', 'Make the change', 'Run the tests'];

const DIRECTIVE = /\[emulator: *([\w-]+)([^\]]{0,10000})\]/g;
const NAMES =
  'ask, elicit, fail, stall, takes <ms>, no-change, write <path> <text>, delete <path>, say <text> and plan <step; step>; its ACP agent also knows run <command>, crash and history';

function directiveOf(name: string | undefined, text: string): Directive | undefined {
  switch (name) {
    case 'ask':
    case 'elicit':
      return { name, text: text || 'How should I go on?' };
    case 'fail':
      return { name, text: text || 'Jules was unable to complete the task.' };
    case 'say':
    case 'run':
      return text ? { name, text } : undefined;
    case 'write': {
      const [, path, content] = /^(\S+) ?(.*)$/s.exec(text) ?? [];
      return path ? { name, path, content: `${content}\n` } : undefined;
    }
    case 'delete':
      return text ? { name, path: text } : undefined;
    case 'takes':
      return /^\d+$/.test(text) ? { name, ms: Number(text) } : undefined;
    case 'plan':
      return text ? { name, steps: text.split(/\s*;\s*/).filter(Boolean) } : undefined;
    case 'stall':
    case 'no-change':
    case 'crash':
    case 'history':
      return { name };
    default:
      return undefined;
  }
}

export function notUnderstood(written: string): string {
  return `The emulator does not understand ${written}. It knows ${NAMES}.`;
}

/** The directives in a text, in order. A malformed one gives a lone `fail`, so that it is noticed. */
export function parseDirectives(text: string): Directive[] {
  const directives: Directive[] = [];
  for (const [written, name, rest = ''] of text.matchAll(DIRECTIVE)) {
    const directive = directiveOf(name, rest.trim());
    if (!directive) return [{ name: 'no-change' }, { name: 'fail', text: notUnderstood(written) }];
    directives.push(directive);
  }
  return directives;
}
