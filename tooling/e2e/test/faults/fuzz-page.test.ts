import { createRequire } from 'node:module';
import { join } from 'node:path';
import { REPOSITORY_ROOT, testEmulator } from '@jules-kit/e2e';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { damaged, mutated, RUNS } from './mutations.js';
import { openPage } from './page.js';
import { newWorld, REPO, SESSION } from './world.js';

const parseDiff = createRequire(join(REPOSITORY_ROOT, 'packages/web/'))('parse-diff');

const run = 'run-0123456789';
const sessionId = SESSION;
const REQUESTS = [
  ['GET', 'run', { run }],
  ['GET', 'why', { run, task: 'cart' }],
  ['GET', 'train', { run }],
  ['GET', 'log', { run, name: 'a.log', part: 0, find: 'x' }],
  ['GET', 'scan', { repo: REPO, base: 'main', prs: [1] }],
  ['GET', 'pull', { repo: REPO, number: 1 }],
  ['GET', 'session', { sessionId }],
  ['GET', 'activities', { sessionId, since: '2027-01-04T09:00:00Z' }],
  ['GET', 'patch', { sessionId }],
  ['POST', 'act', { action: 'dismiss', needs: [{ id: 'x', head: 'y' }], text: '' }],
  ['POST', 'session', { sessionId, action: 'message', text: 'More' }],
  ['POST', 'stop', { run }],
  ['POST', 'preview', { source: REPO, branch: 'main', text: '- [ ] One', format: 'auto' }],
] as const;

it('the page answers any request with data or a known error', async () => {
  const page = await openPage((await newWorld({ services: ['jules'] })).user, ['--no-sandbox']);
  const request = fc.constantFrom(...REQUESTS).chain(([method, name, input]) => {
    const text = fc.oneof(
      { weight: 4, arbitrary: mutated(input).map((value) => JSON.stringify(value) ?? '') },
      damaged(Buffer.from(JSON.stringify(input))).map(String),
    );
    return fc.tuple(fc.constant(method), fc.constant(name), text);
  });
  const property = fc.asyncProperty(request, async ([method, name, text]) => {
    const reply = await page.send(method, name, text);
    expect(reply).toHaveProperty(reply.success ? 'data' : 'error.message');
    expect(JSON.stringify(reply)).not.toMatch(/UNKNOWN_ERROR|TypeError|Cannot read propert/);
  });
  await fc.assert(property, { ...RUNS, numRuns: 500 });
  expect(await page.read('overview')).toMatchObject({ success: true });
});

it("the page's diff has the files and lines that git counts, though they look like a diff", async () => {
  const line = fc.constantFrom(
    '',
    'one',
    '-- a/x',
    '++ b/x',
    '@@ -1 +1 @@',
    'diff --git a/x b/x',
    '\\ No newline',
    'a\rb',
  );
  const text = fc.array(line, { maxLength: 6 }).map((lines) => lines.join('\n'));
  const pairs = fc.sample(fc.tuple(fc.option(text), fc.option(text)), RUNS);
  const side = (index) =>
    Object.fromEntries(pairs.map((pair, file) => [`file ${file}`, pair[index]]));
  const present = Object.entries(side(0)).filter(([, content]) => content !== null);
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: Object.fromEntries(present) } },
  });
  const repository = emulator.repository(REPO);
  await repository.commit(side(1));
  const diff = (...flags) => repository.git(['diff', '--no-renames', ...flags, 'main~', 'main']);
  const shown = parseDiff(await diff()).map(
    ({ additions, deletions, deleted, from, to }) =>
      `${additions}\t${deletions}\t${deleted ? from : to}`,
  );
  expect(shown).toEqual((await diff('--numstat')).trim().split('\n'));
});
