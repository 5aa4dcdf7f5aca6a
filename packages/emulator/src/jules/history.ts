import { hexId } from '../ids.js';
import { completionEvent, planEvent, progressEvent } from './events.js';
import type { ActivitySeed, ChangeSet, SessionState } from './resources.js';

export interface HistorySpec {
  id: string;
  state: SessionState;
  changeSet?: ChangeSet;
  count?: number;
  /** The period that the activities are spread over. Default: all at creation. */
  timing?: { start: number; end: number };
}

function ending({ state, changeSet }: HistorySpec, plan: ActivitySeed): ActivitySeed {
  switch (state) {
    case 'COMPLETED':
      return completionEvent(changeSet);
    case 'FAILED':
      return { sessionFailed: { reason: 'Jules was unable to complete the task.' } };
    case 'AWAITING_USER_FEEDBACK':
      return { agentMessaged: { agentMessage: 'Which approach do you prefer?' } };
    case 'AWAITING_PLAN_APPROVAL':
      return plan;
    default:
      return progressEvent('Running the tests', changeSet);
  }
}

/** A log that leads to the state. Three in four progress updates carry the patch. */
export function generateHistory(spec: HistorySpec): ActivitySeed[] {
  const { state, changeSet, timing } = spec;
  const planId = hexId(`plan ${spec.id}`, 32);
  const plan = planEvent(planId);
  const unapproved = state === 'AWAITING_PLAN_APPROVAL';
  const opening = unapproved ? [] : [plan, { planApproved: { planId } }];
  const length = spec.count ?? (state === 'QUEUED' ? 0 : unapproved ? 1 : 4);
  return Array.from({ length }, (_, index) => {
    const seed =
      index === length - 1
        ? ending(spec, plan)
        : (opening[index] ??
          progressEvent(
            index % 3 === 2 ? `Finished step ${index}` : undefined,
            index % 4 === 3 ? undefined : changeSet,
          ));
    if (!timing || timing.end - timing.start < length) return seed;
    return {
      ...seed,
      createTime: timing.start + ((timing.end - timing.start) * (index + 1)) / length,
    };
  });
}
