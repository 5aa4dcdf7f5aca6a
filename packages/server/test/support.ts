import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  canTestWith,
  collect,
  eventually,
  SCRIPTED_AGENT_COMMAND,
  tempFolder,
  testEmulator,
} from '@jules-kit/e2e';
import { activityText, JulesClient } from '@jules-kit/jules-client/internal';
import { startServer } from '@jules-kit/server';
import { expect, onTestFinished } from 'vitest';

export const repo = 'acme/shop';
export const confined = canTestWith('bwrap');
export const FILES = { 'cart.js': 'one\ntwo\nthree\n', 'README.md': 'A shop.\n' };

/** A server in this process, with the scripted agent and the emulator as its GitHub. */
export async function setUp(options: { settings?: object; files?: object } = {}) {
  const { settings, files = FILES } = options;
  const emulator = await testEmulator({ repositories: { [repo]: { files: { ...files } } } });
  const [folder, cacheFolder, home] = [tempFolder(), tempFolder(), tempFolder()];
  const errors: unknown[] = [];
  const {
    GITHUB_API_URL: apiUrl,
    GITHUB_SERVER_URL: serverUrl,
    GITHUB_TOKEN: token,
  } = emulator.env;
  const start = async (changes = {}) => {
    const started = await startServer({
      folder,
      cacheFolder,
      apiKey: 'the-server-key',
      onError: (error) => errors.push(error),
      settings: {
        agent: { command: SCRIPTED_AGENT_COMMAND },
        github: { apiUrl, serverUrl, credentials: { token }, paceMs: 0 },
        sandbox: { sandbox: confined },
        env: { PATH: process.env.PATH, HOME: home },
        ...settings,
        ...changes,
      },
    });
    onTestFinished(async () => {
      await started.close();
      expect(errors).toEqual([]);
    });
    return started;
  };
  const server = await start();
  const client = new JulesClient({ baseUrl: server.baseUrl, apiKey: 'the-server-key' });

  const call = async (method, path, body?, headers = {}) => {
    const response = await fetch(`${server.baseUrl}/${path}`, {
      method,
      headers: { 'x-goog-api-key': 'the-server-key', connection: 'close', ...headers },
      ...(body !== undefined && { body: typeof body === 'string' ? body : JSON.stringify(body) }),
    });
    return { status: response.status, body: JSON.parse(await response.text()) };
  };
  const create = async (prompt, task = {}) =>
    (
      await client.startSession({
        prompt,
        source: repo,
        branch: 'main',
        autoMode: 'AUTO_CREATE_PR',
        ...task,
      })
    ).id;
  const log = (id) => collect(client.activities(id));
  const texts = async (id) => (await log(id)).map(activityText);
  /** The session, once it has stopped working. It must then be in `state`. */
  const settled = async (id, state = 'COMPLETED') => {
    const session = await eventually(async () => {
      const read = await client.getSession(id);
      expect(read.state).not.toMatch(/QUEUED|IN_PROGRESS/);
      return read;
    });
    expect(session.state, (await texts(id)).join('\n')).toBe(state);
    return session;
  };
  const sees = (id, text) =>
    eventually(async () => expect((await texts(id)).join('\n')).toContain(text));
  const send = (id, prompt, more = {}) =>
    call('POST', `sessions/${id}:sendMessage`, { prompt, ...more });
  const pulls = () => emulator.github.pulls(repo);
  const sessionFolder = (id) => join(folder, 'sessions', id);
  const hasCheckout = (id) => existsSync(join(sessionFolder(id), 'work'));
  const shop = emulator.repository(repo);
  return {
    emulator,
    shop,
    server,
    start,
    client,
    call,
    create,
    log,
    texts,
    settled,
    sees,
    send,
    pulls,
    folder,
    home,
    sessionFolder,
    hasCheckout,
  };
}

export const patchOf = (session) =>
  session.outputs?.find((each) => each.changeSet)?.changeSet.gitPatch;
export const pullOf = (session) => session.outputs?.find((each) => each.pullRequest)?.pullRequest;
export const run = (command) => `[emulator: run ${command}]`;
export const write = (path, text) => `[emulator: write ${path} ${text}]`;
/** Holds the agent until the test makes the file `go` in the session's home. */
export const HOLD = `${run('echo holding')} ${run('until test -e "$HOME/go"; do sleep 0.05; done')}`;
