import type { Repositories } from '../git/repositories.js';
import { MAINTAINERS } from '../git/repository.js';
import type { Actions } from './actions.js';
import type { WorkflowJob, WorkflowRun } from './records.js';
import type { JobFault, StepHook } from './runner-pool.js';
import type { Dispatch, Triggers } from './triggers.js';

/** Starts and inspects workflow runs, and injects faults into them. */
export class ActionsControls {
  constructor(
    private readonly repositories: Repositories,
    private readonly actions: Actions,
    private readonly triggers: Triggers,
  ) {}

  /** Variables for every step, in place of a runner's image. `PATH` replaces the default one. */
  get machineEnv(): Record<string, string> {
    return this.actions.runners.env;
  }

  /** Oldest first. `workflow` is a file's name, as in `ci.yml`. */
  runs(repo: string, workflow?: string): WorkflowRun[] {
    const runs = this.actions.runs(this.repositories.get(repo));
    return runs.filter((run) => run.workflow === (workflow ?? run.workflow));
  }

  dispatch(repo: string, workflow: string, request: Dispatch = {}): Promise<WorkflowRun> {
    return this.triggers.dispatch(this.repositories.get(repo), workflow, request);
  }

  /** Fires each workflow that has a schedule, or only those with this `cron`. */
  fireSchedule(repo: string, cron?: string): Promise<WorkflowRun[]> {
    return this.triggers.schedule(this.repositories.get(repo), cron);
  }

  cancel(run: WorkflowRun): void {
    this.actions.cancel(run, MAINTAINERS[0]);
  }

  /** Injects a fault into a job that is in progress. */
  strike(job: WorkflowJob, kind: 'cancel' | 'timeout' | 'lose-runner'): void {
    this.actions.runners.strike(job, kind);
  }

  /** For jobs that start from now on. Returns a function that removes the fault. */
  addFault(fault: JobFault): () => void {
    const own = { ...fault };
    this.actions.runners.faults.add(own);
    return () => void this.actions.runners.faults.delete(own);
  }

  /** Returns a function that removes the hook. */
  onStep(hook: StepHook): () => void {
    this.actions.runners.hooks.add(hook);
    return () => void this.actions.runners.hooks.delete(hook);
  }

  async ended(run: WorkflowRun): Promise<WorkflowRun> {
    await this.actions.ended(run);
    return run;
  }

  /** Resolves when every run has ended, also those that others start meanwhile. */
  async idle(): Promise<void> {
    for (;;) {
      await this.triggers.settled();
      const open = this.actions.runs().find((run) => !run.conclusion);
      if (!open) return;
      await this.actions.ended(open);
    }
  }

  /** All that a reader of the repository could see of its runs, and what masking hid, by place. */
  published(repo: string): Record<string, string> {
    const places = this.runs(repo).flatMap(({ id, title, inputs, jobs, artifacts }) => [
      [`${id}/title`, title],
      [`${id}/inputs`, JSON.stringify(inputs)],
      ...jobs.flatMap(({ key, log, output, summary }) =>
        Object.entries({ log, output, summary }).map(([kind, text]) => [
          `${id}/${key}/${kind}`,
          text,
        ]),
      ),
      ...artifacts.flatMap(({ name, files }) =>
        Object.entries(files).map(([path, bytes]) => [`${id}/${name}/${path}`, bytes.toString()]),
      ),
    ]);
    return Object.fromEntries(places);
  }
}
