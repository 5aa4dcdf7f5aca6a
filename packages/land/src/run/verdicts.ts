import { digest } from '@jules-kit/core/internal';
import type { TaskEvent } from '@jules-kit/dispatch';
import { isInHistory } from '../gate/types.js';
import { holdAdvice } from '../land/text.js';
import type { Hold, PullReport } from '../land/types.js';
import { HOLD_RULES } from '../plan/policy.js';
import { complaintOf, evidenceOf } from '../send-back/message.js';
import { repairKey } from '../send-back/messenger.js';
import type { Target } from './targets.js';

const causesOf = (hold?: Hold): string[] =>
  (hold?.conflicts ?? []).flatMap(({ baseCommits }) => baseCommits.map(({ sha }) => sha));

/** A repair has lost a race if its new head clashes only with commits that it was not told of. */
function hasLostRace({ head, hold }: PullReport, told?: PullReport): boolean {
  if (!told || told.head === head || hold?.reason !== 'conflict') return false;
  const earlier = causesOf(told.hold);
  return !causesOf(hold).some((sha) => earlier.includes(sha));
}

/** What a landing's report of a pull request means for its task. `told` is that of its last repair. */
export function verdictEvent(
  pull: PullReport,
  { repo, base }: Target,
  seenAt: number,
  secrets: Iterable<string>,
  told?: PullReport,
): TaskEvent {
  const { state, number, head, hold } = pull;
  if (state === 'merged' || state === 'ready') return { type: state };
  if (!hold) {
    const why = `#${number} is in the merge queue`;
    return { type: 'held', hold: { policy: 'wait', cause: 'queue', queued: true, why, seenAt } };
  }
  const { reason, message, findings, reviewComments = [], test } = hold;
  if (reason === 'session_working') return { type: 'working' };
  const { decidesPreview, endsRepairs, perHead } = HOLD_RULES[reason];
  // No push removes a credential from the history of a branch.
  const policy =
    hold.policy === 'send_back' && findings?.some(isInHistory) ? 'restart' : hold.policy;
  const isFault = policy === 'send_back' || policy === 'restart';
  const why = `#${number} ${message}`;
  const complaint = [isFault && complaintOf(hold, base), evidenceOf(hold, base, secrets)];
  return {
    type: 'held',
    hold: {
      policy,
      reason,
      head,
      why,
      seenAt,
      decidesPreview,
      endsRepairs,
      logFile: test?.logFile,
      cause: isFault
        ? repairKey(repo, { ...pull, hold })
        : reason + (perHead ? head : (hold.waitsFor ?? '')),
      lostRace: hasLostRace(pull, told),
      advice: [why, holdAdvice(pull, repo)].filter(Boolean).join('. '),
      review: reviewComments.length > 0 ? digest(reviewComments.map(({ id }) => id)) : undefined,
      complaint: complaint.filter(Boolean).join('\n\n'),
    },
  };
}
