import { posix } from 'node:path';
import {
  blobIds,
  type GitRepository,
  type LoggedCommit,
  type PathChange,
  readBlobs,
  type TreeEntry,
} from '@jules-kit/git/internal';
import { summarizeCommit, type Touch } from '../conflicts/causes.js';
import type { UndoSubject } from './suspects.js';

const REVERTS = /\b(?:revert|undo|roll ?back)/i;
const REMOVES =
  /\b(?:revert|undo|roll ?back|remov|delet|drop|replac|rewrit|renam|mov[ei]|inlin|extract|refactor|clean)/i;
const FILLER = /^(?:add|adds|added|and|the|for|from|with|into|new|fix|feat|chore|update|use)$/;

const messagesOf = ({ title, commits }: UndoSubject): string[] => [
  title,
  ...[...commits.values()].map(({ message }) => message),
];

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/\p{L}{3,}/gu) ?? []).filter((word) => !FILLER.test(word));

const withoutExtension = (path: string): string => path.replace(/(?<=[^/])\.[^./]+$/, '');

/** Whether the title or a commit message says that it reverts this commit. */
export function isDeclared(subject: UndoSubject, commit: LoggedCommit): boolean {
  const summary = summarizeCommit(commit);
  const names = [summary.sha.slice(0, 7), summary.subject].filter(Boolean);
  return messagesOf(subject).some(
    (text) => REVERTS.test(text) && names.some((name) => text.includes(name)),
  );
}

/** A branch that was begun before a commit landed, and rebased since, can hold older files. */
function predates({ commits }: UndoSubject, { commitDate }: LoggedCommit): boolean {
  return [...commits.values()].some(({ date }) => Date.parse(date) < Date.parse(commitDate));
}

/** One line of a message speaks of removing, and has a word of the commit's subject or file name. */
function announces(subject: UndoSubject, { commit, file }: Touch): boolean {
  const names = new Set(
    wordsOf(`${summarizeCommit(commit).subject} ${posix.parse(file.path).name}`),
  );
  return messagesOf(subject)
    .flatMap((message) => message.split('\n'))
    .some((line) => REMOVES.test(line) && wordsOf(line).some((word) => names.has(word)));
}

/** The lines with words that only the first version of a file has. */
function linesOnlyIn(blobs: Map<string, Buffer>, ...versions: (TreeEntry | undefined)[]): string[] {
  const [own = [], other] = versions.map((entry) =>
    (blobs.get(entry?.id ?? '')?.toString('latin1') ?? '').split('\n').map((line) => line.trim()),
  );
  const known = new Set(other);
  return own.filter((line) => /\w{3}/.test(line) && !known.has(line));
}

/** Of the newest commits' additions that a change removes, those that look lost by accident. */
export async function accidentalRemovals(
  git: GitRepository,
  subject: UndoSubject,
  removals: Touch[],
): Promise<Touch[]> {
  if (removals.some(({ commit }) => predates(subject, commit))) return removals;
  return unexplained(git, subject, removals);
}

/** The removals that show no sign of intent. A deliberate follow-up takes back edits too. */
export async function unexplained(
  git: GitRepository,
  subject: UndoSubject,
  removals: Touch[],
): Promise<Touch[]> {
  const { files } = subject.own;
  const created = new Set(
    files.flatMap(({ path, before }) => (before ? [] : withoutExtension(path))),
  );
  const replaced = ({ path, before }: PathChange): boolean =>
    !before && created.has(withoutExtension(path));
  const explained = new Set(
    removals
      .filter((touch) => announces(subject, touch) || replaced(touch.file))
      .map(({ commit }) => commit),
  );
  const open = removals.filter(({ commit }) => !explained.has(commit));
  if (open.length === 0) return [];

  // A stale tree always comes with other work, so undoing one commit and nothing else is
  // deliberate.
  const oldest = new Map(removals.map(({ file }) => [file.path, file.before?.id]));
  const isAll = files.every(
    ({ path, after }) => oldest.has(path) && oldest.get(path) === after?.id,
  );
  if (isAll && new Set(open.map(({ commit }) => commit)).size === 1) return [];

  const changes = [...files, ...open.map(({ file }) => file)];
  const blobs = await readBlobs(
    git,
    changes.flatMap(({ before, after }) => blobIds([before, after])),
  );
  const written = new Set(files.flatMap(({ before, after }) => linesOnlyIn(blobs, after, before)));
  const lost = open.flatMap(({ file }) => linesOnlyIn(blobs, file.after, file.before));
  const wasMoved = lost.filter((line) => written.has(line)).length * 2 > lost.length;
  return wasMoved ? [] : open;
}
