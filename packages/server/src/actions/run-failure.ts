import type { DispatchedRun, RunFailure } from '@jules-kit/pr';

/** GitHub calls a job that ran out of time `cancelled` too. Only its annotations tell which. */
function whatHappened(conclusion: string | undefined, { failedStep, notes }: RunFailure): string {
  const isTimeout = notes?.some((note) => /exceeded the maximum execution time/.test(note));
  if (conclusion === 'timed_out' || isTimeout) return 'ran out of time';
  if (conclusion === 'cancelled')
    return notes ? 'was cancelled' : 'was cancelled, or ran out of time';
  if (conclusion === 'success') return 'succeeded, but its artifact is missing or has expired';
  if (conclusion === 'failure') return failedStep ? `failed at "${failedStep}"` : 'failed';
  return `ended as ${conclusion}`;
}

/** Why a run did not finish its turn. */
export function describeFailure({ conclusion, url }: DispatchedRun, failure: RunFailure): string {
  const [note] = failure.notes ?? [];
  return `The job ${whatHappened(conclusion, failure)}: ${url}${note ? ` (${note})` : ''}`;
}
