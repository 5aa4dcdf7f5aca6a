export interface Check {
  name: string;
  /** `action_required` waits for a person, to approve a workflow or repeat a cancelled run. */
  state: 'passing' | 'pending' | 'action_required' | 'failing';
  /** The base branch does not take a pull request without it. */
  required: boolean;
  /** It passes without having tested anything: it was skipped, or is neutral. */
  skipped?: true;
  /** Nothing shows that it runs the commit's code, as with a labeller or a CLA bot. */
  notTest?: true;
  /** It needs no approval, only another run. */
  cancelled?: true;
  /** It is required, and has not been seen to start. */
  awaited?: true;
  /** What the check said of itself: other people's text. */
  summary?: string;
  url?: string;
  /** Set for an Actions job, which has a log in place of a summary. */
  jobId?: number;
}

export interface Checks {
  /** The worst state of any check, or `none` when there is no check. */
  state: Check['state'] | 'none';
  /** Worst first. */
  checks: Check[];
  /** The token cannot see every kind of check, so others may be failing. */
  partial?: true;
}

export type ReportedCheck = Omit<Check, 'required'>;

// A check that waits for a person comes before those that only take time.
const WORST_FIRST: Check['state'][] = ['failing', 'action_required', 'pending', 'passing'];

/** A required check that has not reported is pending. */
export function summarizeChecks(
  reported: ReportedCheck[],
  required: string[],
  partial: boolean,
): Checks {
  const names = new Set(reported.map(({ name }) => name));
  const summary = partial
    ? 'Has not reported, or is hidden from this token'
    : 'Has not reported yet';
  const awaited = required
    .filter((name) => !names.has(name))
    .map((name): ReportedCheck => ({ name, state: 'pending', awaited: true, summary }));
  const checks = [...reported, ...awaited]
    .map((check) => ({ ...check, required: required.includes(check.name) }))
    .sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  return { state: checks[0]?.state ?? 'none', checks, ...(partial && { partial }) };
}
