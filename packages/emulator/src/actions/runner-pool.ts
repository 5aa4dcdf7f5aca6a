import { join } from 'node:path';
import type { Permission, Permissions, Tokens } from '../github/tokens.js';
import type { Context } from '../settings.js';
import type { Status } from './expressions.js';
import type { JobStep, WorkflowJob } from './records.js';
import { type Assignment, Runner } from './runner.js';
import type { Definition } from './workflow.js';

const CHECK_TIME_MS = 200;
const GRANTABLE: Permission[] = [
  'actions',
  'checks',
  'contents',
  'issues',
  'pull_requests',
  'statuses',
];

export interface JobFault {
  /** `lose-runner` fails the job at once, with no further step. */
  kind: 'cancel' | 'timeout' | 'lose-runner' | 'lose-artifact';
  /** The workflow's file. Default: any. */
  workflow?: string;
  /** The name of the step at whose start it happens. Default: the first. */
  step?: string;
  /** Default 1. */
  times?: number;
  /** Matching jobs to let through first. */
  skip?: number;
}

/** Awaited before each step runs, unless the job is cancelled meanwhile. */
export type StepHook = (job: WorkflowJob, step: JobStep) => unknown;

export interface QueuedJob extends Pick<Assignment, 'job' | 'definition' | 'workflow' | 'scope'> {
  onStart: () => void;
  onEnd: (conclusion: Status) => void;
}

interface Running {
  runner: Runner;
  slot: number;
  done: Promise<void>;
}

/** With no `permissions`, the token only reads contents. With them, it has only those named. */
function permissionsOf(given: Definition['permissions'] = { contents: 'read' }): Permissions {
  const levelOf = (name: string): string =>
    typeof given === 'string'
      ? given.replace('-all', '')
      : (given[name.replace('_', '-')] ?? 'none');
  const levels = GRANTABLE.map((name) => [name, levelOf(name)]);
  return Object.fromEntries(levels.filter(([, level]) => level !== 'none'));
}

/** Gives queued jobs a runner, oldest first, within the account's limit. */
export class RunnerPool {
  readonly env: Record<string, string> = {};
  readonly hooks = new Set<StepHook>();
  readonly faults = new Set<JobFault>();
  private readonly queue: QueuedJob[] = [];
  private readonly running = new Map<WorkflowJob, Running>();
  private readonly timer = setInterval(() => this.settle(), CHECK_TIME_MS).unref();
  private isClosed = false;

  constructor(
    private readonly context: Context,
    private readonly tokens: Tokens,
    private readonly folder: string,
  ) {}

  add(queued: QueuedJob): void {
    this.queue.push(queued);
    this.settle();
  }

  /** False if the job has no runner, and so ends at once. */
  cancel(job: WorkflowJob, reason: string): boolean {
    const index = this.queue.findIndex((queued) => queued.job === job);
    if (index >= 0) this.queue.splice(index, 1);
    this.running.get(job)?.runner.cancel(reason);
    return this.running.has(job);
  }

  strike(job: WorkflowJob, kind: Exclude<JobFault['kind'], 'lose-artifact'>): void {
    const runner = this.running.get(job)?.runner;
    if (!runner) throw new Error(`The job ${job.name} is not in progress.`);
    if (kind === 'cancel') runner.cancel('The run was canceled by @emulator-maintainer.');
    else if (kind === 'timeout') runner.timeOut();
    else runner.kill();
  }

  settle(): void {
    const { settings } = this.context;
    for (const { runner } of this.running.values()) runner.checkTime();
    while (!this.isClosed && settings.runWorkflows && this.running.size < settings.jobLimit) {
      const next = this.queue.shift();
      if (!next) return;
      this.start(next);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearInterval(this.timer);
    for (const { runner } of this.running.values()) runner.kill();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private takeFault({ run }: WorkflowJob): JobFault | undefined {
    for (const fault of this.faults) {
      const { workflow = run.workflow, skip = 0, times = 1 } = fault;
      if (workflow !== run.workflow || times <= 0) continue;
      Object.assign(fault, skip > 0 ? { skip: skip - 1 } : { times: times - 1 });
      if (skip <= 0) return fault;
    }
    return undefined;
  }

  private start({ onStart, onEnd, ...queued }: QueuedJob): void {
    const { job, definition, workflow } = queued;
    const { repository, artifacts } = job.run;
    const permissions = permissionsOf(definition.permissions ?? workflow.permissions);
    const token = this.tokens.issueForJob(repository, permissions);
    // On GitHub every job has the same paths. Reusing folders gives that to consecutive jobs.
    const taken = new Set([...this.running.values()].map(({ slot }) => slot));
    let slot = 0;
    while (taken.has(slot)) slot++;
    let fault = this.takeFault(job);
    const runner = new Runner(this.context, {
      ...queued,
      token,
      secrets: {
        ...repository.secrets,
        ...repository.environmentSecrets[definition.environment ?? ''],
      },
      folder: join(this.folder, `runner-${slot}`),
      machineEnv: this.env,
      onStep: async (step) => {
        if (fault && fault.kind !== 'lose-artifact' && (fault.step ?? step.name) === step.name) {
          this.strike(job, fault.kind);
          fault = undefined;
        }
        for (const hook of this.hooks) await hook(job, step);
      },
    });
    onStart();
    const done = runner.run().then((conclusion) => {
      if (fault?.kind === 'lose-artifact') for (const lost of artifacts) lost.deleted = true;
      this.tokens.revoke(token);
      this.running.delete(job);
      onEnd(conclusion);
      return this.settle();
    });
    this.running.set(job, { runner, slot, done });
  }
}
