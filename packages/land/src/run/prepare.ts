import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { invalid, KitError, messageOf, oneLine, userFolders } from '@jules-kit/core/internal';
import {
  checkDependencies,
  type EngineTask,
  isEdited,
  isIn,
  Ledger,
  runTasksOf,
  sessionTaskOf,
  type TaskDefaults,
  type TaskEvent,
} from '@jules-kit/dispatch/internal';
import type { JulesClient, SessionTask } from '@jules-kit/jules-client';
import type { GitHub } from '@jules-kit/pr';
import { findEarlierWork } from '../adopt/earlier-work.js';
import type { LandOptions } from '../land/landing-service.js';
import { refuseTwoTesters } from '../project/settings.js';
import type { RunInput } from './schema.js';
import { type Target, targetsOf } from './targets.js';

export type HostedTask = SessionTask & { source: string };

/** The session that each task asks for. A task that cannot end in a merge is refused. */
function sessionTasksOf(input: RunInput, defaults: TaskDefaults): HostedTask[] {
  checkDependencies(input.tasks);
  return input.tasks.map((written) => {
    // A run is about pull requests, so a default of "no pull request" does not apply.
    const task = sessionTaskOf(written, { ...defaults, autoMode: undefined }, input);
    const { source, autoMode } = task;
    if (source && autoMode === 'AUTO_CREATE_PR') return { ...task, source };
    throw invalid(
      `The task "${oneLine(written.title, 60)}" has ${source ? 'autoMode NONE' : 'no repository'}, so it would give no pull request to land.`,
      source
        ? 'Remove autoMode, or use "jules-dispatch batch".'
        : 'Give it a source, or use --source.',
    );
  });
}

/** A task that is left to the default branch would start without code that lands on another. */
function checkBranches({ tasks }: RunInput, targets: Target[]): void {
  const targetById = new Map(tasks.map(({ id }, index) => [id, targets[index]]));
  for (const [index, { title, branch, dependsOn = [] }] of tasks.entries()) {
    for (const id of branch === undefined ? dependsOn : []) {
      const [own, theirs] = [targets[index], targetById.get(id)];
      if (!own || !theirs || own === theirs) continue;
      if (own.repo.toLowerCase() !== theirs.repo.toLowerCase()) continue;
      throw invalid(
        `The task "${oneLine(title, 60)}" would start from ${own.base}, but "${id}", which it depends on, lands on ${theirs.base}.`,
        `Give it "branch: ${theirs.base}", or "branch: ${own.base}" if it should only wait.`,
      );
    }
  }
}

async function checkFolder(folder: string, variable: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const probe = await mkdtemp(join(folder, 'jules-kit-probe-'));
    await writeFile(join(probe, 'probe'), 'x').finally(() => rm(probe, { recursive: true }));
  } catch (cause) {
    const suggestion = `Make it writable, free some disk space, or set ${variable}.`;
    throw new KitError('WRITE_FAILED', `Cannot use ${folder}: ${messageOf(cause)}`, {
      suggestion,
      cause,
    });
  }
}

interface Services {
  jules: JulesClient;
  github: GitHub;
  signal?: AbortSignal;
}

export interface PreparedRun {
  ledger: Ledger;
  tasks: EngineTask[];
  byTarget: Map<Target, EngineTask[]>;
}

/** Checks all that can be checked before a session is spent. It records nothing. */
export async function prepareRun(
  { jules, github, signal }: Services,
  settings: LandOptions & { defaults?: TaskDefaults },
  input: RunInput,
  /** Where tasks will join later. */
  later?: Pick<HostedTask, 'source' | 'branch'>,
): Promise<PreparedRun> {
  const {
    cacheDir = userFolders().cache,
    stateDir = userFolders().state,
    defaults = {},
  } = settings;
  refuseTwoTesters(input);
  const requests = sessionTasksOf(input, defaults);
  await jules.checkAgentChoices(requests, { signal });
  await checkFolder(cacheDir, 'XDG_CACHE_HOME');
  await checkFolder(tmpdir(), 'TMPDIR');
  const targets = await targetsOf({ github, settings, signal }, later ? [later] : requests, input);
  checkBranches(input, targets);
  const ledger = await Ledger.open(stateDir, jules, { signal });
  // A wrong address or key shows here, and the first create can then carry a request id.
  await jules.checkOffers('request-id', { signal });
  const tasks = runTasksOf(
    ledger,
    input,
    requests.map((task, index) => ({ ...task, base: targets[index]?.base ?? '' })),
  );
  const own = (target: Target): EngineTask[] =>
    tasks.filter((_, index) => targets[index] === target);
  return { ledger, tasks, byTarget: new Map([...new Set(targets)].map((one) => [one, own(one)])) };
}

/** The branch of a run whose tasks join later. */
export const baseOf = ({ byTarget }: PreparedRun): string => [...byTarget.keys()][0]?.base ?? '';

/** The sessions and pull requests that are there already, whichever machine made them. */
export async function findAdoptions(
  services: Services,
  { byTarget }: Pick<PreparedRun, 'byTarget'>,
): Promise<Map<EngineTask, TaskEvent & { type: 'adopted' }>> {
  const events = new Map<EngineTask, TaskEvent & { type: 'adopted' }>();
  for (const [target, all] of byTarget) {
    const tasks = all.filter(({ record }) => !record.again && !isIn(record, 'merged'));
    const found = await findEarlierWork(
      services,
      target,
      tasks.map(({ key }) => key),
    );
    for (const task of tasks) {
      const earlier = found.get(task.key);
      if (!earlier) continue;
      const { attempt: number, merged, ...work } = earlier;
      events.set(task, { type: 'adopted', work: { ...work, number }, merged });
    }
  }
  return events;
}

export function editNote({ id, record }: EngineTask): string | undefined {
  if (!isEdited(record)) return undefined;
  return isIn(record, 'merged')
    ? `The task "${id}" has changed since it was merged, and is not run again. For new work, give it a new id.`
    : `The task "${id}" has changed since its session began, and that session has the earlier text. If that session fails or is cancelled, the task starts anew.`;
}
