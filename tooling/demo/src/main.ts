import { cp, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { attempt, messageOf, shellQuote, userFolders } from '@jules-kit/core/internal';
import { startEmulator } from '@jules-kit/emulator';
import { openSandbox } from '@jules-kit/sandbox';
import { serverFolder, stopServer } from '@jules-kit/server/internal';
import { startModel } from './model.js';
import { heading, say } from './output.js';
import { demoPage } from './page-demo.js';
import { demoPath } from './paths.js';
import { Shell } from './shell.js';
import { demoDispatch, demoRun } from './terminal-demo.js';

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

const AGENT_FILES = [demoPath('../../packages/emulator/dist/agent.js'), demoPath('dist/agent.mjs')];

// Ctrl-C ends the running command, and the demo then cleans up.
const interrupted = new AbortController();
process.on('SIGINT', () => interrupted.abort());

const { values } = parseArgs({ options: { ui: { type: 'boolean' } } });
const startedAt = Date.now();
const folder = await mkdtemp(join(tmpdir(), 'jules-kit-demo-'));
const emulator = await startEmulator();
const model = await startModel(emulator);
const { GITHUB_API_URL, GITHUB_SERVER_URL, GITHUB_TOKEN } = emulator.env;
const env = {
  ...Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]])),
  PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
  HOME: folder,
  XDG_CONFIG_HOME: join(folder, 'config'),
  XDG_CACHE_HOME: join(folder, 'cache'),
  XDG_STATE_HOME: join(folder, 'state'),
  GITHUB_API_URL,
  GITHUB_SERVER_URL,
  GITHUB_TOKEN,
  // The real GitHub asks for a second between writes.
  GITHUB_PACE_MS: '0',
  JULES_AGENT_COMMAND: [process.execPath, ...AGENT_FILES].map(shellQuote).join(' '),
  JULES_AGENT_BASE_URL: model.url,
  JULES_MAX_SESSIONS: '3',
  // So that the gate has a workflow to hold.
  JULES_PUSH_WORKFLOWS: 'on',
};
try {
  await cp(demoPath('tasks'), folder, { recursive: true });
  const sandbox = await attempt(() => openSandbox(env));
  const shell = new Shell(folder, { ...env, JULES_AGENT_SANDBOX: sandbox.success ? 'on' : 'off' });
  heading('This is a SIMULATION. It needs no key, and reaches no model and no GitHub.');
  say(
    [
      `A scripted ACP agent plays the coding agent, and an emulator at ${emulator.url} plays GitHub.`,
      "The sessions run on jules-kit's own server, which the first command starts in the background.",
      'That server, the commands, the git repositories, the merges and the tests are real.',
      sandbox.success
        ? 'The agent and the tests run in the bubblewrap sandbox.'
        : `${sandbox.error.message} The demo's own agent and tests run without it.`,
    ].join('\n'),
  );
  const hasSandbox = sandbox.success;
  if (values.ui) await demoPage(emulator, shell, { hasSandbox, signal: interrupted.signal });
  else {
    await demoDispatch(emulator, shell);
    await demoRun(emulator, shell, { model, hasSandbox });
    const pulls = emulator.github.pulls('acme/shop');
    const merged = pulls.filter(({ state }) => state === 'merged').length;
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    heading(
      `${merged} of ${pulls.length} pull requests are merged and the tests pass, after ${seconds} s of simulation.`,
    );
  }
  say('For real work, run "jules init" to choose your agent, and set GITHUB_TOKEN.');
} catch (error) {
  console.error(`\nThe demo stopped. ${messageOf(error)}`);
  process.exitCode = 1;
} finally {
  await stopServer(serverFolder(userFolders(env).state, 'default', GITHUB_SERVER_URL));
  model.close();
  await emulator.close();
  await rm(folder, { recursive: true, force: true, maxRetries: 5 });
}
