import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemClock, unwrap } from '@jules-kit/core';
import { tempFolder, writeFiles } from '@jules-kit/e2e';
import { openSandbox, RunCommandHandler, RunOutput } from '@jules-kit/endpoint-runner/internal';
import { folderSize } from '@jules-kit/git';
import { describe, expect, it } from 'vitest';
import { splitInstall } from '../src/setup/commands.js';
import { fakeNpm, hasSandbox } from './support.js';

const manifest = (dependencyRuns = '', more = {}) => ({
  'package.json': JSON.stringify({ dependencyRuns, ...more }),
});

/** A repository whose first commit is `base`, and runners that share one cache. */
function project(files = {}) {
  const [folder, cacheFolder, workFolder, home] = Array.from({ length: 4 }, () => tempFolder());
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: folder,
      encoding: 'utf8',
    }).trim();
  const commit = (edits, parent?) => {
    if (parent) git('checkout', '-q', '--detach', parent);
    writeFiles(folder, edits);
    git('add', '-A');
    git('commit', '-qm', 'Edit');
    return git('rev-parse', 'HEAD');
  };
  git('init', '-q');
  const base = commit({ ...manifest(), 'src/a.js': 'one\n', ...files });
  const PATH = fakeNpm();
  const run = async (job = {}, { env = {}, sandbox = {}, signal, ...options } = {}) => {
    const handler = new RunCommandHandler({
      sandbox: await openSandbox({ PATH, HOME: home, ...env }, sandbox),
      cacheFolder,
      workFolder,
      ...options,
    });
    const output = new RunOutput();
    const input = {
      gitDir: join(folder, '.git'),
      base,
      commit: base,
      setup: 'npm ci',
      command: 'cat node_modules/id',
      ...job,
    };
    const outcome = unwrap(await handler.execute(input, { onOutput: output.write, signal }));
    const lines = output.printed(outcome.logTail).trim().split('\n');
    return {
      ...outcome,
      last: lines.at(-1),
      installed: lines.includes('installing'),
      filled: outcome.logTail.includes('Running the set-up on the base'),
    };
  };
  const cache = join(cacheFolder, 'setups');
  const change = (edits) => commit(edits, base);
  return { base, commit, change, run, cache, workFolder };
}

it.each([
  ['npm ci', 'npm ci', undefined],
  ['npm ci --no-audit && npm run build', 'npm ci --no-audit', 'npm run build'],
  ['yarn\npnpm i --frozen-lockfile\n# Done.\n', 'yarn && pnpm i --frozen-lockfile', undefined],
  [
    'python3 -m venv .venv && .venv/bin/pip install -r r.txt; . .venv/bin/activate',
    'python3 -m venv .venv && .venv/bin/pip install -r r.txt',
    '. .venv/bin/activate',
  ],
  ...[
    'yarn build',
    'npm install-test',
    'cd app && npm ci',
    'npm ci || true',
    'npm ci &',
    'npm i $(cat list)',
    'pip install dist/*',
    'npm ci > log',
  ].map((script) => [script, undefined, script]),
])('splits %j into its install and the rest', (script, install, rest) => {
  expect(splitInstall(script)).toEqual({ install, rest });
});

describe.runIf(hasSandbox)('the set-up cache', () => {
  it('skips an install whose inputs are the same, and runs what follows it each time', async () => {
    const { run, change, commit } = project();
    const setup = 'npm ci && cp src/a.js built && export MODE=on';
    const job = { setup, command: 'echo $(cat node_modules/id built) $MODE' };
    const first = await run(job);
    expect(first).toMatchObject({
      filled: true,
      installed: false,
      last: expect.stringMatching(/ one on$/),
    });
    const changed = change({ 'src/a.js': 'two\n', 'src/new.js': '' });
    const warm = { filled: false, installed: false, last: first.last.replace(' one ', ' two ') };
    expect(await run({ ...job, commit: changed })).toMatchObject(warm);
    expect(
      await run({ ...job, base: changed, commit: commit({ more: '' }, changed) }),
    ).toMatchObject(warm);
  });

  it('takes an install at the start of a test command for its set-up', async () => {
    const { run } = project();
    const job = { setup: undefined, command: 'npm ci && cat node_modules/id' };
    const { last } = await run(job);
    expect(await run(job)).toMatchObject({ filled: false, installed: false, last });
  });

  it('installs again, on the downloads, for a change to anything that the install looks at', async () => {
    const { run, change } = project({
      ...manifest(
        'cat src/schema > node_modules/client; ls patches; dd if=src/cloned iflag=noatime > node_modules/cloned',
      ),
      'src/schema': 'old',
      'patches/a': '',
      'src/cloned': 'first',
    });
    const { last: id } = await run();
    for (const edits of [
      { 'src/schema': 'new' },
      { 'patches/b': '' },
      { 'src/cloned': 'second' },
      { 'package-lock.json': '{}' },
      { 'src/.npmrc': '' },
      { 'node_modules/own.js': '' },
    ]) {
      const outcome = await run({ commit: change(edits), command: 'head -1 ~/.npm/_cacache/ids' });
      expect(outcome, Object.keys(edits)[0]).toMatchObject({
        filled: false,
        installed: true,
        last: id,
      });
    }
    const base = change({ 'src/schema': 'newer' });
    expect(await run({ base, commit: base, command: 'cat node_modules/client' })).toMatchObject({
      filled: true,
      installed: false,
      last: 'newer',
    });
  });

  it.each([
    ['it runs code from package.json', manifest('', { scripts: { prepare: 'tsc' } })],
    ['it runs code from setup.py', { ...manifest('cat setup.py'), 'setup.py': '#' }],
    ['it changes src/a.js', manifest('echo two > src/a.js')],
    ['it writes src/made.js', manifest('touch src/made.js')],
    ['it runs git', manifest('git rev-parse HEAD > node_modules/version')],
    ['node_modules/addon cannot move', manifest('printf "\\0$PWD" > node_modules/addon')],
    ['node_modules/link cannot move', manifest('ln -s "$PWD/src" node_modules/link')],
  ])('never skips an install when %s', async (why, files) => {
    const { installed, exitCode, logTail } = await project(files).run();
    expect([installed, exitCode]).toEqual([true, 0]);
    expect(logTail).toContain(`The install will run every time, because ${why}.`);
  });

  it('gives no downloads to a change of a packed package, which they could hide', async () => {
    const { run, change } = project({ 'vendor/dep.tgz': 'one' });
    await run();
    const commit = change({ 'vendor/dep.tgz': 'two' });
    const job = { commit, command: 'wc -l < ~/.npm/_cacache/ids' };
    expect(await run(job)).toMatchObject({ filled: false, installed: true, last: '1' });
    expect(await run({ ...job, base: commit })).toMatchObject({ filled: true });
  });

  it('gives any other set-up only the downloads', async () => {
    const { run } = project();
    const setup =
      'mkdir -p ~/go/pkg/mod; echo x >> ~/go/pkg/mod/list; chmod a-w ~/go/pkg/mod; echo x >> ~/built';
    const job = { setup, command: 'echo $(cat ~/go/pkg/mod/list) / $(cat ~/built)' };
    expect([await run(job), await run(job)]).toMatchObject([
      { filled: true, last: 'x x / x' },
      { filled: false, last: 'x x / x' },
    ]);
  });

  it('rewrites the paths in what was installed, in the home too', async () => {
    const { run } = project(manifest('echo $PWD $HOME | tee node_modules/paths > ~/paths'));
    const command = 'test "$(sort -u node_modules/paths ~/paths)" = "$PWD $HOME"';
    expect(await run({ command })).toMatchObject({ installed: false, exitCode: 0 });
  });

  it("is filled by the base's code alone, and no run can reach it", async () => {
    const { run, change, cache } = project();
    const setup = 'npm ci && true';
    const spoil = 'echo spoilt | tee node_modules/id ~/.npm/_cacache/ids';
    const command = `${spoil}; test ! -e ${cache}`;
    expect(await run({ setup, commit: change(manifest(spoil)), command })).toMatchObject({
      filled: true,
      exitCode: 0,
    });
    expect(await run({ setup, command })).toMatchObject({ installed: false, exitCode: 0 });
    expect(
      await run({ setup, command: 'echo $(cat node_modules/id ~/.npm/_cacache/ids)' }),
    ).toMatchObject({
      filled: false,
      last: expect.stringMatching(/^([\da-f-]{36}) \1$/),
    });
  });

  it('gives a base nothing that another branch filled', async () => {
    const { run, change } = project({ 'get.sh': '' });
    const other = change({ 'get.sh': 'mkdir -p ~/.cache/pip/spoilt' });
    const job = { setup: 'sh get.sh', command: 'test -e ~/.cache/pip/spoilt' };
    expect(await run({ ...job, base: other, commit: other })).toMatchObject({ exitCode: 0 });
    expect(await run(job)).toMatchObject({ filled: true, exitCode: 1 });
    expect(await run({ ...job, base: other, commit: other })).toMatchObject({ filled: false });
  });

  it('is filled once by runs that miss together', async () => {
    const { run } = project();
    const outcomes = await Promise.all([run(), run(), run()]);
    expect(outcomes.filter(({ filled }) => filled)).toHaveLength(1);
    expect(outcomes).toMatchObject(Array(3).fill({ installed: false, last: outcomes[0].last }));
  });

  it('takes a damaged or half-written entry for a miss', async () => {
    const { run, cache } = project();
    let { last: id } = await run();
    const entry = join(cache, readdirSync(cache)[0]);
    const replace = (name, from, to) => {
      const path = join(entry, name);
      writeFileSync(path, readFileSync(path, 'latin1').replace(from, to), 'latin1');
    };
    for (const damage of [
      () => replace('checkout.tar', id, id.toUpperCase()),
      () => replace('entry.json', '"mentions":[]', '"mentions":["x"]'),
      () => rmSync(join(entry, 'downloads.tar')),
      () => rmSync(join(entry, 'entry.json')),
    ]) {
      damage();
      const outcome = await run();
      expect(outcome).toMatchObject({
        filled: true,
        exitCode: 0,
        last: expect.stringMatching(/^[\da-f-]{36}$/),
      });
      id = outcome.last;
    }
  });

  it('is filled again after a day, and for other variables or another Node', async () => {
    const { run, cache } = project();
    const tools = tempFolder({
      version: 'v1',
      node: `#!/bin/sh\n[ "$1" != --version ] || exec cat "$(dirname "$0")/version"\nexec ${process.execPath} "$@"`,
    });
    execFileSync('chmod', ['+x', join(tools, 'node')]);
    const env = { PATH: `${tools}:${fakeNpm()}`, MODE: 'a' };
    const fills = async (more = {}) =>
      (await run({}, { env, sandbox: { env: ['MODE'] }, ...more })).filled;
    expect([await fills(), await fills(), await fills({ env: { ...env, MODE: 'b' } })]).toEqual([
      true,
      false,
      true,
    ]);
    writeFiles(tools, { version: 'v2' });
    const clock = { ...systemClock, now: () => Date.now() + 24 * 3_600_000 };
    expect([await fills(), await fills(), await fills({ clock })]).toEqual([true, false, true]);
    expect(readdirSync(cache)).toHaveLength(1);
  });

  it('keeps within its size, and runs what is too large for it', async () => {
    const { run, cache } = project(
      manifest('head -c 70000 /dev/zero | tee node_modules/big ~/big > ~/.npm/_cacache/big'),
    );
    const setupCacheBytes = 400_000;
    for (const setup of ['npm ci', 'npm i', 'npm install']) {
      expect(await run({ setup }, { setupCacheBytes })).toMatchObject({ installed: false });
      expect(await folderSize(cache)).toBeLessThan(setupCacheBytes);
    }
    expect(await run({}, { setupCacheBytes: 100_000 })).toMatchObject({
      installed: true,
      exitCode: 0,
    });
    expect(await folderSize(cache)).toBeLessThan(100_000);
  });

  it.each(['exit 1', 'sleep 600'])(
    'tests a change that repairs a base whose set-up does %s',
    async (script) => {
      const { run, change } = project(manifest(script));
      const job = { commit: change(manifest()), timeout: 6 };
      expect([await run(job), await run(job)]).toMatchObject([
        { filled: true, installed: true, exitCode: 0 },
        { filled: false, installed: true, exitCode: 0 },
      ]);
    },
  );

  it('leaves nothing of a fill that was cancelled', async () => {
    const { run, cache, workFolder } = project(manifest('sleep 600'));
    const stop = new AbortController();
    const running = run({}, { signal: stop.signal });
    const isInstalling = (name) => existsSync(join(workFolder, name, 'repo/node_modules/id'));
    await expect
      .poll(() => readdirSync(workFolder).some(isInstalling), { timeout: 30_000 })
      .toBe(true);
    stop.abort();
    await expect(running).rejects.toMatchObject({ code: 'ABORTED' });
    expect([readdirSync(workFolder), await folderSize(cache)]).toEqual([[], 0]);
  });

  it('is left out without the sandbox, without a base, and where it cannot be written', async () => {
    const { run, cache } = project();
    const cold = { installed: true, exitCode: 0 };
    expect(await run({}, { sandbox: { sandbox: false } })).toMatchObject(cold);
    expect(await run({ base: undefined })).toMatchObject(cold);
    expect(existsSync(cache)).toBe(false);
    writeFileSync(cache, '');
    expect(await run()).toMatchObject({
      ...cold,
      logTail: expect.stringContaining('cannot be used'),
    });
  });

  const env = { PATH: process.env.PATH };

  it('skips the real npm, until a package that it read is changed', async () => {
    const dep = (word) => ({ 'vendor/dep/index.js': `console.log('${word}')` });
    const { run, change } = project({
      ...manifest('', { dependencies: { dep: 'file:vendor/dep' } }),
      'vendor/dep/package.json': '{"name":"dep","version":"1.0.0"}',
      ...dep('one'),
    });
    const job = {
      setup: 'npm install --offline --no-audit --no-package-lock --install-links',
      command: 'node node_modules/dep',
    };
    expect(await run({ ...job, commit: change({ 'src/b.js': '' }) }, { env })).toMatchObject({
      last: 'one',
      logTail: expect.stringContaining('Reused what'),
    });
    expect(await run({ ...job, commit: change(dep('two')) }, { env })).toMatchObject({
      last: 'two',
    });
  });

  it.runIf(spawnSync('python3', ['-c', 'import venv, ensurepip']).status === 0)(
    'moves a real Python environment',
    async () => {
      const job = {
        setup: 'python3 -m venv .venv',
        command: '.venv/bin/pip --version | grep -F "$PWD/.venv"',
      };
      expect(await project().run(job, { env })).toMatchObject({
        exitCode: 0,
        logTail: expect.stringContaining('Reused what'),
      });
    },
  );
});
