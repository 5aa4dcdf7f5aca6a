import { tempFolder, writeFiles } from '@jules-kit/e2e';
import { gitText, gitVersion, Workspace } from '@jules-kit/git/internal';
import { expect, test } from 'vitest';

async function newWorkspace() {
  const cwd = tempFolder({ 'src/a b.js': 'a\n', '.gitignore': 'out\n', out: 'built\n' });
  const git = (...args: string[]) =>
    gitText(args, { cwd, config: { 'user.name': 'Test', 'user.email': 'test@example.test' } });
  await git('init', '--initial-branch=main');
  await git('add', '.');
  await git('commit', '-m', 'First');
  return { cwd, git, workspace: await Workspace.open(`${cwd}/src`) };
}

test('there is no workspace outside a checkout', async () => {
  expect(await Workspace.find(tempFolder())).toBeUndefined();
  expect(await gitVersion()).toEqual({
    version: expect.stringMatching(/^\d+\.\d+/),
    supported: true,
  });
});

test("the remote is the branch's own, else origin, and never a folder", async () => {
  const { git, workspace } = await newWorkspace();
  await git('remote', 'add', 'backup', 'mirrors/shop');
  expect(await workspace.remote()).toBeUndefined();
  await git('remote', 'add', 'upstream', 'git@github.com:acme/shop.git');
  await git('config', 'url.https://github.com/.insteadOf', 'hub:');
  await git('remote', 'add', 'origin', 'hub:fork/shop');
  expect(await workspace.remote()).toEqual({
    name: 'origin',
    repository: { owner: 'fork', repo: 'shop' },
  });
  await git('config', 'branch.main.remote', 'upstream');
  expect((await workspace.remote())?.repository.owner).toBe('acme');
});

test('local work is what the remote lacks', async () => {
  const { cwd, git, workspace } = await newWorkspace();
  expect(await workspace.trackedFiles()).toEqual(['.gitignore', 'src/a b.js']);
  expect(await workspace.localWork()).toEqual({
    branch: 'main',
    unpushedCommits: 1,
    uncommittedFiles: 0,
  });
  await git('update-ref', 'refs/remotes/origin/main', 'HEAD');
  expect(await workspace.localWork()).toMatchObject({ remoteBranch: 'main', unpushedCommits: 0 });
  await git('switch', '--detach');
  await git('commit', '--allow-empty', '-m', 'Second');
  writeFiles(cwd, { 'new.js': '', 'src/a b.js': 'b\n' });
  expect(await workspace.localWork()).toEqual({ unpushedCommits: 1, uncommittedFiles: 2 });
});
