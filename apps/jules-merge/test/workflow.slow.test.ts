import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { canTestWith, newUser, REPOSITORY_ROOT, tempFolder, testEmulator } from '@jules-kit/e2e';
import { buildWorkflowYaml } from '@jules-kit/merge-conflict';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { REPO, setUp } from './support.js';

const FOLDER = '.github/workflows';
const WORKFLOW = `${FOLDER}/jules-merge-check.yml`;
const CHECKER = `${FOLDER}/jules-merge-check.mjs`;
const ODD_FILE = 'a,b:\n::error::c.js';

// npm looks for its own updates even when it is offline.
const NO_REGISTRY = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };

type World = Awaited<ReturnType<typeof setUp>>;

/** Runs a workflow's steps as an Actions runner would, until one fails. */
async function runJob({ emulator }: World, yaml: string, pullNumber?: number, pushed = '') {
  const { GITHUB_TOKEN, GITHUB_API_URL, GITHUB_SERVER_URL } = emulator.env;
  const temp = tempFolder({ 'summary.md': '' });
  const contexts: Record<string, string> = {
    'github.token': GITHUB_TOKEN,
    'github.event.pull_request.number': String(pullNumber ?? ''),
    "github.event_name == 'push' && github.ref_name || ''": pushed,
  };
  const runner = {
    PATH: process.env.PATH,
    HOME: temp,
    ...NO_REGISTRY,
    RUNNER_TEMP: temp,
    GITHUB_API_URL,
    GITHUB_SERVER_URL,
    GITHUB_REPOSITORY: REPO,
    GITHUB_RUN_ID: '7',
    GITHUB_STEP_SUMMARY: join(temp, 'summary.md'),
  };
  let result = { exitCode: 0 as number | undefined, stdout: '', stderr: '' };
  for (const step of parse(yaml).jobs['check-conflicts'].steps) {
    const env = Object.entries<string>(step.env ?? {}).map(([name, value]) => [
      name,
      value.replace(/\$\{\{ (.*?) \}\}/g, (_, expression) => contexts[expression] ?? 'unknown'),
    ]);
    writeFileSync(join(temp, 'step.sh'), step.run);
    result = await execa('bash', ['-e', join(temp, 'step.sh')], {
      cwd: tempFolder(),
      env: { ...runner, ...Object.fromEntries(env) },
      extendEnv: false,
      reject: false,
    });
    if (result.exitCode !== 0) break;
  }
  return { ...result, summary: readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8') };
}

const VARIANTS: Record<string, (world: World) => Promise<string>> = {
  async 'with the checker beside it'({ run, user, repository }) {
    await run(['init']);
    await repository.commit({ [CHECKER]: readFileSync(join(user.cwd, CHECKER)) });
    return readFileSync(join(user.cwd, WORKFLOW), 'utf8');
  },
  'with the checker inside it': async () => buildWorkflowYaml(),
  async 'with a package'({ run, user }) {
    const app = join(REPOSITORY_ROOT, 'apps', 'jules-merge');
    const { stdout } = await execa('npm', ['pack', '--ignore-scripts', app], {
      cwd: user.home,
      env: NO_REGISTRY,
    });
    await run(['init', '--package', `file:${join(user.home, stdout)}`]);
    expect(existsSync(join(user.cwd, CHECKER))).toBe(false);
    return readFileSync(join(user.cwd, WORKFLOW), 'utf8');
  },
};

describe.runIf(canTestWith('bash'))('the steps of a workflow', () => {
  test.each(Object.entries(VARIANTS))('%s report on each head', async (_, make) => {
    const world = await setUp({ [ODD_FILE]: 'top\none\n' });
    const { github } = world.emulator;
    const yaml = await make(world);
    // If the pull request's own checker ran, the exit code would show it.
    const edits = { [ODD_FILE]: 'top\nmine\n', [CHECKER]: 'process.exit(99)' };
    const clashing = await github.openPull(REPO, { edits });
    const apart = await github.openPull(REPO);
    const state = (pull = clashing) => github.statuses(pull).map(({ state }) => state);

    expect(await runJob(world, yaml, 1)).toMatchObject({ exitCode: 0, stderr: '' });
    expect([state(), state(apart)]).toEqual([['success'], []]);

    await world.repository.commit({ [ODD_FILE]: 'top\ntheirs\n' });
    expect((await runJob(world, yaml, undefined, clashing.headRef)).exitCode).toBe(0);
    expect([state(), state(apart)]).toEqual([['failure'], []]);
    const sweep = await runJob(world, yaml, undefined, 'main');
    expect(sweep.exitCode).toBe(0);
    expect([state(), state(apart)]).toEqual([['failure'], ['success']]);
    expect(sweep.stdout.split('\n')).toEqual([
      expect.stringMatching(/^::error file=a%2Cb%3A%0A%3A%3Aerror%3A%3Ac.js,line=2,title=#1 /),
      '::notice::Conflicts with main: 1 of 2 pull requests.',
    ]);
    expect(sweep.summary).toContain('<<<<<<< #1 (line 2)\nmine\n');

    world.emulator.log.reset();
    expect((await runJob(world, yaml, 1)).exitCode).toBe(6);
    expect((await runJob(world, yaml)).stdout).toContain('1 of 2 pull requests');
    expect(world.emulator.log.list({ service: 'github', method: 'POST' })).toEqual([]);
  });

  test('pass on the pull request that adds the checker', async () => {
    const world = await setUp();
    await world.run(['init']);
    const yaml = readFileSync(join(world.user.cwd, WORKFLOW), 'utf8');
    const pull = await world.emulator.github.openPull(REPO, { edits: { [CHECKER]: 'throw 1' } });
    expect((await runJob(world, yaml, 1)).exitCode).toBe(0);
    expect(world.emulator.github.statuses(pull)).toEqual([]);
  });
});

test('a base that moves during a report is judged again', async () => {
  const { emulator, repository, run } = await setUp();
  const pull = await emulator.github.openPull(REPO, { edits: { 'cart.js': 'mine\n' } });
  const stop = emulator.onRequest(async (request) => {
    if (request.service !== 'git') return;
    stop();
    await repository.commit({ 'cart.js': 'theirs\n' });
  });
  const { stdout } = await run(['report', '--repo', REPO, '--json']);
  expect(JSON.parse(stdout).data.base.commit).toBe(await repository.head());
  expect(emulator.github.statuses(pull)).toMatchObject([
    { state: 'failure', context: 'jules-merge/main' },
  ]);
});

test('it fires on a conflicted pull request and on a push, with the least permissions', () => {
  const { on, permissions, jobs } = parse(buildWorkflowYaml({ baseBranch: 'c++/"next"' }));
  const branches = [String.raw`c\+\+/"next"`];
  expect(Object.keys(on)).toEqual(['pull_request', 'push', 'schedule', 'workflow_dispatch']);
  expect(on).toMatchObject({ pull_request: { branches }, push: { branches: ['**'] } });
  expect(permissions).toEqual({});
  const job = jobs['check-conflicts'];
  expect(job.permissions).toEqual({ contents: 'read', 'pull-requests': 'read', statuses: 'write' });
  for (const { run, uses } of job.steps) {
    expect(uses).toBeUndefined();
    expect(run).not.toMatch(/\$\{\{|npx --|"next"/);
  }
});

test('init keeps what exists unless forced, and its flags name the file and the branch', async () => {
  const user = newUser();
  const folder = tempFolder({ [`${FOLDER}/merge check.yml`]: 'mine' });
  const args = [
    'init',
    '--output-dir',
    folder,
    '--workflow-name',
    'merge check',
    '--base-branch',
    'develop',
  ];
  const file = join(folder, FOLDER, 'merge check.yml');

  expect(await user.run('jules-merge', args)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('--force'),
  });
  expect([readFileSync(file, 'utf8'), readdirSync(join(folder, FOLDER)).length]).toEqual([
    'mine',
    1,
  ]);

  const { data } = JSON.parse(
    (await user.run('jules-merge', [...args, '--force', '--json'])).stdout,
  );
  expect(data).toMatchObject({ filePath: file, content: readFileSync(file, 'utf8') });
  expect(parse(data.content)).toMatchObject({
    name: 'merge check',
    on: { pull_request: { branches: ['develop'] } },
  });
  expect((await user.run('jules-merge', ['init', '--output-dir', 'missing'])).stderr).toContain(
    'no folder',
  );
});

test('init --config proposes a jules-kit.yaml, and keeps one that exists unless forced', async () => {
  const { cwd, run } = newUser();
  const file = join(cwd, 'jules-kit.yaml');
  writeFileSync(join(cwd, 'go.mod'), '');
  writeFileSync(file, 'mine');
  expect((await run('jules-merge', ['init', '--config'])).stderr).toContain('--force');
  expect(readFileSync(file, 'utf8')).toBe('mine');
  await run('jules-merge', ['init', '--config', '--force']);
  expect(parse(readFileSync(file, 'utf8')).test).toBe('go test ./...');
  expect(existsSync(join(cwd, FOLDER))).toBe(false);
});

test('init watches the default branch of a checkout that has no main, and warns below its top', async () => {
  const { cwd, run } = newUser();
  const emulator = await testEmulator({ repositories: { [REPO]: { defaultBranch: 'trunk' } } });
  await execa('git', ['clone', emulator.repository(REPO).path, '.'], { cwd });
  expect((await run('jules-merge', ['init'])).stdout).toContain('pull requests into trunk');
  expect(parse(readFileSync(join(cwd, WORKFLOW), 'utf8')).on.pull_request.branches).toEqual([
    'trunk',
  ]);

  const below = await run('jules-merge', ['init', '--output-dir', '.github']);
  expect(below.stderr).toContain('GitHub will not run it from there');
});

test.each([
  ['--workflow-name', '../../out'],
  ['--base-branch', 'main\njobs: {}'],
  ['--base-branch', '${{secrets.KEY}}'],
  ['--package', 'jules-merge'],
  ['--package', 'jules-merge@latest'],
  ['--package', 'a@1.0.0 --call id'],
])('init refuses %s %j', async (flag, value) => {
  const user = newUser();
  const { exitCode, stderr } = await user.run('jules-merge', ['init', flag, value]);
  expect([exitCode, readdirSync(user.cwd)]).toEqual([3, []]);
  expect(stderr).toContain(flag);
});

describe.runIf(canTestWith('actionlint') && canTestWith('zizmor'))(
  'the checkers of workflows',
  () => {
    test('find nothing in any variant', async () => {
      const { cwd, run } = newUser();
      await run('jules-merge', ['init', '--base-branch', 'release/c++']);
      await run('jules-merge', [
        'init',
        '--workflow-name',
        'pinned',
        '--package',
        '@acme/merge@1.2.3',
      ]);
      writeFileSync(join(cwd, FOLDER, 'whole.yml'), buildWorkflowYaml());
      const files = [WORKFLOW, `${FOLDER}/pinned.yml`, `${FOLDER}/whole.yml`];
      const options = { cwd, reject: false, all: true };
      const linted = await execa('actionlint', files, options);
      expect(linted.exitCode, linted.all).toBe(0);
      const audited = await execa('zizmor', ['--offline', '--persona=pedantic', ...files], options);
      expect(audited.exitCode, audited.all).toBe(0);
    });
  },
);
