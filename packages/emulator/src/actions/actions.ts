import { EventEmitter, once } from 'node:events';
import { messageOf } from '../errors.js';
import type { Repository } from '../git/repository.js';
import type { Checks } from '../github/checks.js';
import type { Context } from '../settings.js';
import { ConcurrencyGroups } from './concurrency.js';
import { Execution } from './execution.js';
import type { WorkflowRun } from './records.js';
import type { RunnerPool } from './runner-pool.js';
import type { Workflow } from './workflow.js';

const FIRST_RUN_ID = 8_000_000_000;

export type Trigger = Pick<WorkflowRun, 'event' | 'payload' | 'actor' | 'branch' | 'sha'> &
  Partial<Pick<WorkflowRun, 'inputs' | 'title'>>;

/** Every workflow run that was started here. */
export class Actions {
  private readonly all: WorkflowRun[] = [];
  private readonly executions = new Map<WorkflowRun, Execution>();
  private readonly groups = new ConcurrencyGroups();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly context: Context,
    private readonly checks: Checks,
    readonly runners: RunnerPool,
  ) {}

  /** Oldest first. */
  runs(repository?: Repository): WorkflowRun[] {
    return this.all.filter((run) => run.repository === (repository ?? run.repository));
  }

  start(repository: Repository, workflow: Workflow, trigger: Trigger): WorkflowRun {
    const { context, checks, groups, runners } = this;
    const { file, name, definition } = workflow;
    const run: WorkflowRun = {
      inputs: {},
      title: name,
      ...trigger,
      repository,
      workflow: file,
      name,
      id: FIRST_RUN_ID + this.all.length + 1,
      number: this.runs(repository).filter((other) => other.workflow === file).length + 1,
      status: 'pending',
      createdAt: context.now(),
      updatedAt: context.now(),
      jobs: [],
      artifacts: [],
    };
    this.all.push(run);
    checks.addExecuted(run);
    const onEnd = (): void => void this.changes.emit('end');
    try {
      if (!definition) throw new Error(workflow.problem);
      const execution = new Execution(run, definition, { context, checks, groups, runners, onEnd });
      this.executions.set(run, execution);
      execution.begin();
    } catch (error) {
      const problem = messageOf(error);
      Object.assign(run, { status: 'completed', conclusion: 'startup_failure', problem });
    }
    return run;
  }

  /** False if it has already ended. */
  cancel(run: WorkflowRun, login: string): boolean {
    if (run.conclusion) return false;
    this.executions.get(run)?.cancel(`The run was canceled by @${login}.`);
    return true;
  }

  async ended(run: WorkflowRun): Promise<void> {
    while (!run.conclusion) await once(this.changes, 'end');
  }
}
