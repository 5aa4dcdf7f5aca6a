import { digest } from '@jules-kit/core/internal';
import {
  type BlobPair,
  blobIds,
  diffBlobs,
  diffCommits,
  type GitRepository,
  isBlob,
  type LoggedCommit,
  mergePair,
  type PathChange,
  readBlobs,
  readLog,
} from '@jules-kit/git/internal';
import { ownCommits } from '@jules-kit/merge-conflict/internal';
import { type ChangedFile, describeFile, textOf } from './changed-file.js';

/** Versions of files in one change, over all its commits. */
export const MAX_VERSIONS = 10_000;

/** What one commit of a change wrote. */
interface Revision {
  commit: string;
  message: string;
  files: { path: string; oldText: string; newText: string }[];
}

export interface ReadChange {
  files: ChangedFile[];
  revisions: Revision[];
  fingerprint: string;
  /** It is past `MAX_VERSIONS`, so only its paths are known. */
  unread: boolean;
}

/** The two commits whose diff is the head's own change. */
async function spanOf(
  git: GitRepository,
  base: string,
  head: string,
  footings: string[],
): Promise<[from: string, to: string]> {
  if (footings.length <= 1) return [footings[0] ?? base, head];
  const [first = base, second] = await git.lines(['merge-base', '--all', base, head]);
  if (!second) return [first, head];
  // With several merge bases, a comparison with one of them can miss an edit.
  const { clean, tree } = await mergePair(git, base, head);
  if (!clean) return [first, head];
  return [base, await git.writeCommit({ tree, parents: [base], message: 'Trial merge' })];
}

/** Leaves each merge with the files that it wrote itself, and did not take from a parent. */
async function narrowMerges(git: GitRepository, log: LoggedCommit[]): Promise<void> {
  const merges = log.filter(({ parents }) => parents.length > 1);
  const diffs = await diffCommits(
    git,
    merges.map(({ id, parents }) => [parents[1] ?? id, id]),
  );
  for (const [index, merge] of merges.entries()) {
    const differing = new Set(diffs[index]?.files.map(({ path }) => path));
    merge.files = merge.files.filter(({ path }) => differing.has(path));
  }
}

const pairOf = ({ before, after }: PathChange): BlobPair | undefined =>
  isBlob(before) && isBlob(after) ? [before.id, after.id] : undefined;

/** What each head adds to its merge base with the base, with one fetch of blobs for all. */
export async function readChanges(
  git: GitRepository,
  base: string,
  heads: readonly string[],
): Promise<ReadChange[]> {
  const log = await readLog(git, { revisions: [...heads, `^${base}`], files: true });
  await narrowMerges(git, log);
  const unmerged = new Map(log.map((commit) => [commit.id, commit]));
  const histories: LoggedCommit[][] = [];
  const spans: [string, string][] = [];
  for (const head of heads) {
    const { commits, footings } = ownCommits(head, unmerged);
    histories.push([...commits.values()]);
    spans.push(await spanOf(git, base, head, footings));
  }
  const changes = (await diffCommits(git, spans)).map(({ files }, index) => {
    const commits = histories[index] ?? [];
    const written = commits.flatMap((commit) => commit.files);
    const unread = Math.max(files.length, written.length) > MAX_VERSIONS;
    return { files, commits, unread, wanted: unread ? [] : [...files, ...written] };
  });
  const blobs = await readBlobs(
    git,
    changes.flatMap(({ wanted }) =>
      wanted.flatMap(({ before, after }) => blobIds([before, after])),
    ),
  );
  const editsOf = await diffBlobs(
    git,
    changes
      .flatMap(({ files, unread }) => (unread ? [] : files.map(pairOf)))
      .filter((pair) => pair !== undefined),
  );
  return changes.map(({ files: paths, commits, unread }) => {
    const known = unread ? new Map<string, Buffer>() : blobs;
    const files = paths.map((file) => {
      const pair = pairOf(file);
      return describeFile(file, known, pair && editsOf(pair));
    });
    const revisions = commits.map(({ id, message, files: written }) => ({
      commit: id,
      message,
      files: written.map(({ path, before, after }) => ({
        path,
        // Decoded on demand, because a long branch has many versions of the same files.
        get oldText() {
          return textOf(known, before);
        },
        get newText() {
          return textOf(known, after);
        },
      })),
    }));
    return { files, revisions, unread, fingerprint: digest(files.map((file) => file.digest)) };
  });
}
