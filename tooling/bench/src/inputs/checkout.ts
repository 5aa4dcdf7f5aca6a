import { devNull } from 'node:os';
import type { Repository } from '@jules-kit/emulator';
import { execa } from 'execa';

export const GIT_IDENTITY = {
  GIT_AUTHOR_NAME: 'benchmark',
  GIT_AUTHOR_EMAIL: 'benchmark@example.com',
  GIT_COMMITTER_NAME: 'benchmark',
  GIT_COMMITTER_EMAIL: 'benchmark@example.com',
};

export async function git(cwd: string, ...args: string[]): Promise<string> {
  const env = { ...GIT_IDENTITY, GIT_CONFIG_GLOBAL: devNull };
  // 1 is how a merge says that it has stopped at conflicts.
  const { stdout, exitCode, message } = await execa('git', args, { cwd, env, reject: false });
  if (exitCode !== 0 && !(exitCode === 1 && args[0] === 'merge')) throw new Error(message);
  return stdout;
}

/** Makes `folder` a user's clone. */
export async function checkOut(repository: Repository, folder: string): Promise<void> {
  await git(folder, 'clone', '--quiet', repository.path, '.');
  await git(folder, 'remote', 'set-url', 'origin', repository.cloneUrl);
}
