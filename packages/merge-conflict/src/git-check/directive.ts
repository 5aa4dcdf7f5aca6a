import { plural, shellQuote } from '@jules-kit/core';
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
  /** The operation that is in progress, or the branch that was merged in memory. */
  state: { operation: string } | { base: string };
}

function describeFile({ filePath, kind, conflictReason, hunks }: ConflictDetail): string {
  const lines = hunks.slice(0, 10).map(({ ours }) => ours.startLine);
  const where = lines.length > 0 ? `, at line ${lines.join(', ')} of ours` : '';
  return `- ${JSON.stringify(filePath)} (${kind}${where}): ${conflictReason} ${REMEDIES[kind]}`;
}

/** What an agent has to do, in words that need no other context. */
export function taskDirective(situation: Situation, conflicts: readonly ConflictDetail[]): string {
  const { repo, pullRequestNumber, failingCommitSha, state } = situation;
  const subject = `PR #${pullRequestNumber} of ${repo} (commit ${failingCommitSha})`;
  if (conflicts.length === 0) {
    const context = 'base' in state ? `with ${state.base}` : 'in the merge that is in progress';
    return `${subject} has no merge conflicts ${context}. There is nothing to resolve.`;
  }
  const operation = 'base' in state ? 'merge' : state.operation;
  const branch = 'base' in state ? state.base.replace(/^origin\//, '') : '';
  const start = {
    base: `On the pull request's branch, run: git fetch origin ${shellQuote(branch)} && git merge FETCH_HEAD\n"Ours" is the pull request and "theirs" is ${branch}.`,
    operation: `A ${operation} is in progress in the checkout. "Ours" is ${operation === 'rebase' ? 'the new base' : 'the branch that is checked out'} and "theirs" is what is being brought in.`,
  };
  const unlisted = conflicts.length - MAX_LISTED;
  return [
    `${subject} has merge conflicts in ${plural(conflicts.length, 'file')}.`,
    'base' in state ? start.base : start.operation,
    'Resolve each of these:',
    ...conflicts.slice(0, MAX_LISTED).map(describeFile),
    ...(unlisted > 0 ? [`- and ${unlisted} more, which git status lists.`] : []),
    `Then stage each path with git add or git rm, run the tests, finish with git ${operation} --continue, and push. Do not drop work that is already on the base branch.`,
  ].join('\n');
}
