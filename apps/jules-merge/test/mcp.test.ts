import { existsSync } from 'node:fs';
import { connectHost, newUser, testEmulator } from '@jules-kit/e2e';
import { expect, it } from 'vitest';

it('serves two tools without credentials, and writes the workflow once', async () => {
  const { client, call } = await connectHost(newUser(), 'jules-merge');
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'check_conflicts',
    'init_workflow',
  ]);
  const { data } = await call('init_workflow', { workflowName: 'clashes', baseBranch: 'develop' });
  expect([
    data.filePath.endsWith('clashes.yml'),
    existsSync(data.filePath),
    existsSync(data.checkerPath),
  ]).toEqual([true, true, true]);
  expect((await call('init_workflow', { workflowName: 'clashes' })).error.code).toBe(
    'FILE_ALREADY_EXISTS',
  );
  expect((await call('init_workflow', { workflowName: '../../out' })).success).toBe(false);
  expect((await call('check_conflicts', { repo: 'acme/shop' })).error.code).toBe('INVALID_INPUT');
  expect((await call('check_conflicts', { repo: 'acme/shop', sessionId: '1' })).error.code).toBe(
    'AUTH_MISSING',
  );
});

it("checks a session, and gives a large file's content in pages", async () => {
  const tail = Array.from({ length: 9000 }, (_, line) => `line ${line}\n`).join('');
  const emulator = await testEmulator({
    repositories: { 'acme/shop': { files: { 'big.txt': `old\n${tail}` } } },
  });
  const { id } = await emulator.jules.runSession({
    repo: 'acme/shop',
    script: { edits: { 'big.txt': `ours\n${tail}` } },
  });
  await emulator.repository('acme/shop').commit({ 'big.txt': `theirs\n${tail}` });
  const { call } = await connectHost(newUser(emulator.env), 'jules-merge');
  const args = { repo: 'acme/shop', sessionId: id };
  const { data, truncated } = await call('check_conflicts', args);
  expect(data).toMatchObject({
    status: 'conflict',
    conflicts: [{ filePath: 'big.txt', hunks: [{ theirs: { text: 'theirs\n' } }] }],
  });
  expect(data.conflicts[0].remoteShadowContent).toMatch(
    /^theirs\n[^]*\[cut: \d+ more characters\]$/,
  );
  const next = await call('check_conflicts', { ...args, cursor: truncated.cursor });
  expect(next.data.rest[0].path).toBe('data.conflicts.0.remoteShadowContent');
});

it('checks a commit of the checkout that it was started in', async () => {
  const emulator = await testEmulator({ repositories: { 'acme/shop': {} } });
  const repository = emulator.repository('acme/shop');
  const { pull } = await emulator.jules.runSession({
    repo: 'acme/shop',
    autoPr: true,
    script: { edits: { 'README.md': 'ours\n' } },
  });
  await repository.commit({ 'README.md': 'theirs\n' });
  const user = newUser(emulator.env);
  await repository.git(['clone', repository.path, user.cwd]);
  const { call } = await connectHost(user, 'jules-merge');
  const { data } = await call('check_conflicts', {
    repo: 'acme/shop',
    pullRequestNumber: '1',
    failingCommitSha: await repository.head(pull.headRef),
  });
  expect(data).toMatchObject({ status: 'conflict', affectedFiles: [{ filePath: 'README.md' }] });
});
