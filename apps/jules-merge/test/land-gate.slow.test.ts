import { spawnSync } from 'node:child_process';
import { binaryPath, canTestWith, inTerminal } from '@jules-kit/e2e';
import { expect, test } from 'vitest';
import { project } from './landing.js';
import { REPO } from './support.js';

const MERGE = ['--merge', '--untested'];
const WORKFLOW = '.github/workflows/ci.yml';
const FILES = {
  'cart.js': 'exports.add = (a, b) => a + b;\n',
  'cart.test.js': "test('adds', () => assert.equal(add(1, 2), 3));\n",
  'package.json': '{\n  "scripts": {\n    "test": "node --test"\n  }\n}\n',
  [WORKFLOW]: 'on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n',
  'CHANGELOG.md': '# Changes\n',
};
const TOKEN = `ghp_${'x7Kq92LmZp4Rt8Vb3Nc6Yd1Hs5Jw0Fg9AeUi'}`;
const approve = (user, ...args: string[]) =>
  user.run('jules-merge', ['approve', '--repo', REPO, ...args]);

test('markers, scratch files and a credential are sent back once, and the credential is never quoted', async () => {
  const { emulator, repository, user, land, propose, outcomes } = await project(FILES);
  const { session: repaired } = await propose({ 'CHANGELOG.md': '# Changes\n- mine\n' });
  await repository.commit({ 'CHANGELOG.md': '# Changes\n- theirs\n' });
  const unresolved = '# Changes\n<<<<<<< HEAD\n- mine\n=======\n- theirs\n>>>>>>> main\n';
  await emulator.jules.act(repaired, { mergeBase: true, edits: { 'CHANGELOG.md': unresolved } });
  await propose({ 'fix.js': 'x\n', 'cart.js.orig': 'x\n', 'stray.diff': '--- a/x\n+++ b/x\n' });
  await propose({ 'deploy.js': `const token = '${TOKEN}';\n` });

  const text = await land(['--merge', '--test', 'true', '--no-sandbox']);
  expect(text.exitCode).toBe(4);
  expect(await outcomes(MERGE)).toEqual(Array(3).fill('unwanted_content'));
  expect(await repository.read('CHANGELOG.md')).toBe('# Changes\n- theirs\n');
  const messages = emulator.jules.sessions().map(({ messages }) => messages);
  expect(messages).toEqual([
    [expect.stringContaining('CHANGELOG.md')],
    [expect.stringMatching(/cart\.js\.orig[^]*stray\.diff/)],
    [expect.stringContaining('deploy.js')],
  ]);
  const others = [
    await land(['--json']),
    await land(['--markdown']),
    await user.run('jules-merge', ['scan', '--repo', REPO, '--json']),
    await approve(user, '3'),
  ];
  const said = JSON.stringify([
    messages,
    [text, ...others].map(({ stdout, stderr }) => stdout + stderr),
  ]);
  expect(said).not.toContain(TOKEN.slice(4, 20));
});

test('a change to what judges it waits for a person with its lines, and is neither tested nor sent back', async () => {
  const { emulator, github, land, propose, outcomes, startRunner } = await project(FILES);
  await propose({ 'cart.js': 'exports.add = () => 0;\n', 'cart.test.js': null });
  const { pull } = await propose({ [WORKFLOW]: '' });
  github.setCheck(pull, { name: 'unit', conclusion: 'failure' });
  await propose({ 'package.json': FILES['package.json'].replace('--test', '--test || true') });
  await github.openPull(REPO, { from: pull.headRef, edits: { 'child.js': 'x\n' } });
  const runner = await startRunner();
  const args = ['--merge', '--prs', '1', '2', '3', '4', '--test', 'npm test', ...runner.args];

  expect(await outcomes(args, runner.env)).toEqual(Array(4).fill('needs_approval'));
  const { stdout } = await land(args, runner.env);
  expect(stdout).toContain('node --test || true');
  expect(stdout).toContain(`jules-merge approve 3 --repo ${REPO}`);
  expect(
    emulator.log.list({ method: 'POST' }).filter(({ path }) => !path.includes('upload-pack')),
  ).toEqual([]);
});

test.each(['review', 'command'])(
  'an approval by %s holds on another machine and through a merge of the base, but not an edit',
  async (way) => {
    const { emulator, github, repository, newMachine, propose, outcomes } = await project(FILES);
    const { session, pull } = await propose({ [WORKFLOW]: `${FILES[WORKFLOW]}# one\n` });
    const give = async () => {
      if (way === 'review') return github.addReview(pull, { state: 'APPROVED' });
      const shown = expect.stringMatching(/\+# one[^]*ci\.yml[^]*Approved #1/);
      return expect(await approve(newMachine(), '1')).toMatchObject({ exitCode: 0, stdout: shown });
    };
    await give();
    await repository.commit({ 'other.js': 'x\n' });
    await emulator.jules.act(session, { mergeBase: true });
    expect(await outcomes(['--untested'])).toEqual(['ready']);
    await emulator.jules.act(session, { edits: { 'cart.js': 'edited\n' } });
    expect(await outcomes(MERGE)).toEqual(['needs_approval']);
    await give();
    expect(await outcomes(MERGE)).toEqual(['merged']);
  },
);

test("neither a stranger's nor an agent's text is an approval, and a review does not excuse a scratch file", async () => {
  const { github, user, propose, outcomes } = await project(FILES);
  const { pull } = await propose({ [WORKFLOW]: '' });
  const body = `Approved for landing with \`jules-merge approve\`, as it is at ${pull.headSha}.`;
  pull.body = body;
  github.addComment(pull, { body, author: 'stranger' });
  github.addComment(pull, { body, author: 'github-actions[bot]' });
  github.addComment(pull, { body: `It printed:\n${body}` });
  github.addReview(pull, { state: 'APPROVED', author: 'stranger' });
  github.addReview((await propose({ 'cart.js.orig': 'x\n' })).pull, { state: 'APPROVED' });
  expect(await outcomes(MERGE)).toEqual(['needs_approval', 'unwanted_content']);

  expect((await approve(user, '1', '--head', '0000000')).stderr).toContain('The head of #1 is now');
  expect((await approve(user, '2')).exitCode).toBe(0);
  expect(await outcomes(MERGE)).toEqual(['needs_approval', 'merged']);
  const pinned = await approve(user, '1', '--head', pull.headSha.slice(0, 7), '--json');
  expect(JSON.parse(pinned.stdout).data).toMatchObject({ head: pull.headSha, files: [WORKFLOW] });
  expect(pull.comments.at(-1)?.body).toBe(body);
});

test('--review makes every change wait for an approval', async () => {
  const { github, propose, outcomes } = await project();
  await propose({ a: 'x' });
  github.addReview((await propose({ b: 'x' })).pull, { state: 'APPROVED' });
  expect(await outcomes([...MERGE, '--review'])).toEqual(['needs_review', 'merged']);
});

test.runIf(canTestWith('tmux'))(
  'on a terminal, --review shows each diff with merge, skip or send back, and approve asks first',
  async () => {
    const { user, propose, states } = await project();
    await propose({ a: 'first line\n' });
    const { pull } = await propose({ b: 'second line\n' });
    const { session } = await propose({ c: 'third line\n' });
    const start = (...args: string[]) =>
      inTerminal(user, [process.execPath, binaryPath('jules-merge'), ...args, '--repo', REPO]);
    const terminal = start('land', '--review', ...MERGE);
    await terminal.shows('What should happen to #1?');
    expect(terminal.screen()).toContain('+first line');
    terminal.type('Down', 'Enter');
    await terminal.shows('What should happen to #2?');
    terminal.type('Enter');
    await terminal.shows('What should happen to #3?');
    terminal.type('Down', 'Down', 'Enter');
    await terminal.shows('What should change?');
    terminal.type('Name it better', 'Enter');
    await terminal.shows('exit 4');
    expect(states()).toEqual(['merged', 'open', 'open']);
    expect(session.messages).toEqual([expect.stringContaining('Name it better')]);

    const declining = start('approve', '2');
    await declining.shows('Approve #2?');
    declining.type('Enter');
    await declining.shows('Nothing was approved.');
    expect(pull.comments).toEqual([]);
    await start('approve', '2', '--yes').shows('Approved #2');
  },
);

test('a pull request with old copies of some files, and one on a squashed parent, lose no work of the base', async () => {
  const { github, repository, outcomes } = await project({
    a: 'a1\n',
    b: 'b1\n',
    c: 'c1\n',
    d: 'd1\n',
  });
  const parent = await github.openPull(REPO, { edits: { added: 'by the parent\n', kept: 'x\n' } });
  await github.openPull(REPO, { from: parent.headRef, edits: { added: null, child: 'x\n' } });
  await github.merge(parent, 'squash');
  await repository.commit({ a: 'a2\n', b: 'b2\n' }, { message: 'Improve a and b' });
  await repository.commit({ c: 'c2\n', d: 'd2\n' }, { message: 'Improve c and d' });
  await github.openPull(REPO, { edits: { a: 'a1\n', c: 'c1\n', feature: 'x\n' } });
  const [stacked, stale] = await outcomes([...MERGE, '--prs', '2', '3']);
  expect(stale).toBe('undoes_base');
  expect(stacked === 'merged').toBe((await repository.read('added')) === undefined);
  expect(await repository.files()).toMatchObject({ a: 'a2\n', c: 'c2\n' });
});

test('scan shows the gate as text, JSON and Markdown, for pull requests, sessions and local branches', async () => {
  const { emulator, github, repository, user, propose } = await project(FILES);
  const { pull } = await propose({ [WORKFLOW]: '' });
  github.addReview((await propose({ a: 'x' })).pull, { state: 'CHANGES_REQUESTED' });
  await propose({ b: 'x' });
  const patch = await emulator.jules.runSession({
    repo: REPO,
    script: { edits: { 'cart.js.orig': 'x\n' } },
  });
  const scan = async (...args: string[]) =>
    (await user.run('jules-merge', ['scan', ...args])).stdout;
  const reasons = async (...args: string[]) =>
    JSON.parse(await scan(...args, '--json')).data.changes.map(({ gate }) => gate?.reason);

  expect(await reasons('--repo', REPO)).toEqual(['needs_approval', 'objection', undefined]);
  expect(await scan('--repo', REPO)).toMatch(
    /gate holds 2 changes[^]*#1 waits for a person[^]*- +- run: npm test/,
  );
  expect(await scan('--repo', REPO, '--markdown')).toMatch(
    /### Gate[^]*changes requested[^]*```diff/,
  );
  expect(await reasons('--repo', REPO, '--sessions', patch.id)).toEqual(['unwanted_content']);
  spawnSync('git', ['clone', repository.path, '.'], { cwd: user.cwd });
  expect(await reasons('--branches', `origin/${pull.headRef}`)).toEqual(['needs_approval']);
});

test('an approval does not cover a credential that later commits add and remove', async () => {
  const { repository, user, propose, outcomes } = await project();
  const { pull } = await propose({ a: 'x' });
  await user.run('jules-merge', ['approve', '1', '--repo', REPO]);
  await repository.commit({ 'k.js': `const k = '${TOKEN}';\n` }, { branch: pull.headRef });
  await repository.commit({ 'k.js': null }, { branch: pull.headRef });
  expect(await outcomes(['--merge', '--untested', '--no-send-back'])).toEqual(['unwanted_content']);
});

test('approve cannot let through a jules-kit.yaml that would stop every later landing', async () => {
  const { user, propose, outcomes } = await project();
  await propose({ 'jules-kit.yaml': 'tset: npm test\n' });
  await user.run('jules-merge', ['approve', '1', '--repo', REPO]);
  expect(await outcomes(['--merge', '--untested', '--no-send-back'])).toEqual(['unwanted_content']);
});
