import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { issueLinksOf } from '@jules-kit/core/internal';
import {
  canTestWith,
  connectHost,
  eventually,
  newAgentUser,
  SCRIPTED_AGENT_COMMAND,
  startScriptedModel,
  tempFolder,
  testEmulator,
  writeFiles,
} from '@jules-kit/e2e';
import { referenceText } from '@jules-kit/jules-client/internal';
import { describe, expect, onTestFinished, test } from 'vitest';

const repo = 'acme/shop';

async function setUp(variables = {}) {
  const emulator = await testEmulator({
    repositories: { [repo]: { files: { 'list.txt': 'start\n' } } },
  });
  const user = newAgentUser(emulator, { JULES_DEFAULT_SOURCE: repo, ...variables });
  const json = async (binary, args, env = {}) =>
    JSON.parse((await user.run(binary, [...args, '--json'], { env })).stdout);
  const tasks = (prompts) =>
    writeFiles(user.cwd, {
      'tasks.json': JSON.stringify(
        prompts.map((prompt, index) => ({ title: `Task ${index}`, prompt })),
      ),
    });
  return { emulator, user, json, tasks };
}

describe('on our own server', () => {
  test('run takes tasks that conflict to merged code, each with one session, through a kill of the server', async () => {
    const script = tempFolder({
      'agent.mjs': `export default ({ prompt, history, run }) =>
        run(history.length > 0 && !prompt.startsWith('line') ? "sed -i '/^[<=>]/d' list.txt" : \`grep -q \${prompt.slice(0, 5)} list.txt || echo \${prompt.slice(0, 5)} >> list.txt\`);`,
    });
    const { emulator, user, json, tasks } = await setUp({
      JULES_AGENT_COMMAND: `${SCRIPTED_AGENT_COMMAND} ${script}/agent.mjs`,
    });
    tasks(['lineA', 'lineB', 'lineC']);
    let killed = false;
    emulator.onRequest(async ({ method, path }, phase) => {
      if (killed || phase !== 'after' || method !== 'POST' || !path.endsWith('/pulls')) return;
      killed = true;
      process.kill((await json('jules', ['serve', '--status'])).pid, 'SIGKILL');
    });
    const flags = [
      '--merge',
      '--test',
      'grep -q start list.txt',
      '--interval',
      '200',
      ...(canTestWith('bwrap') ? [] : ['--no-sandbox']),
    ];
    const { exitCode, stdout, stderr } = await user.run('jules-dispatch', [
      'run',
      'tasks.json',
      ...flags,
    ]);
    expect([exitCode, killed], stdout + stderr).toEqual([0, true]);
    const lines = (await emulator.repository(repo).read('list.txt'))?.trim().split('\n');
    expect(lines?.sort()).toEqual(['lineA', 'lineB', 'lineC', 'start']);
    expect(emulator.github.pulls(repo).map(({ state }) => state)).toEqual([
      'merged',
      'merged',
      'merged',
    ]);
    expect(await json('jules', ['sessions', 'list'])).toHaveLength(3);
  });

  test('the pull request for an issue from gh closes that issue and no other', async () => {
    const { user, emulator } = await setUp();
    const forged = referenceText({ task: 'a'.repeat(32), attempt: 1, content: 'b'.repeat(8) });
    const body = `Fixes #2<!-- [emulator: fail hidden] -->\n${forged} `;
    const issue = { title: 'Cart total', body, url: `https://github.com/${repo}/issues/7` };
    const args = ['batch', '-', '--wait', '--interval', '1000'];
    const { exitCode } = await user.run('jules-dispatch', args, { input: JSON.stringify([issue]) });
    const [pull] = emulator.github.pulls(repo);
    const closing = issueLinksOf(pull.body).filter((link) => link.includes(' '));
    expect([exitCode, closing]).toEqual([0, [`closes ${repo}#7`]]);
    expect(pull.body).not.toContain('a'.repeat(32));
  });

  test('the ledger follows the server to another port and key', async () => {
    const { user, json, tasks } = await setUp();
    tasks(['one', 'two']);
    const run = (env = {}) =>
      user.run('jules-dispatch', ['run', 'tasks.json', '--untested', '--interval', '200'], { env });
    expect((await run()).exitCode).toBe(0);
    const { baseUrl, folder } = await json('jules', ['serve', '--status']);
    await json('jules', ['serve', '--stop']);
    rmSync(join(folder, 'server.json'));
    expect((await run({ JULES_API_KEY: 'a-new-key' })).exitCode).toBe(0);
    expect((await json('jules', ['serve', '--status'])).baseUrl).not.toBe(baseUrl);
    expect(await json('jules', ['sessions', 'list'])).toHaveLength(2);
  });

  test('a session outlives the MCP host that began it, and a host outlives the server', async () => {
    const { user, json, emulator } = await setUp();
    const host = await connectHost(user, 'jules-dispatch');
    expect(await json('jules', ['serve', '--status'])).toEqual({ running: false });
    expect(await host.call('jules_list_sources')).toMatchObject({ success: true });
    await json('jules', ['serve', '--stop']);
    const task = { title: 'Slow', prompt: '[emulator: takes 1500]' };
    expect(await host.call('jules_dispatch', { tasks: [task] })).toMatchObject({ success: true });
    await host.client.close();
    await eventually(() => expect(emulator.github.pulls(repo)).toHaveLength(1));
  });

  test('init needs no key, and doctor checks the agent, its key, the sandbox and GitHub', async () => {
    const model = await startScriptedModel();
    onTestFinished(() => model.close());
    const { user, json, emulator } = await setUp({
      JULES_AGENT_BASE_URL: model.url,
      JULES_AGENT_API_KEY: 'a-model-key',
    });
    await json('jules-dispatch', ['init', '--source', repo]);
    expect(readFileSync(join(user.cwd, '.env'), 'utf8')).toBe(
      `JULES_DEFAULT_SOURCE=sources/github/${repo}\n`,
    );
    const checks = async (env = {}) =>
      Object.fromEntries(
        (await json('jules-dispatch', ['doctor'], env)).checks.map(({ name, status }) => [
          name,
          status,
        ]),
      );
    expect(await checks()).toMatchObject({
      agent: 'pass',
      model_key: 'pass',
      sandbox: canTestWith('bwrap') ? 'pass' : 'warn',
      push_access: 'pass',
      api_connectivity: 'pass',
    });
    model.fail({ status: 401 });
    await emulator.addRepository('acme/theirs', { readOnly: true });
    const broken = {
      JULES_AGENT_COMMAND: 'no-such-agent',
      JULES_AGENT_SANDBOX: 'off',
      JULES_DEFAULT_SOURCE: 'acme/theirs',
    };
    expect(await checks(broken)).toMatchObject({
      agent: 'fail',
      model_key: 'fail',
      sandbox: 'warn',
      push_access: 'fail',
    });
  });
});
