import type { Check } from '@jules-kit/pr';
import { CHECKS_LAG_MS, CHECKS_START_MS } from '../../plan/check-times.js';

export interface Seen {
  checks: Check[];
  /** The names of checks that are likely to come. */
  expected: string[];
  waitedMs: number;
}

/** `unchecked`: nothing has evaluated it, or what is required has not. */
export type ChecksResult =
  | { is: 'passed' }
  | { is: 'pending' | 'failed' | 'cancelled' | 'blocked' | 'unchecked'; checks: Check[] };

/** What the checks of a trial say so far. */
export function evaluateChecks({ checks, expected, waitedMs }: Seen): ChecksResult {
  const inState = (wanted: Check['state']): Check[] =>
    checks.filter(({ state }) => state === wanted);
  const [failing, stuck, pending] = [
    inState('failing'),
    inState('action_required'),
    inState('pending'),
  ];
  // A matrix cancels its other jobs when one fails.
  if (failing.length > 0) return { is: 'failed', checks: failing };
  const blocked = stuck.filter(({ cancelled }) => !cancelled);
  if (blocked.length > 0) return { is: 'blocked', checks: blocked };
  // The job that caused the cancel may have yet to report its failure.
  if (pending.some(({ awaited }) => !awaited)) return { is: 'pending', checks: pending };
  if (stuck.length > 0) return { is: 'cancelled', checks: stuck };
  const evaluated = checks.filter(({ skipped, notTest }) => !skipped && !notTest);
  if (pending.length > 0 || evaluated.length === 0)
    return { is: waitedMs < CHECKS_START_MS ? 'pending' : 'unchecked', checks: pending };
  // A quick check can pass before a slower service has announced its own.
  const isComplete =
    expected.length > 0 && expected.every((name) => checks.some((check) => check.name === name));
  return isComplete || waitedMs >= CHECKS_LAG_MS ? { is: 'passed' } : { is: 'pending', checks: [] };
}
