import { existsSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { withLock } from '@jules-kit/core';
import { tempFolder, testEmulator } from '@jules-kit/e2e';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  diffBlobs,
  diffCommits,
  evictFolders,
  gitText,
  LocalRepository,
  mergePair,
  RepositoryCache,
  readBlobs,
  readLog,
  runGit,
} from '../src/internal.js';

async function privateRepository() {
  const files = { 'a.txt': 'a\n', 'deep/b.txt': 'b\n' };
  const emulator = await testEmulator({ repositories: { 'acme/shop': { files, private: true } } });
  const repository = emulator.repository('acme/shop');
  return { emulator, repository, url: repository.cloneUrl, token: emulator.env.GITHUB_TOKEN };
}

describe('running git', () => {
  test('a token goes to its own remote only, and each refusal has its code', async () => {
    const { emulator, url, token } = await privateRepository();
    const other = await emulator.addRepository('acme/other', { private: true });
    const list = (target: string, remote: { url: string; token?: string }) =>
      gitText(['ls-remote', target], { remote });
    const missing = url.replace('shop', 'nope');

    expect(await list(url, { url, token })).toContain('refs/heads/main');
    await expect(list(other.cloneUrl, { url, token })).rejects.toMatchObject({
      code: 'AUTH_FAILED',
    });
    await expect(list(url, { url })).rejects.toMatchObject({ code: 'AUTH_MISSING' });
    await expect(list(url, { url, token: 'wrong-token' })).rejects.toMatchObject({
      code: 'AUTH_FAILED',
    });
    await expect(list(missing, { url: missing, token })).rejects.toMatchObject({
      code: 'NOT_FOUND',
    });
    emulator.faults.add({ kind: 'drop', times: 9 });
    await expect(list(url, { url, token })).rejects.toMatchObject({ code: 'NETWORK_ERROR' });
  });

  test('a token is kept out of errors, and off plain http', async () => {
    const remote = { url: 'https://git.invalid/a/b.git', token: 'very-secret' };
    await expect(runGit(['very-secret'], { remote })).rejects.toThrow("'[REDACTED]' is not a git");
    const plain = { ...remote, url: 'http://git.invalid/a/b.git' };
    await expect(runGit(['version'], { remote: plain })).rejects.toThrow('plain http');
  });

  test('an abort stops a transfer that hangs', async () => {
    const { emulator, url, token } = await privateRepository();
    const stop = new AbortController();
    emulator.faults.add({ kind: 'hang' });
    emulator.onRequest(() => stop.abort());
    const listing = runGit(['ls-remote', url], { remote: { url, token }, signal: stop.signal });
    await expect(listing).rejects.toMatchObject({ code: 'ABORTED' });
  });

  test('a missing folder is not blamed on git', async () => {
    const cwd = join(tempFolder(), 'gone');
    await expect(runGit(['version'], { cwd })).rejects.toThrow('no folder');
    await expect(runGit(['version'], { env: { PATH: cwd } })).rejects.toMatchObject({
      code: 'GIT_MISSING',
    });
  });
});

test('a commit made in the cache can be checked out, and pushed to a branch that is then removed', async () => {
  const { repository, url, token } = await privateRepository();
  const head = await repository.commit({ 'a.txt': 'mine\n' }, { branch: 'feature' });
  const base = await repository.commit({ 'c.txt': 'c\n' });
  const unknown = 'f'.repeat(40);

  const cache = new RepositoryCache({ folder: tempFolder() });
  await cache.use({ url, token: async () => token }, async (git) => {
    expect(await git.fetchCommits({ base, unknown, head })).toEqual([unknown]);
    const { tree } = await mergePair(git, base, head);
    const commit = await git.writeCommit({ tree, parents: [base, head], message: 'Trial' });

    await git.complete(commit);
    const cwd = tempFolder();
    await runGit(['init', '--quiet'], { cwd });
    await runGit(['fetch', '--depth=1', git.path, commit], { cwd });
    await runGit(['checkout', commit], { cwd });
    expect(readFileSync(join(cwd, 'deep/b.txt'), 'utf8')).toBe('b\n');

    const failing = git.withRemoteBranch('trial', commit, async () => {
      expect(await repository.files('trial')).toMatchObject({ 'a.txt': 'mine\n', 'c.txt': 'c\n' });
      throw new Error('The tests failed');
    });
    await expect(failing).rejects.toThrow('The tests failed');
    await expect(git.withRemoteBranch('main', commit, async () => {})).rejects.toThrow('exists');
  });
  expect(await repository.branches()).toEqual(
    new Map([
      ['feature', head],
      ['main', base],
    ]),
  );
});

test('paths, messages and lines of any shape are read back as they were written', async () => {
  const { repository } = await privateRepository();
  const start = await repository.head();
  const awkward = ['\n', ':', '\t', ' ', '"', 'é', '-', '+', '@@ ', 'diff --git ', 'x', '\r'];
  const text = fc
    .array(fc.constantFrom(...awkward), { maxLength: 12 })
    .map((parts) => parts.join(''));
  await LocalRepository.use(repository.path, (git) => {
    const property = fc.asyncProperty(text, text, text, async (name, before, after) => {
      const path = `${name}.txt`;
      const write = (parent: string, content: string) =>
        repository.writeCommit({
          parents: [parent],
          edits: { [path]: content },
          message: `:${name}.`,
          author: 'test',
        });
      const [old, next] = [`${before}\n`, `${after}!\n`];
      const first = await write(start, old);
      const second = await write(first, next);

      const [diff] = await diffCommits(git, [[first, second]]);
      const log = await readLog(git, {
        revisions: [second, `^${start}`],
        files: true,
        paths: [path],
      });
      expect(log).toMatchObject([
        { id: second, message: `:${name}.\n`, files: diff?.files },
        { id: first, files: [{ path }] },
      ]);
      const pair = [diff?.files[0]?.before?.id ?? '', diff?.files[0]?.after?.id ?? ''] as const;
      const blobs = await readBlobs(git, pair);
      const lines = blobs.get(pair[0])?.toString('latin1').split('\n') ?? [];
      for (const { start, end, added } of (await diffBlobs(git, [pair]))(pair)?.reverse() ?? []) {
        lines.splice(start, end - start, ...added);
      }
      expect(Buffer.from(lines.join('\n'), 'latin1').toString()).toBe(next);
    });
    return fc.assert(property, { seed: 1, numRuns: 25 });
  });
});

test('eviction removes the oldest folders, but none that is kept, locked or in use', async () => {
  const names = ['kept', 'locked', 'oldest', 'old', 'fresh'];
  const root = tempFolder(
    Object.fromEntries(names.map((name) => [`${name}/in/data`, 'x'.repeat(100)])),
  );
  for (const [age, name] of names.slice(0, 4).entries())
    utimesSync(join(root, name), age + 1, age + 1);
  const keep = [join(root, 'kept')];
  await withLock(join(root, 'locked'), async () => {
    expect(await evictFolders(root, { maxBytes: 400, keep })).toEqual([join(root, 'oldest')]);
    expect(existsSync(join(root, 'old'))).toBe(true);
    await evictFolders(root, { maxBytes: 0, keep });
  });
  expect(readdirSync(root)).toEqual(['fresh', 'kept', 'locked']);
});
