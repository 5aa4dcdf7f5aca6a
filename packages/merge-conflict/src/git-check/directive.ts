import { plural, shellQuote } from '@jules-kit/core/internal';
import type { OperationInProgress } from '@jules-kit/git';
import type { ConflictDetail, ConflictKind } from '../conflicts/types.js';

const MAX_LISTED = 50;

const REMEDIES: Record<ConflictKind, string> = {
  content: 'Edit it to keep the intent of both sides, and remove the conflict markers.',
  'add/add': 'Combine the two versions into one, and remove any conflict markers.',
  binary: 'Keep one version (git checkout --ours or --theirs), or generate the file again.',
  'modify/delete': 'Either delete it and move the change to where it now belongs, or keep it.',
  'rename/delete': 'Either keep it under its new name or delete it.',
  'rename/rename': 'Keep one of the new names, remove the others, and update what refers to it.',
  'rename/collision': 'Combine the two files, or give one of them another name.',
  'directory-rename': 'Put it in the directory where it now belongs.',
  'file/directory': 'Rename or remove either the file or the directory.',
  'distinct-types': 'Keep one of the two, and remove the other.',
  submodule: 'Point the submodule at a commit that contains both.',
};

export interface Situation {
  repo: string;
  pullRequestNumber: number;
  failingCommitSha: string;
  /**
   * The operation that is in progress, or the branch that was merged in memory. A squash or a
   * stash leaves conflicts with no operation to continue.
   */
  state: { operation: OperationInProgress['name'] | undefined } | { base: string };
}

function describeFile(conflict: ConflictDetail): string {
  const { filePath, kind, conflictReason, hunks, relatedPaths } = conflict;
  const lines = hunks.slice(0, 10).map(({ ours }) => ours.startLine);
  const others = relatedPaths.slice(0, 3).map((path) => JSON.stringify(path));
  const notes = [
    kind,
    lines.length > 0 && `at line ${lines.join(', ')} of ours`,
    others.length > 0 && `with ${others.join(' and ')}`,
  ].filter(Boolean);
  return `- ${JSON.stringify(filePath)} (${notes.join(', ')}): ${conflictReason} ${REMEDIES[kind]}`;
}

/** How to get to the conflicts, and how to conclude once they are resolved. */
function stepsFor(state: Situation['state']): { start: string; finish: string } {
  if ('base' in state) {
    const branch = state.base.replace(/^origin\//, '');
    return {
      start: `On the pull request's branch, run: git fetch origin ${shellQuote(branch)} && git merge FETCH_HEAD\n"Ours" is the pull request and "theirs" is ${branch}.`,
      finish: 'git merge --continue, and push',
    };
  }
  const { operation } = state;
  const where = operation
    ? `A git ${operation} is in progress in the checkout`
    : 'The checkout has unmerged files';
  const ours = operation === 'rebase' ? 'the new base' : 'the branch that is checked out';
  const push = operation === 'rebase' ? 'push with --force-with-lease' : 'push';
  return {
    start: `${where}. "Ours" is ${ours} and "theirs" is what is being brought in.`,
    finish: `git ${operation ? `${operation} --continue` : 'commit'}, and ${push}`,
  };
}

function cleanWith(state: Situation['state']): string {
  if (!('base' in state)) return 'in the merge that is in progress';
  return `with ${state.base}${state.base.startsWith('origin/') ? ', as it was last fetched' : ''}`;
}

/** What an agent has to do, in words that need no other context. */
export function taskDirective(situation: Situation, conflicts: readonly ConflictDetail[]): string {
  const { repo, pullRequestNumber, failingCommitSha, state } = situation;
  const subject = `PR #${pullRequestNumber} of ${repo} (commit ${failingCommitSha})`;
  if (conflicts.length === 0) {
    return `${subject} has no merge conflicts ${cleanWith(state)}. There is nothing to resolve.`;
  }
  const { start, finish } = stepsFor(state);
  const unlisted = conflicts.length - MAX_LISTED;
  return [
    `${subject} has merge conflicts in ${plural(conflicts.length, 'file')}.`,
    start,
    'Resolve each of these:',
    ...conflicts.slice(0, MAX_LISTED).map(describeFile),
    ...(unlisted > 0 ? [`- and ${unlisted} more, which git status lists.`] : []),
    `Then stage each path with git add or git rm, run the tests, finish with ${finish}. Do not drop work that is already on the base branch.`,
  ].join('\n');
}
