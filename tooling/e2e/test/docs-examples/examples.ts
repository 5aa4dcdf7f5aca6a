import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY_ROOT } from '@jules-kit/e2e';
import { app as jules } from '../../../../apps/jules/src/app.js';
import { app as dispatch } from '../../../../apps/jules-dispatch/src/app.js';
import { app as merge } from '../../../../apps/jules-merge/src/app.js';

const within = (folder, options) =>
  readdirSync(join(REPOSITORY_ROOT, folder), options).map((path) => `${folder}/${path}`);

const PAGES = [
  'README.md',
  ...within('docs', { recursive: true }),
  ...['apps', 'packages']
    .flatMap((folder) => within(folder))
    .map((folder) => `${folder}/README.md`),
].filter((page) => page.endsWith('.md') && existsSync(join(REPOSITORY_ROOT, page)));

/** Every fenced block in one of the languages, named for its page and line. */
export function blocksIn(...languages) {
  return PAGES.flatMap((page) => {
    const text = readFileSync(join(REPOSITORY_ROOT, page), 'utf8');
    return [...text.matchAll(/^( *)(`{3,})(\w*)\n([^]*?)^\1\2$/gm)]
      .filter((match) => languages.includes(match[3]))
      .map(({ index, 4: code }) => ({
        name: `${page}:${text.slice(0, index).split('\n').length}`,
        code,
      }));
  });
}

async function helpOf(node, path) {
  if (node.load) return [{ path, examples: (await node.load()).default.examples, isCommand: true }];
  const children = Object.entries(node.commands).map(([name, child]) =>
    helpOf(child, `${path} ${name}`),
  );
  return [{ path, examples: node.examples ?? [] }, ...(await Promise.all(children)).flat()];
}

/** Every group and command of the three binaries, with the examples of its help. */
export const HELP = (
  await Promise.all([jules, merge, dispatch].map((app) => helpOf(app, app.name)))
).flat();

/** The lines of a shell block that run one of our binaries, without their comments. */
export function commandLinesOf(code) {
  return code
    .replace(/\\\n\s*/g, '')
    .split('\n')
    .map((line) => line.replace(/(?:^|\s+)# .*/, '').trim())
    .filter((line) => /(?:^(?:\w+=\S+ )*|[|&] )jules[\w-]*(?: |$)/.test(line));
}
