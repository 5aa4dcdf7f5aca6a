import type { Pull, Repository } from '@jules-kit/emulator';
import { openJulesPull, REPO } from '../inputs/account.js';
import { times } from '../inputs/random.js';
import type { Testbed } from '../inputs/testbed.js';
import { asSeeded, type Job, SLOW_NETWORK, type Suite, suite, type Trial } from './job.js';

/** A session and its base change the same 30 files, and clash in ten. */
async function overlap({ emulator, random }: Testbed): Promise<Trial> {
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
async function fiftyChanges({ emulator, random }: Testbed): Promise<Trial> {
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

async function openPulls(
  testbed: Testbed,
  edits: (Record<string, string> | undefined)[],
): Promise<Pull[]> {
  const repo = `acme/${testbed.random.word()}`;
  await testbed.emulator.addRepository(repo, { files: { 'shared.ts': 'start\n' } });
  const pulls = [];
  for (const edit of edits) pulls.push((await openJulesPull(testbed, repo, edit)).pull);
  return pulls;
}

function landing(edits: Record<string, string>[], good: number): Job<Testbed>['given'] {
  return async (testbed) => {
    const pulls = await openPulls(
      testbed,
      testbed.random.shuffled([...edits, ...times(good, () => undefined)]),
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
export async function longHistory({ emulator, random }: Testbed): Promise<Repository> {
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

const LAND = 'jules-merge land --repo {repo} --test {test} --merge {sandbox} --json';

/** Workloads with goals of their own, on real repositories. */
export const GIT_WORKLOADS: Suite[] = [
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
  suite('workload', asSeeded, [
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
