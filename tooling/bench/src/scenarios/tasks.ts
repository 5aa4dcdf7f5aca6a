import type { Person } from '../measure/person.js';
import { type Account, NOTES } from '../inputs/account.js';
import { times } from '../inputs/random.js';
import { PLANNED_TITLES, type Testbed } from '../inputs/testbed.js';
import type { Job, Trial } from './job.js';

const TARGET = { source: `sources/github/${NOTES}`, branch: 'main' };

function starts({ emulator }: Testbed, count: number): Trial['did'] {
  const before = emulator.jules.sessions().length;
  return () => emulator.jules.sessions().length === before + count;
}

/** Tasks as `input.tasks`, and as YAML in tasks/tasks.yaml. */
export function batchOf(
  testbed: Testbed,
  person: Person,
  count: number,
  target: object = TARGET,
): Trial {
  const { random } = testbed;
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
    did: starts(testbed, count),
  };
}

/** A batch that waited until each of its sessions had failed. Gives their ids. */
async function failedBatch(account: Account, person: Person): Promise<string[]> {
  const { emulator, size } = account;
  const before = emulator.jules.sessions().length;
  batchOf(account, person, size.batch, { ...TARGET, autoMode: 'NONE' });
  const started = (): ReturnType<typeof emulator.jules.sessions> =>
    emulator.jules.sessions().slice(before);
  const stop = emulator.onRequest(() => {
    if (started().length < size.batch) return;
    for (const session of started()) emulator.jules.setState(session, 'FAILED');
    stop();
  });
  // It exits 1, as every session has failed.
  await person.run('jules-dispatch', 'batch', '--wait', '--interval', '1000').catch(() => {});
  return started().map(({ id }) => id);
}

/** The same number of tasks in each of the other formats. */
const BACKLOGS: Record<string, (prompts: string[]) => string> = {
  'backlog.md': (prompts) => prompts.map((prompt) => `- [ ] ${prompt}\n`).join(''),
  'backlog.csv': (prompts) =>
    `title,prompt\n${prompts.map((prompt) => `Task,${prompt}\n`).join('')}`,
  'issues.json': (prompts) =>
    JSON.stringify(
      prompts.map((prompt, index) => ({
        number: index + 1,
        title: 'Task',
        body: `<!-- A form -->\n${prompt}`,
      })),
    ),
  'matrix.yaml': (prompts) =>
    `title: Task\nprompt: Do {{job}}\nmatrix: {job: [${prompts.join(', ')}]}\n`,
};

const BACKLOG_JOBS = Object.entries(BACKLOGS).map(
  ([file, write]): Job<Account> => ({
    name: `Preview a batch from ${file}`,
    alone: true,
    ways: ['jules-dispatch batch {file} --source {source} --dry-run --json'],
    given: (account, person) => {
      const count = account.size.batch;
      person.write({ [file]: write(Array.from({ length: count }, (_, n) => `Tidy part ${n}`)) });
      return {
        words: { file, source: NOTES },
        shows: [`"create":${count}`],
        did: starts(account, 0),
      };
    },
  }),
);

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
  ...BACKLOG_JOBS,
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
    name: 'Report on a batch',
    ways: ['jules-dispatch report --json', 'jules_run_report', 'RunReportHandler'],
    given: async (account, person) => {
      await failedBatch(account, person);
      return { shows: [`"sessionsSpent":${account.size.batch}`] };
    },
  },
  {
    name: 'Explain a task',
    ways: ['jules-dispatch why {task} --json', 'jules_why', 'WhyHandler'],
    given: async (account, person) => ({
      input: { task: (await failedBatch(account, person))[0] },
      shows: ['Its session failed'],
    }),
  },
  {
    name: 'Retry a task',
    ways: ['jules-dispatch retry {tasks} --json', 'RetryHandler'],
    given: async (account, person) => ({
      input: { tasks: (await failedBatch(account, person)).slice(0, 1) },
      // The command also waits for the new session.
      settings: { queuedMs: 0, workMs: 0 },
      shows: ['batch-'],
    }),
  },
  {
    name: 'Cancel a batch',
    ways: ['jules_cancel_run', 'CancelRunHandler'],
    given: async (account, person) => {
      const before = account.emulator.jules.sessions().length;
      batchOf(account, person, account.size.batch);
      await person.run('jules-dispatch', 'batch');
      const sessions = account.emulator.jules.sessions().slice(before);
      return { input: { run: 'last' }, did: () => sessions.every(({ archived }) => archived) };
    },
  },
  {
    name: 'Cancel a task',
    ways: ['CancelTasksHandler'],
    given: async (account, person) => {
      batchOf(account, person, account.size.batch);
      await person.run('jules-dispatch', 'batch');
      const session = account.emulator.jules.sessions().at(-1);
      return {
        input: { run: 'last', tasks: [session?.id] },
        did: () => session?.archived === true,
      };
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
