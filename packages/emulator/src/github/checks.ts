import type { Repository } from '../git/repository.js';

export interface StatusSeed {
  context: string;
  state: 'success' | 'failure' | 'error' | 'pending';
  description?: string;
  targetUrl?: string;
}

export interface CheckRunSeed {
  name: string;
  /** Without one, the run is still in progress. */
  conclusion?:
    | 'success'
    | 'failure'
    | 'neutral'
    | 'cancelled'
    | 'skipped'
    | 'timed_out'
    | 'action_required';
  title?: string;
  summary?: string;
}

export type Recorded<Seed> = Seed & { id: number; time: number };
export type Outcome = 'passed' | 'failed' | 'pending';

interface CommitChecks {
  statuses: Recorded<StatusSeed>[];
  runs: Map<string, Recorded<CheckRunSeed>>;
}

export function statusOutcome({ state }: StatusSeed): Outcome {
  if (state === 'pending') return 'pending';
  return state === 'success' ? 'passed' : 'failed';
}

function runOutcome({ conclusion }: CheckRunSeed): Outcome {
  if (!conclusion) return 'pending';
  return ['success', 'neutral', 'skipped'].includes(conclusion) ? 'passed' : 'failed';
}

/** Commit statuses and check runs. They belong to a commit, so a push leaves them behind. */
export class Checks {
  private readonly byCommit = new Map<string, CommitChecks>();
  private count = 0;

  constructor(private readonly now: () => number) {}

  addStatus(repository: Repository, sha: string, seed: StatusSeed): Recorded<StatusSeed> {
    const status = { ...seed, id: ++this.count, time: this.now() };
    this.of(repository, sha).statuses.push(status);
    return status;
  }

  setRun(repository: Repository, sha: string, seed: CheckRunSeed): void {
    this.of(repository, sha).runs.set(seed.name, { ...seed, id: ++this.count, time: this.now() });
  }

  /** Every status that was ever set, oldest first. */
  statusHistory(repository: Repository, sha: string): Recorded<StatusSeed>[] {
    return this.of(repository, sha).statuses;
  }

  /** The newest status of each context. */
  statuses(repository: Repository, sha: string): Recorded<StatusSeed>[] {
    const history = this.statusHistory(repository, sha);
    return [...new Map(history.map((status) => [status.context, status])).values()];
  }

  runs(repository: Repository, sha: string): Recorded<CheckRunSeed>[] {
    return [...this.of(repository, sha).runs.values()];
  }

  outcomes(repository: Repository, sha: string): Map<string, Outcome> {
    return new Map([
      ...this.statuses(repository, sha).map((each) => [each.context, statusOutcome(each)] as const),
      ...this.runs(repository, sha).map((each) => [each.name, runOutcome(each)] as const),
    ]);
  }

  private of(repository: Repository, sha: string): CommitChecks {
    const key = `${repository.fullName}@${sha}`;
    const checks = this.byCommit.get(key) ?? { statuses: [], runs: new Map() };
    this.byCommit.set(key, checks);
    return checks;
  }
}
