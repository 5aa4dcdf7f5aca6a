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

type Change = Pick<MergeStep, 'id' | 'head'>;
type Merged = Pick<MergeStep, 'commit' | 'tree'>;

const MAX_REMEMBERED = 10_000;

/** A landing merges one sequence several times, and each step would start two git processes. */
const remembered = new Map<string, Merged>();

const keyOf = (git: GitRepository, onto: string, { id, head }: Change): string =>
  [git.path, git.attributes, onto, id, head].join('\0');

/** Merges changes onto a commit one after another, in memory. The same input gives the same ids. */
export async function mergeInOrder(
  git: GitRepository,
  base: string,
  changes: readonly Change[],
): Promise<MergedSequence> {
  const steps = await rememberedSteps(git, base, changes);
  const last = steps.at(-1) ?? { commit: base, tree: await git.treeOf(base) };
  const result: MergedSequence = { steps, skipped: [], commit: last.commit, tree: last.tree };
  for (const { id, head } of changes.slice(steps.length)) {
    const { clean, tree } = await mergePair(git, result.commit, head);
    if (!clean || tree === result.tree) {
      result.skipped.push({ id, head, reason: clean ? 'included' : 'clashes' });
      continue;
    }
    const parents = [result.commit, head];
    const commit = await git.writeCommit({ tree, parents, message: `Trial merge of ${id}` });
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    remembered.set(keyOf(git, result.commit, { id, head }), { commit, tree });
    result.steps.push({ id, head, commit, tree });
    result.commit = commit;
    result.tree = tree;
  }
  return result;
}

/** The first steps, as far as this process has merged them before. */
async function rememberedSteps(
  git: GitRepository,
  base: string,
  changes: readonly Change[],
): Promise<MergeStep[]> {
  const steps: MergeStep[] = [];
  for (const { id, head } of changes) {
    const merged = remembered.get(keyOf(git, steps.at(-1)?.commit ?? base, { id, head }));
    if (!merged) break;
    steps.push({ id, head, ...merged });
  }
  // The clone may have been evicted or pruned since.
  const found = await git.inspect(steps.flatMap(({ commit, tree }) => [commit, tree]));
  return found.every(Boolean) ? steps : [];
}
