import type { MergeNote, MergeOutcome, UnmergedPath } from '@jules-kit/git';
import type { ConflictKind } from './types.js';

export interface Clash extends UnmergedPath {
  kind: ConflictKind;
  relatedPaths: string[];
}

// Git can give one path several notes. The first of these is the one to act on.
const KINDS: [RegExp, ConflictKind][] = [
  [/^file\/directory/, 'file/directory'],
  [/^distinct/, 'distinct-types'],
  [/^rename\/rename/, 'rename/rename'],
  [/^rename\/delete/, 'rename/delete'],
  [/^rename involved/, 'rename/collision'],
  [/directory rename/, 'directory-rename'],
  [/^modify\/delete/, 'modify/delete'],
  [/^submodule/, 'submodule'],
  [/^binary/, 'binary'],
];

function kindFromStages({ base, ours, theirs }: UnmergedPath): ConflictKind {
  if (ours?.mode === '160000' && theirs?.mode === '160000') return 'submodule';
  if (ours && theirs) return base ? 'content' : 'add/add';
  if (ours || theirs) return base ? 'modify/delete' : 'directory-rename';
  return 'rename/rename';
}

/** The conflicts of a merge in memory, one for each path. */
export function clashesOf({ clean, unmerged, notes }: MergeOutcome): Clash[] {
  if (clean) return [];
  const notesByPath = new Map<string, MergeNote[]>();
  for (const note of notes) {
    for (const path of note.paths) notesByPath.set(path, [...(notesByPath.get(path) ?? []), note]);
  }
  // A directory that was split in two is a conflict with no unmerged file. Git also notes a file
  // in a directory's way when the merge goes on to delete that file, which is no conflict.
  const staged = new Set(unmerged.map(({ path }) => path));
  const unstaged = new Set(
    notes
      .filter(({ type }) => type !== 'file/directory')
      .filter(({ paths }) => !paths.some((path) => staged.has(path)))
      .flatMap(({ paths }) => paths.slice(0, 1)),
  );
  return [...unmerged, ...[...unstaged].map((path) => ({ path }))].map((entry) => {
    const own = notesByPath.get(entry.path) ?? [];
    const noted = KINDS.find(([pattern]) => own.some(({ type }) => pattern.test(type)));
    const related = new Set(own.flatMap(({ paths }) => paths));
    related.delete(entry.path);
    return { ...entry, kind: noted?.[1] ?? kindFromStages(entry), relatedPaths: [...related] };
  });
}

/** The conflicts in an index, where git keeps the versions but not its reasons. */
export function clashesInIndex(
  unmerged: readonly UnmergedPath[],
  isDirectory: (path: string) => boolean,
): Clash[] {
  const paths = new Set(unmerged.map(({ path }) => path));
  // Git moves a file to `<path>~<branch>` when something else needs its place.
  const originOf = (path: string): string => path.replace(/(?<=[^/])~[^/]+$/, '');
  const movedAside = ({ path, ours, theirs }: UnmergedPath): boolean => {
    const origin = originOf(path);
    return origin !== path && !(ours && theirs) && (paths.has(origin) || isDirectory(origin));
  };
  const displaced = new Set(unmerged.filter(movedAside).map(({ path }) => originOf(path)));
  const renamedTwice = unmerged.some(({ ours, theirs }) => !ours && !theirs);
  const kindOf = (entry: UnmergedPath): ConflictKind => {
    if (displaced.has(entry.path)) return 'distinct-types';
    if (movedAside(entry)) {
      return paths.has(originOf(entry.path)) ? 'distinct-types' : 'file/directory';
    }
    const kind = kindFromStages(entry);
    return kind === 'directory-rename' && renamedTwice ? 'rename/rename' : kind;
  };
  return unmerged.map((entry) => ({ ...entry, kind: kindOf(entry), relatedPaths: [] }));
}
