import { generatePatch, type Pull, type Repository, type Session } from '@jules-kit/emulator';
import { NOTES, openJulesPull, REPO } from '../world/account.js';
import { times } from '../world/random.js';
import type { Stage } from '../world/stage.js';
import { type Job, type Suite, suite, type Trial } from './job.js';
import { batchOf } from './tasks.js';

const SLOW_NETWORK = { latencyMs: 100, gitLatencyMs: 100 };
const FINISH_AFTER_MS = 30_000;

function withNotes(stage: Stage): Stage {
  stage.emulator.addSource(NOTES);
  return stage;
}

/** Working sessions whose activities are 20 s apart, three in four with a 9 kB patch. */
function working({ emulator, random }: Stage, count: number, activities: number): Session[] {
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

function monitoring(stage: Stage, wait: boolean): Trial {
  const { jules } = stage.emulator;
  const sessions = working(stage, 50, 300);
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

function interacting(stage: Stage, again: boolean): Trial {
  const input = { sessionId: working(stage, 1, 1000)[0]?.id };
  return {
    input,
    warmUp: again ? input : undefined,
    settings: SLOW_NETWORK,
    shows: ['Finished step 998'],
  };
}

/** A session and its base change the same 30 files, and clash in ten. */
async function overlap({ emulator, random }: Stage): Promise<Trial> {
  const files = times(30, (index) => ({ path: `src/file${index}.ts`, lines: random.lines(200) }));
  const edited = (text: string, lineOf: (index: number) => number): Record<string, string> =>
    Object.fromEntries(
      files.map(({ path, lines }, index) => [path, lines.with(lineOf(index), text).join('')]),
    );
  const shop = await emulator.addRepository(REPO, { files: edited('start\n', () => 0) });
  const session = await emulator.jules.runSession({
    repo: REPO,
    script: { edits: edited('ours\n', () => 0) },
  });
  // @google/jules-merge compares the base with the default branch, so both have to move.
  await shop.commit(
    edited('start\n', () => 0),
    { branch: 'release' },
  );
  await shop.commit(edited('main\n', () => 100));
  const clashing = edited('theirs\n', () => 0);
  const apart = Object.fromEntries(
    files
      .slice(10)
      .map(({ path, lines }) => [path, lines.with(0, 'start\n').with(50, 'theirs\n').join('')]),
  );
  await shop.commit({ ...clashing, ...apart }, { branch: 'release' });
  const input = { repo: REPO, sessionId: session.id, base: 'release' };
  return {
    input,
    warmUp: input,
    settings: SLOW_NETWORK,
    exitCodes: [0, 6],
    shows: ['"conflict"', 'src/file9.ts'],
  };
}

/** Fifty changes of three files each. One in five also edits one of three lines of a shared file. */
async function fiftyChanges({ emulator, random }: Stage): Promise<Trial> {
  const paths = times(5000, (index) => `part${index % 50}/folder${index % 7}/file${index}.ts`);
  const shared = random.lines(200);
  const files = Object.fromEntries(paths.map((path) => [path, random.lines(10).join('')]));
  const shop = await emulator.addRepository(REPO, {
    files: { ...files, 'shared.ts': shared.join('') },
  });
  const unused = random.shuffled(paths);
  const change = (): Record<string, string> =>
    Object.fromEntries(unused.splice(0, 3).map((path) => [path, `${files[path]}// Changed\n`]));
  const prs = [];
  for (let index = 0; index < 50; index++) {
    const edits = change();
    if (index % 5 === 0)
      edits['shared.ts'] = shared.with(random.below(3) * 50, `${index}\n`).join('');
    prs.push((await emulator.github.openPull(REPO, { edits })).number);
  }
  for (let index = 0; index < 5; index++) await shop.commit(change());
  const input = { repo: REPO, prs };
  return { input, warmUp: input, exitCodes: [6], shows: ['"total":1225'] };
}

function manySessions({ emulator, random }: Stage): Trial {
  const patch = generatePatch(50_000, `${random.word()}.ts`);
  const seed = (): object => ({
    title: `Task ${random.word()}`,
    prompt: random.lines(5).join(''),
    patch,
  });
  const sessions = times(2500, () => emulator.jules.addSession(seed()));
  return { shows: [...sessions.slice(0, 1), ...sessions.slice(-1)].map(({ id }) => id) };
}

async function openPulls(
  stage: Stage,
  edits: (Record<string, string> | undefined)[],
): Promise<Pull[]> {
  const repo = `acme/${stage.random.word()}`;
  await stage.emulator.addRepository(repo, { files: { 'shared.ts': 'start\n' } });
  const pulls = [];
  for (const edit of edits) pulls.push((await openJulesPull(stage, repo, edit)).pull);
  return pulls;
}

function landing(edits: Record<string, string>[], good: number): Job<Stage>['given'] {
  return async (stage) => {
    const pulls = await openPulls(
      stage,
      stage.random.shuffled([...edits, ...times(good, () => undefined)]),
    );
    return {
      input: { repo: pulls[0]?.repository.fullName, test: '! test -e left -a -e right' },
      exitCodes: [0, 4],
      shows: ['"tested":true'],
      counts: (output) => ({
        landed: pulls.filter(({ state }) => state === 'merged').length,
        testRuns: Number(/"testRuns":(\d+)/.exec(output)?.[1]),
      }),
    };
  };
}

/** 20,000 commits, each changing a line in one of 500 files. */
async function longHistory({ emulator, random }: Stage): Promise<Repository> {
  const shop = await emulator.addRepository(REPO, { files: { 'README.md': 'History\n' } });
  const files = times(500, () => random.lines(40));
  const commits = times(20_000, (index) => {
    const file = random.below(files.length);
    files[file]?.splice(random.below(40), 1, `// Commit ${index}\n`);
    const text = files[file]?.join('') ?? '';
    const parent = index === 0 ? 'from refs/heads/main^0\n' : '';
    return `commit refs/heads/main\ncommitter A <a@example.com> ${1e9 + index} +0000\ndata 0\n${parent}M 100644 inline part${file % 25}/file${file}.ts\ndata ${text.length}\n${text}\n`;
  });
  await shop.git(['fast-import', '--quiet'], { input: commits.join('') });
  await shop.git(['repack', '-adfq']);
  return shop;
}

function running({ cloneUrl }: Repository, command: string): Trial {
  const input = { repo: cloneUrl, branch: 'main', command };
  return { input, warmUp: { ...input, command: 'true' }, shows: ['HTTP 200'] };
}

const asSeeded = (trial: Trial): Trial => trial;
const LAND = 'jules-merge land --repo {repo} --test {test} --merge {sandbox} --json';
const BATCH = ['jules-dispatch batch {folder} --parallel 10 --json', 'DispatchHandler'];

/** The workloads that have goals of their own, each on an account that holds nothing else. */
export const WORKLOADS: Suite[] = [
  suite('workload', withNotes, [
    { name: 'First monitor', ways: ['jules_monitor'], given: (stage) => monitoring(stage, false) },
    { name: 'Then wait 30 s', ways: ['jules_monitor'], given: (stage) => monitoring(stage, true) },
    {
      name: '1,000 activities',
      ways: ['jules_interact'],
      given: (stage) => interacting(stage, false),
    },
    {
      name: '1,000 activities again',
      ways: ['jules_interact'],
      given: (stage) => interacting(stage, true),
    },
    {
      name: '100 tasks at 100 ms',
      ways: BATCH,
      given: (stage, person) => ({ ...batchOf(stage, person, 100), settings: SLOW_NETWORK }),
    },
    {
      name: '500 tasks',
      ways: ['DispatchHandler'],
      given: (stage, person) => batchOf(stage, person, 500),
    },
    {
      name: '5,000 tasks',
      ways: ['DispatchHandler'],
      given: (stage, person) => batchOf(stage, person, 5000),
    },
    {
      name: '45 pull requests',
      ways: ['jules prs list --repo {repo} --json'],
      given: async (stage) => {
        const { fullName: repo } = stage.emulator.addSource(`acme/${stage.random.word()}`);
        const opened = await Promise.all(times(45, () => openJulesPull(stage, repo, undefined)));
        return { input: { repo }, shows: opened.map(({ pull }) => pull.title) };
      },
    },
    {
      name: '16 with a clash and a bad pair',
      ways: [LAND],
      given: landing(
        [
          { 'shared.ts': 'one\n' },
          { 'shared.ts': 'two\n' },
          { left: 'left\n' },
          { right: 'right\n' },
        ],
        12,
      ),
    },
    { name: '50 good pull requests', ways: [LAND], given: landing([], 50) },
  ]),
  suite('workload', overlap, [
    {
      name: '30 overlapping files',
      ways: [
        'jules-merge check-conflicts --repo {repo} --session {sessionId} --base {base}',
        'SessionCheckHandler',
      ],
      given: asSeeded,
    },
  ]),
  suite('workload', fiftyChanges, [
    {
      name: '50 changes in 5,000 files',
      ways: ['jules-merge scan --repo {repo} --prs {prs} --json'],
      given: asSeeded,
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
  suite('workload', longHistory, [
    {
      name: 'Clone 20,000 commits',
      ways: ['git clone {repo} {folder}'],
      given: ({ cloneUrl }) => ({ words: { repo: cloneUrl, folder: 'clone' }, shows: ['clone'] }),
    },
    {
      name: 'Warm run on 20,000 commits',
      ways: ['jules endpoint serve'],
      given: (shop) => running(shop, 'true'),
    },
    {
      name: 'Print 1 GB',
      ways: ['jules endpoint serve'],
      given: (shop) => ({
        ...running(shop, 'head -c 1000000000 /dev/zero'),
        did: (output) => Number(/(\d+) bytes/.exec(output)?.[1]) >= 1e9,
      }),
    },
  ]),
];
