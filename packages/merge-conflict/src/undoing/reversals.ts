import {
  type BlobPair,
  blobIds,
  type LineEdit,
  type LoggedCommit,
  type PathChange,
  type TreeEntry,
} from '@jules-kit/git/internal';
import { type Touch, touchesByPath } from '../conflicts/causes.js';
import type { Suspects } from './suspects.js';

type Version = TreeEntry | undefined;
export type EditsOf = (pair: BlobPair) => LineEdit[] | undefined;

/** A file that is exactly as before one of this many newest commits is probably an old copy. */
const FRESH = 5;

const same = (a: Version, b: Version): boolean => a?.id === b?.id && a?.mode === b?.mode;

/** Whether `candidate` has every edit that leads from `from` to `target`, whatever else it has. */
function hasEdits(editsOf: EditsOf, from: Version, target: Version, candidate: Version): boolean {
  if (same(target, candidate)) return true;
  const [fromId, targetId, candidateId] = blobIds([from, target, candidate]);
  if (!candidateId) return false;
  const made = new Set(editsOf([fromId, candidateId])?.map((edit) => JSON.stringify(edit)));
  const needed = editsOf([fromId, targetId]) ?? [];
  return needed.length > 0 && needed.every((edit) => made.has(JSON.stringify(edit)));
}

/** Whether undoing a change to a file brings something back, and does not only remove. */
export function restores({ before, after }: PathChange, editsOf: EditsOf): boolean {
  const [from, to] = blobIds([after, before]);
  if (!to) return before !== undefined;
  return editsOf([from, to])?.some(({ added }) => added.length > 0) ?? true;
}

/** The files of each commit in a run that the change takes back to before that commit. */
export function rewound(
  run: LoggedCommit[],
  { files, reset }: Suspects,
  editsOf: EditsOf,
): Touch[] {
  return [...touchesByPath(run)].flatMap(([path, touches]) => {
    const change = files.get(path);
    if (!change) return [];
    if (reset.has(path)) return touches;
    const goesBack = touches.map(
      ({ file }) =>
        !same(file.before, change.before) &&
        hasEdits(editsOf, change.before, file.before, change.after),
    );
    return touches.slice(0, goesBack.lastIndexOf(true) + 1);
  });
}

export function staleTree(suspects: Suspects, editsOf: EditsOf): Touch[] {
  let run = suspects.newest;
  // A stale tree undoes all of the newest commits, so stop at the first that is mostly intact.
  for (;;) {
    const touches = rewound(run, suspects, editsOf);
    const counts = new Map<LoggedCommit, number>();
    for (const { commit } of touches) counts.set(commit, (counts.get(commit) ?? 0) + 1);
    const stays = run.findIndex((commit) => (counts.get(commit) ?? 0) * 2 <= commit.files.length);
    if (stays < 0) return touches;
    run = run.slice(0, stays);
  }
}

/**
 * The newest commits' edits to single files that the change takes back.
 * Taking back one edit is ordinary work, so it counts only with a further sign of an old copy.
 */
export function oldCopies(suspects: Suspects, editsOf: EditsOf): Touch[] {
  const { files, latest } = suspects;
  const touches = rewound(latest, suspects, editsOf);
  const edited = touches.filter(({ file }) => file.before && files.get(file.path)?.after);
  const exact = edited.filter(({ file }) => same(file.before, files.get(file.path)?.after));
  const paths = new Set(edited.map(({ file }) => file.path));
  const commits = new Set(edited.map(({ commit }) => commit));
  const isWide = paths.size > 1 && commits.size > 1;
  const isFresh = exact.some(({ commit }) => latest.indexOf(commit) < FRESH);
  return isWide || isFresh ? touches : [];
}

export function loneReversals({ files, older }: Suspects, editsOf: EditsOf): Touch[] {
  const reversed = ({ path, before, after }: PathChange): boolean => {
    const change = files.get(path);
    const inChange = hasEdits(editsOf, after, before, change?.after);
    return !hasEdits(editsOf, after, before, change?.before) && inChange;
  };
  // Removing what a commit once added is ordinary work. Bringing back what it removed is not.
  return older
    .filter(
      (commit) =>
        commit.files.every(reversed) && commit.files.some((file) => restores(file, editsOf)),
    )
    .flatMap((commit) => commit.files.map((file) => ({ commit, file })));
}

/** Every comparison that the rules can ask for, so that all are made in one go. */
export function comparisons({ files, mergedIn, newest, latest, older }: Suspects): BlobPair[] {
  const pairs = (commits: LoggedCommit[], from: 'change' | 'commit'): BlobPair[] =>
    commits
      .flatMap((commit) => commit.files)
      .flatMap(({ path, before, after }) => {
        const change = files.get(path);
        if (!change) return [];
        const start = from === 'change' ? change.before : after;
        return [before, change.before, change.after].flatMap((version): BlobPair[] => {
          const [a, b] = blobIds([start, version]);
          return b ? [[a, b]] : [];
        });
      });
  return [
    ...pairs([...mergedIn, ...newest, ...latest], 'change'),
    ...pairs([...newest, ...older], 'commit'),
  ];
}
