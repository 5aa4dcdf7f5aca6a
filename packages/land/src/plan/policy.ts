import type { HoldPolicy } from '@jules-kit/dispatch';
import type { HoldReason } from '../land/types.js';

interface HoldRule {
  policy: HoldPolicy;
  /** A conflict with the base is reported instead, because it keeps checks from starting. */
  yields?: true;
  /** A run that does not merge acts on it too. */
  decidesPreview?: true;
  /** A repair that ends in this had an old base, and no further message changes that. */
  endsRepairs?: true;
  /** An approval is of one head, so a person is told of each. */
  perHead?: true;
  /** It is taken out of a merge queue. If it was never found ready, a person chose to queue it. */
  dequeues?: 'always' | 'if_was_ready';
}

/** What happens to a pull request that is held for each reason. */
export const HOLD_RULES: Record<HoldReason, HoldRule> = {
  closed: { policy: 'give_up', decidesPreview: true },
  empty: { policy: 'give_up', decidesPreview: true },
  session_cancelled: { policy: 'give_up', decidesPreview: true },

  unwanted_content: { policy: 'send_back', dequeues: 'always' },
  conflict: { policy: 'send_back' },
  undoes_base: { policy: 'send_back', endsRepairs: true, dequeues: 'always' },
  tests_fail: { policy: 'send_back', dequeues: 'always' },
  checks_failing: { policy: 'send_back', yields: true, dequeues: 'always' },
  method_differs: { policy: 'restart' },

  objection: { policy: 'person', dequeues: 'always' },
  needs_approval: { policy: 'person', perHead: true, dequeues: 'if_was_ready' },
  needs_review: { policy: 'person', yields: true, perHead: true, dequeues: 'if_was_ready' },
  checks_action_required: { policy: 'person' },
  draft: { policy: 'person' },
  other_base: { policy: 'person' },
  refused: { policy: 'person' },
  untested: { policy: 'configure', yields: true },

  session_working: { policy: 'wait' },
  checks_pending: { policy: 'wait', yields: true, decidesPreview: true },
  base_checks_failing: { policy: 'wait', yields: true },
  built_on_held: { policy: 'wait', dequeues: 'if_was_ready' },
  duplicate: { policy: 'wait' },
  not_tried: { policy: 'wait' },
  unknown: { policy: 'wait' },
};
