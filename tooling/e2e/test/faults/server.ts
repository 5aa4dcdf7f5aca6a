import { setTimeout } from 'node:timers/promises';
import {
  collect,
  fastClock,
  SCRIPTED_AGENT_COMMAND,
  tempFolder,
  testEmulator,
} from '@jules-kit/e2e';
import { activityText, JulesClient } from '@jules-kit/jules-client/internal';
import { startServer } from '@jules-kit/server';
import { expect, onTestFinished } from 'vitest';
import { HANG_MS, REPO } from './world.js';

const SPEED = 20;
const WAIT = /^Waiting |^The job cannot be read/;
const LONGER_THAN_ANY_OUTAGE_MS = 13 * 3_600_000;

/** The scripted agent, with a module that plays its turns. */
export const agentCommand = (script) =>
  `${SCRIPTED_AGENT_COMMAND} ${tempFolder({ 'agent.mjs': script })}/agent.mjs`;

/** Our server in this process, on a fast clock, with a private repository on the emulator. */
export async function newServer({ files = {}, settings = {}, github = {} } = {}) {
  const emulator = await testEmulator({
    repositories: { [REPO]: { files: { 'cart.js': 'one\n', ...files }, private: true } },
  });
  const { GITHUB_API_URL: apiUrl, GITHUB_SERVER_URL: serverUrl, GITHUB_TOKEN } = emulator.env;
  const fast = fastClock(SPEED);
  let skipped = 0;
  const errors = [];
  const server = await startServer({
    folder: tempFolder(),
    cacheFolder: tempFolder(),
    clock: { ...fast, now: () => fast.now() + skipped },
    onError: (error) => errors.push(error),
    settings: {
      agent: { command: SCRIPTED_AGENT_COMMAND },
      github: { apiUrl, serverUrl, credentials: { token: GITHUB_TOKEN }, paceMs: 0, ...github },
      sandbox: { sandbox: false },
      env: { PATH: process.env.PATH, HOME: tempFolder() },
      identity: { name: 'Test', email: 'test@example.test' },
      maxMinutes: 1e6,
      ...settings,
    },
  });
  onTestFinished(() => server.close());
  const { baseUrl, apiKey } = server;
  const client = new JulesClient({ baseUrl, apiKey, clock: fastClock(SPEED) });
  const texts = async (id) => (await collect(client.activities(id))).map(activityText);

  /** The session once it has stopped. With `skipsWaits`, each wait outlasts the server's patience. */
  const settled = async (id, { skipsWaits = false } = {}) => {
    let waits = 0;
    for (const end = Date.now() + HANG_MS; Date.now() < end; await setTimeout(150)) {
      const session = await client.getSession(id);
      const isOver = !/QUEUED|IN_PROGRESS/.test(session.state);
      if (!isOver && !skipsWaits) continue;
      const said = await texts(id);
      const count = (start) => said.filter((text) => start.test(text)).length;
      if (count(WAIT) > waits) skipped += LONGER_THAN_ANY_OUTAGE_MS;
      waits = count(WAIT);
      if (!isOver) continue;
      expect(errors).toEqual([]);
      const output = session.outputs?.find(({ changeSet }) => changeSet);
      return {
        ...session,
        patch: output?.changeSet.gitPatch.unidiffPatch ?? '',
        turns: count(/^Started /),
        last: said.at(-1),
        story: said.join('\n'),
      };
    }
    throw new Error(`The session did not stop:\n${(await texts(id)).slice(-12).join('\n')}`);
  };
  const create = async (prompt) => {
    const task = { prompt, source: REPO, branch: 'main', autoMode: 'AUTO_CREATE_PR' };
    return (await client.startSession(task)).id;
  };
  const pulls = () => emulator.github.pulls(REPO);

  /** The server has one session, and its one pull request holds `path`. */
  const expectDelivered = async ({ state, story }, path) => {
    expect(state, story).toBe('COMPLETED');
    expect([server.status().sessions, pulls().length], story).toEqual([{ COMPLETED: 1 }, 1]);
    expect(await emulator.repository(REPO).read(path, pulls()[0].headRef), story).toBeTruthy();
  };
  /** A message lets a failed session go on. */
  const goOn = async (id) => {
    await client.sendMessage(id, 'Go on');
    return settled(id);
  };
  return { emulator, server, client, create, settled, goOn, pulls, expectDelivered };
}
