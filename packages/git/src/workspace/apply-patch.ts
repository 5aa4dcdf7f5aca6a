import { join } from 'node:path';
import {
  invalid,
  isKitError,
  isRefName,
  KitError,
  oneLine,
  plural,
  recode,
} from '@jules-kit/core/internal';
import { fetchInto, porcelain } from '../plumbing/porcelain.js';
import { isObjectId, withScratch } from '../plumbing/repository.js';
import type { Workspace } from './workspace.js';

export interface PatchToApply {
  patch: string;
  /** The commit that the patch was made against. Default: the current one. */
  baseCommit?: string | undefined;
  /** Where to fetch the base from, when the checkout lacks it. */
  remote?: string | undefined;
  /** The branch to make. */
  branch: string;
  message: string;
}

export interface AppliedPatch {
  branch: string;
  commit: string;
  /** Undefined in a repository that had no commit. */
  baseCommit?: string;
  /** The detached head that was left, when no branch or tag holds it. */
  leftBehind?: string;
}

const FALLBACK_IDENTITY = { 'user.name': 'Jules', 'user.email': 'jules@users.noreply.invalid' };

/** Git keeps branches like files, so `jules` and `jules/1` cannot both exist. */
async function refuseTakenName(workspace: Workspace, branch: string): Promise<void> {
  const names = await workspace.git(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']);
  const taken = names
    .split('\n')
    .find((name) => `${branch}/`.startsWith(`${name}/`) || name.startsWith(`${branch}/`));
  if (!taken) return;
  const clash = taken === branch ? '' : `, so git cannot make ${branch}`;
  throw new KitError('BRANCH_EXISTS', `The branch ${taken} exists already${clash}.`, {
    suggestion: 'Choose another name with --branch.',
  });
}

async function refuseUncommittedWork(workspace: Workspace): Promise<void> {
  const changed = await workspace.changedFiles();
  if (changed.length === 0) return;
  throw new KitError(
    'UNCOMMITTED_WORK',
    `The checkout has uncommitted changes in ${plural(changed.length, 'file')}: ${oneLine(changed.slice(0, 5).join(', '))}.`,
    { suggestion: 'Commit or stash them first.' },
  );
}

async function findBase(
  workspace: Workspace,
  { baseCommit, remote }: PatchToApply,
): Promise<string | undefined> {
  if (baseCommit === undefined) return workspace.commitOf('HEAD');
  if (!isObjectId(baseCommit)) throw invalid(`"${oneLine(baseCommit, 80)}" is not a commit id.`);
  if (await workspace.commitOf(baseCommit)) return baseCommit;
  const missing = `This checkout lacks the patch's base commit ${baseCommit.slice(0, 12)}. `;
  const suggestion = "Run this in a checkout of the session's repository, after git fetch.";
  if (!remote) throw new KitError('REF_NOT_FOUND', missing.trim(), { suggestion });
  try {
    await fetchInto({ cwd: workspace.root, signal: workspace.signal }, ['--', remote, baseCommit]);
  } catch (error) {
    if (isKitError(error, 'ABORTED')) throw error;
    throw recode(error, 'REF_NOT_FOUND', missing, { suggestion });
  }
  return baseCommit;
}

/** Works in an index of its own, so that a patch that fails leaves the checkout as it was. */
function patchedTree(
  workspace: Workspace,
  base: string | undefined,
  patch: string,
): Promise<string> {
  return withScratch(async (scratch) => {
    // The patch holds the repository's own bytes, so no setting may adjust it.
    const options = { env: { GIT_INDEX_FILE: join(scratch, 'index') }, userConfig: false };
    await workspace.git(['read-tree', base ?? '--empty'], options);
    try {
      const input = patch.endsWith('\n') ? patch : `${patch}\n`;
      await workspace.git(['apply', '--cached'], { ...options, input });
    } catch (error) {
      if (!isKitError(error, 'GIT_FAILED')) throw error;
      throw recode(error, 'PATCH_DOES_NOT_APPLY', 'The patch does not apply to its base. ');
    }
    return workspace.git(['write-tree'], options);
  });
}

/** The branch comes first: `git switch -c` changes the files even when it then cannot make it. */
async function switchToNew(workspace: Workspace, branch: string, commit: string): Promise<void> {
  const options = { cwd: workspace.root, signal: workspace.signal };
  await workspace.git(['branch', '--no-track', branch, commit]);
  try {
    // Git would overwrite an ignored file, such as a .env, without this flag.
    await porcelain('checkout', options, (git) =>
      git.checkout(['--no-overwrite-ignore', branch, '--']),
    );
  } catch (error) {
    // A post-checkout hook that fails sets the exit code of a switch that is done.
    if ((await workspace.currentBranch()) === branch) return;
    await porcelain('branch', options, (git) => git.deleteLocalBranch(branch, true));
    if (!isKitError(error) || !/would be overwritten|would lose untracked/.test(error.message))
      throw error;
    throw recode(error, 'UNCOMMITTED_WORK', 'The patch has files that exist here untracked. ', {
      suggestion: 'Move them away first.',
    });
  }
}

/** Commits a patch on a new branch at its base, and switches to it. Changes all or nothing. */
export async function applyPatchOnBranch(
  workspace: Workspace,
  request: PatchToApply,
): Promise<AppliedPatch> {
  const { branch, message, patch } = request;
  if (!isRefName(branch)) throw invalid(`"${oneLine(branch, 80)}" is not a valid branch name.`);
  await refuseTakenName(workspace, branch);
  await refuseUncommittedWork(workspace);
  const baseCommit = await findBase(workspace, request);
  const tree = await patchedTree(workspace, baseCommit, patch);
  const identity = await workspace.git(['var', 'GIT_COMMITTER_IDENT'], { allowExit: 'any' });
  const parents = baseCommit ? ['-p', baseCommit] : [];
  const commit = await workspace.git(['commit-tree', tree, ...parents], {
    input: `${message.trim()}\n`,
    config: identity ? {} : FALLBACK_IDENTITY,
  });
  const detached = (await workspace.currentBranch()) ? undefined : await workspace.commitOf('HEAD');
  await switchToNew(workspace, branch, commit);
  const leftBehind =
    detached && (await workspace.git(['rev-list', '-1', detached, '--not', '--all', '--']));
  return { branch, commit, baseCommit, leftBehind: leftBehind || undefined };
}
