import { inspect } from 'node:util';

/** `util.styleText` needs Node 20.12, and the demo runs on any Node 20. */
export function styled(name: string, text: string): string {
  const [on, off] = inspect.colors[name] ?? [];
  return process.stdout.isTTY && !process.env.NO_COLOR
    ? `\u001b[${on}m${text}\u001b[${off}m`
    : text;
}

export function say(text: string): void {
  console.log(`\n${styled('italic', text)}`);
}

export function heading(text: string): void {
  console.log(`\n${styled('bold', text)}`);
}
