import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { LocalRepository } from '@jules-kit/git';
import {
  ProposeConfigHandler,
  parseProjectConfig,
  pathMatcher,
  projectConfigJsonSchema,
  readProjectConfig,
} from '@jules-kit/land/internal';
import { expect, test } from 'vitest';
import { project } from './gate-support.js';

test('the file is read from the given commit, with defaults where there is none', async () => {
  const { repository, start, commit } = await project({ 'a.js': '' });
  const read = (id: string) =>
    LocalRepository.use(repository.path, (git) => readProjectConfig(git, id));
  const text = '\ufefftest: true\r\nrules:\r\ngate:\r\n  maxFiles: 7\r\n  protect: db/\r\n';
  expect(await read(start)).toEqual({
    ignoreForTests: [],
    gate: {
      protect: [],
      allow: [],
      maxFiles: 100,
      maxLines: 5000,
      holdLabels: [],
      ignoreChecks: [],
    },
  });
  expect(await read(await commit({ 'jules-kit.yaml': text }))).toMatchObject({
    test: 'true',
    gate: { maxFiles: 7, maxLines: 5000, protect: ['db/'] },
  });
  await expect(read(await commit({ 'jules-kit.yml': text }))).rejects.toThrow('is not read');
});

test.each([
  ['test: a\ntests: b', ':2: unknown field "tests". Did you mean "test"?'],
  ['test: a\nenv: [HOME]', ':2: unknown field "env"'],
  ['sandbox: off', ':1: unknown field "sandbox"'],
  ['protect: [a]', ':1: "protect" belongs under "gate"'],
  ['gate:\n  protect:\n    - a\n    - "!b"', ':4: gate.protect.1: A pattern cannot start'],
  ['gate:\n  maxFiles: many', ':2: gate.maxFiles'],
  ['test: a\ntest: b', ':2: "test" is given twice'],
  ['test: a\n---\ntest: b', ':3: expected one document'],
  ['test: npm\u00a0test', 'non-breaking space'],
  ['npm test', ':1: expected fields'],
  ['```yaml\ntest: a\n```', 'Markdown fence'],
  ['gate:\n\tmaxFiles: 1', 'not tabs'],
  ['test:\u00a0a\nsetup: b', 'non-breaking space'],
  ['test:\u00a0a', 'non-breaking space'],
  ['gate:\n  mention: @copilot', 'in quotes'],
  ['gate:\n  protect:\n    - *.tf', 'in quotes'],
  [`a: &a [x]\nb: [${'*a,'.repeat(200)}]`, 'alias'],
  [`rules: ${'x'.repeat(70_000)}`, 'over the limit of 64 KiB'],
])('mistake %# is refused with its cause', async (text, cause) => {
  const error = await parseProjectConfig(text).catch((thrown) => thrown);
  expect(`${error.message} ${error.suggestion}`).toContain(cause);
});

test('paths are matched as in .gitignore', () => {
  const paths = ['a.md', 'x/a.md', 'db/x/.y', 'x/db/y', 'top.js', 'x/top.js', '...'];
  expect(paths.filter(pathMatcher(['*.md', '/db/', './top.js']))).toEqual([
    'a.md',
    'x/a.md',
    'db/x/.y',
    'top.js',
  ]);
});

const NODE = { 'package.json': '{"scripts":{"test":"vitest"}}' };

test.each([
  [{ ...NODE, 'package-lock.json': '' }, 'npm ci', 'npm test'],
  [{ ...NODE, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile', 'pnpm test'],
  [{ ...NODE, 'yarn.lock': '', '.yarnrc.yml': '' }, 'yarn install --immutable', 'yarn test'],
  [{ 'uv.lock': '' }, 'uv sync --locked', 'uv run pytest'],
  [
    { 'pyproject.toml': '[project]\n' },
    'python3 -m venv .venv && .venv/bin/pip install -e . pytest',
    '.venv/bin/python -m pytest',
  ],
  [{ ...NODE, 'go.mod': '' }, 'npm install && go mod download', 'npm test && go test ./...'],
  [{ 'Cargo.toml': '' }, 'cargo fetch', 'cargo test --workspace'],
  [{ 'pom.xml': '', mvnw: '' }, undefined, './mvnw -B verify'],
  [{ 'build.gradle.kts': '' }, undefined, 'gradle test'],
  [{ 'package.json': '{}', Makefile: 'check: all\n' }, undefined, 'make check'],
  [{}, undefined, undefined],
])('a proposal for %j reads back', async (files, setup, command) => {
  const { content } = unwrap(
    await new ProposeConfigHandler({ cwd: tempFolder(files) }).execute({}),
  );
  const config = await parseProjectConfig(content);
  expect([config.setup, config.test]).toEqual([setup, command]);
});

test('the shipped JSON Schema is up to date', async () => {
  const shipped = await import('../../../apps/jules-merge/jules-kit.schema.json');
  expect(shipped.default).toEqual(projectConfigJsonSchema());
});
