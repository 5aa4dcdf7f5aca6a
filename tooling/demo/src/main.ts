import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { messageOf } from '@jules-kit/core';
import { startEmulator } from '@jules-kit/emulator';
import { dispatchAct, runAct } from './acts.js';
import { demoPath, heading, Stage, say } from './stage.js';

// No key, proxy or setting of the person who is watching gets through.
const KEPT_VARIABLES = [
  'TERM',
  'NO_COLOR',
  'LANG',
  'TMPDIR',
  'TEMP',
  'SystemRoot',
  'ComSpec',
  'PATHEXT',
];

// Ctrl-C ends the command on the stage, and the demo then cleans up.
process.on('SIGINT', () => {});

const startedAt = Date.now();
const folder = await mkdtemp(join(tmpdir(), 'jules-kit-demo-'));
const emulator = await startEmulator();
try {
  await cp(demoPath('tasks'), folder, { recursive: true });
  const stage = new Stage(folder, {
    ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])),
    ...emulator.env,
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: folder,
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_CACHE_HOME: join(folder, 'cache'),
    XDG_STATE_HOME: join(folder, 'state'),
    // The real GitHub asks for a second between writes.
    GITHUB_PACE_MS: '0',
  });
  heading('This is a SIMULATION. Nothing here reaches Jules or GitHub.');
  say(
    `An emulator at ${emulator.url} plays both, and a script plays the agent.\nThe commands, the git repositories, the merges and the tests are real.`,
  );
  await dispatchAct(emulator, stage);
  await runAct(emulator, stage);
  const pulls = emulator.github.pulls('acme/shop');
  const merged = pulls.filter(({ state }) => state === 'merged').length;
  const seconds = Math.round((Date.now() - startedAt) / 1000);
  heading(
    `${merged} of ${pulls.length} pull requests are merged and the tests pass, after ${seconds} s of simulation.`,
  );
  say(
    'For the real services, the same commands need only JULES_API_KEY, and GITHUB_TOKEN to merge.',
  );
} catch (error) {
  console.error(`\nThe demo stopped. ${messageOf(error)}`);
  process.exitCode = 1;
} finally {
  await emulator.close();
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
