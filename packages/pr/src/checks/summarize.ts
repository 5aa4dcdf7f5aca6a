export interface Check {
  name: string;
  state: 'passing' | 'pending' | 'failing';
  /** The base branch does not take a pull request without it. */
  required: boolean;
  /** What the check said of itself: other people's text. */
  summary?: string;
  url?: string;
}

export interface Checks {
  /** The worst state of any check, or `none` when there is no check. */
  state: Check['state'] | 'none';
  /** Worst first. */
  checks: Check[];
}

export type ReportedCheck = Omit<Check, 'required'>;

const WORST_FIRST = ['failing', 'pending', 'passing'];

/** A required check that has not reported is pending. */
export function summarizeChecks(reported: ReportedCheck[], required: string[]): Checks {
  const names = new Set(reported.map(({ name }) => name));
  const awaited = required
    .filter((name) => !names.has(name))
    .map((name): ReportedCheck => ({ name, state: 'pending', summary: 'Has not reported yet' }));
  const checks = [...reported, ...awaited]
    .map((check) => ({ ...check, required: required.includes(check.name) }))
    .sort((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state));
  return { state: checks[0]?.state ?? 'none', checks };
}
