import { type ExecuteOptions, Handler } from '@jules-kit/core';
import {
  type EngineTask,
  isEdited,
  NO_RULES,
  step,
  type TaskEvent,
  type TaskReport,
  taskReport,
} from '@jules-kit/dispatch/internal';
import { HostedRepository } from '@jules-kit/merge-conflict';
import { peekAtLeases } from './leases.js';
import { editNote, findAdoptions, type PreparedRun, prepareRun } from './prepare.js';
import { type RunInput, RunInputSchema } from './schema.js';
import type { RunOptions, RunServices } from './types.js';

export interface PreviewedTask extends Pick<TaskReport, 'id' | 'title' | 'sessionId' | 'prUrl'> {
  repo: string;
  base: string;
  /** 1 for those that wait for no other task, 2 for those that wait only for such, and so on. */
  wave: number;
  /** The ids of its dependencies that are not merged. */
  after: string[];
  /** `resume`: it has a session or a pull request. `skip`: it is merged, or was cancelled. */
  action: 'start' | 'resume' | 'skip';
  /** One that has failed is resumed only to see whether that still holds. */
  state: TaskReport['state'];
  /** What else keeps it from starting, such as an open issue outside the run, or another machine. */
  blocker?: string;
}

export interface RunPreview {
  /** By wave, and then in input order. */
  tasks: PreviewedTask[];
  warnings: string[];
}

function wavesOf(
  tasks: EngineTask[],
  waitsFor: (task: EngineTask) => EngineTask[],
): Map<EngineTask, number> {
  const waves = new Map<EngineTask, number>();
  for (let wave = 1, left = tasks; left.length > 0; wave++) {
    for (const task of left.filter((one) => waitsFor(one).every((other) => waves.has(other))))
      waves.set(task, wave);
    left = left.filter((task) => !waves.has(task));
  }
  return waves;
}

/** What a run would start, and in which order. It changes nothing anywhere. */
export class PreviewRunHandler extends Handler<typeof RunInputSchema, RunPreview> {
  protected readonly schema = RunInputSchema;

  constructor(
    private readonly services: RunServices,
    private readonly options: RunOptions = {},
  ) {
    super();
  }

  protected async run(input: RunInput, { signal }: ExecuteOptions): Promise<RunPreview> {
    const services = { ...this.services, signal };
    return previewOf(services, this.options, await prepareRun(services, this.options, input));
  }
}

/** Lets a task feed, such as issues, change the previewed tasks. */
interface PreviewHooks {
  blockerOf?: (task: EngineTask) => string | undefined;
  eventsFor?: (task: EngineTask) => TaskEvent[];
}

export async function previewOf(
  services: RunServices & { signal?: AbortSignal },
  options: RunOptions,
  prepared: PreparedRun,
  { blockerOf, eventsFor }: PreviewHooks = {},
): Promise<RunPreview> {
  const { tasks, byTarget } = prepared;
  const { github, signal } = services;
  const [adoptions, heldUpBy] = await Promise.all([
    findAdoptions(services, prepared),
    peekAtLeases(prepared, (repo) => new HostedRepository(github, repo, options, signal)),
  ]);
  const failed = new Set<EngineTask>(tasks.filter(({ record }) => record.phase.name === 'failed'));
  for (const task of tasks) {
    task.record = step(
      task.record,
      { type: 'resumed', fingerprint: task.fingerprint },
      NO_RULES,
    ).task;
    const adoption = adoptions.get(task);
    if (adoption) task.record = step(task.record, adoption, NO_RULES).task;
    for (const event of eventsFor?.(task) ?? [])
      task.record = step(task.record, event, NO_RULES).task;
  }
  const waitsFor = ({ dependencies }: EngineTask): EngineTask[] =>
    dependencies.filter(({ record }) => record.phase.name !== 'merged');
  const targetOf = new Map(
    [...byTarget].flatMap(([target, own]) => own.map((task) => [task, target] as const)),
  );
  return {
    tasks: [...wavesOf(tasks, waitsFor)].map(([task, wave]) => {
      const { id, title, state, sessionId, prUrl } = taskReport(task, task.record);
      const { repo = '', base = '' } = targetOf.get(task) ?? {};
      const starts =
        state === 'queued' || (state !== 'merged' && failed.has(task) && isEdited(task.record));
      const action = starts
        ? 'start'
        : state === 'merged' || state === 'failed'
          ? 'skip'
          : 'resume';
      const after = waitsFor(task).map((other) => other.id ?? '');
      return {
        id,
        title,
        repo,
        base,
        wave,
        after,
        action,
        state: action === 'resume' && failed.has(task) ? 'failed' : state,
        sessionId,
        prUrl,
        blocker:
          action === 'start'
            ? (blockerOf?.(task) ?? heldUpBy(task, adoptions.get(task)?.work.number))
            : undefined,
      };
    }),
    warnings: [
      ...[...byTarget.keys()].map(({ warning }) => warning),
      ...tasks.map(editNote),
    ].flatMap((text) => text ?? []),
  };
}
