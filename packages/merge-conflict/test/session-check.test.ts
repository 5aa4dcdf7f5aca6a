import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { Octokit } from '@octokit/rest';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { SessionCheckHandler } from '../src/index.js';
import { lines, REPO, setUp } from './support.js';

const many = (count: number, content: (index: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`src/f${100 + i}.txt`, content(i)]));

async function oneClash(seed = {}) {
  const world = await setUp({ 'a.txt': lines() }, seed);
  const session = await world.session({ 'a.txt': lines({ 5: 'mine' }) });
  await world.repository.commit({ 'a.txt': lines({ 5: 'theirs' }) });
  return { ...world, clashing: session };
}

describe('verdicts', () => {
  test('of 30 files changed on both sides, exactly the 10 that clash are conflicts', async () => {
    const { repository, session, check, emulator } = await setUp(
      many(30, (i) => lines({}, `f${i}`)),
    );
    const work = await session(many(30, (i) => lines({ 2: 'mine' }, `f${i}`)));
    await repository.commit(many(30, (i) => lines({ [i < 10 ? 2 : 15]: 'theirs' }, `f${i}`)));

    const { status, conflicts, overlappingFiles, message } = unwrap(await check(work));
    const paths = Object.keys(many(30, () => ''));
    expect(status).toBe('conflict');
    expect(conflicts.map(({ filePath }) => filePath)).toEqual(paths.slice(0, 10));
    expect(overlappingFiles).toEqual(paths.slice(10));
    expect(message).toContain('main in 10 files: src/f100.txt');
    // One request for the commits, and one for all blobs.
    expect(emulator.log.list({ service: 'git', method: 'POST' })).toHaveLength(2);

    emulator.log.reset();
    await check(work);
    expect(
      emulator.log
        .list()
        .map(({ service }) => service)
        .sort(),
    ).toEqual(['github', 'jules']);

    await repository.commit({ 'other.txt': 'new\n' });
    emulator.log.reset();
    expect(unwrap(await check(work)).conflicts).toHaveLength(10);
    expect(emulator.log.list({ service: 'git', method: 'POST' })).toHaveLength(1);
  });

  test('a clash in the 310th of 320 changed files is found', async () => {
    const { repository, session, check } = await setUp(many(320, (i) => `old ${i}\n`));
    const work = await session({ 'src/f409.txt': 'mine\n' });
    await repository.commit(many(320, (i) => `new ${i}\n`));
    expect(unwrap(await check(work)).conflicts).toMatchObject([
      { filePath: 'src/f409.txt', remoteShadowContent: 'new 309\n' },
    ]);
  });

  test('a hunk has the lines of each side, and names only the commit that changed them', async () => {
    const { repository, session, check } = await setUp({ 'a.txt': lines() });
    const work = await session({ 'a.txt': `my top\n${lines({ 10: 'mine' })}` });
    await repository.commit({ 'a.txt': lines({ 4: 'x\ny\nz' }) });
    const theirs = { 4: 'x\ny\nz', 10: 'theirs 1\ntheirs 2' };
    const cause = await repository.commit({ 'a.txt': lines(theirs) }, { message: 'Split ten' });
    await repository.commit({ 'a.txt': lines({ ...theirs, 18: 'later' }) });

    const [conflict] = unwrap(await check(work)).conflicts;
    expect(conflict?.hunks).toEqual([
      {
        base: { startLine: 10, lineCount: 1, text: 'line 10\n' },
        ours: { startLine: 11, lineCount: 1, text: 'mine\n' },
        theirs: { startLine: 12, lineCount: 2, text: 'theirs 1\ntheirs 2\n' },
      },
    ]);
    expect(conflict?.baseCommits).toMatchObject([{ sha: cause, subject: 'Split ten' }]);
  });

  test('each kind is named, and content that is not text is marked and never empty', async () => {
    const big = (word: string) => `${word}\n${'a line of a lock file\n'.repeat(100_000)}`;
    const latin = (word: string) => Buffer.from(`café ${word}\n`, 'latin1');
    const odd = ':odd\n"name" *.txt';
    const { repository, session, check } = await setUp({
      'logo.png': Buffer.from([0, 1]),
      'gone.txt': lines({}, 'gone'),
      'old.txt': lines({}, 'moved'),
      'lock.json': big('old'),
      'latin.txt': lines({}, 'latin'),
      [odd]: 'old\r\n',
      module: { content: '1'.repeat(40), mode: '160000' },
    });
    const work = await session({
      'logo.png': Buffer.from([0, 2]),
      'gone.txt': lines({ 1: 'mine' }, 'gone'),
      'old.txt': lines({ 1: 'mine' }, 'moved'),
      'lock.json': big('mine'),
      'latin.txt': 'mine\n',
      [odd]: 'mine\r\n',
      'both.txt': 'mine\n',
      place: 'a file\n',
      module: { content: '2'.repeat(40), mode: '160000' },
    });
    await repository.commit({
      'logo.png': Buffer.from([0, 3]),
      'gone.txt': null,
      'old.txt': null,
      'new.txt': lines({ 1: 'theirs' }, 'moved'),
      'lock.json': big('theirs'),
      'latin.txt': latin('theirs'),
      [odd]: 'theirs\r\n',
      'both.txt': '\ufefftheirs\n',
      'place/inside': 'in a folder\n',
      module: { content: '3'.repeat(40), mode: '160000' },
    });

    const { conflicts } = unwrap(await check(work));
    const found = conflicts.map((c) => [
      c.filePath,
      c.kind,
      c.content.theirs,
      c.remoteShadowContent,
      c.hunks.length,
    ]);
    expect(found).toEqual([
      [odd, 'content', 'text', 'theirs\r\n', 1],
      ['both.txt', 'add/add', 'text', '\ufefftheirs\n', 1],
      ['gone.txt', 'modify/delete', 'deleted', null, 0],
      ['latin.txt', 'content', 'not_utf8', null, 1],
      ['lock.json', 'content', 'too_large', null, 1],
      ['logo.png', 'binary', 'binary', null, 0],
      ['module', 'submodule', 'submodule', null, 0],
      ['new.txt', 'content', 'text', lines({ 1: 'theirs' }, 'moved'), 1],
      ['place', 'file/directory', 'directory', null, 0],
    ]);
    expect(conflicts.map(({ baseCommits }) => baseCommits.length)).not.toContain(0);
  });

  test("the base's merge attributes hold unless they are turned off", async () => {
    const { repository, session, check } = await setUp({
      'docs/.gitattributes': 'NEWS merge=union\r\n',
      'docs/NEWS': 'old\n',
    });
    const work = await session({ 'docs/NEWS': 'old\nmine\n' });
    await repository.commit({ 'docs/NEWS': 'old\ntheirs\n' });
    expect(unwrap(await check(work)).status).toBe('clean');
    expect(unwrap(await check(work, { attributes: false })).status).toBe('conflict');
  });

  test("the user's git settings cannot change a verdict", async () => {
    const { repository, session, check } = await setUp({
      '.gitattributes': 'a.txt merge=keep\n',
      'a.txt': lines(),
      'b.txt': lines(),
      'old.txt': lines({}, 'moved'),
    });
    const mine = lines({ 5: 'mine ' });
    const work = await session({
      'a.txt': mine,
      'b.txt': mine,
      'old.txt': lines({ 1: 'x' }, 'moved'),
    });
    const theirs = lines({ 5: 'theirs' });
    await repository.commit({
      'a.txt': theirs,
      'b.txt': theirs,
      'old.txt': null,
      'new.txt': lines({}, 'moved'),
    });
    const home = tempFolder({
      'git/attributes': '* merge=union\n',
      'git/config':
        '[merge]\ndefault = union\nrenames = false\n[merge "keep"]\ndriver = true\n[apply]\nwhitespace = error\n[diff]\nnoprefix = true\n[log]\nfollow = true\n[fetch]\nprune = true\n',
    });
    vi.stubEnv('XDG_CONFIG_HOME', home);
    vi.stubEnv('GIT_INDEX_FILE', join(home, 'missing', 'index'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { conflicts } = unwrap(await check(work));
    expect(conflicts.map(({ filePath }) => filePath)).toEqual(['a.txt', 'b.txt']);
  });
});

describe('what is judged', () => {
  test('a patch that is only in the activities of a running session', async () => {
    const { emulator, repository, check } = await setUp({ 'a.txt': lines() });
    const script = { edits: { 'a.txt': lines({ 5: 'mine' }) }, stall: true };
    const running = await emulator.jules.runSession({ repo: REPO, script });
    await repository.commit({ 'a.txt': lines({ 5: 'theirs' }) });
    expect(unwrap(await check(running))).toMatchObject({
      status: 'conflict',
      change: { provisional: true },
    });
  });

  test("the head of the session's pull request, which is newer than its patch", async () => {
    const { emulator, repository, check } = await setUp({ 'a.txt': lines() });
    const script = { edits: { 'a.txt': lines({ 15: 'mine' }) } };
    const session = await emulator.jules.runSession({ repo: REPO, autoPr: true, script });
    await repository.commit({ 'a.txt': lines({ 5: 'theirs' }) });
    expect(unwrap(await check(session)).status).toBe('clean');

    const branch = session.pull?.headRef;
    const head = await repository.commit({ 'a.txt': lines({ 5: 'pushed' }) }, { branch });
    expect(unwrap(await check(session))).toMatchObject({
      status: 'conflict',
      change: { head, pullRequestNumber: 1 },
    });
  });

  test('the default branch where there is no main, and a named base', async () => {
    const { check, clashing, repository, start } = await oneClash({ defaultBranch: 'trunk' });
    await repository.setBranch('release/1', start);
    expect(unwrap(await check(clashing))).toMatchObject({
      status: 'conflict',
      base: { name: 'trunk' },
    });
    expect(unwrap(await check(clashing, { base: 'release/1' })).status).toBe('clean');
    expect(await check(clashing, { base: 'main' })).toMatchObject({
      error: { code: 'BASE_NOT_FOUND' },
    });
  });
});

test('what cannot be judged is said so, and is never clean', async () => {
  const { emulator, repository, check, clashing, start, jules, options } = await oneClash({
    private: true,
  });
  const { patch = '' } = clashing;
  const errorOf = async (seed: object, input = {}) => {
    const result = await check(emulator.jules.addSession({ repo: REPO, ...seed }), input);
    return result.success ? result.data.status : result.error.code;
  };
  expect(await errorOf({ state: 'PLANNING' })).toBe('NO_PATCH');
  expect(await errorOf({ patch, baseCommitId: 'f'.repeat(40) })).toBe('BASE_COMMIT_MISSING');
  expect(await errorOf({ patch, baseCommitId: '--all' })).toBe('BASE_COMMIT_MISSING');
  for (const bad of [patch.replace('line 4', 'other'), patch.slice(0, -20), 'not a patch']) {
    expect(await errorOf({ patch: bad, baseCommitId: start })).toBe('PATCH_DOES_NOT_APPLY');
  }
  await emulator.addRepository('acme/other');
  expect(await errorOf({ patch, baseCommitId: start }, { repo: 'acme/other' })).toBe('VALIDATION');
  expect(await check({ id: '404' })).toMatchObject({
    error: { code: 'SESSION_QUERY_FAILED', reason: 'NOT_FOUND' },
  });

  const stranger = new Octokit({ auth: 'wrong-token', baseUrl: emulator.env.GITHUB_API_URL });
  const input = { sessionId: clashing.id, repo: REPO };
  expect(await new SessionCheckHandler(stranger, jules, options).execute(input)).toMatchObject({
    error: { code: 'GITHUB_API_ERROR', reason: 'AUTH_FAILED' },
  });
  emulator.faults.add({ service: 'github', status: 429 });
  expect(await check(clashing)).toMatchObject({ error: { code: 'RATE_LIMIT_EXCEEDED' } });
  await repository.commit({ 'b.txt': 'to be fetched\n' });
  emulator.faults.add({ service: 'git', status: 503, times: 9 });
  expect(await check(clashing)).toMatchObject({
    error: { code: 'GITHUB_API_ERROR', reason: 'SERVER_ERROR' },
  });
});

describe('the cache', () => {
  const filesIn = (folder: string) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((name) => join(folder, name))
      .filter((path) => statSync(path).isFile());

  test('is shared by checks that start together, and holds no token', async () => {
    const { check, clashing, options, emulator } = await oneClash({ private: true });
    const results = await Promise.all([1, 2, 3, 4].map(() => check(clashing)));
    expect(results.map((result) => unwrap(result).status)).toEqual(Array(4).fill('conflict'));
    const token = emulator.env.GITHUB_TOKEN;
    const stored = filesIn(options.cacheDir)
      .map((path) => readFileSync(path, 'latin1'))
      .join();
    expect(stored).not.toContain(token);
    expect(stored).not.toContain(btoa(`x-access-token:${token}`));
  });

  test.each([/\.pack$/, /\.idx$/, /HEAD$/, /config$/, /refs.cache/, /objects.\w\w.\w+$/])(
    'is rebuilt when %s is damaged',
    async (pattern) => {
      const { check, clashing, options, repository } = await oneClash();
      await check(clashing);
      const damaged = filesIn(options.cacheDir).filter((path) => pattern.test(path));
      expect(damaged).not.toEqual([]);
      for (const path of damaged) {
        rmSync(path);
        writeFileSync(path, '[garbage');
      }
      await repository.commit({ 'other.txt': 'new\n' });
      expect(unwrap(await check(clashing)).conflicts).toMatchObject([{ hunks: [{}] }]);
    },
  );
});
