import { isKitError, KitError, oneLine, recode, userFolders } from '@jules-kit/core/internal';
import { HostedRepository, type HostOptions } from '@jules-kit/merge-conflict';
import type { GitHub, MergeGate, Pull } from '@jules-kit/pr';
import { LandingRecords, landingPlace } from '../land/records.js';
import { approveCommand } from '../land/text.js';
import type { Hold } from '../land/types.js';
import { fetchPulls } from '../plan/fetch-pulls.js';
import { unconditionalHold } from '../plan/verdict.js';
import { Inspector } from './inspector.js';
import { readViews } from './views.js';

export interface MergeGateOptions extends HostOptions {
  /** Where landings keep the failures that they found. Default: the user's state folder. */
  stateDir?: string;
}

const FORCE = 'To merge anyway, use --force.';

async function holdOf(
  github: GitHub,
  pull: Pull,
  { stateDir = userFolders().state, ...options }: MergeGateOptions,
  signal?: AbortSignal,
): Promise<Hold | undefined> {
  const { repo, number, headSha } = pull;
  const host = new HostedRepository(github, repo, options, signal);
  const base = await host.branch(pull.baseRef);
  const inspector = await host.withClone(async (git) => {
    await fetchPulls(git, base, [pull]);
    return Inspector.open(git, base, [headSha]);
  });
  const inspection = inspector.of(headSha);
  if (!inspection) throw new KitError('HEAD_MOVED', `Its head, ${headSha}, is gone.`);
  const view = (await readViews({ github, host }, inspector, [pull])).get(number);
  const { lockPath } = landingPlace(stateDir, github, host, base.name);
  const records = new LandingRecords(lockPath, github.clock);
  return (
    unconditionalHold({ ...view, findings: inspection.findings }) ??
    records.failureOf(number, inspection.fingerprint)
  );
}

function remedyFor({ reason }: Hold, { number, repo, headSha }: Pull): string {
  if (reason === 'objection') return 'Settle that first.';
  if (reason === 'tests_fail') {
    return `Fix it, or test it again with "jules-merge land --repo ${repo} --prs ${number} --retest".`;
  }
  return `To let it through, run "${approveCommand(repo, number, headSha)}".`;
}

/**
 * Refuses one pull request that a landing would hold for its lines, an objection or a remembered
 * failure. A person asked for this merge, so it needs no test and no check.
 */
export function mergeGate(github: GitHub, options: MergeGateOptions = {}): MergeGate {
  return async (pull, signal) => {
    const refused = `PR #${pull.number} was not merged`;
    const hold = await holdOf(github, pull, options, signal).catch((error: unknown) => {
      if (!isKitError(error) || error.code === 'ABORTED') throw error;
      throw recode(error, error.code, `${refused}, because it could not be inspected. `, {
        suggestion: `${error.suggestion ?? ''} ${FORCE}`.trim(),
      });
    });
    if (!hold) return;
    throw new KitError('MERGE_BLOCKED', `${refused}: it ${oneLine(hold.message, 1000)}.`, {
      suggestion: `${remedyFor(hold, pull)} ${FORCE}`,
    });
  };
}
