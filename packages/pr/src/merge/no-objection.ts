import { KitError, oneLine } from '@jules-kit/core/internal';
import type { OwnRun } from '../checks/own-run.js';
import { readChecks, withoutConflictCheck } from '../checks/read-checks.js';
import { type Objection, objectionsOf } from '../feedback/objections.js';
import { readFeedback } from '../feedback/read-feedback.js';
import type { PullDetail } from '../pulls/pull.js';
import type { RepositoryApi } from '../pulls/repository-api.js';

const MAX_POLLS = 10;

const OBJECTIONS: Record<Objection['kind'], (objection: Objection) => string> = {
  changes_requested: ({ by }) => `${by} requested changes`,
  comment: ({ by, url }) => `${by} asked not to merge it (${url})`,
  label: ({ text, inTitle }) =>
    `${inTitle ? 'its title says' : 'it has the label'} "${oneLine(text)}"`,
};

async function objectionsTo(api: RepositoryApi, pull: PullDetail): Promise<string[]> {
  return Object.values(await readFeedback(api, [pull]))
    .flatMap((feedback) => objectionsOf(feedback).objections)
    .map((objection) => OBJECTIONS[objection.kind](objection));
}

async function failuresOf(
  api: RepositoryApi,
  pull: PullDetail,
  ownRun?: OwnRun,
): Promise<string[]> {
  const found = Object.values(await readChecks(api, [pull.headSha], { ownRun }));
  const failures = found
    .flatMap((checks) => withoutConflictCheck(checks).checks)
    .filter(({ state }) => state === 'failing' || state === 'action_required')
    .map(
      ({ name, state }) =>
        `the check "${oneLine(name)}" ${state === 'failing' ? 'fails' : 'waits for a person'}`,
    );
  if (failures.length > 0 || !found.some(({ partial }) => partial)) return failures;
  const { mergeableState } = await api.pollMergeability(pull, MAX_POLLS);
  return mergeableState === 'unstable'
    ? ['GitHub says that a check has not passed, and this token cannot see them all']
    : [];
}

/** Fails when a person objects to the pull request, or a check of its head has failed. */
export async function requireNoObjection(
  api: RepositoryApi,
  pull: PullDetail,
  ownRun?: OwnRun,
): Promise<void> {
  const reasons = (
    await Promise.all([objectionsTo(api, pull), failuresOf(api, pull, ownRun)])
  ).flat();
  if (reasons.length === 0) return;
  throw new KitError(
    'MERGE_BLOCKED',
    `PR #${pull.number} was not merged: ${[...new Set(reasons)].join('; ')}.`,
    { suggestion: 'Settle that first. To merge anyway, use --force.' },
  );
}
