import { once } from 'node:events';
import { newAgentUser, testEmulator, writeFiles } from '@jules-kit/e2e';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';

const REPO = 'acme/shop';

/**
 * With installed binaries, takes a task to merged code through the embedded server, and reads the
 * run on the page. `launch` gives a binary's command line.
 */
export async function expectMainJobToRun(launch: (binary: string) => string[], variables = {}) {
  const emulator = await testEmulator({ repositories: { [REPO]: {} } });
  const { cwd, env } = newAgentUser(emulator, variables);
  const prompt = 'Fix the cart [emulator: write cart.txt fixed]';
  writeFiles(cwd, { 'tasks/cart.json': JSON.stringify({ title: 'Cart', prompt, source: REPO }) });
  const start = (binary, args, options = {}) => {
    const [file, ...before] = launch(binary);
    return execa(file, [...before, ...args], { cwd, env, extendEnv: false, ...options });
  };
  const json = async (binary, ...args) =>
    JSON.parse((await start(binary, [...args, '--json'])).stdout.split(/\n(?=\{)/).at(-1));

  const sandbox = env.JULES_AGENT_SANDBOX ? ['--no-sandbox'] : [];
  const flags = ['--merge', '--test', 'grep -q fixed cart.txt', '--interval', '200', ...sandbox];
  const run = await json('jules-dispatch', 'run', ...flags);
  expect(run).toMatchObject({ status: 'complete', sessionsSpent: 1 });
  expect(await emulator.repository(REPO).read('cart.txt')).toMatch(/^fixed/);
  expect((await json('jules-merge', 'scan', '--repo', REPO)).data.changes).toEqual([]);
  expect((await json('jules-merge', 'init')).success).toBe(true);

  // In a group of its own, because npx does not pass a signal on.
  const ui = start('jules', ['ui'], { detached: true, reject: false });
  onTestFinished(async () => {
    process.kill(-Number(ui.pid), 'SIGTERM');
    await ui;
  });
  const { origin, hash } = new URL(String((await once(ui.stdout, 'data'))[0]).trim());
  expect(await (await fetch(`${origin}/assets/main.mjs`)).text()).toContain('sign-in');
  const signedIn = await fetch(`${origin}/api/sign-in`, {
    method: 'POST',
    headers: { origin },
    body: JSON.stringify({ secret: hash.replace('#secret=', '') }),
  });
  const headers = {
    cookie: signedIn.headers.getSetCookie()[0].split(';')[0],
    'x-jules-token': (await signedIn.json()).data.token,
  };
  const overview = async () => (await fetch(`${origin}/api/overview?input={}`, { headers })).json();
  await expect.poll(overview, { timeout: 60_000 }).toMatchObject({
    data: { hasSessions: true, runs: [{ id: run.runId, counts: { merged: 1 } }] },
  });
}
