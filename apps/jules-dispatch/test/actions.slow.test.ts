import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canTestWith, checkPullRequests, newUser, type User, writeFiles } from '@jules-kit/e2e';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { actionsProject, MODEL_KEY, REPO } from './actions-support.js';

const FOLDER = '.github/workflows';
const RUN = `${FOLDER}/jules-run.yml`;
const PINNED = `github:acme/jules-kit#${'a1'.repeat(20)}`;
const LABEL = `-it's "ours"; $(id)`;

const init = (user: User, ...flags: string[]) =>
  user.run('jules-dispatch', ['actions', 'init', ...flags]);
const read = ({ cwd }: User, path = RUN) => readFileSync(join(cwd, path), 'utf8');

describe('actions init', () => {
  test('writes the files, lists what is needed, and replaces nothing unasked', async () => {
    const user = newUser({ JULES_AGENT: 'claude', ANTHROPIC_API_KEY: MODEL_KEY });
    const { stdout } = await init(user);
    expect(stdout).toMatch(/JULES_GITHUB_TOKEN.*ANTHROPIC_API_KEY.*Issues: write.*merges none/s);
    const files = ['jules-dispatch.tgz', 'jules-run.yml', 'jules-session.yml'];
    expect(readdirSync(join(user.cwd, FOLDER))).toEqual(files);
    expect(read(user)).not.toMatch(new RegExp(`--merge|${MODEL_KEY}`));

    const build = read(user, `${FOLDER}/${files[0]}`);
    writeFiles(user.cwd, { [RUN]: 'mine' });
    expect((await init(user)).stderr).toContain('--force');
    expect(read(user)).toBe('mine');
    const forced = await init(user, '--force', '--agent', 'codex', '--model', 'gpt-5', '--json');
    expect(JSON.parse(forced.stdout).data.needs.secrets[1].names).toContain('OPENAI_API_KEY');
    expect(parse(read(user)).jobs.run.env).toMatchObject({
      JULES_AGENT: 'codex',
      JULES_AGENT_MODEL: 'gpt-5',
    });
    expect(read(user, `${FOLDER}/${files[0]}`) === build).toBe(true);
  });

  test('--sessions-only leaves out the run and its token', async () => {
    const user = newUser();
    const { stdout } = await init(
      user,
      '--agent',
      'claude',
      '--sessions-only',
      '--package',
      PINNED,
    );
    expect(readdirSync(join(user.cwd, FOLDER))).toEqual(['jules-session.yml']);
    expect(stdout).toMatch(/ANTHROPIC_API_KEY.*JULES_RUNNER=actions/s);
    expect(stdout).not.toContain('JULES_GITHUB_TOKEN');
  });

  test.each([
    [[]],
    [['--package', 'jules-dispatch']],
    [['--package', 'github:acme/jules-kit#main']],
    [['--label', '${{ secrets.KEY }}']],
    [['--label', 'a,b']],
    [['--label', '12']],
    [['--branch', 'a${{b}}']],
    [['--cron', "* * * * *'\nx"]],
  ])('refuses %j, and writes nothing', async (flags) => {
    const user = newUser(flags.length > 0 ? { JULES_AGENT: 'claude' } : {});
    const { exitCode, stderr } = await init(user, ...flags);
    expect([exitCode, readdirSync(user.cwd)]).toEqual([3, []]);
    expect(stderr).toContain(flags[0] ?? '--agent');
  });

  test
    .runIf(canTestWith('actionlint') && canTestWith('zizmor'))
    .each([
      [[]],
      [
        [
          '--package',
          PINNED,
          `--label=${LABEL}`,
          '--branch',
          'next',
          '--merge',
          '--test-with-ci',
          '--require-plan-approval',
        ],
      ],
    ])('with %j, actionlint and zizmor find nothing', async (flags) => {
    const user = newUser();
    await init(user, '--agent', 'claude', ...flags);
    const files = [RUN, `${FOLDER}/jules-session.yml`];
    const options = { cwd: user.cwd, reject: false, all: true };
    const linted = await execa('actionlint', files, options);
    expect(linted.exitCode, linted.all).toBe(0);
    const audited = await execa('zizmor', ['--offline', '--persona=pedantic', ...files], options);
    expect(audited.exitCode, audited.all).toBe(0);
    const { steps } = parse(read(user)).jobs.run;
    for (const { uses = `@${'0'.repeat(40)}`, run = '', env = {} } of steps) {
      expect(uses).toMatch(/@[0-9a-f]{40}$/);
      expect(run).not.toContain('${{');
      expect(JSON.stringify(env)).not.toContain('github.event');
    }
    expect(read(user).includes(PINNED)).toBe(flags.length > 0);
  });
});

test('doctor finds each thing that the workflows lack, and changes nothing', async () => {
  const { user, repository, github, token, permissions, init, push, emulator } =
    await actionsProject(undefined, { runWorkflows: false });
  const doctor = async (JULES_GITHUB_TOKEN?: string) => {
    const { stdout } = await user.run('jules-dispatch', ['doctor', '--json'], {
      env: { JULES_GITHUB_TOKEN },
    });
    return JSON.parse(stdout)
      .checks.filter(({ name }) => name.startsWith('actions_'))
      .map(({ status, message }) => `${status}: ${message}`);
  };
  expect(await doctor()).toEqual([]);
  await init('--agent', 'gemini', '--label', 'agent', '--package', PINNED);
  const reader = github.addToken({
    type: 'fine-grained',
    permissions: { ...permissions, actions: 'read', contents: 'read' },
  });
  expect(await doctor(reader)).toEqual([
    'fail: acme/shop has no jules-session.yml.',
    'fail: acme/shop lacks GEMINI_API_KEY or JULES_AGENT_API_KEY.',
    'fail: acme/shop has no label "agent".',
    'fail: JULES_GITHUB_TOKEN lacks Actions: write, Contents: write.',
  ]);
  await push();
  repository.environmentSecrets.jules = { GEMINI_API_KEY: MODEL_KEY };
  github.openIssue(REPO, { labels: ['agent'] });
  expect(await doctor(token)).toEqual(Array(4).fill(expect.stringMatching(/^pass/)));
  expect((await doctor(emulator.env.GITHUB_TOKEN))[3]).toMatch(/^warn.*may push workflows/);
  expect((await doctor())[3]).toMatch(/^warn.*unchecked/);
  const done = emulator.log
    .list({ service: 'github', method: 'POST' })
    .filter(({ status }) => status! < 400);
  expect(done.filter(({ path }) => !path.endsWith('graphql'))).toEqual([]);
});

describe.runIf(['bwrap', 'curl', 'jq'].every(canTestWith))('the whole-run workflow', () => {
  /** It polls faster than as written, and `edit` is a user's own change to it. */
  async function project(flags: string[], edit = (text: string) => text) {
    const world = await actionsProject();
    await world.init(...flags);
    const text = read(world.user).replace('--markdown', '--interval 200 --markdown');
    await world.push({ [RUN]: edit(text) });
    checkPullRequests(world.emulator, REPO);
    const turns = () => world.actions.runs(REPO, 'jules-session.yml');
    return { ...world, turns };
  }

  test('waits for a reply without a job, and only someone with write access starts one', async () => {
    const flags = ['--merge', `--label=${LABEL}`, '--require-plan-approval', '--branch', 'next'];
    const { github, actions, repository, runJobs, turns } = await project(flags);
    await repository.setBranch('next', await repository.head());
    github.openIssue(REPO, { labels: ['bug'] });
    const issue = github.openIssue(REPO, {
      body: '[emulator: write tax.js rate]',
      labels: [LABEL],
    });
    await actions.idle();
    expect(runJobs()[0]?.summary, runJobs()[0]?.log).toContain('Its plan needs approval');
    github.issues.comment(issue, '/approve', 'emulator-reporter');
    await actions.idle();
    expect(runJobs()).toHaveLength(1);
    await actions.fireSchedule(REPO);
    await actions.idle();
    expect([runJobs().length, turns().length]).toEqual([2, 1]);
    github.issues.comment(issue, '/approve');
    await actions.idle();
    expect(runJobs().map(({ conclusion }) => conclusion)).toEqual(Array(3).fill('success'));
    expect([issue.state, turns().length]).toEqual(['closed', 2]);
    expect(await repository.read('tax.js', 'next')).toContain('rate');
  });

  test('hands over what it had no time to start', async () => {
    const late = (text: string) => text.replace('START_MINUTES: 210', 'START_MINUTES: 0');
    const { github, actions, user, push, runJobs, turns } = await project([], late);
    const stop = actions.onStep(async (_job, { name }) => {
      if (name !== 'Start the next run') return;
      stop();
      await push({ [RUN]: read(user).replace('START_MINUTES: 0', 'START_MINUTES: 210') });
    });
    github.openIssue(REPO, { labels: ['jules'] });
    await actions.idle();
    expect(
      runJobs().map(({ run, conclusion }) => [run.event, conclusion]),
      runJobs()[0]?.log,
    ).toEqual([
      ['issues', 'success'],
      ['workflow_dispatch', 'success'],
    ]);
    expect([turns().length, github.pulls(REPO).map(({ state }) => state)]).toEqual([1, ['open']]);
  });

  test('stops its sessions when it is cancelled, and fails without its secret', async () => {
    const { github, actions, repository, runJobs, turns } = await project([]);
    github.openIssue(REPO, { body: '[emulator: stall]', labels: ['jules'] });
    await expect.poll(turns, { timeout: 60_000 }).toHaveLength(1);
    actions.cancel(runJobs()[0]!.run);
    await actions.idle();
    expect(turns().map(({ conclusion }) => conclusion)).toEqual(['cancelled']);
    delete repository.secrets.JULES_GITHUB_TOKEN;
    await actions.fireSchedule(REPO);
    await actions.idle();
    expect(runJobs()[1]).toMatchObject({
      conclusion: 'failure',
      output: expect.stringContaining('is not set'),
    });
  });

  test('takes the issue that the recipe of jules schedules opens', async () => {
    const { github, actions, user, push, repository } = await project(['--merge']);
    [repository.environmentSecrets.jules, repository.secrets] = [repository.secrets, {}];
    const prompt = '[emulator: write a.txt x] "$HOME" ${{ secrets.JULES_GITHUB_TOKEN }}';
    const args = ['schedules', '--prompt', prompt, '--cron', '0 3 * * *', '--json'];
    const { workflow } = JSON.parse((await user.run('jules', args)).stdout);
    await push({ [`${FOLDER}/jules.yml`]: workflow });
    await actions.fireSchedule(REPO, '0 3 * * *');
    await actions.idle();
    const issues = github.issues.of(repository);
    expect(issues.map(({ body, state }) => [body, state])).toEqual([[prompt, 'closed']]);
  });
});
