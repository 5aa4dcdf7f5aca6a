import { formatBytes, isKitError, KitError } from '@jules-kit/core/internal';
import { takeSnapshot } from './snapshot.js';
import { TrustedRepository } from './trusted-repository.js';
import {
  type AgentFolders,
  type Confine,
  type Identity,
  type PreparedCheckout,
  WORK_LIMITS,
} from './types.js';

export interface SaveRequest {
  folders: AgentFolders;
  checkout: PreparedCheckout;
  confine: Confine;
  /** For what the agent left uncommitted. */
  message: string;
  identity: Identity;
  signal?: AbortSignal | undefined;
}

export interface SavedWork {
  /** It contains the commit that the checkout started from, whatever the agent did to history. */
  head: string;
  /** The newest commit of the base branch that `head` contains. */
  base: string;
  /** From `base` to `head`. */
  patch: string;
  /** What `prepareCheckout` needs to bring `head` back. */
  pack: Buffer;
  tree: string;
  /** The files that still conflict: they have markers, or nobody has touched or staged them. */
  unresolved: string[];
  /** The agent gave up the merge that it was to finish. */
  abandonedMerge: boolean;
  /** Submodules with changes, which `head` lacks. */
  dirtySubmodules: string[];
}

async function save(request: SaveRequest): Promise<SavedWork> {
  const { folders, checkout, message, identity, signal } = request;
  const { start, baseTip, merge } = checkout;
  const trusted = new TrustedRepository(folders.trusted, signal);
  const snapshot = await takeSnapshot({ ...request, folder: folders.checkout });
  const { tree, unmerged, dirtySubmodules } = snapshot;
  await trusted.importPack(snapshot.pack);

  const parents = await trusted.independent([start, ...snapshot.parents]);
  const [parent = start] = parents;
  const isMerge = parents.length > 1;
  const words = isMerge && merge ? 'Merge, and resolve the conflicts' : message;
  const isCommitted = !isMerge && tree === (await trusted.treeOf(parent));
  const head = isCommitted ? parent : await trusted.commit(tree, parents, words, identity);

  const base = (start !== baseTip && (await trusted.mergeBase(head, baseTip))) || baseTip;
  const [patch, pack, marked, untouched, isMerged] = await Promise.all([
    trusted.patch(base, head),
    trusted.exportPack(head, base),
    trusted.withMarkers(head, merge?.conflicts ?? []),
    trusted.unchanged(checkout.tree, tree, unmerged),
    !merge || trusted.contains(head, merge.commit),
  ]);
  const unresolved = [...new Set([...marked, ...untouched])];
  return { head, base, patch, pack, tree, unresolved, dirtySubmodules, abandonedMerge: !isMerged };
}

/** Turns a checkout that an agent has worked in into commits in the trusted repository. */
export function saveWork(request: SaveRequest): Promise<SavedWork> {
  return save(request).catch((error: unknown) => {
    if (!isKitError(error, 'TOO_LARGE')) throw error;
    const { patchBytes, packBytes } = WORK_LIMITS;
    throw new KitError(
      'TOO_LARGE',
      `The change is over the limit of ${formatBytes(patchBytes)} as a patch, or ${formatBytes(packBytes)} with its history.`,
      { suggestion: 'Tell the agent to remove or ignore its large and generated files.' },
    );
  });
}
