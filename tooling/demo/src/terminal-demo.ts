import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { Emulator } from '@jules-kit/emulator';
import type { SessionRow } from '@jules-kit/jules-client';
import type { Model } from './model.js';
import { heading, say } from './output.js';
import { demoPath } from './paths.js';
import type { Shell } from './shell.js';
import { SHOP_FILES } from './shop.js';

/** Polls the last batch until none of its sessions is running. */
async function waitUntilIdle(shell: Shell): Promise<SessionRow[]> {
  for (;;) {
    const { results } = await shell.read<{ results: SessionRow[] }>('status', 'last');
    if (results.every(({ status }) => status !== 'running')) return results;
    await setTimeout(200);
  }
}

export async function demoDispatch(emulator: Emulator, shell: Shell): Promise<void> {
  await emulator.addRepository('acme/blog');
  heading('1. Five tasks, five pull requests');
  await shell.dispatch('dispatch', 'blog.yaml', '--source', 'acme/blog');
  const sessions = await waitUntilIdle(shell);
  const waitingFor = (wanted: string): string =>
    sessions.find(({ status }) => status === wanted)?.sessionId ?? '';
  await shell.dispatch('wait', 'last');
  say('Two sessions need a person. The demo plays that person.');
  await shell.dispatch('plan', waitingFor('awaiting_plan'));
  await shell.dispatch('approve', waitingFor('awaiting_plan'));
  await shell.dispatch(
    'message',
    waitingFor('awaiting_user_feedback'),
    'Follow the system setting.',
  );
  await shell.dispatch('wait', 'last', '--interval', '1000');
}

export async function demoRun(
  emulator: Emulator,
  shell: Shell,
  { model, hasSandbox }: { model: Model; hasSandbox: boolean },
): Promise<void> {
  const shop = await emulator.addRepository('acme/shop', { files: SHOP_FILES });
  const user = `import ${JSON.stringify(pathToFileURL(demoPath('dist/approve-plan.js')).href)};\n`;
  await writeFile(join(shell.cwd, 'approve-plan.mjs'), user);

  heading('2. Ten tasks, three agents at a time, everything merged');
  say(
    [
      'One task depends on another, two edit the same line, and two pass alone but fail together.',
      'One has a plan. The product approves nothing: the demo does, from the --notify command.',
    ].join('\n'),
  );
  const landing = ['--merge', '--test', 'node test.js', ...(hasSandbox ? [] : ['--no-sandbox'])];
  const watching = ['--notify', 'node approve-plan.mjs', '--interval', '300'];
  await shell.dispatch('run', 'shop.yaml', '--source', 'acme/shop', ...landing, ...watching);
  const approved = await readFile(join(shell.cwd, 'approved.txt'), 'utf8');
  say(`Playing the user, the demo approved the plan of ${approved.trim()}.`);
  say('This is what the agent with the conflict was told:');
  console.log(model.prompts.find((prompt) => prompt.includes('<<<<<<<'))?.replace(/^/gm, '  | '));

  heading('3. The result, checked with plain git');
  await shell.run(['git', 'clone', '--quiet', shop.cloneUrl, 'shop']);
  await shell.run(['node', 'test.js'], undefined, join(shell.cwd, 'shop'));
}
