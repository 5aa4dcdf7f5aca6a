import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { invalid, KitError, plural } from '@jules-kit/core/internal';
import { loadTasks } from '@jules-kit/dispatch';
import { gitVersion } from '@jules-kit/git/internal';
import type { Context } from '@jules-kit/terminal';
import { taskDefaults } from '../services.js';
import { defaultTaskFolder } from '../task-input.js';
import { findWorkspace } from '../workspace.js';
import { type Check, type Concern, check } from './check.js';

const OLDEST_NODE = 20;

export function programChecks({ signal }: Context): Promise<Check[]> {
  const node = async (): Promise<string> => {
    if (Number.parseInt(process.versions.node, 10) >= OLDEST_NODE)
      return `Node ${process.versions.node}.`;
    throw new KitError('UNSUPPORTED', `Node ${process.versions.node} is too old.`);
  };
  const npm = async (): Promise<string> => {
    // Through a shell, because npm is a script on Windows.
    const { stdout } = await promisify(exec)('npm --version', { signal, timeout: 20_000 });
    return `npm ${stdout.trim()}.`;
  };
  const gitFix = 'Install git 2.39 or later; conflict checks and landing need it.';
  const git = async (): Promise<string | Concern> => {
    const { version, supported } = await gitVersion(signal);
    return supported ? `git ${version}.` : { message: `git ${version} is too old.`, fix: gitFix };
  };
  return Promise.all([
    check('node_version', node, { fix: `Install Node ${OLDEST_NODE} or later.` }),
    check('npm', npm, { onError: 'warn', fix: 'Install npm if an MCP host starts this with npx.' }),
    check('git', git, { onError: 'warn', fix: gitFix }),
  ]);
}

export function unpushedCheck(context: Context): Promise<Check> {
  const probe = async (): Promise<string | Concern> => {
    const workspace = await findWorkspace(context);
    if (!workspace) return 'Not in a git checkout.';
    const work = await workspace.localWork((await workspace.remote())?.name);
    const { branch, remoteBranch, unpushedCommits, uncommittedFiles } = work;
    const unseen = [
      branch && !remoteBranch && `the unpushed branch ${branch}`,
      unpushedCommits > 0 && plural(unpushedCommits, 'unpushed commit'),
      uncommittedFiles > 0 && plural(uncommittedFiles, 'uncommitted file'),
    ].filter(Boolean);
    if (unseen.length > 0) {
      const message = `A session reads the remote, and will not see ${unseen.join(', ')}.`;
      return { message, fix: 'Commit and push whatever the tasks build on.' };
    }
    const { branch: start } = await taskDefaults(context);
    if (!start || !remoteBranch || start === remoteBranch) return 'Everything is pushed.';
    const message = `You are on ${branch}, but sessions start from ${start}.`;
    return { message, fix: `To build on this work, give --branch ${remoteBranch}.` };
  };
  return check('unpushed_work', probe, { onError: 'warn', fix: 'Check that "git status" works.' });
}

export function taskFileCheck(context: Context, given: string | undefined): Promise<Check> {
  const path = given ?? defaultTaskFolder(context);
  const probe = async (): Promise<string> => {
    if (!given && !existsSync(path)) return 'No tasks/ folder to check.';
    const { length } = await loadTasks(path);
    if (given && length === 0) throw invalid(`${path} holds no task.`);
    return `${plural(length, 'valid task')} in ${path}.`;
  };
  return check('task_file', probe, { fix: 'Give each task a title and a prompt.' });
}
