import { KitError, oneLine } from '@jules-kit/core/internal';
import { blobIds, listFiles } from './history.js';
import type { GitRepository } from './repository.js';

export interface PatchOnCommit {
  /** The commit that the patch was made against. */
  parent: string;
  patch: string;
}

const withFinalNewline = (patch: string): string => (patch.endsWith('\n') ? patch : `${patch}\n`);

async function pathsOf(git: GitRepository, patch: string): Promise<string[]> {
  // Git lists a renamed file under its new name only, and reversed under its old one.
  const directions = /^(?:rename|copy) from /m.test(patch) ? [[], ['--reverse']] : [[]];
  const outputs = await Promise.all(
    directions.map((flags) =>
      git.run(['apply', '--numstat', '-z', ...flags], {
        input: withFinalNewline(patch),
        allowExit: 'any',
      }),
    ),
  );
  return outputs
    .flatMap(({ stdout }) => stdout.toString().split('\0'))
    .map((field) => field.replace(/^\S+\t\S+\t/, ''));
}

/** Fetches, in one go, the files that patches change: in their parents, and in `target`. */
export async function fetchPatchInputs(
  git: GitRepository,
  patches: readonly PatchOnCommit[],
  target: string,
): Promise<void> {
  if (patches.length === 0) return;
  const ids: string[][] = [];
  const everyPath: string[][] = [];
  // Patches of one parent follow each other, so that its files are listed once.
  for (const { parent, patch } of patches.toSorted((a, b) => a.parent.localeCompare(b.parent))) {
    const [paths, files] = await Promise.all([pathsOf(git, patch), listFiles(git, parent)]);
    ids.push(blobIds(paths.map((path) => files.get(path))));
    everyPath.push(paths);
  }
  const targetFiles = await listFiles(git, target);
  ids.push(blobIds(everyPath.flat().map((path) => targetFiles.get(path))));
  await git.fetchBlobs(ids.flat());
}

/** Commits a patch through an index of its own. It fetches nothing: see `fetchPatchInputs`. */
export async function commitPatch(
  git: GitRepository,
  { parent, patch }: PatchOnCommit,
): Promise<string> {
  // Offline, because git would otherwise fetch every blob that the index names.
  const options = { env: { GIT_INDEX_FILE: git.scratchFile() }, offline: true };
  await git.run(['read-tree', parent], options);
  const input = withFinalNewline(patch);
  const applied = await git.run(['apply', '--cached'], { ...options, input, allowExit: 'any' });
  if (applied.exitCode !== 0) {
    throw new KitError(
      'PATCH_DOES_NOT_APPLY',
      `The patch does not apply to its own base commit ${parent.slice(0, 12)}: ${oneLine(applied.stderr, 400)}`,
      { suggestion: 'Have the session open a pull request: its branch can be checked instead.' },
    );
  }
  const tree = await git.line(['write-tree', '--missing-ok'], options);
  return git.writeCommit({ tree, parents: [parent], message: 'Apply a patch' });
}
