import { existsSync } from 'node:fs';
import { copyFile, mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isKitError, KitError, recode } from '@jules-kit/core/internal';
import { borrowObjects } from '../checkout/copy.js';
import type { CheckoutMaker } from '../checkout/checkout-maker.js';
import type { CheckoutRequest } from '../checkout/types.js';
import { isolated } from '../checkout/isolation.js';
import { gitFailure } from '../plumbing/failure.js';
import { type GitOptions, gitFields, gitText, runGit } from '../plumbing/run-git.js';
import { identityVariables } from './identity.js';
import { TrustedRepository } from './trusted-repository.js';
import type { AgentFolders, Identity, PreparedCheckout } from './types.js';

export interface PrepareRequest {
  folders: AgentFolders;
  /** Without one, the work starts from nothing. */
  source?: {
    checkouts: CheckoutMaker;
    access: CheckoutRequest['access'];
    url: string;
    base: string;
  };
  /** The branch to work on. */
  branch: string;
  /** Whether that branch is, or is to be, on the remote. The base must then be a branch too. */
  remoteBranch: boolean;
  /** What was last pushed to it. */
  pushed?: string | undefined;
  /** The work of earlier turns, from `saveWork`. */
  saved?: { head: string; pack: Buffer } | undefined;
  mergeBase: boolean;
  identity: Identity;
  signal?: AbortSignal;
}

interface Base {
  tip: string;
  objects: string;
  submodules: string[];
}

const EPOCH = { GIT_AUTHOR_DATE: '@0 +0000', GIT_COMMITTER_DATE: '@0 +0000' };
const INSTALL_FOLDERS = ['node_modules', '.venv'];

/** The same commit every time, so that saved work fits a new checkout. */
async function emptyBase({ folders, signal }: PrepareRequest): Promise<Base> {
  const nobody = identityVariables({ name: 'jules-kit', email: 'jules-kit@localhost' });
  const options = { ...isolated({ signal, env: { ...nobody, ...EPOCH } }), cwd: folders.checkout };
  await mkdir(folders.checkout);
  await runGit(['init', '--quiet', '--initial-branch=empty'], options);
  await runGit(['commit', '--quiet', '--allow-empty', '--message=Start'], options);
  const tip = await gitText(['rev-parse', 'HEAD'], options);
  return { tip, objects: await borrowObjects(folders.checkout, folders.readOnly), submodules: [] };
}

/** Submodules come from the base alone: an agent must not choose what is fetched for it. */
async function checkOutBase(request: PrepareRequest): Promise<Base> {
  const { source, folders, signal } = request;
  if (!source) return emptyBase(request);
  const submodules: string[] = [];
  const { commit, branch, objects } = await source.checkouts
    .make({
      source: { url: source.url, ref: source.base },
      folder: folders.checkout,
      readOnlyFolder: folders.readOnly,
      access: source.access,
      onSubmodule: (path) => submodules.push(path),
      signal,
    })
    .catch((error: unknown) => {
      if (!isKitError(error, 'REF_NOT_FOUND')) throw error;
      const suggestion = `${error.suggestion} An empty repository needs a first commit.`;
      throw recode(error, error.code, '', { suggestion });
    });
  if (request.remoteBranch && !branch) {
    throw new KitError('REF_NOT_FOUND', `${source.base} is not a branch.`, {
      suggestion: 'A pull request needs a branch to go into.',
    });
  }
  return { tip: commit, objects, submodules };
}

/** Installed dependencies are no part of a change, even where no `.gitignore` says so. */
async function excludeInstalls(checkout: string): Promise<void> {
  const absent = INSTALL_FOLDERS.filter((name) => !existsSync(join(checkout, name)));
  const info = join(checkout, '.git', 'info');
  await mkdir(info, { recursive: true });
  const patterns = [...absent.map((name) => `/${name}/`), '__pycache__/'];
  await writeFile(join(info, 'exclude'), `${patterns.join('\n')}\n`);
}

/** A merge that conflicts is left unfinished, and is the result. */
async function mergeIn(ref: string, options: GitOptions): Promise<PreparedCheckout['merge']> {
  const args = ['merge', '--quiet', '--no-edit', '--ff', ref];
  const { exitCode, stderr } = await runGit(args, { ...options, allowExit: [1] });
  if (exitCode === 0) return undefined;
  const conflicts = await gitFields(['diff', '--name-only', '--diff-filter=U', '-z'], options);
  if (conflicts.length === 0) throw gitFailure(args, stderr);
  return { commit: await gitText(['rev-parse', 'MERGE_HEAD'], options), conflicts };
}

/** The files with their conflicts, read through a copy of the index, which has to stay unmerged. */
async function treeWithConflicts(
  { checkout, trusted }: AgentFolders,
  conflicts: string[],
  options: GitOptions,
): Promise<string> {
  const index = join(trusted, 'conflicted-index');
  await copyFile(join(checkout, '.git', 'index'), index);
  const withCopy = { ...options, env: { ...options.env, GIT_INDEX_FILE: index } };
  const input = conflicts.map((path) => `${path}\0`).join('');
  await runGit(['update-index', '--add', '--remove', '-z', '--stdin'], { ...withCopy, input });
  return gitText(['write-tree'], withCopy);
}

/**
 * Makes a fresh checkout for an agent: the base, the saved work, what others pushed to the branch
 * and, if asked, a merge of the base. It stops at the first merge that conflicts.
 */
export async function prepareCheckout(
  request: PrepareRequest,
): Promise<{ checkout: PreparedCheckout; baseMerged: boolean }> {
  const { folders, source, branch, saved, pushed, signal } = request;
  const { tip: baseTip, objects, submodules } = await checkOutBase(request);
  // What is made here goes among the borrowed objects, where the trusted repository sees it too.
  const env = { ...identityVariables(request.identity), GIT_OBJECT_DIRECTORY: objects };
  const options = { ...isolated({ signal, env }), cwd: folders.checkout };
  const trusted = new TrustedRepository(folders.trusted, signal);
  const findRemoteTip = (): Promise<string> =>
    gitText(['rev-parse', '--quiet', '--verify', `refs/remotes/origin/${branch}`], {
      ...options,
      allowExit: [1],
    });
  const [remoteTip] = await Promise.all([
    request.remoteBranch ? findRemoteTip() : '',
    trusted.create(objects),
    excludeInstalls(folders.checkout),
    saved && runGit(['index-pack', '--stdin'], { ...options, input: saved.pack }),
  ]);

  // The branch is ours if it holds only our commits, as after a push whose reply was lost.
  if (remoteTip && !pushed && !(saved && (await trusted.contains(remoteTip, saved.head)))) {
    throw new KitError('BRANCH_EXISTS', `The branch ${branch} exists already.`, {
      suggestion: 'Start a session with another working branch, or with none.',
    });
  }
  // With nothing unpushed, the remote decides, even if someone has rewritten the branch.
  const first = (saved?.head === pushed && remoteTip) || saved?.head;
  await runGit(['switch', '--quiet', '--force-create', branch, ...(first ? [first] : [])], options);

  let merge: PreparedCheckout['merge'];
  if (remoteTip && first !== remoteTip) merge = await mergeIn(`origin/${branch}`, options);
  const baseMerged = request.mergeBase && !merge;
  if (baseMerged && first && source) merge = await mergeIn(`origin/${source.base}`, options);
  const [start = '', clean = ''] = (
    await gitText(['rev-parse', 'HEAD', 'HEAD^{tree}'], options)
  ).split('\n');
  const tree = merge ? await treeWithConflicts(folders, merge.conflicts, options) : clean;
  const checkout = { branch, baseTip, start, tree, merge, submodules, objects };
  return { checkout: { ...checkout, remoteTip: remoteTip || undefined }, baseMerged };
}
