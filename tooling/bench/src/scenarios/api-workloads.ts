import { generatePatch, type Session } from '@jules-kit/emulator';
import { NOTES, openJulesPull } from '../inputs/account.js';
import { times } from '../inputs/random.js';
import type { Testbed } from '../inputs/testbed.js';
import { asSeeded, SLOW_NETWORK, type Suite, suite, type Trial } from './job.js';
import { batchOf } from './tasks.js';

const FINISH_AFTER_MS = 30_000;

async function withNotes(testbed: Testbed): Promise<Testbed> {
  await testbed.emulator.addRepository(NOTES);
  return testbed;
}

/** Working sessions whose activities are 20 s apart, three in four with a 9 kB patch. */
function working({ emulator, random }: Testbed, count: number, activities: number): Session[] {
  const patch = generatePatch(9000, `${random.word()}.ts`);
  const seed = {
    repo: NOTES,
    state: 'IN_PROGRESS',
    activities,
    patch,
    baseCommitId: '1'.repeat(40),
  } as const;
  const sessions = times(count, () =>
    emulator.jules.addSession({ ...seed, title: `Task ${random.word()}` }),
  );
  // The emulator makes a log when it is first read, which is no part of a client's time.
  return sessions.filter((session) => session.activities.length === activities);
}

function monitoring(testbed: Testbed, wait: boolean): Trial {
  const { jules } = testbed.emulator;
  const sessions = working(testbed, 50, 300);
  const sessionIds = sessions.map(({ id }) => id);
  const first = { input: { sessionIds }, settings: SLOW_NETWORK, shows: sessionIds };
  if (!wait) return first;
  const finish = (): void => {
    for (const session of sessions) {
      jules.addActivity(session, { sessionCompleted: {} });
      jules.setState(session, 'COMPLETED');
    }
  };
  return {
    ...first,
    warmUp: first.input,
    input: { sessionIds, wait },
    during: () => {
      const timer = setTimeout(finish, FINISH_AFTER_MS);
      return () => clearTimeout(timer);
    },
    shows: [...sessionIds, '"stillRunning":[]'],
  };
}

function interacting(testbed: Testbed, again: boolean): Trial {
  const input = { sessionId: working(testbed, 1, 1000)[0]?.id };
  return {
    input,
    warmUp: again ? input : undefined,
    settings: SLOW_NETWORK,
    shows: ['Finished step 998'],
  };
}

function manySessions({ emulator, random }: Testbed): Trial {
  const patch = generatePatch(50_000, `${random.word()}.ts`);
  const seed = (): object => ({
    title: `Task ${random.word()}`,
    prompt: random.lines(5).join(''),
    patch,
  });
  const sessions = times(2500, () => emulator.jules.addSession(seed()));
  return { shows: [...sessions.slice(0, 1), ...sessions.slice(-1)].map(({ id }) => id) };
}

const BATCH = ['jules-dispatch batch {folder} --parallel 10 --json', 'DispatchHandler'];

/** Workloads with goals of their own, on sessions that are only data. */
export const API_WORKLOADS: Suite[] = [
  suite('workload', withNotes, [
    {
      name: 'First monitor',
      ways: ['jules_monitor'],
      given: (testbed) => monitoring(testbed, false),
    },
    {
      name: 'Then wait 30 s',
      ways: ['jules_monitor'],
      given: (testbed) => monitoring(testbed, true),
    },
    {
      name: '1,000 activities',
      ways: ['jules_interact'],
      given: (testbed) => interacting(testbed, false),
    },
    {
      name: '1,000 activities again',
      ways: ['jules_interact'],
      given: (testbed) => interacting(testbed, true),
    },
    {
      name: '100 tasks at 100 ms',
      ways: BATCH,
      given: (testbed, person) => ({ ...batchOf(testbed, person, 100), settings: SLOW_NETWORK }),
    },
    {
      name: '500 tasks',
      alone: true,
      ways: ['DispatchHandler'],
      given: (testbed, person) => batchOf(testbed, person, 500),
    },
    {
      name: '5,000 tasks',
      alone: true,
      ways: ['DispatchHandler'],
      given: (testbed, person) => batchOf(testbed, person, 5000),
    },
    {
      name: '45 pull requests',
      ways: ['jules prs list --repo {repo} --json'],
      given: async (testbed) => {
        const { fullName: repo } = testbed.emulator.addSource(`acme/${testbed.random.word()}`);
        const opened = await Promise.all(times(45, () => openJulesPull(testbed, repo, undefined)));
        return { input: { repo }, shows: opened.map(({ pull }) => pull.title) };
      },
    },
  ]),
  suite('workload', manySessions, [
    {
      name: '2,500 sessions with patches',
      ways: [
        'jules sessions list --json',
        'jules sessions list --json --full',
        'ListSessionsHandler',
      ],
      given: asSeeded,
    },
  ]),
];
