import { LIMITS, readTextFile } from '@jules-kit/core/internal';
import type { Context } from '@jules-kit/terminal';

export const STDIN = '-';

/** A file saved on Windows reads like any other. Mixed line ends are meant, as in a quoted patch. */
function withPlainLineEnds(text: string): string {
  return /(?<!\r)\n/.test(text) ? text : text.replace(/\r\n?/g, '\n');
}

/** The text of a file, or of standard input for `-`. */
export async function readTextInput(path: string, context: Context): Promise<string> {
  const { promptBytes } = LIMITS;
  return withPlainLineEnds(
    await (path === STDIN ? context.readStdin(promptBytes) : readTextFile(path, promptBytes)),
  );
}

/** An argument as it is, or standard input for `-`. */
export async function textOrStdin(text: string, context: Context): Promise<string> {
  return text === STDIN ? readTextInput(STDIN, context) : text;
}
