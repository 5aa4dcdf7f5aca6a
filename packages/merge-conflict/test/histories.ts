import type { Edit, Edits } from '@jules-kit/emulator';
import fc from 'fast-check';
import { lines } from './support.js';

type Tree = Record<string, NonNullable<Edit>>;

export const START: Tree = {
  'a.txt': lines({}, 'alpha', 12),
  'src/b.txt': lines({}, 'bravo', 12),
  'src/c d.txt': lines({}, 'charlie', 12).replaceAll('\n', '\r\n'),
  'docs/é "q".md': lines({}, 'delta', 12).trimEnd(),
  'logo.bin': Buffer.from([0, 1, 2, 3]),
};

const NEW_PATHS = ['new.txt', 'src/new.txt', 'lib/b.txt', 'a.txt/inner', 'docs', 'src/deep/x'];

const step = fc.record({
  action: fc.constantFrom(
    ...(['edit', 'edit', 'edit', 'edit', 'insert', 'insert', 'cut', 'add', 'add'] as const),
    ...(['delete', 'rename', 'rename', 'move-folder', 'executable', 'link'] as const),
  ),
  file: fc.nat(7),
  line: fc.nat(11),
  word: fc.constantFrom('red', 'green', '<<<<<<< blue'),
  target: fc.constantFrom(...NEW_PATHS),
});

/** One commit's worth of random work. */
export const work = fc.array(step, { minLength: 1, maxLength: 3 });
export type Work = typeof work extends fc.Arbitrary<infer Value> ? Value : never;

function put(tree: Tree, path: string, content: NonNullable<Edit>) {
  for (const other of Object.keys(tree)) {
    if (other.startsWith(`${path}/`) || path.startsWith(`${other}/`)) delete tree[other];
  }
  tree[path] = content;
}

export function perform(before: Tree, steps: Work): { tree: Tree; edits: Edits } {
  const tree = { ...before };
  for (const { action, file, line, word, target } of steps) {
    const entries = Object.entries(tree);
    const [path, content] = entries[file % entries.length] ?? ['a.txt', ''];
    if (action === 'add') put(tree, target, lines({ [line]: word }, target, 6));
    else if (action === 'delete') delete tree[path];
    else if (action === 'link') tree[path] = { content: word, mode: '120000' };
    else if (action === 'rename') {
      delete tree[path];
      put(tree, target, content);
    } else if (action === 'move-folder') {
      for (const [from, moved] of entries.filter(([name]) => name.startsWith('src/'))) {
        delete tree[from];
        put(tree, from.replace('src', line % 2 ? 'lib' : 'app'), moved);
      }
    } else if (Buffer.isBuffer(content)) tree[path] = Buffer.concat([content, Buffer.from(word)]);
    else if (typeof content !== 'string') continue;
    else if (action === 'executable') tree[path] = { content, mode: '100755' };
    else {
      const text = content.split('\n');
      text.splice(line, action === 'insert' ? 0 : 1, ...(action === 'cut' ? [] : [word]));
      tree[path] = text.join('\n');
    }
  }
  const removed = Object.keys(before).filter((path) => !(path in tree));
  return { tree, edits: { ...Object.fromEntries(removed.map((path) => [path, null])), ...tree } };
}
