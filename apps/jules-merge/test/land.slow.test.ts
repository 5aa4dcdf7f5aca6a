import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { canTestWith, tempFolder } from '@jules-kit/e2e';
import type { Edits } from '@jules-kit/emulator';
import { expect, test } from 'vitest';
import { project } from './landing.js';

const NOT_BOTH = 'if [ -f up ] && [ -f down ]; then echo "up meets down"; exit 3; fi';

async function shop(...changes: Edits[]) {
  const world = await project();
  const sessions = [];
  for (const edits of changes) sessions.push((await world.propose(edits)).session);
  return { ...world, sessions };
}

test('it says what would land, and with --merge lands it and sends the rest back', async () => {
  const { sessions, land, states } = await shop(
    { up: 'x' },
    { down: 'x' },
    { price: '2\n' },
    { price: '3\n' },
  );
  const testing = ['--test', NOT_BOTH, '--no-sandbox'];
  const preview = await land(testing);
  expect(preview.exitCode).toBe(4);
  expect(preview.stdout).toContain(
    '#2 passes the tests alone, but fails together with #1\n  | up meets down\n',
  );
  expect(preview.stdout).toContain('#4 clashes with #3 in price');
  expect(preview.stdout).toContain('2 of 4 pull requests would land on main. Nothing was changed.');
  expect(states()).toEqual(['open', 'open', 'open', 'open']);

  const merged = await land([...testing, '--merge', '--json']);
  expect(merged.exitCode).toBe(4);
  expect(JSON.parse(merged.stdout).data).toMatchObject({
    status: 'partial',
    tested: true,
    testRuns: 0,
  });
  expect(states()).toEqual(['merged', 'open', 'merged', 'open']);
  expect(sessions.map(({ messages }) => messages.length)).toEqual([0, 1, 0, 1]);
  expect(sessions[1]?.messages[0]).toContain('up meets down\n(exit code 3)');
});

test('--prs, --method, --no-send-back and --markdown each have their effect', async () => {
  const { repository, sessions, land, states } = await shop(
    { price: '2\n' },
    { price: '3\n' },
    { a: 'x' },
  );
  const squashed = await land([
    '--prs',
    '1',
    '--untested',
    '--merge',
    '--method',
    'squash',
    '--markdown',
  ]);
  expect(squashed).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('| Change price | merged |'),
  });
  expect(await repository.git(['log', '-1', '--format=%s', 'main'])).toBe('Change price (#1)');
  expect((await land(['--merge', '--untested', '--no-send-back'])).exitCode).toBe(4);
  expect(states()).toEqual(['merged', 'open', 'merged']);
  expect(sessions[1]?.messages).toEqual([]);
});

test('--allow-undo lets a change land that takes back a commit of the base', async () => {
  const { emulator, repository, sessions, land } = await shop({ a: 'x' });
  await repository.commit({ price: '2\n' });
  await emulator.jules.act(sessions[0] ?? '', { mergeBase: true, stale: true });
  expect((await land([])).stdout).toContain('#1 undoes 1 commit of main');
  expect((await land(['--allow-undo', '--untested'])).exitCode).toBe(0);
});

test('--allow-repo lets the tests have a private submodule', async () => {
  const { emulator, repository, land } = await shop({ a: 'x' });
  const library = await emulator.addRepository('acme/lib', { files: { code: 'x' }, private: true });
  await repository.commit({
    '.gitmodules': '[submodule "lib"]\n\tpath = lib\n\turl = ../lib.git\n',
    lib: { content: await library.head(), mode: '160000' },
  });
  const args = ['--no-sandbox', '--test', 'test -f lib/code'];
  expect((await land(args)).stderr).toContain('The tests could not be started');
  expect((await land([...args, '--allow-repo', library.htmlUrl])).exitCode).toBe(0);
});

test('--explain names a failing pair among many, and --retest forgets results', async () => {
  const others = Array.from({ length: 8 }, (_, index) => ({ [`file${index}`]: 'x' }));
  const { land } = await shop({ up: 'x' }, ...others, { down: 'x' });
  const report = async (...args: string[]) => {
    const testing = ['--test', '! { [ -f up ] && [ -f down ]; }', '--no-sandbox', '--json'];
    return JSON.parse((await land([...testing, ...args])).stdout).data;
  };
  expect((await report()).pulls.at(-1).hold.with.length).toBeGreaterThan(1);
  expect((await report('--explain')).pulls.at(-1).hold.with).toEqual([1]);
  expect((await report('--retest')).testRuns).toBe(8);
});

test('a command that fails on the base exits 1 with its log, and blames nobody', async () => {
  const { sessions, land } = await shop({ a: 'x' });
  const result = await land([
    '--merge',
    '--no-sandbox',
    '--test',
    'sleep 60',
    '--test-timeout',
    '0.5',
  ]);
  expect(result.exitCode).toBe(1);
  expect(result.stderr).toMatch(/no pull request is blamed[^]*timed out/);
  expect(sessions[0]?.messages).toEqual([]);
});

test('a variable that is passed to the tests never reaches a session, and keys never reach the tests', async () => {
  const { emulator, sessions, land } = await shop({ bug: 'x' });
  const command =
    'if [ -f bug ]; then echo "got $DB_LOGIN and [$GITHUB_TOKEN$JULES_API_KEY]"; false; fi';
  const args = ['--merge', '--no-sandbox', '--test', command, '--env', 'DB_LOGIN'];
  const { stdout, stderr } = await land(args, { DB_LOGIN: 'swordfish' });
  expect(sessions[0]?.messages[0]).toContain('got [REDACTED] and []');
  expect(stdout + stderr).not.toMatch(new RegExp(`swordfish|${emulator.env.GITHUB_TOKEN}`));
});

test.runIf(canTestWith('bwrap'))(
  'tests run in the sandbox, and see only what is mounted',
  async () => {
    const { land } = await shop({ a: 'x' });
    const fixtures = tempFolder({ data: 'x' });
    const args = ['--test', `test -f ${join(fixtures, 'data')}`];
    expect((await land(args)).exitCode).toBe(1);
    expect((await land([...args, '--mount', fixtures])).exitCode).toBe(0);
  },
);

test.runIf(canTestWith('bwrap'))(
  'tests reach a local port only when it is allowed, and each choice has its own results',
  async () => {
    const { land, emulator } = await shop({ a: 'x' });
    const { host, hostname, port } = new URL(emulator.url);
    const args = ['--test', `: < /dev/tcp/${hostname}/${port}`];
    expect((await land([...args, '--allow-host', host])).exitCode).toBe(0);
    expect(await land(args)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/The sandbox .*--allow-host/),
    });
    expect((await land(args, { JULES_ALLOW_HOSTS: host })).exitCode).toBe(0);
  },
);

test('without bubblewrap, a test command is refused before any request', async () => {
  const { emulator, land } = await shop();
  const { exitCode, stderr } = await land(['--test', 'true'], { PATH: tempFolder() });
  expect([exitCode, emulator.log.list()]).toEqual([3, []]);
  expect(stderr).toContain('--no-sandbox');
});

test.each([
  [['--runner', 'http://127.0.0.1:1'], 3],
  [['--runner', 'http://127.0.0.1:1', '--test', 'true'], 2],
  [['--runner', 'http://127.0.0.1:1', '--test', 'true', '--no-sandbox'], 3],
  [['--runner', 'http://127.0.0.1:1', '--test', 'true', '--allow-host', 'db'], 3],
  [['--test', ' '], 3],
  [['--test-jobs', '0'], 3],
  [['--json', '--markdown'], 3],
  [['--base', 'nowhere'], 1],
  [[], 0],
])('%j exits with %i', async (args, exitCode) => {
  expect((await (await shop()).land(args)).exitCode).toBe(exitCode);
});

async function withRunner(...changes: Edits[]) {
  const world = await shop(...changes);
  const { args, env } = await world.startRunner();
  const landThere = (command: string, password = env.JULES_ENDPOINT_PASSWORD) =>
    world.land([...args, '--test', command], { JULES_ENDPOINT_PASSWORD: password });
  const temporary = async () =>
    [...(await world.repository.branches()).keys()].filter((name) => name.startsWith('jules-kit/'));
  return { ...world, landThere, temporary };
}

test('a remote runner finds the culprit, and its branch is removed even when the login is refused', async () => {
  const { landThere, temporary } = await withRunner({ up: 'x' }, { down: 'x' });
  expect((await landThere(NOT_BOTH, 'wrong-password')).exitCode).toBe(2);
  expect(await temporary()).toEqual([]);
  expect((await landThere(NOT_BOTH)).stdout).toContain('fails together with #1\n  | up meets down');
  expect(await temporary()).toEqual([]);
});

test.each(['SIGINT', 'SIGKILL'] as const)(
  'after %s the temporary branch does not outlast the next landing',
  async (signal) => {
    const { landThere, temporary } = await withRunner({ a: 'x' });
    const mark = join(tempFolder(), 'started');
    const command = `[ -f ${mark} ] || { echo > ${mark}; sleep 100; }`;
    const first = landThere(command);
    await expect.poll(() => existsSync(mark), { timeout: 60_000 }).toBe(true);
    first.kill(signal);
    await first;
    expect(await temporary()).toHaveLength(signal === 'SIGINT' ? 0 : 1);
    expect((await landThere(command)).exitCode).toBe(0);
    expect(await temporary()).toEqual([]);
  },
);

test('--test-jobs spreads runs over several runners, each on a branch of its own', async () => {
  const changes = ['up', 'a', 'b', 'c', 'd', 'down'].map((name) => ({ [name]: 'x' }));
  const { emulator, repository, startRunner, outcomes } = await shop(...changes);
  const first = await startRunner();
  const second = await startRunner(first.login);
  const branches = new Set<string>();
  emulator.onRequest(async () => {
    for (const name of (await repository.branches()).keys())
      if (name.startsWith('jules-kit/')) branches.add(name);
  });
  const args = [...first.args, ...second.args, '--test', NOT_BOTH];
  const expected = [...Array(5).fill('ready'), 'tests_fail'];
  expect(await outcomes([...args, '--test-jobs', '1'], first.env)).toEqual(expected);
  expect([branches.size, second.runs()]).toEqual([1, 0]);
  expect(await outcomes([...args, '--retest'], first.env)).toEqual(expected);
  expect([branches.size, second.runs() > 0]).toEqual([2, true]);
  expect([...(await repository.branches()).keys()].join()).not.toContain('jules-kit/');
});
