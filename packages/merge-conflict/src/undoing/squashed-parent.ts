import {
  diffCommits,
  type GitRepository,
  type LoggedCommit,
  mergePair,
  mergePairs,
} from '@jules-kit/git/internal';
import { summarizeCommit, type Touch, touchesByPath } from '../conflicts/causes.js';
import { pathsOf } from '../conflicts/judge.js';
import type { UndoneCommit } from '../scan/types.js';
import { zip } from '../zip.js';
import type { UndoSubject } from './suspects.js';

/** Pairs of a change's commit and a commit of the base that are tried as parent and squash. */
const MAX_TRIALS = 200;

const plainCommits = ({ commits }: UndoSubject): LoggedCommit[] =>
  [...commits.values()].filter(({ parents }) => parents.length === 1);

/**
 * Whether the base got this edit from the change's own commits, so that the change may revert it.
 */
export function isOwnWork(subject: UndoSubject, { file }: Touch): boolean {
  const own = plainCommits(subject).flatMap(({ files }) =>
    files.filter(({ path }) => path === file.path),
  );
  return own.some(
    ({ before, after }) => before?.id === file.before?.id && after?.id === file.after?.id,
  );
}

/**
 * A squash hides from git that the base has a branch's first commits. If a later commit took back
 * some of their work, git sees no edit there, and keeps the base's version without a conflict.
 * `since` holds the base's commits after the merge base, newest first.
 */
export async function lostToSquash(
  git: GitRepository,
  base: string,
  subject: UndoSubject,
  since: LoggedCommit[],
): Promise<UndoneCommit[]> {
  const { head, mergeBase, landed } = subject;
  const own = plainCommits(subject);
  const reworked = new Set(
    [...touchesByPath(own)].flatMap(([path, touches]) => (touches.length > 1 ? [path] : [])),
  );
  const squashes = since.filter(({ files }) => files.some(({ path }) => reworked.has(path)));
  if (!subject.merge.clean || squashes.length === 0) return [];

  const earlier = [...subject.commits.keys()].filter((id) => id !== head).slice(0, MAX_TRIALS);
  const diffs = await diffCommits(
    git,
    earlier.map((id) => [mergeBase, id]),
  );
  const changed = new Set(since.flatMap(({ files }) => files.map(({ path }) => path)));
  const trials = zip(earlier, diffs)
    .filter(([, diff]) => diff.files.length > 0 && pathsOf(diff).every((path) => changed.has(path)))
    .flatMap(([parent]) =>
      squashes
        .map((squash) => ({ parent, squash, holder: squash.id }))
        .concat(
          // A parent that was rebased is whole only in a later commit.
          squashes.slice(0, 1).map((squash) => ({ parent, squash, holder: base })),
        ),
    )
    .slice(0, MAX_TRIALS);
  const merges = await mergePairs(
    git,
    trials.map(({ holder, parent }) => [holder, parent]),
  );
  const trees = await git.inspect(trials.map(({ holder }) => `${holder}^{tree}`));
  const found = trials.find((_, at) => merges[at]?.clean && merges[at].tree === trees[at]?.id);
  if (!found) return [];

  // What the merge would give if git knew that the base has the parent.
  const tree = await git.treeOf(base);
  const informed = await git.writeCommit({
    tree,
    parents: [base, found.parent],
    message: 'Trial merge',
  });
  const intended = await mergePair(git, informed, head);
  const result = await git.writeCommit({
    tree: intended.tree,
    parents: [],
    message: 'Trial merge',
  });
  const files = (await diffCommits(git, [[landed, result]])).flatMap(pathsOf);
  return files.length > 0
    ? [{ ...summarizeCommit(found.squash), files, squashedParent: true }]
    : [];
}
