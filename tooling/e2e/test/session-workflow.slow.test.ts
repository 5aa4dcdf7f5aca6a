import { join } from 'node:path';
import {
  canTestWith,
  eventually,
  installInJobs,
  newAgentUser,
  newUser,
  REPOSITORY_ROOT,
  tempFolder,
  testEmulator,
} from '@jules-kit/e2e';
import { buildSessionWorkflow, SESSION_WORKFLOW_PATH } from '@jules-kit/server/internal';
import { execa } from 'execa';
import { expect, test } from 'vitest';

const PINNED = `github:acme/jules-kit#${'a1'.repeat(20)}`;
const NO_REGISTRY = { npm_config_offline: 'true', npm_config_update_notifier: 'false' };

test.runIf(canTestWith('bwrap'))(
  'JULES_RUNNER=actions takes a task to its pull request, with the package that npm installs',
  async () => {
    const cwd = tempFolder();
    const app = join(REPOSITORY_ROOT, 'apps', 'jules-dispatch');
    const packed = await execa('npm', ['pack', '--ignore-scripts', app], { cwd, env: NO_REGISTRY });
    const workflow = buildSessionWorkflow({ package: `file:${join(cwd, packed.stdout)}` });
    const emulator = await testEmulator({
      runWorkflows: true,
      repositories: {
        'acme/shop': { private: true, files: { [SESSION_WORKFLOW_PATH]: workflow } },
      },
    });
    Object.assign(emulator.actions.machineEnv, NO_REGISTRY);
    const user = newAgentUser(emulator, { JULES_RUNNER: 'actions' });
    const task = ['--repo', 'acme/shop', '--prompt', '[emulator: write tax.js rate]'];
    task.push('--automation-mode', 'AUTO_CREATE_PR');
    const { exitCode, stdout, stderr } = await user.run('jules', ['sessions', 'run', ...task]);
    expect(exitCode, stdout + stderr).toBe(0);
    expect(emulator.actions.runs('acme/shop').map((run) => run.conclusion)).toEqual(['success']);
    const [pull] = emulator.github.pulls('acme/shop');
    expect(await emulator.repository('acme/shop').read('tax.js', pull?.headRef)).toContain('rate');
    const status = await user.run('jules', ['serve', '--status', '--json']);
    expect(JSON.parse(status.stdout)).toMatchObject({ maxSessions: 20, runner: 'actions' });
  },
);

test.runIf(canTestWith('bwrap'))(
  'a server that is killed before it hears of its dispatch starts no second job',
  async () => {
    const files = { [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: PINNED }) };
    const repositories = { 'acme/shop': { files } };
    const emulator = await testEmulator({ runWorkflows: true, repositories });
    installInJobs(emulator);
    const user = newAgentUser(emulator, { JULES_RUNNER: 'actions' });
    const jules = async (...args: string[]) =>
      JSON.parse((await user.run('jules', [...args, '--json'])).stdout);
    await jules('sessions', 'list');
    const { pid } = await jules('serve', '--status');
    const created = jules('sessions', 'create', '--repo', 'acme/shop', '--prompt', 'Tidy up');
    emulator.onRequest(async ({ path }, phase) => {
      if (phase !== 'after' || !path.endsWith('/dispatches')) return;
      await created;
      process.kill(pid, 'SIGKILL');
    });
    const { id } = await created;
    await eventually(async () =>
      expect((await jules('sessions', 'get', id)).session.state).toBe('COMPLETED'),
    );
    expect((await jules('serve', '--status')).pid).not.toBe(pid);
    expect(emulator.actions.runs('acme/shop')).toHaveLength(1);
  },
);

test('a wrong runner, and the job outside Actions, get a clear error', async () => {
  const user = newAgentUser(await testEmulator(), { JULES_RUNNER: 'cloud' });
  const wrong = await user.run('jules', ['sessions', 'list']);
  expect([wrong.exitCode, wrong.stderr]).toEqual([3, expect.stringContaining('JULES_RUNNER')]);
  const outside = await newUser().run('jules-dispatch', ['session-job', '--output', 'out']);
  expect([outside.exitCode, outside.stderr]).toEqual([3, expect.stringContaining('only in a')]);
});

test.each([
  'jules-kit',
  'jules-kit@latest',
  'github:acme/jules-kit',
  'github:acme/jules-kit#main',
  'git+https://example.com/kit.git#a1a1a1a',
  'https://github.com/acme/jules-kit',
  'file:${{ secrets.KEY }}',
])('the workflow does not install %s', (address) => {
  expect(() => buildSessionWorkflow({ package: address })).toThrow(/package/);
});

test('the workflow pins its actions, and puts no expression in a script or input in a step', () => {
  const [header, job] = buildSessionWorkflow({ package: PINNED }).split('    steps:\n');
  expect(header).toMatch(/\n {4}permissions:\n {6}contents: read .*\n$/);
  expect(job.match(/uses: \S+/g)).toEqual(Array(2).fill(expect.stringMatching(/@[0-9a-f]{40}$/)));
  expect(job.match(/ run: .*(?:\n {10}.*)*/g).join()).not.toContain('${{');
  expect(job).not.toMatch(/inputs\.|github\.event/);
});

test.runIf(canTestWith('actionlint') && canTestWith('zizmor'))(
  'actionlint and zizmor find nothing in it',
  async () => {
    const cwd = tempFolder({ [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: PINNED }) });
    const options = { cwd, reject: false, all: true };
    const linted = await execa('actionlint', [SESSION_WORKFLOW_PATH], options);
    expect(linted.exitCode, linted.all).toBe(0);
    const flags = ['--offline', '--persona=pedantic', SESSION_WORKFLOW_PATH];
    const audited = await execa('zizmor', flags, options);
    expect(audited.exitCode, audited.all).toBe(0);
  },
);
