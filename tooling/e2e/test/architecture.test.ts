import { readdirSync, readFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { REPOSITORY_ROOT } from '@jules-kit/e2e';
import ts from 'typescript';
import { describe, expect, it } from 'vitest';

// Lowest first. A package imports only from the layers before its own.
const LAYERS = [
  ['core'],
  ['jules-client', 'git', 'sandbox'],
  ['pr'],
  ['dispatch', 'merge-conflict', 'endpoint-runner', 'agents', 'project'],
  ['land', 'server'],
  ['mcp', 'services'],
  ['web'],
];
const layerOf = (name) => LAYERS.findIndex((layer) => layer.includes(name));

function sourcesUnder(group) {
  return readdirSync(join(REPOSITORY_ROOT, group)).flatMap((name) => {
    const folder = join(REPOSITORY_ROOT, group, name, 'src');
    return readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => {
        const text = readFileSync(join(folder, file), 'utf8');
        const imports = ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
        return { name, path: `${name}/${file.replaceAll(sep, '/')}`, text, imports };
      });
  });
}

const libraries = sourcesUnder('packages');
const product = [...libraries, ...sourcesUnder('apps')].filter(({ name }) => name !== 'emulator');
const pathsOf = (files) => files.map(({ path }) => path);
const importing = (files, pattern) =>
  files.filter(({ imports }) => imports.some((name) => pattern.test(name)));

describe('the architecture', () => {
  it('has imports point one way, and an emulator that shares nothing', () => {
    const edges = libraries.flatMap(({ name, path, imports }) =>
      imports
        .flatMap((target) => /^@jules-kit\/([^/]+)/.exec(target)?.[1] ?? [])
        .map((to) => ({ name, path, to })),
    );
    expect(edges.length).toBeGreaterThan(50);
    expect(edges.filter(({ name, to }) => layerOf(to) < 0 || layerOf(to) >= layerOf(name))).toEqual(
      [],
    );
    expect(pathsOf(importing(product, /emulator/))).toEqual([]);
  });

  it('exports only values that a document names', async () => {
    const names = readdirSync(join(REPOSITORY_ROOT, 'packages'));
    const documents = [
      ...names.map((name) => `packages/${name}/README.md`),
      ...readdirSync(join(REPOSITORY_ROOT, 'docs'))
        .filter((file) => file.endsWith('.md') && !/^(architecture|performance)/.test(file))
        .map((file) => `docs/${file}`),
    ];
    const words = new Set(
      documents.flatMap((file) => readFileSync(join(REPOSITORY_ROOT, file), 'utf8').split(/\W+/)),
    );
    const entries = await Promise.all(
      names.map((name) => import(join(REPOSITORY_ROOT, 'packages', name, 'src/index.ts'))),
    );
    expect(entries.flatMap(Object.keys).filter((name) => !words.has(name))).toEqual([]);
  });

  it('imports the MCP SDK in one module', () => {
    expect(pathsOf(importing(product, /^@modelcontextprotocol/))).toEqual(['mcp/server/stdio.ts']);
  });

  it('runs git only in the git package', () => {
    const running = product.filter(({ text }) =>
      /from 'simple-git'|import\('simple-git'\)|(spawn|exec)\w*\)?\(\s*'git'/.test(text),
    );
    expect(new Set(running.map(({ name }) => name))).toEqual(new Set(['git']));
  });

  it('talks to GitHub only in the pr package', () => {
    // Others may name the type, and hand a caller's Octokit on.
    const calling = product.filter(({ text }) =>
      /^import (?!type)[^;]*'@octokit\/|import\('@octokit\/|\boctokit(\(\)\))?\.\w+[.(]/m.test(
        text,
      ),
    );
    expect(new Set(calling.map(({ name }) => name))).toEqual(new Set(['pr']));
  });

  it('has libraries that never print, exit or read settings from the environment', () => {
    const reaching = libraries.filter(
      ({ name, text }) =>
        name !== 'emulator' && /process\.(env|exit|stdout|stderr|argv)\b/.test(text),
    );
    expect(pathsOf(reaching)).toEqual([
      // git needs the user's PATH, proxy and certificates, so its child process inherits them.
      'git/plumbing/environment.ts',
      // A caller's own Octokit has no setting for the git server that goes with its API.
      'merge-conflict/sources/hosted-repository.ts',
      // A run's own process.
      'services/run/main.ts',
      // These two are the embedded server's own process.
      'services/server/background.ts',
      'services/server/main.ts',
    ]);
  });
});
