import { KitError } from '@jules-kit/core';
import {
  blobIds,
  diffCommits,
  type GitRepository,
  type MergeOutcome,
  mergePairs,
  readLog,
  type TreeDiff,
} from '@jules-kit/git/internal';
import { zip } from '../zip.js';
import { findCauses, type Suspects, touchFinder } from './causes.js';
import { type Clash, clashesOf } from './clashes.js';
import { examine } from './examine.js';
import type { Conflict } from './types.js';

/** A commit, and where it left the base. */
export interface Fork {
  head: string;
  mergeBase: string;
}

export interface Judgement extends Fork {
  merge: MergeOutcome;
  /** What the change did since the merge base. */
  own: TreeDiff;
  /** What the base did since the merge base. */
  upstream: TreeDiff;
  conflicts: Conflict[];
  /** Changed on both sides, and merged by git. */
  overlappingFiles: string[];
}

type Merged = Omit<Judgement, 'conflicts' | 'overlappingFiles'>;

export function unrelatedHistories(head: string): KitError {
  return new KitError(
    'UNRELATED_HISTORIES',
    `Commit ${head.slice(0, 12)} shares no history with the base, so git cannot merge them.`,
    { suggestion: 'Check the repository and the base branch.' },
  );
}

export function withoutContent(conflict: Conflict): Omit<Conflict, 'remoteShadowContent'> {
  const { remoteShadowContent: _content, ...rest } = conflict;
  return rest;
}

export const pathsOf = ({ files }: TreeDiff): string[] => files.map(({ path }) => path);

/** The blobs of the files that two or more of the diffs change: what merging them will read. */
export function sharedBlobs(diffs: readonly TreeDiff[]): string[] {
  const counts = new Map<string, number>();
  for (const path of diffs.flatMap(pathsOf)) counts.set(path, (counts.get(path) ?? 0) + 1);
  return diffs
    .flatMap(({ files }) => files)
    .filter(({ path }) => counts.get(path) !== 1)
    .flatMap(({ before, after }) => blobIds([before, after]));
}

async function mergeAll(git: GitRepository, base: string, forks: Fork[]): Promise<Merged[]> {
  const mergeBases = [...new Set(forks.map(({ mergeBase }) => mergeBase))];
  const diffs = await diffCommits(git, [
    ...forks.map(({ mergeBase, head }) => [mergeBase, head] as const),
    ...mergeBases.map((mergeBase) => [mergeBase, base] as const),
  ]);
  const upstreams = new Map(zip(mergeBases, diffs.splice(forks.length)));
  const compared = zip(forks, diffs).flatMap(([fork, own]) => {
    const upstream = upstreams.get(fork.mergeBase);
    return upstream ? [{ ...fork, own, upstream }] : [];
  });
  await git.fetchBlobs([
    ...sharedBlobs(diffs),
    ...compared.flatMap(({ own, upstream }) => sharedBlobs([own, upstream])),
  ]);
  const merges = await mergePairs(
    git,
    forks.map(({ head }) => [head, base]),
  );
  return zip(compared, merges).map(([fork, merge]) => ({ ...fork, merge }));
}

/** The paths that either side removed, by blob id: the old names of renamed files. */
function removedByBlob({ own, upstream }: Merged): Map<string | undefined, string> {
  const removed = [...own.files, ...upstream.files].filter(({ after }) => !after);
  return new Map(removed.map(({ before, path }) => [before?.id, path]));
}

/** Git's verdict on merging each fork with the base. The work is batched across all of them. */
export async function judgeForks(
  git: GitRepository,
  base: string,
  forks: Fork[],
): Promise<Judgement[]> {
  const merged = (await mergeAll(git, base, forks)).map((entry) => {
    const onBase = new Map(entry.upstream.files.map(({ path, after }) => [path, after]));
    const oldNames = removedByBlob(entry);
    const clashes = clashesOf(entry.merge).map((clash) => {
      const names = [clash.path, ...clash.relatedPaths, oldNames.get(clash.base?.id) ?? clash.path];
      if (clash.kind === 'directory-rename') names.push(...entry.upstream.removedDirectories);
      // For rename/rename, git stages merged text, but callers want the base's own version.
      const real = clash.kind === 'rename/rename' && onBase.get(clash.path);
      return { ...clash, ...(real && { theirs: real }), names };
    });
    if (!entry.merge.clean && clashes.length === 0) {
      throw new KitError('GIT_FAILED', `git cannot merge ${entry.head}, and names no path.`);
    }
    return { entry, onBase, clashes };
  });
  const examined = await examine(
    git,
    merged.flatMap(({ clashes }) => clashes),
  );

  const suspects = new Map<Clash, Suspects & ReturnType<typeof examined>>();
  for (const mergeBase of new Set(forks.map((fork) => fork.mergeBase))) {
    const clashes = merged.flatMap((m) => (m.entry.mergeBase === mergeBase ? m.clashes : []));
    if (clashes.length === 0) continue;
    const paths = [...new Set(clashes.flatMap(({ names }) => names))];
    const log = await readLog(git, { revisions: [base, `^${mergeBase}`], paths, files: true });
    const touchesOf = touchFinder(log);
    for (const clash of clashes) {
      const found = examined(clash);
      const touches = touchesOf(clash.names);
      const ancestor = blobIds([clash.base])[0];
      suspects.set(clash, { ...found, touches, ancestor, hunks: found.detail.hunks });
    }
  }
  const causesOf = await findCauses(git, [...suspects.values()]);

  return merged.map(({ entry, onBase, clashes }) => {
    const clashing = new Set(clashes.flatMap(({ names }) => names));
    return {
      ...entry,
      overlappingFiles: pathsOf(entry.own).filter((p) => onBase.has(p) && !clashing.has(p)),
      conflicts: clashes
        .map((clash) => suspects.get(clash))
        .filter((found) => found !== undefined)
        .map((found) => ({
          ...found.detail,
          remoteShadowContent: found.theirText,
          baseCommits: causesOf(found),
        })),
    };
  });
}

/** Git's verdict on merging one commit with the base, with the details of each conflict. */
export async function judge(git: GitRepository, base: string, head: string): Promise<Judgement> {
  const mergeBase = await git.mergeBase(base, head);
  const [judgement] = mergeBase ? await judgeForks(git, base, [{ head, mergeBase }]) : [];
  if (!judgement) throw unrelatedHistories(head);
  return judgement;
}
