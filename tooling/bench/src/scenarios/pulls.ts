import { join } from 'node:path';
import { systemClock, unwrap } from '@jules-kit/core';
import type { Pull } from '@jules-kit/emulator';
import { ReportHandler } from '@jules-kit/merge-conflict';
import { GitHub } from '@jules-kit/pr';
import type { Person } from '../measure/person.js';
import { type Account, openJulesPull, REPO } from '../inputs/account.js';
import { checkOut, git } from '../inputs/checkout.js';
import { times } from '../inputs/random.js';
import type { Job, Trial } from './job.js';
import { batchOf } from './tasks.js';

const HELD = [0, 4];
const CONFLICTS = [0, 6];

const titlesOf = ({ pulls }: Account): string[] => pulls.map(({ title }) => title);
const numbered = ({ repository, number }: Pull): Trial['input'] => ({
  repo: repository.fullName,
  number,
});

async function newRepository({ emulator, random }: Account): Promise<string> {
  const files = { 'README.md': 'Scratch\n' };
  // Unconnected, it stays out of the account's list of sources.
  return (await emulator.addRepository(`scratch/${random.word()}`, { files, connected: false }))
    .fullName;
}

/** Changes a new pull request. */
function changing(did: (pull: Pull) => boolean, input: Trial['input'] = {}): Job<Account>['given'] {
  return async (account) => {
    const { pull } = await openJulesPull(account, await newRepository(account), undefined);
    return { input: { ...numbered(pull), ...input }, did: () => did(pull) };
  };
}

/** One task for a repository of its own. `did` waits for the run's worker to merge it. */
async function backgroundRun(account: Account, person: Person): Promise<Trial> {
  const repository = account.emulator.repository(await newRepository(account));
  repository.connected = true;
  person.defer(() => void (repository.connected = false));
  const { input } = batchOf(account, person, 1, { source: repository.source, branch: 'main' });
  return {
    input: { ...input, merge: true },
    settings: { queuedMs: 0 },
    shows: ['"started":true'],
    did: async () => {
      await person.run('jules-dispatch', 'wait', 'last');
      return account.emulator.github.pulls(repository.fullName).at(-1)?.state === 'merged';
    },
  };
}

/** A checkout in the middle of a merge, with a conflict in each of `size.pulls` files. */
async function stoppedMerge({ shop, size }: Account, person: Person): Promise<Trial> {
  const paths = times(size.pulls, (index) => `clash${index}.ts`);
  const commit = async (text: string): Promise<string> => {
    person.write(Object.fromEntries(paths.map((path) => [path, text])));
    await git(person.cwd, 'add', '.');
    await git(person.cwd, 'commit', '--quiet', '--message', text);
    return git(person.cwd, 'rev-parse', 'HEAD');
  };
  await checkOut(shop, person.cwd);
  const start = await commit('start\n');
  const theirs = await commit('theirs\n');
  await git(person.cwd, 'checkout', '--quiet', '-b', 'work', start);
  const failingCommitSha = await commit('ours\n');
  await git(person.cwd, 'merge', theirs);
  return {
    input: { repo: REPO, pullRequestNumber: 1, failingCommitSha },
    exitCodes: CONFLICTS,
    shows: ['clash0.ts', '<<<<<<<'],
  };
}

/** Every status is in place but one. A first sweep is paced to GitHub's limit on writes. */
async function sweptBefore({ emulator, pulls }: Account, person: Person): Promise<Trial> {
  const {
    GITHUB_TOKEN: token,
    GITHUB_API_URL: apiUrl,
    GITHUB_SERVER_URL: serverUrl,
  } = emulator.env;
  const { github } = emulator;
  if (pulls.some((pull) => github.statuses(pull).length === 0)) {
    const clock = { ...systemClock, sleep: async () => {} };
    const options = { serverUrl, cacheDir: join(person.home, 'sweep'), clock };
    const octokit = await new GitHub({
      apiUrl,
      serverUrl,
      credentials: { token },
      paceMs: 0,
    }).octokit();
    unwrap(await new ReportHandler(octokit, options).execute({ repo: REPO }));
  }
  const pull = github.pull(REPO, 1);
  for (const status of github.statuses(pull))
    github.setStatus(pull, { ...status, state: 'pending' });
  return {
    input: { repo: REPO },
    exitCodes: CONFLICTS,
    did: () => github.statuses(pull)[0]?.state === 'success',
  };
}

export const PULL_JOBS: Job<Account>[] = [
  {
    name: 'List pull requests',
    ways: ['jules prs list --repo {repo} --json', 'ListPullsHandler', 'ListOpenPullsHandler'],
    given: (account) => ({ input: { repo: REPO }, shows: titlesOf(account) }),
  },
  {
    name: 'View a pull request',
    ways: ['jules prs view {number} --repo {repo}', 'ViewPullHandler'],
    given: ({ emulator }) => {
      const pull = emulator.github.pull(REPO, 1);
      return { input: numbered(pull), shows: [pull.title] };
    },
  },
  {
    name: 'Read checks',
    ways: ['ChecksHandler'],
    given: ({ pulls }) => {
      const heads = pulls.map(({ headSha }) => headSha);
      return { input: { repo: REPO, base: 'main', heads }, shows: heads };
    },
  },
  {
    name: "Read a job's log",
    ways: ['CheckLogHandler'],
    given: async (account) => {
      const repo = await newRepository(account);
      const { pull } = await openJulesPull(account, repo, undefined);
      const job = { name: 'unit', conclusion: 'failure', log: 'not ok 1\n' } as const;
      const { id: jobId } = account.emulator.github.setCheck(pull, job);
      return { input: { repo, jobId }, shows: ['not ok 1'] };
    },
  },
  {
    name: 'Read reviews and comments',
    ways: ['FeedbackHandler'],
    given: ({ pulls }) => ({
      input: {
        repo: REPO,
        pulls: pulls.map(({ number, labels, createdAt }) => ({
          number,
          labels,
          createdAt: new Date(createdAt).toISOString(),
        })),
      },
      shows: ['"reviews"'],
    }),
  },
  {
    name: 'Read a file',
    ways: ['ReadFileHandler'],
    given: async (account) => ({
      input: { repo: await newRepository(account), path: 'README.md' },
      shows: ['Scratch'],
    }),
  },
  {
    name: "Read a token's access",
    ways: ['TokenAccessHandler'],
    given: () => ({ input: { repo: REPO }, shows: ['classic'] }),
  },
  {
    name: 'Mark a draft ready',
    ways: ['MarkReadyHandler'],
    given: async (account) => {
      const { pull } = await openJulesPull(account, await newRepository(account), undefined);
      pull.draft = true;
      return { input: numbered(pull), did: () => !pull.draft };
    },
  },
  {
    name: 'Take a pull request out of the merge queue',
    ways: ['DequeuePullHandler'],
    given: async (account) => {
      const { pull } = await openJulesPull(account, await newRepository(account), undefined);
      return { input: numbered(pull), shows: ['"dequeued":false'] };
    },
  },
  {
    name: 'Approve a pull request',
    ways: ['jules-merge approve {number} --repo {repo}', 'ApproveHandler'],
    given: changing(({ comments }) => comments.length === 1),
  },
  {
    name: 'Read branch rules',
    ways: ['BranchRulesHandler'],
    given: () => ({ input: { repo: REPO, branch: 'main' }, shows: ['"method":"merge"'] }),
  },
  {
    name: 'List repositories',
    ways: ['ListRepositoriesHandler'],
    given: () => ({ shows: ['"repo":"shop"'] }),
  },
  {
    name: 'Read a repository',
    ways: ['GetRepositoryHandler', 'ListBranchesHandler'],
    given: () => ({ input: { repo: REPO }, shows: ['"main"'] }),
  },
  {
    name: 'Read a pull request',
    ways: ['GetPullHandler'],
    given: ({ pulls: [pull] }) => ({ input: pull && numbered(pull), shows: [`${pull?.title}`] }),
  },
  {
    name: "Find a branch's pull request",
    ways: ['FindPullHandler'],
    given: ({ pulls: [pull] }) => ({
      input: { repo: REPO, head: pull?.headRef },
      shows: [`${pull?.title}`],
    }),
  },
  {
    name: 'Open a pull request',
    ways: ['OpenPullHandler'],
    given: async (account) => {
      const repo = await newRepository(account);
      await account.emulator.repository(repo).commit({ 'new.ts': '\n' }, { branch: 'new' });
      return {
        input: { repo, head: 'new', base: 'main', title: 'New', body: '' },
        did: () => account.emulator.github.pulls(repo).length === 1,
      };
    },
  },
  {
    name: 'Comment on a pull request',
    ways: ['jules prs comment {number} --repo {repo} {body}', 'CommentHandler'],
    given: changing(({ comments }) => comments.length === 1, { body: 'Please add a test.' }),
  },
  {
    name: 'Merge a pull request',
    ways: ['jules prs merge {number} --repo {repo}', 'MergeJulesPullHandler', 'MergePullHandler'],
    given: changing(({ state }) => state === 'merged'),
  },
  {
    name: 'Close a pull request',
    ways: ['ClosePullHandler'],
    given: changing(({ state }) => state === 'closed'),
  },
  {
    name: 'Check a session for conflicts',
    ways: [
      'jules-merge check-conflicts --repo {repo} --session {sessionId}',
      'check_conflicts',
      'SessionCheckHandler',
      'CheckConflictsHandler',
    ],
    given: ({ heavy }) => ({
      input: { repo: REPO, sessionId: heavy.id, base: 'main' },
      shows: ['"clean"'],
    }),
  },
  {
    name: 'Read the conflicts of a merge',
    ways: [
      'jules-merge check-conflicts --repo {repo} --pr {pullRequestNumber} --sha {failingCommitSha}',
      'check_conflicts',
      'GitCheckHandler',
    ],
    given: stoppedMerge,
  },
  {
    name: 'Scan pull requests',
    ways: [
      'jules-merge scan --repo {repo} --prs {prs} --json',
      'jules_scan_conflicts',
      'ScanHandler',
      'GatedScanHandler',
    ],
    given: ({ pulls }) => ({
      input: { repo: REPO, prs: pulls.map(({ number }) => number) },
      exitCodes: CONFLICTS,
      shows: [`"total":${(pulls.length * (pulls.length - 1)) / 2}`],
    }),
  },
  {
    name: 'Plan a landing',
    ways: ['jules-merge land --repo {repo} --untested --json', 'jules_land', 'LandHandler'],
    given: () => ({
      input: { repo: REPO, untested: true },
      exitCodes: HELD,
      shows: ['"testRuns":0', '"ready"'],
    }),
  },
  {
    name: 'Preview a run',
    ways: ['jules-dispatch run {folder} --dry-run --json', 'PreviewRunHandler'],
    given: async (account, person) => {
      const { source } = account.emulator.repository(await newRepository(account));
      const { input, words } = batchOf(account, person, account.size.batch, { source });
      return { input, words, shows: ['"action":"start"'] };
    },
  },
  {
    name: 'Take two tasks to merged code',
    ways: [
      'jules-dispatch run {folder} --merge --test {test} --interval {intervalMs} {sandbox} --json',
      'RunHandler',
    ],
    given: async (account, person) => {
      const repository = account.emulator.repository(await newRepository(account));
      repository.connected = true;
      person.defer(() => void (repository.connected = false));
      const batch = batchOf(account, person, 2, { source: repository.source, branch: 'main' });
      const pulls = (): Pull[] => account.emulator.github.pulls(repository.fullName);
      return {
        ...batch,
        input: { ...batch.input, merge: true, test: 'true', intervalMs: 50 },
        settings: { queuedMs: 0 },
        did: () => pulls().filter(({ state }) => state === 'merged').length === 2,
      };
    },
  },
  {
    name: 'Preview a run of ten issues',
    ways: [
      'jules-dispatch run --issues jules --source {repo} --dry-run --json',
      'PreviewIssueRunHandler',
    ],
    given: async (account) => {
      const repo = await newRepository(account);
      for (let count = 0; count < 10; count++)
        account.emulator.github.openIssue(repo, { labels: ['jules'] });
      const input = { issues: 'jules', source: repo };
      return { input, words: { repo }, shows: ['"action":"start"', 'Issue 10'] };
    },
  },
  {
    name: 'Take two issues to merged code',
    ways: [
      'jules-dispatch run --issues jules --source {repo} --merge --test {test} --interval {intervalMs} {sandbox} --json',
      'IssueRunHandler',
    ],
    given: async (account, person) => {
      const repo = await newRepository(account);
      const repository = account.emulator.repository(repo);
      repository.connected = true;
      person.defer(() => void (repository.connected = false));
      const issues = [1, 2].map(() =>
        account.emulator.github.openIssue(repo, { labels: ['jules'] }),
      );
      return {
        input: { issues: 'jules', source: repo, merge: true, test: 'true', intervalMs: 50 },
        words: { repo },
        settings: { queuedMs: 0 },
        did: () => issues.every(({ state }) => state === 'closed'),
      };
    },
  },
  { name: 'Start a run in the background', ways: ['jules_run'], given: backgroundRun },
  {
    name: 'Retry a task in the background',
    ways: ['jules_retry'],
    given: async (account, person) => {
      const { emulator } = account;
      const trial = await backgroundRun(account, person);
      const before = emulator.jules.sessions().length;
      const stop = emulator.onRequest(() => {
        const session = emulator.jules.sessions()[before];
        if (!session) return;
        emulator.jules.setState(session, 'FAILED');
        stop();
      });
      // It exits 4, as its task has failed.
      await person.run('jules-dispatch', 'run', '--interval', '50').catch(() => {});
      return { ...trial, input: { failed: true, merge: true } };
    },
  },
  // Last, because a landing would read these statuses.
  {
    name: 'Sweep pull requests for conflicts',
    ways: ['jules-merge report --repo {repo}', 'ReportHandler'],
    given: sweptBefore,
  },
];
