import {
  type BlobPair,
  blobIds,
  diffBlobs,
  diffCommits,
  type GitRepository,
  type LineEdit,
  type LoggedCommit,
  type PathChange,
  readLog,
  type TreeDiff,
  type TreeEntry,
} from '@jules-kit/git';
import { summarizeCommit, type Touch, touchesByPath } from '../conflicts/causes.js';
import { type Fork, pathsOf } from '../conflicts/judge.js';
import { zip } from '../zip.js';
import type { UndoneCommit } from './types.js';

/** Commits of the base that are searched for a stale tree. */
const HISTORY = 500;
/** Commits of the base that are searched for a lone reversal. */
const RECENT = 100;

export interface UndoSubject extends Fork {
  title: string;
  commits: Map<string, LoggedCommit>;
  own: TreeDiff;
  effect: TreeDiff;
}

/** The base's commits that a change may be undoing, newest first, by the evidence each needs. */
interface Suspects {
  /** The change's files that would really change the base. */
  files: Map<string, PathChange>;
  /** Came after the branch began, and were merged into it. */
  mergedIn: LoggedCommit[];
  /** The newest commits under the branch, as long as the change touches all their files. */
  newest: LoggedCommit[];
  /** Other recent commits whose every file the change touches. */
  older: LoggedCommit[];
  /** Files that are again exactly as they were before the branch merged the base. */
  reset: Set<string>;
}

type Version = TreeEntry | undefined;
type EditsOf = (pair: BlobPair) => LineEdit[] | undefined;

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

/** The files of each commit in a run that the change takes back to before that commit. */
function rewound(run: LoggedCommit[], { files, reset }: Suspects, editsOf: EditsOf): Touch[] {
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

function staleTree(suspects: Suspects, editsOf: EditsOf): Touch[] {
  let run = suspects.newest;
  // A stale tree undoes all of the newest commits, so the run ends at the first that mostly stays.
  for (;;) {
    const touches = rewound(run, suspects, editsOf);
    const counts = new Map<LoggedCommit, number>();
    for (const { commit } of touches) counts.set(commit, (counts.get(commit) ?? 0) + 1);
    const stays = run.findIndex((commit) => (counts.get(commit) ?? 0) * 2 <= commit.files.length);
    if (stays < 0) return touches;
    run = run.slice(0, stays);
  }
}

function loneReversals({ files, older }: Suspects, editsOf: EditsOf): Touch[] {
  const reversed = ({ path, before, after }: PathChange): boolean => {
    const change = files.get(path);
    const inChange = hasEdits(editsOf, after, before, change?.after);
    return !hasEdits(editsOf, after, before, change?.before) && inChange;
  };
  // Removing what a commit once added is ordinary work. Bringing back what it removed is not.
  const restores = ({ before, after }: PathChange): boolean => {
    const [from, to] = blobIds([after, before]);
    if (!to) return before !== undefined;
    return editsOf([from, to])?.some(({ added }) => added.length > 0) ?? true;
  };
  return older
    .filter((commit) => commit.files.map(reversed).every(Boolean) && commit.files.some(restores))
    .flatMap((commit) => commit.files.map((file) => ({ commit, file })));
}

/** Every comparison that the rules can ask for, so that all are made in one go. */
function comparisons({ files, mergedIn, newest, older }: Suspects): BlobPair[] {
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
  return [...pairs([...mergedIn, ...newest], 'change'), ...pairs(older, 'commit')];
}

/** What the branch took in from the base, and which of those files it has since reset. */
async function readMerges(git: GitRepository, { head, commits, mergeBase }: UndoSubject) {
  const merges: [before: string, after: string][] = [];
  let start = head;
  for (let commit = commits.get(start); commit?.parents[0]; commit = commits.get(start)) {
    start = commit.parents[0];
    if (commit.parents.length > 1) merges.push([start, commit.id]);
  }
  if (merges.length === 0) return { taken: new Set<string>(), reset: new Set<string>() };
  const taken = await git.lines(['rev-list', mergeBase, `^${start}`]);
  const diffs = await diffCommits(git, [
    ...merges,
    ...merges.map(([from]) => [from, head] as const),
  ]);
  const since = diffs.splice(merges.length);
  const reset = zip(diffs, since).flatMap(([brought, changed]) => {
    const differing = new Set(pathsOf(changed));
    return pathsOf(brought).filter((path) => !differing.has(path));
  });
  return { taken: new Set(taken), reset: new Set(reset) };
}

async function findSuspects(
  git: GitRepository,
  subject: UndoSubject,
  history: LoggedCommit[],
): Promise<Suspects> {
  const effective = new Set(pathsOf(subject.effect));
  const known = new Set(history.slice(0, RECENT).flatMap(({ files }) => files.map((f) => f.path)));
  const movedTo = subject.own.files.filter(({ path, before }) => !before && !known.has(path));
  const moved = new Set(movedTo.map(({ after }) => after?.id));
  const files = new Map(
    subject.own.files
      .filter(({ path, before, after }) => effective.has(path) && (after || !moved.has(before?.id)))
      .map((file) => [file.path, file]),
  );
  const covered = (commit: LoggedCommit): boolean =>
    commit.files.every(({ path }) => files.has(path));
  const { taken, reset } = await readMerges(git, subject);
  const firstUncovered = history.findIndex((commit) => !covered(commit));
  return {
    files,
    reset,
    mergedIn: history.filter(({ id }) => taken.has(id)),
    newest: taken.size > 0 ? [] : history.slice(0, firstUncovered < 0 ? HISTORY : firstUncovered),
    older: history.slice(0, RECENT).filter(covered),
  };
}

/** A revert that names its commit is not silent. */
function isDeclared({ title, commits }: UndoSubject, commit: LoggedCommit): boolean {
  const { sha, subject } = summarizeCommit(commit);
  const names = [sha.slice(0, 7), subject].filter(Boolean);
  return [title, ...[...commits.values()].map(({ message }) => message)].some(
    (text) => /\b(?:revert|undo|roll ?back)/i.test(text) && names.some((n) => text.includes(n)),
  );
}

/** For each change, the commits of the base that it takes back without saying so. */
export async function findUndoneCommits(
  git: GitRepository,
  base: string,
  subjects: readonly UndoSubject[],
): Promise<UndoneCommit[][]> {
  const readHistory = (tip: string, limit: number): Promise<LoggedCommit[]> =>
    readLog(git, { revisions: [tip], firstParent: true, files: true, limit });
  const mainline = await readHistory(base, HISTORY + RECENT);
  const histories = new Map<string, LoggedCommit[]>();
  const suspects: Suspects[] = [];
  for (const subject of subjects) {
    const { mergeBase } = subject;
    const index = mainline.findIndex(({ id }) => id === mergeBase);
    const history =
      histories.get(mergeBase) ??
      (index >= 0 && index <= RECENT
        ? mainline.slice(index, index + HISTORY)
        : await readHistory(mergeBase, HISTORY)
      ).filter(({ files }) => files.length > 0);
    histories.set(mergeBase, history);
    suspects.push(await findSuspects(git, subject, history));
  }
  const editsOf = await diffBlobs(git, suspects.flatMap(comparisons));

  return zip(subjects, suspects).map(([subject, found]) => {
    const undone = new Map<LoggedCommit, Set<string>>();
    for (const { commit, file } of [
      ...rewound(found.mergedIn, found, editsOf),
      ...staleTree(found, editsOf),
      ...loneReversals(found, editsOf),
    ]) {
      undone.set(commit, (undone.get(commit) ?? new Set<string>()).add(file.path));
    }
    return (histories.get(subject.mergeBase) ?? [])
      .filter((commit) => undone.has(commit) && !isDeclared(subject, commit))
      .map((commit) => ({ ...summarizeCommit(commit), files: [...(undone.get(commit) ?? [])] }));
  });
}
