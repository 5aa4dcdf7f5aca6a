import { AGENT_NAMES } from '@jules-kit/agents/internal';
import {
  eventually,
  newAgentUser,
  startScriptedModel,
  testEmulator,
  useRealAgent,
} from '@jules-kit/e2e';
import { describe, expect, it, onTestFinished } from 'vitest';

const repo = 'acme/shop';

describe.each(AGENT_NAMES)('%s, through the commands and the background server', (agent) => {
  it('plans, works through a kill of the server, opens a pull request and follows up', async () => {
    const emulator = await testEmulator({
      repositories: { [repo]: { files: { 'cart.js': 'one\n' } } },
    });
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const user = newAgentUser(emulator);
    await useRealAgent(user, agent, model);
    const jules = async (...args: string[]) => {
      const { stdout, stderr, exitCode } = await user.run('jules', [...args, '--json']);
      expect(exitCode, stderr).toBe(0);
      return JSON.parse(stdout);
    };
    const reaches = (id, state) =>
      eventually(async () =>
        expect((await jules('sessions', 'get', id)).session.state).toBe(state),
      );

    model.script({ when: 'Count to two', say: '1. Add a line' });
    const task = [
      '--repo',
      repo,
      '--prompt',
      'Count to two',
      '--automation-mode',
      'AUTO_CREATE_PR',
    ];
    const { id } = await jules('sessions', 'create', ...task, '--approve-plan');
    await reaches(id, 'AWAITING_PLAN_APPROVAL');

    const { pid } = await jules('serve', '--status');
    const kill = { hang: () => process.kill(pid, 'SIGKILL') };
    const steps = [
      { run: 'grep -q two cart.js || echo two >> cart.js' },
      kill,
      { run: 'cp cart.js copy.js' },
    ];
    model.script({ when: 'The plan is approved', steps, say: 'Counted to two.' });
    await user.run('jules', ['sessions', 'approve', id]);
    await reaches(id, 'COMPLETED');
    expect((await jules('serve', '--status')).pid).not.toBe(pid);

    model.script({ when: 'Now three', steps: [{ run: 'echo three >> cart.js' }], say: 'Done.' });
    await jules('sessions', 'message', id, 'Now three');
    await reaches(id, 'COMPLETED');
    expect(model.calls.findLast(({ body }) => body.includes('Now three'))?.body).toContain(
      'Counted to two.',
    );
    expect(emulator.github.pulls(repo)).toMatchObject([
      { title: 'Count to two', body: expect.stringContaining('Counted to two.') },
    ]);
    expect(await emulator.repository(repo).files('refs/pull/1/head')).toEqual({
      'cart.js': 'one\ntwo\nthree\n',
      'copy.js': 'one\ntwo\n',
    });
  });
});
