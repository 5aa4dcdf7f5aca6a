import { type GitRepository, mergePair } from '@jules-kit/git/internal';
import type { MergeStep } from './types.js';

export interface MergedSequence {
  steps: MergeStep[];
  /** Left out, because they conflict with what came before, or add nothing to it. */
  skipped: { id: string; head: string; reason: 'clashes' | 'included' }[];
  /** The base with every step merged. */
  commit: string;
  tree: string;
}

/** Merges changes onto a commit one after another, in memory. The same input gives the same ids. */
export async function mergeInOrder(
  git: GitRepository,
  base: string,
  changes: readonly { id: string; head: string }[],
): Promise<MergedSequence> {
  const result: MergedSequence = {
    steps: [],
    skipped: [],
    commit: base,
    tree: await git.treeOf(base),
  };
  for (const { id, head } of changes) {
    const { clean, tree } = await mergePair(git, result.commit, head);
    if (!clean || tree === result.tree) {
      result.skipped.push({ id, head, reason: clean ? 'included' : 'clashes' });
      continue;
    }
    const parents = [result.commit, head];
    const commit = await git.writeCommit({ tree, parents, message: `Trial merge of ${id}` });
    result.steps.push({ id, head, commit, tree });
    result.commit = commit;
    result.tree = tree;
  }
  return result;
}
