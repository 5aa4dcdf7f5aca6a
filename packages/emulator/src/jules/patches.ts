import { type Edits, fileOf, quotePath } from '../git/commit-stream.js';
import { hexId } from '../ids.js';

function addition(path: string, text: string, mode: string): string {
  const [from, to] = [`a/${path}`, `b/${path}`].map((name) =>
    /["\\\n]/.test(name) ? quotePath(name) : name,
  );
  const blob = hexId(`blob ${Buffer.byteLength(text)}\0${text}`, 7);
  const header = `diff --git ${from} ${to}\nnew file mode ${mode}\nindex 0000000..${blob}\n`;
  if (text === '') return header;
  const lines = text.replace(/\n$/, '').split('\n');
  const range = lines.length === 1 ? '1' : `1,${lines.length}`;
  const ending = text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
  return `${header}--- /dev/null\n+++ ${to}\n@@ -0,0 +${range} @@\n+${lines.join('\n+')}\n${ending}`;
}

/** A patch that adds text files, made without git. */
export function patchAdding(files: Edits): string {
  return Object.entries(files)
    .map(([path, edit]) => {
      if (edit === null) return '';
      const { content, mode } = fileOf(edit);
      return addition(path, content.toString(), mode);
    })
    .join('');
}

/** A valid patch of about `bytes`, which adds one file and compresses about as well as code. */
export function generatePatch(bytes: number, path = 'generated.ts'): string {
  const lines: string[] = [];
  for (let size = 130 + 3 * path.length; size < bytes || lines.length === 0; ) {
    const hex = hexId(`${path}${lines.length}`);
    const line = `export const value${lines.length} = lookUp('${hex.slice(0, 12)}', { retries: ${lines.length % 7} });\n`;
    lines.push(line);
    size += line.length + 1;
  }
  return patchAdding({ [path]: lines.join('') });
}
