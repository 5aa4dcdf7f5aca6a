import type { Checks } from '../github/checks.js';
import type { Context } from '../settings.js';
import type { ConcurrencyGroups, Member } from './concurrency.js';
import { Scope, type Status } from './expressions.js';
import { githubContext, type WorkflowJob, type WorkflowRun } from './records.js';
import type { RunnerPool } from './runner-pool.js';
import type { Definition, JobDefinition } from './workflow.js';

export interface Services {
  context: Context;
  checks: Checks;
  groups: ConcurrencyGroups;
  runners: RunnerPool;
  onEnd: () => void;
}

interface Entry extends Member {
  job: WorkflowJob;
  definition: JobDefinition;
}

function overall(jobs: WorkflowJob[]): Status | undefined {
  const has = (status: Status): boolean => jobs.some(({ conclusion }) => conclusion === status);
  return (['failure', 'cancelled'] as const).find(has);
}

/** Takes one run through its jobs. */
export class Execution implements Member {
  private readonly entries: Entry[] = [];
  private readonly scope: Scope;
  private isCancelled = false;

  constructor(
    readonly run: WorkflowRun,
    private readonly workflow: Definition,
    private readonly services: Services,
  ) {
    const { inputs, repository } = run;
    const github = githubContext(run, services.context.url);
    this.scope = new Scope({ github, inputs, vars: repository.variables });
  }

  /** Throws if an expression of the workflow itself is wrong. */
  begin(): void {
    const { run, workflow, scope } = this;
    run.title = scope.text(workflow['run-name'] ?? '').trim() || run.title;
    this.services.groups.enter(this, run.repository, workflow.concurrency, scope);
  }

  start(): void {
    const { run } = this;
    run.status = 'queued';
    for (const [key, definition] of Object.entries(this.workflow.jobs)) {
      const blank = { steps: [], annotations: [], log: '', output: '', summary: '', outputs: {} };
      const name = definition.name ?? key;
      const job: WorkflowJob = { key, name, run, status: 'waiting', ...blank };
      const entry: Entry = {
        job,
        definition,
        start: () => this.queue(entry),
        cancel: (reason) => this.cancelJob(entry, reason),
      };
      run.jobs.push(job);
      this.entries.push(entry);
    }
    this.advance();
  }

  cancel(reason: string): void {
    this.isCancelled = true;
    const begun = this.entries.filter(({ job }) => !['waiting', 'completed'].includes(job.status));
    for (const entry of begun) this.cancelJob(entry, reason);
    this.advance();
  }

  private cancelJob(entry: Entry, reason: string): void {
    if (entry.job.conclusion || this.services.runners.cancel(entry.job, reason)) return;
    entry.job.annotations.push(reason);
    this.finish(entry, 'cancelled');
  }

  private dependenciesOf({ definition }: Entry): WorkflowJob[] {
    return this.run.jobs.filter(({ key }) => definition.needs.includes(key));
  }

  private scopeOf(entry: Entry): Scope {
    const needed = this.dependenciesOf(entry);
    const needs = needed.map(({ key, conclusion, outputs }) => [
      key,
      { result: conclusion, outputs },
    ]);
    const passed = needed.every(({ conclusion }) => conclusion === 'success');
    const status = overall(needed) ?? (passed ? 'success' : 'skipped');
    return this.scope.with(
      { needs: Object.fromEntries(needs) },
      this.isCancelled ? 'cancelled' : status,
    );
  }

  private advance(): void {
    const { run, services } = this;
    for (const entry of this.entries) {
      const { job, definition } = entry;
      if (job.status !== 'waiting' || this.dependenciesOf(entry).some((one) => !one.conclusion))
        continue;
      job.status = 'pending';
      try {
        const scope = this.scopeOf(entry);
        if (!scope.isTrue(definition.if)) this.finish(entry, 'skipped');
        else services.groups.enter(entry, run.repository, definition.concurrency, scope);
      } catch (error) {
        job.annotations.push(String(error));
        this.finish(entry, 'failure');
      }
    }
    if (run.conclusion || run.jobs.some((job) => !job.conclusion)) return;
    const ran = run.jobs.some(({ conclusion }) => conclusion !== 'skipped');
    const conclusion = overall(run.jobs) ?? (ran ? 'success' : 'skipped');
    run.conclusion = this.isCancelled ? 'cancelled' : conclusion;
    run.status = 'completed';
    run.updatedAt = services.context.now();
    services.groups.leave(this);
    services.onEnd();
  }

  private queue(entry: Entry): void {
    const { job, definition } = entry;
    this.setStatus(job, 'queued');
    this.services.runners.add({
      job,
      definition,
      workflow: this.workflow,
      scope: this.scopeOf(entry),
      onStart: () => {
        this.run.status = 'in_progress';
        this.setStatus(job, 'in_progress');
      },
      onEnd: (conclusion) => this.finish(entry, conclusion),
    });
  }

  private finish(entry: Entry, conclusion: Status): void {
    entry.job.conclusion = conclusion;
    this.setStatus(entry.job, 'completed');
    this.services.groups.leave(entry);
    this.advance();
  }

  /** A job is also a check run on the commit. Its log can be read once it has ended. */
  private setStatus(job: WorkflowJob, status: 'queued' | 'in_progress' | 'completed'): void {
    const { run, services } = this;
    const check = services.checks.setRun(run.repository, run.sha, {
      workflow: run.name,
      event: run.event,
      runId: run.id,
      name: job.name,
      status,
      conclusion: job.conclusion,
      ...(status === 'in_progress' && { runner: `GitHub Actions ${job.id}` }),
      ...(status === 'completed' && job.log && { log: job.log }),
    });
    check.executed = Object.assign(job, { status, id: check.id });
    run.updatedAt = services.context.now();
  }
}
