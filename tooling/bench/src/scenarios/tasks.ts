import type { Person } from '../measure/person.js';
import { type Account, NOTES } from '../world/account.js';
import { times } from '../world/random.js';
import { PLANNED_TITLES, type Stage } from '../world/stage.js';
import type { Job, Trial } from './job.js';

const TARGET = { source: `sources/github/${NOTES}`, branch: 'main' };

function starts({ emulator }: Stage, count: number): Trial['did'] {
  const before = emulator.jules.sessions().length;
  return () => emulator.jules.sessions().length === before + count;
}

/** Tasks as `input.tasks`, and as YAML in tasks/tasks.yaml. */
export function batchOf(stage: Stage, person: Person, count: number, target = TARGET): Trial {
  const { random } = stage;
  const tasks = times(count, () => ({
    title: `Task ${random.word()}`,
    prompt: random.lines(5).join(''),
    ...target,
  }));
  const documents = tasks.map((task) =>
    Object.entries(task)
      .map(([field, value]) => `${field}: ${JSON.stringify(value)}\n`)
      .join(''),
  );
  person.write({ 'tasks/tasks.yaml': documents.join('---\n') });
  return {
    input: { tasks },
    words: { folder: 'tasks', file: 'tasks/tasks.yaml' },
    did: starts(stage, count),
  };
}

function oneTask(account: Account): Trial {
  const input = { title: 'Tidy', prompt: account.random.lines(5).join(''), ...TARGET };
  return { input, did: starts(account, 1) };
}

const PLANNING = { input: { description: 'Add tests', ...TARGET }, shows: PLANNED_TITLES };

export const TASK_JOBS: Job<Account>[] = [
  {
    name: 'Start a session',
    ways: [
      'jules sessions create --repo {source} --branch {branch} --prompt {prompt}',
      'jules_dispatch_task',
      'CreateSessionHandler',
    ],
    given: oneTask,
  },
  {
    name: 'Start a session and follow it',
    ways: ['jules sessions run --repo {source} --prompt {prompt} --automation-mode NONE --json'],
    given: (account) => ({ ...oneTask(account), settings: { queuedMs: 0 }, shows: ['COMPLETED'] }),
  },
  {
    name: 'Dispatch a file of one task',
    ways: ['jules-dispatch dispatch {file} --json'],
    given: (account, person) => batchOf(account, person, 1),
  },
  {
    name: 'Dispatch a batch',
    ways: [
      'jules-dispatch batch {folder} --json',
      'jules_dispatch',
      'jules_dispatch_batch',
      'DispatchHandler',
    ],
    given: (account, person) => batchOf(account, person, account.size.batch),
  },
  {
    name: 'Preview a batch',
    alone: true,
    ways: ['jules-dispatch batch {folder} --dry-run', 'PreviewHandler'],
    given: (account, person) => ({
      ...batchOf(account, person, account.size.batch),
      shows: [NOTES],
      did: starts(account, 0),
    }),
  },
  {
    name: 'List batches',
    ways: ['jules-dispatch runs --json', 'ListBatchesHandler'],
    given: async (account, person) => {
      batchOf(account, person, account.size.batch);
      await person.run('jules-dispatch', 'batch');
      return { shows: [`"total":${account.size.batch}`] };
    },
  },
  {
    name: 'Plan tasks',
    ways: [
      'jules-dispatch plan-tasks {description} --source {source} --json',
      'jules_plan_tasks',
      'PlanTasksHandler',
    ],
    given: () => PLANNING,
  },
  {
    name: 'Plan and dispatch',
    ways: [
      'jules-dispatch auto {description} --source {source} --branch {branch} --yes --json',
      'jules_auto',
      'AutoHandler',
    ],
    given: (account) => ({ ...PLANNING, did: starts(account, PLANNED_TITLES.length) }),
  },
];
