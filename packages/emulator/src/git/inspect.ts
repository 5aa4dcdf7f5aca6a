import type { Repository } from './repository.js';

export interface CommitInfo {
  sha: string;
  tree: string;
  parents: string[];
  author: { name: string; email: string; date: string };
  message: string;
}

export interface FileChange {
  sha: string;
  filename: string;
  previous_filename?: string;
  status: string;
  additions: number;
  deletions: number;
  changes: number;
  /** The hunks; absent for binaries and pure renames. */
  patch?: string;
}

export interface TreeEntry {
  mode: string;
  sha: string;
  size: number;
  path: string;
}

const STATUSES: Record<string, string> = { A: 'added', D: 'removed', R: 'renamed', T: 'changed' };
const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';

/** The commits that `git log` selects with `args`, oldest first. */
export async function readCommits(repository: Repository, args: string[]): Promise<CommitInfo[]> {
  const format = '--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%B';
  const log = await repository.git([
    'log',
    '-z',
    '--reverse',
    '--topo-order',
    format,
    ...args,
    '--',
  ]);
  return log
    .split('\0')
    .filter(Boolean)
    .map((record) => {
      const [sha = '', tree = '', parents = '', name = '', email = '', date = '', ...lines] =
        record.split('\n');
      return {
        sha,
        tree,
        parents: parents.split(' ').filter(Boolean),
        author: { name, email, date: date.replace('+00:00', 'Z') },
        message: lines.join('\n').trimEnd(),
      };
    });
}

export async function mergeBase(
  repository: Repository,
  base: string,
  head: string,
): Promise<string | undefined> {
  return (await repository.git(['merge-base', base, head], { allow: [1] })) || undefined;
}

/** With no `from`, every file is new. */
export async function readChanges(
  repository: Repository,
  from: string | undefined,
  to: string,
): Promise<FileChange[]> {
  const args = ['diff', '--raw', '-z', '--no-abbrev', '--patch', '-M', from ?? EMPTY_TREE, to];
  const output = await repository.git(args);
  const boundary = output.indexOf('\0\0') + 1;
  const sections = output
    .slice(boundary + 1)
    .split(/^diff --git /m)
    .slice(1);
  const records = /:\d+ \d+ (\w+) (\w+) (?:R\d+\0([^\0]+)|(\w))\0([^\0]+)\0/g;
  let section = 0;
  return [...output.slice(0, boundary).matchAll(records)].map(
    ([, before = '', after = '', previous, letter = 'R', filename = '']) => {
      // Git prints a change of type as a deletion and then an addition.
      section += letter === 'T' ? 2 : 1;
      const patch = /^@@ .*/ms.exec(sections[section - 1] ?? '')?.[0].replace(/\n$/, '');
      const additions = patch?.match(/\n\+/g)?.length ?? 0;
      const deletions = patch?.match(/\n-/g)?.length ?? 0;
      return {
        sha: letter === 'D' ? before : after,
        filename,
        previous_filename: previous,
        status: STATUSES[letter] ?? 'modified',
        additions,
        deletions,
        changes: additions + deletions,
        patch,
      };
    },
  );
}

/** The entry at `path`, or with a closing slash the entries in that folder. */
export async function readTree(
  repository: Repository,
  commit: string,
  path: string,
): Promise<TreeEntry[]> {
  const args = ['--literal-pathspecs', 'ls-tree', '-z', '--long', commit, '--', path || '.'];
  const listing = await repository.git(args, { allow: [128] });
  return [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)/g)].map(
    ([, mode = '', sha = '', size, name = '']) => ({
      mode,
      sha,
      size: Number(size) || 0,
      path: name,
    }),
  );
}
