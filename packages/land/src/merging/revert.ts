import { digest, isKitError, KitError, unwrap } from '@jules-kit/core/internal';
import { type GitRepository, mergePair, type NamedCommit } from '@jules-kit/git/internal';
import { OpenPullHandler, type Pull } from '@jules-kit/pr';
import type { PlannedMerge } from '../land/records.js';
import { pullList } from '../land/text.js';
import { type MergeParts, signatureOf } from './batch.js';

/** The tree of `commit` without what the merges added, and with everybody else's work. */
async function without(
  git: GitRepository,
  commit: string,
  merges: PlannedMerge[],
): Promise<string> {
  const start = await git.treeOf(commit);
  let tree = start;
  for (const { number, before, after } of merges.toReversed()) {
    const message = `#${number}`;
    // As children of the tree after the merge, the two sides merge as in `git revert`.
    const parents = [await git.writeCommit({ tree: after, parents: [], message })];
    const ours = await git.writeCommit({ tree, parents, message });
    const theirs = await git.writeCommit({ tree: before, parents, message });
    const merge = await mergePair(git, ours, theirs);
    if (!merge.clean)
      throw new KitError('GIT_FAILED', `Later work clashes with a revert of ${message}.`);
    tree = merge.tree;
  }
  if (tree === start) throw new KitError('GIT_FAILED', 'Those merges are reverted already.');
  return tree;
}

/** Opens the pull request that takes back merges on `base`, or gives the open one. */
export async function openRevert(
  { github, host }: Pick<MergeParts, 'github' | 'host'>,
  base: NamedCommit,
  merges: PlannedMerge[],
): Promise<Pull> {
  const merged = pullList(merges.map(({ number }) => number));
  const title = `Revert ${merged}`.slice(0, 256);
  const body = `The tests passed with ${merged} only as part of a batch, and the rest of it could not be merged. They now fail on ${base.name}.`;
  const head = `jules-kit/revert-${digest(merges).slice(0, 12)}`;
  await host.branch(head).catch((error: unknown) => {
    if (!isKitError(error, 'BASE_NOT_FOUND')) throw error;
    return host.withClone(async (git) => {
      const commit = await git.writeCommit({
        tree: await without(git, base.commit, merges),
        parents: [base.commit],
        message: `${title}\n\n${body}`,
        signature: await signatureOf(github),
      });
      await git.advanceBranch(head, commit);
    });
  });
  const request = { repo: host.name, head, base: base.name, title, body };
  return unwrap(await new OpenPullHandler(github).execute(request, { signal: host.signal }));
}
