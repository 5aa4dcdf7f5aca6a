import { once } from 'node:events';
import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Emulator } from '@jules-kit/emulator';
import { openBrowser } from '@jules-kit/web';
import { execa } from 'execa';
import { heading, say } from './output.js';
import { demoPath, JULES_DISPATCH } from './paths.js';
import type { Shell } from './shell.js';
import { SHOP_FILES } from './shop.js';

const JULES = demoPath('../../apps/jules/dist/main.js');

/** Runs the shop's tasks, and leaves the plan, the question and the gate's hold to the viewer. */
export async function demoPage(
  emulator: Emulator,
  { cwd, env }: Shell,
  { hasSandbox, signal }: { hasSandbox: boolean; signal: AbortSignal },
): Promise<void> {
  await emulator.addRepository('acme/shop', { files: SHOP_FILES });
  await appendFile(join(cwd, 'shop.yaml'), await readFile(join(cwd, 'for-you.yaml')));
  const start = execa({
    cwd,
    env: { ...env, JULES_DEFAULT_SOURCE: 'acme/shop' },
    extendEnv: false,
    stdin: 'ignore',
    stderr: 'inherit',
    reject: false,
    cancelSignal: signal,
  });
  const flags = ['--interval', '500', ...(hasSandbox ? [] : ['--no-sandbox'])];
  // The demo opens the browser itself, because the commands have a home folder that is not the viewer's.
  const page = start(process.execPath, [JULES, 'ui', '--no-open', '--json', ...flags]);
  let printed = '';
  for await (const line of createInterface(page.stdout)) {
    printed += line;
    if (printed.endsWith('}')) break;
  }
  if (!printed) throw new Error('The page did not start.');
  const { url, oneTimeUrl } = JSON.parse(printed) as { url: string; oneTimeUrl: string };
  heading(`The page: ${url}`);
  say(
    'Twelve tasks are under way. A plan, a question and a held pull request will wait for you there.\nCtrl-C ends the demo.\n',
  );
  await openBrowser(oneTimeUrl, process.env).catch(() => {});

  const landing = ['--merge', '--test', 'node test.js', '--wait', ...flags];
  await start({ stdout: 'inherit' })(process.execPath, [
    JULES_DISPATCH,
    'run',
    'shop.yaml',
    ...landing,
  ]);
  if (!signal.aborted) {
    say('The run has ended. The page stays until Ctrl-C.');
    await Promise.race([once(signal, 'abort'), page]);
  }
  await page;
  // Runs that the viewer started have processes of their own.
  const dispatch = execa({ cwd, env, extendEnv: false, reject: false });
  const { stdout } = await dispatch(process.execPath, [JULES_DISPATCH, 'runs', '--json']);
  const { runs } = JSON.parse(stdout) as { runs: { batchId: string; running?: boolean }[] };
  for (const { batchId } of runs.filter(({ running }) => running))
    for (const verb of ['cancel', 'wait'])
      await dispatch(process.execPath, [JULES_DISPATCH, verb, batchId]);
}
