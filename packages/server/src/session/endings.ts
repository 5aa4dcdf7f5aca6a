import { isQuestion } from '@jules-kit/agents/internal';
import { plural, shortDuration } from '@jules-kit/core/internal';
import {
  agentMessage,
  completion,
  failure,
  type NewActivity,
  planGenerated,
  progress,
} from './activities.js';
import type {
  DeliveryEnding,
  Obstacle,
  TestEnding,
  TestResult,
  Transition,
  TurnEnding,
} from './events.js';
import { type Input, type Phase, type Session, wantsMerge } from './state.js';
import { currentVerdict, isFixing, needsTest, verdictOf } from './testing.js';

const HOUR_MS = 3_600_000;

export const RETRY_LIMITS = {
  crashes: 3,
  lostJobs: 3,
  pushRaces: 5,
  outageMs: HOUR_MS,
  rateLimitMs: 12 * HOUR_MS,
} as const;

const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 300_000;
const QUEUED: Phase = { name: 'queued' };

const to = (session: Session, phase: Phase, ...activities: NewActivity[]): Transition => ({
  session: { ...session, phase },
  activities,
  effects: [],
});

export function withoutCheckout(transition: Transition): Transition {
  const { session, effects } = transition;
  const next = { ...session, checkout: undefined };
  return { ...transition, session: next, effects: [...effects, 'remove_checkout'] };
}

/** A message that came meanwhile may be the remedy, so it still gets its turn. */
function fail(session: Session, cause: string, advice?: string): Transition {
  if (session.inputs.length > session.taken) return to(session, QUEUED, progress(cause));
  // Finished work must not be held up by its fix or its tests. A job under way still has the fix.
  if (isFixing(session) && !session.dispatched) {
    const next = { ...withoutTaken(session), outage: undefined };
    return to(next, QUEUED, progress(`The fix was given up. ${cause}`));
  }
  if (session.phase.name === 'testing') {
    const untested = afterResult(session, { type: 'tests_not_run' });
    return { ...untested, activities: [progress(cause), ...untested.activities] };
  }
  const reason = advice ? `${cause} ${advice}` : cause;
  return to(session, { name: 'failed' }, failure(reason, session.work));
}

function waitOut(
  session: Session,
  { reason, rateLimited, retryAfterMs = 0 }: Obstacle & { type: 'unavailable' },
  now: number,
): Transition {
  const { since, tries, downSince = now } = session.outage ?? { since: now, tries: 0 };
  const patienceMs = RETRY_LIMITS.rateLimitMs;
  const isDownTooLong = !rateLimited && now - downSince >= RETRY_LIMITS.outageMs;
  if (isDownTooLong || now - since >= patienceMs) {
    const gaveUp = `Gave up after ${shortDuration(now - since)}. ${reason}`;
    return fail(session, gaveUp, 'Send a message to try again.');
  }
  const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** tries, LONGEST_WAIT_MS);
  const waitMs = Math.min(Math.max(backoffMs, retryAfterMs), patienceMs);
  return to(
    { ...session, outage: { since, tries: tries + 1, ...(!rateLimited && { downSince }) } },
    { name: 'queued', notBefore: now + waitMs },
    progress(`Waiting ${shortDuration(waitMs)}. ${reason}`),
  );
}

/** The inputs stay, so that the next turn takes them up again, unless they are what was refused. */
function afterObstacle(session: Session, obstacle: Obstacle, now: number): Transition {
  switch (obstacle.type) {
    case 'interrupted':
      return to(session, QUEUED);
    case 'unavailable':
      return waitOut(session, obstacle, now);
    case 'crashed': {
      const next = { ...session, crashes: session.crashes + 1 };
      return next.crashes < RETRY_LIMITS.crashes
        ? to(next, QUEUED, progress(`Starting the agent again. ${obstacle.reason}`))
        : fail(next, `The agent died ${plural(next.crashes, 'time')}. ${obstacle.reason}`);
    }
    case 'job_lost': {
      const next = { ...session, lostJobs: (session.lostJobs ?? 0) + 1 };
      return next.lostJobs < RETRY_LIMITS.lostJobs
        ? to(next, QUEUED, progress(`Starting another job. ${obstacle.reason}`))
        : fail(next, `Gave up after ${plural(next.lostJobs, 'job')}. ${obstacle.reason}`);
    }
    case 'failed': {
      const isRefused = obstacle.blame === 'prompt' && !isFixing(session);
      return fail(isRefused ? withoutTaken(session) : session, obstacle.reason);
    }
  }
}

function withoutTaken(session: Session): Session {
  return { ...session, inputs: session.inputs.slice(session.taken), taken: 0 };
}

/** A merge of the base that had to wait for another merge comes next. */
function withInputsDone(session: Session, tree: string | undefined): Session {
  const { inputs, taken, checkout } = session;
  const next = withoutTaken({ ...session, checkout: checkout && { ...checkout, lastTree: tree } });
  const merge: Input = { type: 'merge', mergeBase: true };
  return inputs.slice(0, taken).some(wantsMerge)
    ? { ...next, inputs: [merge, ...next.inputs] }
    : next;
}

function delivering(session: Session, ...activities: NewActivity[]): Transition {
  const next = { ...session, tested: currentVerdict(session) };
  return { ...to(next, { name: 'delivering' }, ...activities), effects: ['deliver'] };
}

function testing(session: Session, ...activities: NewActivity[]): Transition {
  const checkout = session.checkout && { ...session.checkout, isMerged: true };
  return { ...to({ ...session, checkout }, { name: 'testing' }, ...activities), effects: ['test'] };
}

function afterWork(
  session: Session,
  { text, tree, flaw }: TurnEnding & { type: 'done' },
): Transition {
  const { checkout, summary } = session;
  const said = text ? [agentMessage(text)] : [];
  const changed = tree !== (checkout?.lastTree ?? checkout?.tree);
  const asks = !isFixing(session) && isQuestion(text) && (!changed || flaw !== undefined);
  const tells = !asks && (changed || !summary);
  const words = tells ? [summary, text].filter(Boolean).join('\n\n') : summary;
  const next = { ...withInputsDone(session, tree), summary: words };

  if (session.inputs.length > session.taken) return to(next, QUEUED, ...said);
  if (asks) return to(next, { name: 'awaiting_reply' }, ...said);
  if (flaw)
    return to({ ...next, inputs: [] }, { name: 'failed' }, ...said, failure(flaw, next.work));
  if (next.archived || next.inputs.length > 0) return to(next, QUEUED, ...said);
  return (needsTest(next) ? testing : delivering)(next, ...said);
}

function phaseAfterTurn(session: Session, ending: TurnEnding, now: number): Transition {
  const next = withInputsDone(session, 'tree' in ending ? ending.tree : undefined);
  const unlessAnswered = (phase: Phase): Phase =>
    session.inputs.length > session.taken ? QUEUED : phase;
  switch (ending.type) {
    case 'done':
      return afterWork(session, ending);
    case 'question':
      return to(next, unlessAnswered({ name: 'awaiting_reply' }), agentMessage(ending.text));
    case 'plan': {
      const { planId, steps, text } = ending;
      const said = text ? [agentMessage(text)] : [];
      const waiting = unlessAnswered({ name: 'awaiting_approval', planId });
      // The work starts from the base as it is then, and from nothing that a planner wrote.
      return withoutCheckout(to(next, waiting, ...said, planGenerated(planId, steps)));
    }
    default:
      return afterObstacle(session, ending, now);
  }
}

function withoutIdleCheckout(transition: Transition): Transition {
  const { phase, archived } = transition.session;
  return phase.name === 'failed' || archived ? withoutCheckout(transition) : transition;
}

export function afterTurn(
  session: Session,
  ending: TurnEnding,
  { now, unsaved }: { now: number; unsaved: boolean },
): Transition {
  const checkout = session.checkout && { ...session.checkout, isSaved: !unsaved };
  const transition = phaseAfterTurn({ ...session, checkout }, ending, now);
  return unsaved ? transition : withoutIdleCheckout(transition);
}

function afterResult(session: Session, result: TestResult): Transition {
  // A message has come, and the work is tested after its turn.
  if (session.inputs.length > 0) return to(session, QUEUED);
  const { tested, text, fix } = verdictOf(session, result);
  const next = { ...session, tested };
  if (fix)
    return to({ ...next, inputs: [fix], fixes: (next.fixes ?? 0) + 1 }, QUEUED, progress(text));
  return next.archived ? to(next, QUEUED, progress(text)) : delivering(next, progress(text));
}

function phaseAfterTest(session: Session, ending: TestEnding, now: number): Transition {
  switch (ending.type) {
    case 'tests_passed':
    case 'tests_failed':
    case 'tests_not_run':
      return afterResult(session, ending);
    default:
      return afterObstacle(session, ending, now);
  }
}

/** Tests that were cut off run again after a turn with no input, which runs no agent. */
export function afterTest(session: Session, ending: TestEnding, now: number): Transition {
  return withoutIdleCheckout(phaseAfterTest(session, ending, now));
}

function phaseAfterDelivery(session: Session, ending: DeliveryEnding, now: number): Transition {
  switch (ending.type) {
    case 'delivered':
      return session.inputs.length > 0
        ? to(session, QUEUED)
        : to(session, { name: 'completed' }, completion(session.work));
    case 'branch_moved': {
      const next = { ...session, pushRaces: session.pushRaces + 1 };
      return next.pushRaces < RETRY_LIMITS.pushRaces
        ? to(
            next,
            QUEUED,
            progress('The branch changed during the turn. Bringing the work up to date'),
          )
        : fail(next, 'Others keep pushing to the branch. Send a message to try again.');
    }
    default:
      return afterObstacle(session, ending, now);
  }
}

/** A delivery is tried again by a turn with no input, which runs the agent only for a conflict. */
export function afterDelivery(session: Session, ending: DeliveryEnding, now: number): Transition {
  return withoutCheckout(phaseAfterDelivery(session, ending, now));
}
