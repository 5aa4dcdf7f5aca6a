import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REPOSITORY_ROOT, tempFolder } from '@jules-kit/e2e';
import { execa } from 'execa';
import ts from 'typescript';
import { expect, it } from 'vitest';
import { checkEach, HANG_MS } from '../faults/world.js';
import { blocksIn } from './examples.js';
import { projectFor } from './project.js';

const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
  lib: ['lib.es2023.d.ts'],
  types: ['node'],
};

/** A project that has installed the built libraries, with one module for each block. */
function examplesProject() {
  const folder = tempFolder({ 'package.json': '{ "type": "module" }' });
  const libraries = readdirSync(join(REPOSITORY_ROOT, 'packages'));
  const links = {
    ...Object.fromEntries(libraries.map((name) => [`@jules-kit/${name}`, `packages/${name}`])),
    '@octokit/rest': 'packages/pr/node_modules/@octokit/rest',
    '@types/node': 'node_modules/@types/node',
    zod: 'packages/core/node_modules/zod',
  };
  for (const [name, target] of Object.entries(links)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(REPOSITORY_ROOT, target), link, 'junction');
  }
  const examples = blocksIn('ts', 'typescript').map((block) => ({
    ...block,
    path: join(folder, block.name.replace(/\W/g, '-')),
  }));
  for (const { path, code } of examples) writeFileSync(`${path}.ts`, code);
  return { folder, examples };
}

it('TypeScript examples type-check against the built libraries, and run', async () => {
  const { folder, examples } = examplesProject();
  const typeRoots = [join(folder, 'node_modules/@types')];
  const program = ts.createProgram(
    examples.map(({ path }) => `${path}.ts`),
    { ...OPTIONS, typeRoots },
  );
  const host = {
    getCurrentDirectory: () => folder,
    getCanonicalFileName: String,
    getNewLine: () => '\n',
  };
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe('');
  program.emit();

  await checkEach(examples, async ({ path, code }) => {
    const { cwd, env } = (await projectFor(code)).user;
    await execa(process.execPath, [`${path}.js`], {
      cwd,
      env,
      extendEnv: false,
      input: '',
      timeout: HANG_MS,
    });
  });
});
