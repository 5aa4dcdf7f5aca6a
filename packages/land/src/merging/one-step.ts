import { hostname } from 'node:os';
import { attempt, digest, isKitError, KitError, unwrap } from '@jules-kit/core/internal';
import {
  ListOpenPullsHandler,
  MergePullHandler,
  OpenPullHandler,
  RepositoryApi,
} from '@jules-kit/pr/internal';
import { pullList } from '../land/text.js';
import type { Hold } from '../land/types.js';
import { hold } from '../plan/holds.js';
import {
  awaitChecks,
  type Batch,
  type MergeOutcome,
  type MergeParts,
  writeMerges,
} from './batch.js';
import { MERGEABLE, mergeableStateOf } from './refusals.js';

/** Opens the reason of a setback that is an outage, not a race. */
export const PUSH_FAILED = 'a push failed';

/** `unavailable`: the route does not work here, and nothing was merged. */
export type OneStepOutcome = MergeOutcome & { unavailable?: string; failedChecks?: Hold };

export interface Integration {
  /** The base requires checks. */
  waits: boolean;
  /** Resolves to why the rules no longer allow this batch. */
  recheckRules: () => Promise<string | undefined>;
}

/** GitHub takes longest to compute mergeability for a pull request that was just opened. */
const MAX_POLLS = 10;

const numbersOf = ({ steps }: Batch): number[] => steps.map(({ pull }) => pull.number);

/** GitHub marks each as merged in a while, unless its head has moved on. */
async function noteMerged(
  { github, host, refusals, onLanded }: MergeParts,
  batch: Batch,
): Promise<Pick<MergeOutcome, 'unconfirmed'>> {
  const request = { repo: host.name, numbers: numbersOf(batch) };
  const listed = await new ListOpenPullsHandler(github).execute(request, { signal: host.signal });
  if (!listed.success) {
    const message = `has its tested commits on ${batch.snapshot.base.name}, but GitHub could not be asked whether it is merged`;
    for (const { pull } of batch.steps) refusals.set(pull, hold('unknown', message));
    return { unconfirmed: KitError.from(listed.error) };
  }
  for (const [index, step] of batch.steps.entries()) {
    const now = listed.data.pulls[index];
    if (now?.state === 'merged' || now?.headSha === step.head) onLanded(step, 'merged');
  }
  return {};
}

/** Moves a branch from `from` to `commit`. Resolves to nothing if it is there, or else to why not. */
async function push(
  { host }: MergeParts,
  branch: string,
  commit: string,
  from?: string,
): Promise<OneStepOutcome | undefined> {
  return host.withClone(async (git) => {
    const pushed = await attempt(() => git.advanceBranch(branch, commit, from));
    if (pushed.success && pushed.data === 'pushed') return undefined;
    host.signal?.throwIfAborted();
    // A push whose reply was lost may have arrived, and then fails when git sends it again.
    const tip = await host.branch(branch).catch((error: unknown) => {
      if (!isKitError(error, 'BASE_NOT_FOUND')) throw error;
    });
    if (tip) await git.fetchCommits({ [`branch/${branch}`]: tip.commit });
    if (tip && (await git.mergeBase(commit, tip.commit)) === commit) return undefined;
    if (pushed.success || tip?.commit !== from) return { because: `${branch} moved` };
    const { recoverable, message } = pushed.error;
    return recoverable ? { because: `${PUSH_FAILED}: ${message}` } : { unavailable: message };
  });
}

/** Moves the base to the batch's last merge commit, only if nobody else has moved it. */
export async function fastForward(parts: MergeParts, batch: Batch): Promise<OneStepOutcome> {
  const { github, host, reader } = parts;
  const { snapshot, steps } = batch;
  const commit = await host.withClone((git) => writeMerges(git, github, batch));
  const because = await reader.recheck(snapshot, steps);
  if (because) return { because };
  const failure = await push(parts, snapshot.base.name, commit, snapshot.base.commit);
  if (failure) return failure;
  return { ...(await noteMerged(parts, batch)), tree: steps.at(-1)?.tree };
}

async function mergeIntegration(
  parts: MergeParts,
  batch: Batch,
  { branch, commit, waits, recheckRules }: Integration & { branch: string; commit: string },
): Promise<OneStepOutcome> {
  const { github, host, reader, onEvent } = parts;
  const { snapshot, steps, baseTree } = batch;
  const { name: repo, signal } = host;
  const pulls = numbersOf(batch);
  const request = {
    repo,
    head: branch,
    base: snapshot.base.name,
    title: `Merge ${pullList(pulls)}`.slice(0, 256),
    body: `These have passed together, and are merged in one step:\n\n${pulls.map((number) => `- #${number}`).join('\n')}`,
  };
  const opened = await new OpenPullHandler(github).execute(request, { signal });
  if (!opened.success) {
    if (opened.error.recoverable) throw KitError.from(opened.error);
    return { unavailable: opened.error.message };
  }
  const { number } = opened.data;
  onEvent({ type: 'batch_opened', number, pulls });
  const held = waits ? await awaitChecks(parts, batch, commit) : undefined;
  if (held?.reason === 'checks_failing' || held?.reason === 'base_checks_failing')
    return { because: `#${number} ${held.message}`, settles: true, failedChecks: held };
  if (held?.reason === 'not_tried') return { because: `#${number} ${held.message}`, settles: true };
  if (held) return { unavailable: `#${number} ${held.message}` };
  const base = { name: request.base, tree: baseTree, mergeQueue: false };
  const notMerged = async (why: string): Promise<OneStepOutcome> =>
    (await host.branch(base.name)).commit === snapshot.base.commit
      ? { unavailable: `#${number} was not merged: ${why}` }
      : { because: `${base.name} moved` };
  // A token that is exempt from a rule would merge past it.
  const state = await mergeableStateOf(host, number, MAX_POLLS);
  if (!MERGEABLE.includes(state)) return notMerged(`GitHub shows it as ${state}`);
  const because =
    (await recheckRules()) ?? (await reader.recheck(snapshot, steps, { hasWaited: true }));
  if (because) return { because };
  const merge = { repo, number, method: 'merge' as const, headSha: commit, base };
  const result = unwrap(await new MergePullHandler(github).execute(merge, { signal }));
  if (result.outcome !== 'merged')
    return notMerged('message' in result ? result.message : 'it was queued');
  const noted = await noteMerged(parts, batch);
  if (noted.unconfirmed) return noted;
  return { tree: result.mergeCommit && (await (await host.api()).treeOf(result.mergeCommit)) };
}

/** Merges one pull request that holds the whole batch. Deleting its branch closes it otherwise. */
export async function integrate(
  parts: MergeParts,
  batch: Batch,
  integration: Integration,
): Promise<OneStepOutcome> {
  const { github, host, lockPath } = parts;
  // The name is the same each time, so a branch that a killed process left is found again.
  const branch = `jules-kit/batch-${digest(hostname(), lockPath).slice(0, 12)}`;
  // It has no signal, so that it also works after Ctrl-C. GitHub may delete the branch by itself.
  const remove = (): Promise<unknown> =>
    attempt(async () => (await RepositoryApi.open(github, host.name)).deleteBranch(branch));
  const commit = await host.withClone((git) => writeMerges(git, github, batch));
  await remove();
  try {
    const failure = await push(parts, branch, commit);
    return failure ?? (await mergeIntegration(parts, batch, { ...integration, branch, commit }));
  } finally {
    await remove();
  }
}
