import { type GitHub, RepositoryApi, WorkflowApi } from '@jules-kit/pr/internal';
import pLimit from 'p-limit';
import type { Job } from '../turn/job.js';
import { type RepositoryConnection, RemoteTurn } from './remote-turn.js';
import { RunWatcher } from './run-watcher.js';
import { SESSION_WORKFLOW_FILE } from './workflow.js';

/** Each result is held in memory, and checked by git. */
const RESULTS_AT_ONCE = 4;
const MIN_PACE_MS = 20;

/** What the turns of one server on GitHub Actions share. */
export class ActionsRunner {
  readonly #connections = new WeakMap<GitHub, Map<string, RepositoryConnection>>();
  readonly #limit = pLimit(RESULTS_AT_ONCE);

  turnOf(job: Job): RemoteTurn {
    const { github, settings } = job.setup;
    const repo = job.stored.state.source?.repo ?? 'no/repository';
    const byRepo = this.#connections.get(github) ?? new Map<string, RepositoryConnection>();
    this.#connections.set(github, byRepo);
    let connection = byRepo.get(repo);
    if (!connection) {
      const paceMs = Math.max(settings.pollMs ?? settings.github.paceMs ?? 1000, MIN_PACE_MS);
      const open = async (signal: AbortSignal): Promise<WorkflowApi> =>
        new WorkflowApi(await RepositoryApi.open(github, repo, signal), SESSION_WORKFLOW_FILE);
      const watcher = new RunWatcher(open, job.clock, paceMs);
      byRepo.set(repo, (connection = { paceMs, open, watcher, limit: this.#limit }));
    }
    return new RemoteTurn(job, connection);
  }
}
