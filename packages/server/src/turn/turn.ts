import type { TurnOutcome } from '@jules-kit/agents';
import { redactValues, toFailure } from '@jules-kit/core/internal';
import { type NewActivity, progress } from '../session/activities.js';
import type { JobReport, Obstacle, TestEnding, TurnEnding } from '../session/events.js';
import { isFixing } from '../session/testing.js';
import { limitReached, newPlanId, runAgent } from './agent-turn.js';
import { openCheckout, type SaveResult, saveCheckout } from './checkout.js';
import { type Job, obstacleOf, reasonOf } from './job.js';
import { commitMessageOf, promptOf } from './prompt.js';

export interface TurnResult {
  ending: TurnEnding;
  /** The checkout may hold work that is not saved. */
  unsaved: boolean;
  /** From a job, which has also run the tests if they were due. */
  report?: JobReport;
  tested?: { ending: TestEnding; activities: NewActivity[] };
}

function endingOf(
  outcome: TurnOutcome | Obstacle,
  { stored, setup }: Job,
  { tree, flaw }: Partial<SaveResult> = {},
): TurnEnding {
  switch (outcome.type) {
    case 'done':
      // These words go into the pull request.
      return { type: 'done', text: redactValues(outcome.text, setup.secrets), tree, flaw };
    case 'question':
      return { ...outcome, tree };
    case 'plan':
      return { ...outcome, planId: newPlanId() };
    case 'limit':
      return {
        type: 'failed',
        reason: `${limitReached(outcome.limit, stored.state.setup)} Its work so far is kept. Send a message to let it go on.`,
      };
    case 'cancelled':
      return { type: 'interrupted' };
    default:
      return outcome;
  }
}

/** Work that was finished must not be held up by its fix, so a question or a limit ends that. */
function unlessFixing(outcome: TurnOutcome, job: Job): TurnOutcome {
  const { state } = job.stored;
  if (!isFixing(state)) return outcome;
  if (outcome.type === 'question') return { type: 'done', text: outcome.text };
  if (outcome.type !== 'limit') return outcome;
  job.record(progress(`The fix was cut short. ${limitReached(outcome.limit, state.setup)}`));
  return { type: 'done', text: '' };
}

/** One turn on this machine: a checkout, the agent, and its work saved however the turn ends. */
export async function runLocalTurn(job: Job, interrupted: boolean): Promise<TurnResult> {
  const { stored } = job;
  const message = commitMessageOf(stored.state);
  const { checkout, isNew } = await openCheckout(job, message);
  const prompt = promptOf(stored, { checkout, isNew, interrupted });
  const outcome: TurnOutcome | Obstacle = prompt
    ? await runAgent(job, prompt).then(
        (ended) => unlessFixing(ended, job),
        (error: unknown) => obstacleOf(error, job.signal),
      )
    : { type: 'done', text: '' };
  if (stored.state.approval === 'needed') return { ending: endingOf(outcome, job), unsaved: false };
  try {
    const saved = await saveCheckout(job, checkout, message);
    return { ending: endingOf(outcome, job, saved), unsaved: saved.unsaved };
  } catch (error) {
    if (job.abandoned.aborted) throw error;
    const fate = job.sent ? 'ended with its job' : `is kept in ${stored.folders.checkout}`;
    const reason = `The agent's work could not be read, and ${fate}. ${reasonOf(toFailure(error))}`;
    // A turn that is to go on anyway may well put it right.
    const ending = endingOf(outcome, job);
    const goesOn = ending.type !== 'done' && ending.type !== 'failed';
    return { ending: goesOn ? ending : { type: 'failed', reason }, unsaved: true };
  }
}
