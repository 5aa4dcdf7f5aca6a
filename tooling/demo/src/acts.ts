import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { attempt } from '@jules-kit/core';
import type { Emulator, Script } from '@jules-kit/emulator';
import { openSandbox } from '@jules-kit/endpoint-runner';
import { RIVALS, SHOP_FILES, shopAgent } from './shop.js';
import { demoPath, heading, type Stage, say } from './stage.js';

const BLOG_SCRIPTS: Record<string, Script> = {
  'Move posts to a database': {
    plan: ['Create the schema', 'Import the posts', 'Read from SQLite'],
  },
  'Add a dark theme': { question: 'Should it follow the system setting, or have a switch?' },
};

export async function dispatchAct(emulator: Emulator, stage: Stage): Promise<void> {
  const { jules } = emulator;
  await emulator.addRepository('acme/blog');
  jules.setAgent(({ title, prompt }) => ({
    edits: { [`${title}.md`]: prompt },
    ...BLOG_SCRIPTS[title],
  }));
  // Real sessions take minutes. These skip ahead to their next wait, or to their end.
  const skipAhead = async (): Promise<void> => {
    for (const session of jules.sessions()) await jules.finish(session);
  };
  const waitingFor = (state: string): string =>
    jules.sessions().find((session) => session.state === state)?.id ?? '';

  heading('1. Five tasks, five pull requests');
  await stage.dispatch('dispatch', 'blog.yaml', '--source', 'acme/blog');
  await skipAhead();
  await stage.dispatch('wait', 'last');
  say('Two sessions need a person. The demo plays that person.');
  await stage.dispatch('plan', waitingFor('AWAITING_PLAN_APPROVAL'));
  await stage.dispatch('approve', waitingFor('AWAITING_PLAN_APPROVAL'));
  await stage.dispatch(
    'message',
    waitingFor('AWAITING_USER_FEEDBACK'),
    'Follow the system setting.',
  );
  await skipAhead();
  await stage.dispatch('wait', 'last', '--interval', '1000');
}

/** Finishes the rivals together, once they have been seen at work. */
function releaseRivals(emulator: Emulator): void {
  let looks = 0;
  let released: Promise<void> | undefined;
  emulator.onRequest(({ service, method }, phase) => {
    const rivals = emulator.jules.sessions().filter(({ title }) => title in RIVALS);
    const release = async (): Promise<void> => {
      for (const session of rivals) await emulator.jules.finish(session);
    };
    const allAtWork = rivals.filter(({ state }) => state === 'IN_PROGRESS').length === 3;
    const isLook = service === 'jules' && method === 'GET' && phase === 'before';
    if (allAtWork && isLook && ++looks > 3) released ??= release();
    return released;
  });
}

export async function runAct(emulator: Emulator, stage: Stage): Promise<void> {
  const shop = await emulator.addRepository('acme/shop', { files: SHOP_FILES });
  emulator.jules.setAgent(shopAgent);
  emulator.configure({ concurrentLimit: 3, workMs: 700 });
  releaseRivals(emulator);
  const user = `import ${JSON.stringify(pathToFileURL(demoPath('dist/play-user.js')).href)};\n`;
  await writeFile(join(stage.cwd, 'play-user.mjs'), user);
  const sandbox = await attempt(() => openSandbox(stage.env));

  heading('2. Ten tasks, three slots, everything merged');
  say(
    [
      'One task depends on another, two edit the same line, and two pass alone but fail together.',
      'One has a plan. The product approves nothing: the demo does, from the --notify command.',
      sandbox.success
        ? 'Tests run in the bubblewrap sandbox.'
        : `${sandbox.error.message} The demo's own tests run without it.`,
    ].join('\n'),
  );
  const landing = [
    '--merge',
    '--test',
    'node test.js',
    ...(sandbox.success ? [] : ['--no-sandbox']),
  ];
  const watching = ['--notify', 'node play-user.mjs', '--interval', '300'];
  await stage.dispatch('run', 'shop.yaml', '--source', 'acme/shop', ...landing, ...watching);
  const approved = await readFile(join(stage.cwd, 'approved.txt'), 'utf8');
  say(`Playing the user, the demo approved the plan of ${approved.trim()}.`);
  const [complaint] = emulator.jules
    .sessions()
    .flatMap(({ messages }) => messages)
    .filter((message) => message.includes('<<<<<<<'));
  say('This is what the session with the conflict was told:');
  console.log(complaint?.replace(/^/gm, '  | '));

  heading('3. The result, checked with plain git');
  await stage.run(['git', 'clone', '--quiet', shop.cloneUrl, 'shop']);
  await stage.run(['node', 'test.js'], undefined, join(stage.cwd, 'shop'));
}
