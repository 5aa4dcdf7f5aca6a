import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AGENT_COMMAND, SESSION_FILES } from '../measure/actions.js';
import type { Person } from '../measure/person.js';
import { startRunner } from '../measure/endpoint.js';
import { type Account, REPO } from '../inputs/account.js';
import type { Job, Trial } from './job.js';

const showing =
  (...shows: string[]) =>
  (): Trial => ({ words: { shell: 'bash', repo: REPO }, shows });

const writing =
  (path: string) =>
  (_: Account, { cwd, env }: Person): Trial => ({
    input: { outputDir: '.', workflowName: 'check', baseBranch: 'main' },
    words: { repo: REPO, key: env.JULES_API_KEY },
    did: () => existsSync(join(cwd, path)),
  });

async function withProfile(_: Account, person: Person): Promise<Trial> {
  await person.run('jules', 'profile', 'create', 'work');
  return { words: { name: 'work' }, shows: ['work'] };
}

/** Runs a command that prints the file `moved.ts` of the shop. */
function printing({ shop }: Account): Trial {
  return {
    input: { repo: shop.cloneUrl, branch: 'main', command: 'cat moved.ts' },
    shows: ['The base has moved.'],
  };
}

/** A real dispatch, whose job the emulator leaves queued. */
async function dispatched({ emulator }: Account, person: Person): Promise<Trial> {
  const repo = `acme/${basename(dirname(person.cwd))}`;
  await emulator.addRepository(repo, { files: SESSION_FILES, connected: false });
  const { env, cwd } = person;
  const own = { JULES_BASE_URL: '', JULES_AGENT_COMMAND: AGENT_COMMAND, JULES_RUNNER: 'actions' };
  Object.assign(env, own);
  await person.run('jules', 'sessions', 'create', '--repo', repo, '--prompt', 'Tidy up');
  for (let polls = 0; polls < 200 && emulator.actions.runs(repo).length === 0; polls++)
    await setTimeout(50);
  await person.run('jules', 'serve', '--stop');
  person.write({ 'event.json': JSON.stringify(emulator.actions.runs(repo)[0]?.payload) });
  const job = { GITHUB_EVENT_PATH: join(cwd, 'event.json'), GITHUB_REPOSITORY: repo };
  Object.assign(env, { ...job, RUNNER_TEMP: cwd });
  const isWritten = (path: string): boolean => /\/repo\/jules\/[\w-]+\.md$/.test(path);
  return {
    words: { file: 'result.bin' },
    did: () => readdirSync(cwd, { recursive: true, encoding: 'utf8' }).some(isWritten),
  };
}

export const LOCAL_JOBS: Job<Account>[] = [
  { name: 'Save a key', ways: ['jules init --from-env --json'], given: showing('default') },
  { name: 'Look for our server', ways: ['jules serve --stop'], given: showing('No server') },
  {
    name: 'Show the key in use',
    ways: ['jules config list --json'],
    given: showing('[SET]'),
  },
  { name: 'Check the key', ways: ['jules config validate --json'], given: showing('"ok":true') },
  {
    name: 'Make a profile',
    ways: ['jules profile create {name}'],
    given: () => ({ words: { name: 'work' }, shows: ['work'] }),
  },
  {
    name: 'Use a profile',
    ways: [
      'jules profile list',
      'jules profile show {name}',
      'jules config env {name}',
      'jules profile delete {name} --yes',
    ],
    given: withProfile,
  },
  {
    name: 'Print a schedule',
    ways: ['jules schedules --repo {repo}'],
    given: showing('cron', REPO),
  },
  { name: 'Print completions', ways: ['jules completion {shell}'], given: showing('unarchive') },
  {
    name: 'Print the task schema',
    ways: ['jules-dispatch schema'],
    given: showing('requirePlanApproval'),
  },
  {
    name: 'Set up a project',
    ways: ['jules-dispatch init --api-key {key} --source {repo} --json'],
    given: writing('.env'),
  },
  { name: 'Check the set-up', ways: ['jules-dispatch doctor --json'], given: showing('"checks"') },
  {
    name: 'Write the workflow',
    ways: ['jules-merge init --workflow-name {workflowName}', 'init_workflow', 'InitHandler'],
    given: writing('.github/workflows/check.yml'),
  },
  {
    name: 'Write the Actions workflows',
    ways: ['jules-dispatch actions init --agent {agent} --package {package}', 'ActionsInitHandler'],
    given: (_, { cwd }) => ({
      input: { agent: 'claude', package: `github:acme/jules-kit#${'a'.repeat(40)}` },
      did: () => existsSync(join(cwd, '.github/workflows/jules-run.yml')),
    }),
  },
  { name: 'Start the page', ways: ['jules ui --no-open'], given: showing('/#secret=') },
  {
    name: 'Run a turn as a job',
    ways: ['jules-dispatch session-job --output {file}'],
    given: dispatched,
  },
  { name: 'Propose settings', ways: ['ProposeConfigHandler'], given: showing('jules-kit.yaml') },
  {
    name: 'Run in a fresh checkout',
    ways: ['jules endpoint serve', 'RunCommandHandler'],
    given: printing,
  },
  {
    name: 'Run on a remote runner',
    ways: [
      'jules endpoint run {url} --repo {repo} --branch {branch} {command}',
      'RemoteRunHandler',
    ],
    given: async (account, person) => {
      const { url, stop } = await startRunner(person);
      person.defer(stop);
      person.env.BENCH_RUNNER_URL = url;
      return { ...printing(account), words: { url } };
    },
  },
];
