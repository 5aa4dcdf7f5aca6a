import type { CheckSource } from './is-test.js';
import type { ReportedCheck } from './summarize.js';

/** A check run, an Actions job or a whole workflow run. */
export interface Run extends CheckSource {
  id: number;
  name: string;
  status: string | null;
  conclusion: string | null;
  /** Runs of one origin and name do the same work: an App, or a workflow and its event. */
  origin: string;
  suiteId?: number;
  /** Set where the token may read Actions. */
  workflowId?: number;
  workflowRunId?: number;
  /** An Actions job, whose id is also that of its check run. */
  isJob: boolean;
  startedAt?: string | null;
  completedAt?: string | null;
  summary?: string;
  url?: string | null;
}

const NO_VERDICT = new Set<string | null>(['neutral', 'skipped']);
// A cancelled or stale run has no result, so no repair helps: someone has to run it again.
const CANCELLED = new Set<string | null>(['cancelled', 'stale']);
const NEEDS_PERSON = new Set<string | null>(['action_required', ...CANCELLED]);

export function supersedes(newer: Run, older: Run): boolean {
  if (newer.id <= older.id || newer.name !== older.name) return false;
  // A concurrency group can cancel a push's run in favour of the pull request's.
  if (older.conclusion === 'cancelled') return true;
  if (newer.origin !== older.origin) return false;
  // GitHub lists only a suite's latest attempt, so two in one suite are two jobs.
  if (newer.suiteId !== undefined && newer.suiteId === older.suiteId) return false;
  // A job that an `if` skipped after an edit of the title has not undone its failure.
  if (newer.conclusion === 'skipped' || older.status !== 'completed') return false;
  return Date.parse(newer.startedAt ?? '') >= Date.parse(older.completedAt ?? '');
}

/** Leaves out each run that was repeated after it ended. Runs that overlapped both stay. */
export function currentRuns(runs: Run[]): Run[] {
  return runs.filter((run) => !runs.some((other) => supersedes(other, run)));
}

function stateOf({ status, conclusion }: Run): ReportedCheck['state'] {
  if (NEEDS_PERSON.has(conclusion) || status === 'waiting') return 'action_required';
  if (status !== 'completed') return 'pending';
  return conclusion === 'success' || NO_VERDICT.has(conclusion) ? 'passing' : 'failing';
}

export function toCheck(run: Run): ReportedCheck {
  return {
    name: run.name,
    state: stateOf(run),
    ...(NO_VERDICT.has(run.conclusion) && { skipped: true }),
    ...(CANCELLED.has(run.conclusion) && { cancelled: true }),
    summary: run.summary,
    url: run.url ?? undefined,
    ...(run.isJob && { jobId: run.id }),
  };
}
