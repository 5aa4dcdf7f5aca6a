import { type KitError, oneLine } from '@jules-kit/core/internal';
import { type CachedRepository, userIdentity } from '@jules-kit/git/internal';
import type { HostedRepository, MergeStep } from '@jules-kit/merge-conflict';
import type { BranchRules, GitHub, Pull } from '@jules-kit/pr';
import type { LandingRecords, PlannedMerge } from '../land/records.js';
import type { Hold, LandEvent } from '../land/types.js';
import { CHECKS_FINISH_MS, CHECKS_POLL_MS, CHECKS_START_MS } from '../plan/check-times.js';
import { hold } from '../plan/holds.js';
import type { Entry, Snapshot } from '../plan/snapshot.js';
import type { SnapshotReader } from '../plan/snapshot-reader.js';
import type { Refusals } from './refusals.js';

/** How changes get onto the branch. */
export type Route = Pick<BranchRules, 'mergeQueue' | 'method' | 'oneStep'>;

export type BatchStep = MergeStep & Entry;

/** Pull requests that have passed together on the base as it is. */
export interface Batch {
  snapshot: Snapshot;
  baseTree: string;
  steps: BatchStep[];
}

export interface MergeOutcome {
  /** Why the batch was not merged to its end. */
  because?: string;
  /** The failure taught us something, so the next try differs and this is no setback. */
  settles?: true;
  /** The tree that GitHub has after the last merge that was made. */
  tree?: string;
  /** The batch is on the base, but GitHub could not be asked which pull requests that has merged. */
  unconfirmed?: KitError;
}

export interface MergeParts {
  github: GitHub;
  host: HostedRepository;
  reader: SnapshotReader;
  records: LandingRecords;
  refusals: Refusals;
  /** The lock of this landing. */
  lockPath: string;
  onEvent: (event: LandEvent) => void;
  onLanded: (entry: Entry, state: 'merged' | 'queued') => void;
}

export const plannedMerges = ({ baseTree, steps }: Batch): PlannedMerge[] =>
  steps.map(({ pull, tree }, index) => ({
    number: pull.number,
    before: steps[index - 1]?.tree ?? baseTree,
    after: tree,
  }));

export async function signatureOf({ clock }: GitHub): Promise<string> {
  const { name, email } = await userIdentity();
  const plain = (text: string): string => text.replace(/[<>\n]/g, '');
  return `${plain(name)} <${plain(email)}> ${Math.floor(clock.now() / 1000)} +0000`;
}

function mergeMessage({ number, headRepo = '', headRef, title }: Pull): string {
  const [owner] = headRepo.split('/');
  return `Merge pull request #${number} from ${owner}/${headRef}\n\n${oneLine(title, 256)}`;
}

/** One merge commit for each pull request, as GitHub would write it. Gives the last. */
export async function writeMerges(
  git: CachedRepository,
  github: GitHub,
  { snapshot, steps }: Batch,
): Promise<string> {
  const signature = await signatureOf(github);
  let tip = snapshot.base.commit;
  for (const { tree, head, pull } of steps) {
    const message = mergeMessage(pull);
    tip = await git.writeCommit({ tree, parents: [tip, head], message, signature });
  }
  return tip;
}

/** Waits for the checks of a commit that we made. Resolves to what they say against it. */
export async function awaitChecks(
  { github: { clock }, host, reader }: MergeParts,
  { snapshot, steps }: Batch,
  commit: string,
): Promise<Hold | undefined> {
  const startedAt = clock.now();
  for (;;) {
    const withdrawn = reader.withdrawalOf(steps);
    if (withdrawn) return hold('not_tried', `is not waited for, since ${withdrawn}`);
    const held = await reader.checksHoldOf(snapshot, commit);
    if (held?.reason !== 'checks_pending') return held;
    const hasStarted = held.checks?.some(({ awaited }) => !awaited);
    if (clock.now() - startedAt >= (hasStarted ? CHECKS_FINISH_MS : CHECKS_START_MS)) return held;
    await clock.sleep(CHECKS_POLL_MS, host.signal);
  }
}
