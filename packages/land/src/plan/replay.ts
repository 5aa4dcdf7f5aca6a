import { type GitRepository, mergePair, readLog } from '@jules-kit/git/internal';
import type { MergeStep } from '@jules-kit/merge-conflict';

interface Tip {
  commit: string;
  tree: string;
}

async function squash(git: GitRepository, tip: Tip, head: string): Promise<string | undefined> {
  const { clean, tree } = await mergePair(git, tip.commit, head);
  return clean ? tree : undefined;
}

async function rebase(git: GitRepository, tip: Tip, head: string): Promise<string | undefined> {
  let { tree } = tip;
  const commits = await readLog(git, { revisions: [head, `^${tip.commit}`] });
  for (const { id, parents } of commits.toReversed()) {
    // A rebase drops merge commits, and with them the conflicts that they resolved.
    if (parents.length > 1) continue;
    // On the commit's own parent, the tree so far merges with it as in a cherry-pick.
    const merge = await mergePair(git, await git.writeCommit({ tree, parents, message: id }), id);
    if (!merge.clean) return undefined;
    tree = merge.tree;
  }
  return tree;
}

/** The first step at which squashing or rebasing gives another tree than the planned merge. */
export async function firstMismatch(
  git: GitRepository,
  base: Tip,
  order: readonly MergeStep[],
  method: 'squash' | 'rebase',
): Promise<MergeStep | undefined> {
  let tip = base;
  for (const step of order) {
    const tree = await { squash, rebase }[method](git, tip, step.head);
    if (tree !== step.tree) return step;
    const commit = await git.writeCommit({ tree, parents: [tip.commit], message: step.id });
    tip = { commit, tree };
  }
  return undefined;
}
