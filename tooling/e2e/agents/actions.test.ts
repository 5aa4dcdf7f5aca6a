import { AGENT_NAMES } from '@jules-kit/agents/internal';
import { formsOfSecret } from '@jules-kit/core/internal';
import {
  eventually,
  installInJobs,
  MADE_UP_MODEL_KEY,
  newAgentUser,
  startScriptedModel,
  testEmulator,
  useRealAgent,
} from '@jules-kit/e2e';
import { buildSessionWorkflow, SESSION_WORKFLOW_PATH } from '@jules-kit/server/internal';
import { expect, it, onTestFinished } from 'vitest';

const repo = 'acme/shop';

it.each(AGENT_NAMES)('%s goes on with its conversation in the next job', async (agent) => {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  const files = { [SESSION_WORKFLOW_PATH]: buildSessionWorkflow({ package: 'file:kit.tgz' }) };
  const secrets = { JULES_AGENT_API_KEY: MADE_UP_MODEL_KEY };
  const variables = { JULES_AGENT_BASE_URL: model.url };
  const emulator = await testEmulator({
    runWorkflows: true,
    repositories: { [repo]: { files, secrets, variables } },
  });
  const user = newAgentUser(emulator, { JULES_RUNNER: 'actions' });
  await useRealAgent(user, agent, model);
  delete user.env.JULES_AGENT_API_KEY;
  installInJobs(emulator);
  // The installed agents, a Node that can run them, and no outside network.
  const { machineEnv } = emulator.actions;
  const { XDG_CACHE_HOME, HTTP_PROXY, HTTPS_PROXY, NO_PROXY } = user.env;
  const PATH = `${machineEnv.PATH}:${process.env.PATH}`;
  Object.assign(machineEnv, { XDG_CACHE_HOME, HTTP_PROXY, HTTPS_PROXY, NO_PROXY, PATH });
  const jules = async (...args: string[]) => {
    const { stdout, stderr, exitCode } = await user.run('jules', ['sessions', ...args, '--json']);
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const completes = async (id, jobs) => {
    await eventually(() => expect(emulator.actions.runs(repo)).toHaveLength(jobs));
    await emulator.actions.idle();
    await eventually(async () => expect((await jules('get', id)).session.state).toBe('COMPLETED'));
  };

  model.script({ when: 'Count to one', steps: [{ run: 'echo one > count' }], say: 'Counted.' });
  const task = ['--repo', repo, '--prompt', 'Count to one', '--automation-mode', 'AUTO_CREATE_PR'];
  const { id } = await jules('create', ...task);
  await completes(id, 1);
  model.script({ when: 'Now two', steps: [{ run: 'echo two >> count' }], say: 'Done.' });
  await jules('message', id, 'Now two');
  await completes(id, 2);

  expect(await emulator.repository(repo).read('count', 'refs/pull/1/head')).toBe('one\ntwo\n');
  // A recap would have the words of the first turn, but not its command.
  const { body } = model.calls.findLast((call) => call.body.includes('echo two'))!;
  expect(body).toContain('echo one');
  const published = Object.values(emulator.actions.published(repo)).join();
  for (const form of formsOfSecret(MADE_UP_MODEL_KEY)) expect(published).not.toContain(form);
});
