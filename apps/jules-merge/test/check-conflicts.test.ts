import { generateKeyPairSync } from 'node:crypto';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { REPO, setUp } from './support.js';

const CHECK = ['check-conflicts', '--repo', REPO];

test('a session exits 0 while it merges and 6 once it conflicts, with its whole result piped', async () => {
  const { run, session, repository, user } = await setUp();
  const start = await repository.head();
  const { id } = await session({ 'cart.js': 'mine\n' });
  const clean = await run([...CHECK, '--session', `sessions/${id}`]);
  expect(clean.exitCode).toBe(0);
  expect(JSON.parse(clean.stdout)).toMatchObject({
    success: true,
    data: { status: 'clean', conflicts: [] },
  });

  const large = 'a line that the base added\n'.repeat(16_000);
  await repository.commit({ 'cart.js': large });
  const clashing = await run([...CHECK, '--session', id]);
  expect(clashing.exitCode).toBe(6);
  expect(JSON.parse(clashing.stdout).data.conflicts).toMatchObject([
    { filePath: 'cart.js', remoteShadowContent: large, hunks: [{ theirs: { truncated: true } }] },
  ]);

  await repository.setBranch('old', start);
  expect((await run([...CHECK, '--session', id, '--base', 'old'])).exitCode).toBe(0);
  expect(readdirSync(user.cwd)).toEqual([]);
});

test('a GitHub App can check a private repository', async () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const githubApp = { appId: 1, installationId: 2, publicKey };
  const { run, session } = await setUp(undefined, { githubApp });
  const { id } = await session({ 'cart.js': 'mine\n' }, true);
  const env = {
    GITHUB_TOKEN: undefined,
    GITHUB_APP_ID: '1',
    GITHUB_APP_INSTALLATION_ID: '2',
    GITHUB_APP_PRIVATE_KEY_BASE64: btoa(
      String(privateKey.export({ type: 'pkcs1', format: 'pem' })),
    ),
  };
  const { exitCode, stdout } = await run([...CHECK, '--session', id], { env });
  expect(JSON.parse(stdout)).toMatchObject({ data: { change: { pullRequestNumber: 1 } } });
  expect(exitCode).toBe(0);
});

test('git mode needs no credentials, and --no-attributes reaches the merge', async () => {
  const { run, repository, cloneHere } = await setUp({
    NEWS: 'old\n',
    '.gitattributes': 'NEWS merge=union\n',
  });
  const sha = await repository.commit({ NEWS: 'mine\n' }, { branch: 'feature' });
  await repository.commit({ NEWS: 'theirs\n' });
  cloneHere();
  const args = [...CHECK, '--pr', '42', '--sha', sha];
  const env = { GITHUB_TOKEN: undefined, JULES_API_KEY: undefined };

  const clean = await run(args, { env });
  expect([clean.exitCode, JSON.parse(clean.stdout).data.affectedFiles]).toEqual([0, []]);
  const plain = await run([...args, '--no-attributes'], { env });
  expect(plain.exitCode).toBe(6);
  expect(JSON.parse(plain.stdout).data.taskDirective).toContain('PR #42');
});

test('each kind of failure has its exit code and a JSON error', async () => {
  const { run, session, emulator } = await setUp();
  const { id } = await session({ 'cart.js': 'mine\n' });
  const idle = emulator.jules.addSession({ repo: REPO, state: 'PLANNING' });
  const outcome = async (args: string[], env = {}) => {
    const { exitCode, stdout } = await run([...CHECK, ...args], { env });
    return [exitCode, JSON.parse(stdout).error.code];
  };
  expect(await outcome([])).toEqual([3, 'VALIDATION']);
  expect(await outcome(['--pr', '1'])).toEqual([3, 'VALIDATION']);
  expect(await outcome(['--session', id, '--pr', '1', '--sha', 'abc'])).toEqual([3, 'VALIDATION']);
  expect(await outcome(['--pr', '12abc', '--sha', 'abc'])).toEqual([3, 'INVALID_OPTION']);
  expect(await outcome(['--session', id], { JULES_API_KEY: undefined })).toEqual([
    2,
    'AUTH_MISSING',
  ]);
  expect(await outcome(['--session', id], { GITHUB_TOKEN: 'refused' })).toEqual([
    2,
    'GITHUB_API_ERROR',
  ]);
  expect(await outcome(['--session', idle.id])).toEqual([1, 'NO_PATCH']);
});

test('past JULES_MERGE_CACHE_MB, a clone that is not in use is removed', async () => {
  const { run, session, emulator, user } = await setUp();
  await run([...CHECK, '--session', (await session({ 'cart.js': 'mine\n' })).id]);
  const folder = join(user.home, 'cache', 'jules-kit', 'repositories');
  const [first = ''] = readdirSync(folder);
  utimesSync(join(folder, first), 1, 1);

  await emulator.addRepository('acme/other');
  const { id } = await emulator.jules.runSession({ repo: 'acme/other' });
  const env = { JULES_MERGE_CACHE_MB: '0' };
  await run(['check-conflicts', '--repo', 'acme/other', '--session', id], { env });
  expect(readdirSync(folder)).toEqual([expect.not.stringContaining(first)]);
});
