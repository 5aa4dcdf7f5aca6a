import { join } from 'node:path';
import { invalid, isKitError, isRefName, KitError, oneLine, plural, recode } from '@jules-kit/core';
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
}

const STAND_IN_IDENTITY = { 'user.name': 'Jules', 'user.email': 'jules@users.noreply.invalid' };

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
    await workspace.git(['fetch', '--quiet', '--no-tags', '--', remote, baseCommit]);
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

/** Commits a patch on a new branch at its base, and switches to it. Changes all or nothing. */
export async function applyPatchOnBranch(
  workspace: Workspace,
  request: PatchToApply,
): Promise<AppliedPatch> {
  const { branch, message, patch } = request;
  if (!isRefName(branch)) throw invalid(`"${oneLine(branch, 80)}" is not a valid branch name.`);
  if (await workspace.commitOf(`refs/heads/${branch}`)) {
    throw new KitError('BRANCH_EXISTS', `The branch ${branch} exists already.`, {
      suggestion: 'Switch to it, or choose another name.',
    });
  }
  await refuseUncommittedWork(workspace);
  const baseCommit = await findBase(workspace, request);
  const tree = await patchedTree(workspace, baseCommit, patch);
  const identity = await workspace.git(['var', 'GIT_COMMITTER_IDENT'], { allowExit: 'any' });
  const parents = baseCommit ? ['-p', baseCommit] : [];
  const commit = await workspace.git(['commit-tree', tree, ...parents], {
    input: `${message.trim()}\n`,
    config: identity ? {} : STAND_IN_IDENTITY,
  });
  try {
    // Git would overwrite an ignored file, such as a .env, without this flag.
    await workspace.git(['switch', '--quiet', '--no-overwrite-ignore', '-c', branch, commit]);
  } catch (error) {
    if (!isKitError(error) || !error.message.includes('would be overwritten')) throw error;
    throw recode(error, 'UNCOMMITTED_WORK', 'The patch has files that exist here untracked. ', {
      suggestion: 'Move them away first.',
    });
  }
  return { branch, commit, baseCommit };
}
