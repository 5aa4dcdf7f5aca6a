import { type Failure, isKitError, KitError, toFailure } from '@jules-kit/core/internal';
import {
  type CachedRepository,
  commitPatch,
  fetchPatchInputs,
  type NamedCommit,
  type PatchOnCommit,
} from '@jules-kit/git/internal';
import type { Change, ChangeIdentity } from '../scan/types.js';
import type { HostedPull } from './hosted-repository.js';

/** A change before it is in the clone: a commit on the remote, or a patch on one. */
export interface ChangeSource {
  identity: ChangeIdentity;
  content: { head: string } | PatchOnCommit | { error: Failure };
}

export function pullSource(pull: HostedPull): ChangeSource {
  const identity: ChangeIdentity = {
    id: `#${pull.number}`,
    title: pull.title ?? '',
    pullRequestNumber: pull.number,
    url: pull.url,
    targetBranch: pull.baseRef,
    ...(pull.state === 'merged' && { merged: true }),
  };
  return { identity, content: { head: pull.headSha } };
}

function neededCommit({ identity, content }: ChangeSource): string | undefined {
  if (identity.merged || 'error' in content) return undefined;
  return 'head' in content ? content.head : content.parent;
}

function missingCommit({ identity, content }: ChangeSource, commit: string): KitError {
  if ('head' in content) {
    return new KitError('COMMIT_NOT_FOUND', `The head of ${identity.id}, ${commit}, is gone.`, {
      recoverable: true,
      suggestion: 'It may just have been replaced. Try again.',
    });
  }
  return new KitError(
    'BASE_COMMIT_MISSING',
    `The patch was made against commit ${commit}, which the repository does not have.`,
    { suggestion: 'Its branch may have been rewritten or deleted. Start the task again.' },
  );
}

const patchesOf = (sources: readonly ChangeSource[]): PatchOnCommit[] =>
  sources.flatMap(({ content }) => ('patch' in content ? [content] : []));

/** Commits the patches whose files are here already, which need not wait for a fetch. */
async function commitCachedPatches(
  git: CachedRepository,
  sources: readonly ChangeSource[],
): Promise<Map<PatchOnCommit, string>> {
  const heads = new Map<PatchOnCommit, string>();
  if (git.isEmpty) return heads;
  for (const patch of patchesOf(sources)) {
    // One that fails is tried again after the fetch, where its failure is reported.
    const head = await commitPatch(git, patch).catch(() => undefined);
    if (head) heads.set(patch, head);
  }
  return heads;
}

/** Fetches the base and all changes in one go, and turns each patch into a commit. */
export async function fetchChanges(
  git: CachedRepository,
  base: NamedCommit,
  sources: readonly ChangeSource[],
): Promise<Change[]> {
  const wanted: Record<string, string> = { [`branch ${base.name}`]: base.commit };
  for (const source of sources) {
    const commit = neededCommit(source);
    if (commit) wanted['head' in source.content ? source.identity.id : commit] = commit;
  }
  const fetching = git.fetchCommits(wanted);
  const [early] = await Promise.all([commitCachedPatches(git, sources), fetching.catch(() => {})]);
  const missing = new Set(await fetching);
  if (missing.has(base.commit)) {
    throw new KitError('BASE_NOT_FOUND', `Cannot fetch the tip of ${base.name}.`, {
      recoverable: true,
      suggestion: 'Check that GITHUB_SERVER_URL and GITHUB_API_URL name the same server.',
    });
  }
  const patches = patchesOf(sources).filter(
    (patch) => !early.has(patch) && !missing.has(patch.parent),
  );
  await fetchPatchInputs(git, patches, base.commit);

  const resolve = async (source: ChangeSource): Promise<{ head: string } | { error: Failure }> => {
    const commit = neededCommit(source);
    if (commit && missing.has(commit)) return { error: toFailure(missingCommit(source, commit)) };
    if (!('patch' in source.content)) return source.content;
    try {
      return { head: early.get(source.content) ?? (await commitPatch(git, source.content)) };
    } catch (error) {
      if (isKitError(error, 'PATCH_DOES_NOT_APPLY')) return { error: toFailure(error) };
      throw error;
    }
  };
  const changes: Change[] = [];
  for (const source of sources) changes.push({ ...source.identity, ...(await resolve(source)) });
  return changes;
}

/** Like `fetchChanges` for one change, but its failure is thrown. */
export async function fetchChange(
  git: CachedRepository,
  base: NamedCommit,
  source: ChangeSource,
): Promise<ChangeIdentity & { head: string }> {
  const [change] = await fetchChanges(git, base, [source]);
  if (change && 'head' in change) return change;
  throw KitError.from(change?.error ?? toFailure('The change was lost.'));
}
