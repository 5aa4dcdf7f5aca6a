import { join } from 'node:path';
import { newUser, tempFolder } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import { REPO, setUp } from './support.js';

test('by default it scans the open Jules pull requests, and shows a matrix', async () => {
  const { run, session, emulator, repository } = await setUp({
    'cart.js': 'one\n',
    'tax.js': 'one\n',
  });
  await session({ 'cart.js': 'red\n' }, true, 'Red cart');
  await session({ 'cart.js': 'blue\n' }, true, 'Blue \u001b[2Jcart');
  await session({ 'tax.js': 'mine\n' }, true, 'Tax');
  await session({ 'new.js': 'new\n' }, true, 'New');
  await emulator.github.openPull(REPO, { title: 'By a person' });
  const tip = await repository.commit({ 'tax.js': 'theirs\n' });

  const { exitCode, stdout } = await run(['scan', '--repo', REPO]);
  expect(stdout).toBe(String.raw`2 of 4 changes can land on main (${tip.slice(0, 7)}).

ORDER  CHANGE  TITLE      VERDICT
1      #1      Red cart   merges cleanly
2      #4      New        merges cleanly
-      #2      Blue cart  clashes with #1 in cart.js
-      #3      Tax        conflicts with main in tax.js

       base  A  B  C
A  #1  ·     \  x  ·
B  #2  ·     x  \  ·
C  #3  x     ·  ·  \
x: clash. o: clash in one order only.

#1 and #2 clash in cart.js
`);
  expect(exitCode).toBe(6);

  const markdown = await run(['scan', '--repo', REPO, '--prs', '3', '5', '--markdown']);
  expect(markdown.stdout).toContain('| By a person | merges cleanly |');
  expect(markdown.stdout).toContain('<<<<<<< #3 (line 1)\nmine\n');
});

test('a session that cannot be judged exits 4, and clean ones 0', async () => {
  const { run, session, emulator } = await setUp();
  const { id } = await session({ 'cart.js': 'mine\n' });
  const idle = emulator.jules.addSession({ repo: REPO, state: 'PLANNING' });
  const scan = ['scan', '--repo', REPO, '--json', '--sessions', id];
  expect((await run(scan)).exitCode).toBe(0);
  const { exitCode, stdout } = await run([...scan, idle.id]);
  expect(exitCode).toBe(4);
  expect(JSON.parse(stdout).data.changes[1]).toMatchObject({ error: { code: 'NO_PATCH' } });
});

test('local branches are scanned offline, against any base', async () => {
  const { run, repository, emulator } = await setUp();
  await repository.commit({ 'cart.js': 'two\n' }, { branch: 'develop', message: 'Count to two' });
  await repository.commit({ 'cart.js': 'one\n' }, { branch: 'stale', from: 'develop' });
  const scan = (...flags: string[]) =>
    run(['scan', '--base', 'develop', '--branches', 'stale', ...flags], { cwd: repository.path });

  const held = await scan();
  expect(held.stdout).toMatch(/undoes 1 commit of develop: \w{7} Count to two/);
  expect(held.exitCode).toBe(6);
  expect((await scan('--allow-undo')).exitCode).toBe(0);
  expect(await scan('typo')).toMatchObject({
    exitCode: 3,
    stderr: expect.stringContaining('typo'),
  });
  expect((await scan('--prs', '1')).exitCode).toBe(3);
  expect((await scan('--json', '--markdown')).exitCode).toBe(3);
  expect(emulator.log.list()).toEqual([]);
  expect((await run(['scan'])).stderr).toContain('--repo');
});

test('the table fits a terminal, and what it cuts is given whole below', async () => {
  const path = 'packages/web/src/components/checkout/Summary.tsx';
  const { repository } = await setUp();
  const message = 'Round the totals of the checkout once, and not for every line';
  await repository.commit({ [path]: 'mine\n' }, { branch: 'pr', from: 'main', message });
  await repository.commit({ [path]: 'theirs\n' });
  const terminal = tempFolder({
    'tty.cjs': 'Object.assign(process.stdout, { isTTY: true, columns: 80 });',
  });
  const NODE_OPTIONS = `--require ${JSON.stringify(join(terminal, 'tty.cjs'))}`;
  const { stdout } = await newUser({ NODE_OPTIONS, NO_COLOR: '1' }).run(
    'jules-merge',
    ['scan', '--branches', 'pr'],
    { cwd: repository.path },
  );
  expect(stdout).toContain(`pr conflicts with main in ${path}\n`);
  expect(stdout.split('\n').filter((line) => line.length > 80)).toEqual([]);
});
