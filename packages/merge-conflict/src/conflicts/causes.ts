import { oneLine } from '@jules-kit/core/internal';
import {
  type BlobPair,
  diffBlobs,
  type GitRepository,
  isBlob,
  type LoggedCommit,
  type PathChange,
} from '@jules-kit/git/internal';
import type { CommitSummary, Hunk } from './types.js';

const MAX_CAUSES = 20;
const MAX_VERSIONS_READ = 100;

export interface Touch {
  commit: LoggedCommit;
  file: PathChange;
}

export interface Suspects {
  /** Each change that the base made to the file, newest first. */
  touches: Touch[];
  ancestor: string | undefined;
  hunks: readonly Hunk[];
}

export function summarizeCommit({ id, message, author, date }: LoggedCommit): CommitSummary {
  return { sha: id, subject: oneLine(message.split('\n', 1).join('')), author, date };
}

export function touchesByPath(commits: readonly LoggedCommit[]): Map<string, Touch[]> {
  const touches = new Map<string, Touch[]>();
  for (const commit of commits) {
    for (const file of commit.files) {
      const list = touches.get(file.path) ?? [];
      touches.set(file.path, list);
      list.push({ commit, file });
    }
  }
  return touches;
}

/** Looks up the changes to some files, newest first; or to what is in them, for directories. */
export function touchFinder(log: readonly LoggedCommit[]): (names: string[]) => Touch[] {
  const byPath = touchesByPath(log);
  const ages = new Map(log.map((commit, age) => [commit, age]));
  return (names) => {
    const direct = [...new Set(names)].filter((name) => byPath.has(name));
    const inside = (path: string): boolean => names.some((name) => path.startsWith(`${name}/`));
    return (direct.length > 0 ? direct : [...byPath.keys()].filter(inside))
      .flatMap((path) => byPath.get(path) ?? [])
      .sort((a, b) => (ages.get(a.commit) ?? 0) - (ages.get(b.commit) ?? 0));
  };
}

const versionsOf = (ancestor: string | undefined, { before, after }: PathChange): BlobPair[] =>
  [before, after].map((entry) => [ancestor, isBlob(entry) ? entry.id : undefined]);

/** Narrows the commits that touched a file to those that changed its clashing lines. */
export async function findCauses(
  git: GitRepository,
  all: readonly Suspects[],
): Promise<(suspects: Suspects) => CommitSummary[]> {
  const canNarrow = ({ touches, hunks }: Suspects): boolean =>
    hunks.length > 0 && touches.length > 1 && touches.length <= MAX_VERSIONS_READ;
  const editsOf = await diffBlobs(
    git,
    all
      .filter(canNarrow)
      .flatMap(({ touches, ancestor }) =>
        touches.flatMap(({ file }) => versionsOf(ancestor, file)),
      ),
  );
  return (suspects) => {
    const { touches, ancestor, hunks } = suspects;
    const inHunks = (pair: BlobPair): string =>
      JSON.stringify(
        editsOf(pair)?.filter(({ start, end }) =>
          hunks.some(
            ({ base }) => start < base.startLine + base.lineCount && end >= base.startLine - 1,
          ),
        ),
      );
    const narrowed = canNarrow(suspects)
      ? touches.filter(({ file }) => new Set(versionsOf(ancestor, file).map(inHunks)).size > 1)
      : [];
    const commits = new Set((narrowed.length > 0 ? narrowed : touches).map(({ commit }) => commit));
    return [...commits].slice(0, MAX_CAUSES).map(summarizeCommit);
  };
}
