import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { RepositoryCache } from '@jules-kit/git';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MODES, newEmulator, newRunner } from './support.js';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

const withSubmodule = (url, commit, more = '') => ({
  '.gitmodules': `[submodule "my.lib"]\n\tpath = vendor/my lib\n\turl = ${url}\n${more}`,
  'vendor/my lib': { mode: '160000', content: commit },
});

test('checks out a branch, a tag, a full or short hash, and a commit on no branch', async () => {
  const { shop, print } = await newRunner();
  const first = await shop.head();
  await shop.git(['tag', 'v1', first]);
  await shop.commit({ 'a.txt': 'feature\n' }, { branch: 'feat/é' });
  await shop.commit({ 'a.txt': 'two\n' });
  const loose = await shop.writeCommit({
    parents: [first],
    edits: { 'a.txt': 'fork\n' },
    message: 'm',
    author: 'a',
  });
  await shop.git(['update-ref', 'refs/pull/7/head', loose]);
  const read = (branch) => print('cat a.txt; git branch --show-current', { branch });
  expect(await read('main')).toBe('two\nmain');
  expect(await read('feat/é')).toBe('feature\nfeat/é');
  for (const ref of ['v1', first, first.slice(0, 8)]) expect(await read(ref)).toBe('one');
  for (const ref of [loose, 'refs/pull/7/head']) expect(await read(ref)).toBe('fork');
  expect(
    await print(
      'git remote get-url origin; git describe --tags --abbrev=0; git fsck --no-dangling; git status -sb',
    ),
  ).toBe(`${shop.cloneUrl}\nv1\n## main...origin/main`);
});

test('follows force-pushes and deleted branches, and fetches only what is new', async () => {
  const { emulator, shop, print, run } = await newRunner();
  const base = await shop.commit({ 'big.bin': randomBytes(500_000) });
  await shop.commit({ 'a.txt': 'old\n' }, { branch: 'topic' });
  await shop.setBranch('gone', base);
  expect(await print('cat a.txt', { branch: 'topic' })).toBe('old');
  await shop.setBranch('topic', base);
  await shop.commit({ 'a.txt': 'new\n' }, { branch: 'topic' });
  await shop.deleteBranch('gone');
  await shop.setBranch('gone/nested', base);
  emulator.log.reset();
  expect(await print('cat a.txt', { branch: 'topic' })).toBe('new');
  expect(emulator.log.totals('git').bytes).toBeLessThan(5000);
  for (const branch of ['gone', 'f'.repeat(40)]) {
    const outcome = await run('true', { branch });
    expect(outcome).toMatchObject({ exitCode: 125, failure: 'setup' });
    expect(outcome.logTail).toContain(`has no branch, tag or commit "${branch}"`);
  }
});

test.each([
  ['a pack', /\.pack$/],
  ['the config', /config$/],
  ['the refs', /packed-refs$/],
  ['everything', /./],
])('rebuilds a mirror after damage to %s', async (_, pattern) => {
  const { cacheFolder, print } = await newRunner();
  await print('true');
  for (const path of filesIn(cacheFolder).filter((file) => pattern.test(file))) {
    chmodSync(path, 0o600);
    writeFileSync(path, readFileSync(path).fill('[', 20));
    if (!path.endsWith('.pack')) writeFileSync(path, '[');
  }
  expect(await print('cat a.txt')).toBe('one');
});

test('repacks a mirror that many fetches have fragmented', async () => {
  const { shop, cacheFolder, print } = await newRunner();
  for (let n = 0; n < 22; n++) {
    await shop.commit({ 'a.txt': `${n}` });
    expect(await print('cat a.txt')).toBe(`${n}`);
  }
  expect(filesIn(cacheFolder).filter((path) => path.endsWith('.pack'))).toHaveLength(2);
});

test('keeps the mirror through an outage or one failed request, and does not serve from it meanwhile', async () => {
  const { emulator, shop, run } = await newRunner();
  await shop.commit({ 'big.bin': randomBytes(100_000) });
  await run('true');
  const restore = emulator.faults.add({ service: 'git', times: 100 });
  expect(await run('true')).toMatchObject({ failure: 'setup' });
  restore();
  emulator.log.reset();
  emulator.faults.add({ service: 'git', times: 1 });
  expect(await run('true')).toMatchObject({ exitCode: 0 });
  expect(emulator.log.totals('git').bytes).toBeLessThan(5000);
});

describe.each(MODES)('with sandbox %s', (sandbox) => {
  test('a command that wrecks its repository changes no mirror, and its hooks never run', async () => {
    const { cacheFolder, run, print } = await newRunner({ sandbox });
    await run('true');
    const snapshot = () => filesIn(cacheFolder).map((path) => [path, readFileSync(path, 'hex')]);
    const before = snapshot();
    const witness = join(tempFolder(), 'ran');
    const wreck = `objects=$(find .. -path '*/pack/*' -type f); test -n "$objects" || exit 1
      for file in $objects; do
        ln $file link && file=link
        chmod u+w $file; echo junk > $file; rm -f link
      done
      git config core.fsmonitor 'touch ${witness}' && echo changed > a.txt`;
    expect(await run(wreck)).toMatchObject({ exitCode: 0 });
    expect(snapshot()).toEqual(before);
    expect(await print('git fsck && cat a.txt')).toBe('one');
    expect(existsSync(witness)).toBe(false);
  });

  test('a run keeps its history when the mirror is removed, and can commit, clone and repack', async () => {
    const { cacheFolder, run } = await newRunner({ sandbox });
    await run('true');
    const command = `git -c user.name=a -c user.email=a@example.com commit -qm new --allow-empty &&
      git clone -q . ~/copy && git gc -q && git fsck && git -C ~/copy log --format=%s && rm -rf .git`;
    const onOutput = (chunk) => {
      if (chunk.includes('Repository cloned'))
        rmSync(join(cacheFolder, 'endpoint'), { recursive: true });
    };
    expect(await run(command, {}, { onOutput })).toMatchObject({
      exitCode: 0,
      logTail: expect.stringContaining('---\nnew\nInitial commit\n[INFO]'),
    });
  });

  test(`the history is ${sandbox ? 'linked, not copied' : 'copied, not linked'}`, async () => {
    const { print } = await newRunner({ sandbox });
    expect(await print(`find .. -name '*.pack' -links ${sandbox ? 2 : 1}`)).toMatch(/^.+\.pack$/);
  });

  test('runs a commit on no branch from a partial clone in the repository cache', async () => {
    const { shop, handler } = await newRunner({ sandbox });
    const head = await shop.commit({ 'a.txt': 'two\n' });
    const cache = new RepositoryCache({ folder: tempFolder() });
    await cache.use({ url: shop.cloneUrl }, async (git) => {
      await git.fetchCommits({ main: head });
      const identity = ['-c', 'user.name=a', '-c', 'user.email=a@example.com'];
      const [commit] = await git.lines([
        ...identity,
        'commit-tree',
        '-p',
        head,
        '-m',
        'combined',
        `${head}^{tree}`,
      ]);
      const command = 'cat a.txt; git log --format=%s; git fsck --no-dangling; exit 3';
      const input = { gitDir: git.path, commit, origin: shop.cloneUrl, command };
      expect(unwrap(await handler.execute(input))).toMatchObject({ failure: 'setup' });
      await git.complete(commit);
      const outcome = unwrap(await handler.execute(input));
      expect(outcome).toMatchObject({ exitCode: 3, failure: 'command', timedOut: false, commit });
      expect(outcome.logTail).toContain('two\ncombined\nUpdate a.txt\nInitial commit\n[INFO] ---');
    });
  });
});

describe('submodules', () => {
  test('are checked out at every depth, private and relative ones too', async () => {
    const { emulator, shop, print } = await newRunner({ sandbox: MODES[0] });
    const deep = await emulator.addRepository('acme/deep', {
      private: true,
      files: { 'd.txt': 'deep\n' },
    });
    const lib = await emulator.addRepository('acme/lib', {
      files: withSubmodule('git@127.0.0.1:acme/deep.git', await deep.head()),
    });
    await shop.commit(withSubmodule('../lib.git', await lib.head()));
    await deep.commit({ 'd.txt': 'later\n' });
    const command = `cat vendor/*/vendor/*/d.txt; git status --short; git submodule status --recursive | grep -c '^ '`;
    expect(await print(command)).toBe('deep\n2');
  });

  test('obey the repository rules, and nothing is sent to a refused one', async () => {
    const { emulator, shop, run } = await newRunner();
    const other = await emulator.addRepository('other/lib');
    for (const url of [
      other.cloneUrl,
      '../../other/lib.git',
      other.path,
      `file://${other.path}`,
      '--help',
    ]) {
      await shop.commit(withSubmodule(url, await other.head()));
      const outcome = await run('true');
      expect(outcome).toMatchObject({ exitCode: 125, failure: 'setup' });
      expect(outcome.logTail).toMatch(
        /\[ERROR\] Submodule vendor\/my lib: .* not an (allowed|HTTPS)/,
      );
    }
    await shop.commit(withSubmodule(other.cloneUrl, await other.head(), '\tupdate = none\n'));
    expect(await run('true')).toMatchObject({ exitCode: 0 });
    expect(emulator.log.list({ path: /other/ })).toEqual([]);
  });
});

describe('credentials', () => {
  test('open a private repository, and are in no file, log or variable', async () => {
    const { emulator, shop, cacheFolder, run } = await newRunner();
    shop.private = true;
    const { exitCode, logTail } = await run('env; cat .git/config');
    expect(exitCode).toBe(0);
    const everything = logTail + filesIn(cacheFolder).map((path) => readFileSync(path, 'latin1'));
    expect(everything).not.toContain(emulator.env.GITHUB_TOKEN);
    expect(everything).not.toContain(btoa(`x-access-token:${emulator.env.GITHUB_TOKEN}`));
  });

  test("go to no other host, and the owner's git logins and rewrites are never used", async () => {
    const second = await newEmulator();
    second.shop.private = true;
    const token = second.emulator.env.GITHUB_TOKEN;
    const home = tempFolder({
      '.netrc': `machine 127.0.0.1 login x-access-token password ${token}\n`,
      '.gitconfig': `[credential]\nhelper = "!echo username=x; echo password=${token}; :"\n[url "${second.shop.path}"]\ninsteadOf = ${second.shop.cloneUrl}\n`,
    });
    vi.stubEnv('HOME', home);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { run } = await newRunner({ rules: () => ({ allow: [second.emulator.url] }) });
    expect(await run('true', { repo: second.shop.cloneUrl })).toMatchObject({ failure: 'setup' });
    expect(second.emulator.log.list().map(({ headers }) => headers.authorization)).toEqual([
      undefined,
    ]);
  });

  test('a redirect does not lead out of the allow list', async () => {
    const target = await newEmulator();
    const redirector = createServer((request, response) => {
      response.writeHead(302, { location: target.emulator.url + request.url }).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void redirector.close());
    await once(redirector, 'listening');
    const url = `http://127.0.0.1:${redirector.address().port}`;
    const { run } = await newRunner({ rules: () => ({ allow: [url] }) });
    const outcome = await run('true', { repo: `${url}/acme/shop.git` });
    expect(outcome.failure).toBe('setup');
    expect(outcome.logTail).toContain('has moved');
    expect(target.emulator.log.list()).toEqual([]);
  });
});
