import { pathToFileURL } from 'node:url';
import { jules as sdkDefault } from '@google/jules-sdk';
import { unwrap } from '@jules-kit/core';
import { tempFolder } from '@jules-kit/e2e';
import { Octokit } from '@octokit/rest';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { getSessionChangedFiles, SessionCheckHandler } from '../src/index.js';
import { git, lines, REPO, setUp } from './support.js';

afterEach(() => void vi.unstubAllEnvs());

const MINE = { 'a.txt': lines({ 5: 'mine' }) };
const APART = { 'a.txt': lines({ 15: 'mine' }) };
const THEIRS = { 'a.txt': lines({ 5: 'theirs' }) };

describe('the client of @google/jules-sdk', () => {
  async function withSdk() {
    const world = await setUp({ 'a.txt': lines() });
    vi.stubEnv('JULES_HOME', tempFolder());
    const { JULES_API_KEY: apiKey, JULES_BASE_URL: baseUrl } = world.emulator.env;
    const sdk = sdkDefault.with({ apiKey, baseUrl });
    const handler = new SessionCheckHandler(world.octokit, sdk, world.options);
    const check = ({ id }: { id: string }) => handler.execute({ sessionId: id, repo: REPO });
    return { ...world, sdk, check };
  }

  test('gives a verdict on a finished, a running and a failed session', async () => {
    const { emulator, repository, sdk, check } = await withSdk();
    const run = (script: object, autoPr = false) =>
      emulator.jules.runSession({ repo: REPO, autoPr, script: { edits: MINE, ...script } });
    const finished = await run({});
    const running = await run({ stall: true });
    const failed = await run({ stall: true });
    const failedWithPull = await run({}, true);
    for (const session of [failed, failedWithPull]) emulator.jules.setState(session, 'FAILED');
    await repository.commit(THEIRS);

    const found = [];
    for (const session of [finished, running, failed, failedWithPull]) {
      const { status, change } = unwrap(await check(session));
      found.push([status, change.provisional, change.pullRequestNumber]);
    }
    expect(found).toEqual([
      ['conflict', undefined, undefined],
      ['conflict', true, undefined],
      ['conflict', undefined, undefined],
      ['conflict', undefined, 1],
    ]);
    expect(await getSessionChangedFiles(sdk, failed.id)).toEqual([
      { path: 'a.txt', changeType: 'modified' },
    ]);
    const empty = emulator.jules.addSession({ repo: REPO, state: 'FAILED' });
    expect(await check(empty)).toMatchObject({ error: { code: 'NO_PATCH' } });
  });

  test('is not trusted with its cached copy of a session that a message has resumed', async () => {
    const { emulator, repository, jules, check } = await withSdk();
    const script = { edits: APART, onMessage: { edits: MINE } };
    const session = await emulator.jules.runSession({ repo: REPO, script });
    await repository.commit(THEIRS);
    expect(unwrap(await check(session)).status).toBe('clean');

    await jules.sendMessage(session.id, 'Change line 5 instead');
    await emulator.jules.finish(session);
    expect(unwrap(await check(session)).status).toBe('conflict');
  });
});

test('stand-ins that know only file names are refused, with what they lack', async () => {
  const { octokit, options } = await setUp({ 'a.txt': lines() });
  const changeSet = { parsed: () => ({ files: [{ path: 'a.txt', changeType: 'modified' }] }) };
  const clientWith = (snapshot: object) => ({
    session: () => ({ activities: { hydrate: async () => 0 }, snapshot: async () => snapshot }),
  });
  const messageOf = async (github: object, snapshot: object) => {
    const handler = new SessionCheckHandler(github as Octokit, clientWith(snapshot), options);
    const result = await handler.execute({ sessionId: '1', repo: REPO });
    return result.success ? result.data.message : result.error.message;
  };
  const finished = { state: 'completed', changeSet: () => changeSet };
  const artifacts = [{ type: 'changeSet', ...changeSet }];
  const running = { state: 'inProgress', activities: [{ artifacts }] };

  expect(await messageOf(octokit, finished)).toContain('no gitPatch');
  expect(await messageOf(octokit, running)).toContain('no gitPatch');
  expect(await messageOf({ repos: octokit.repos }, finished)).toContain('not an Octokit');
});

describe('the git server', () => {
  test('is github.com for a plain Octokit, whatever the variables name', async () => {
    const { emulator, repository, session, jules, options } = await setUp({ 'a.txt': lines() });
    const { id } = await session(MINE);
    await repository.commit(THEIRS);
    const { GITHUB_TOKEN: auth, GITHUB_API_URL, GITHUB_SERVER_URL } = emulator.env;
    vi.stubEnv('GITHUB_API_URL', GITHUB_API_URL);
    vi.stubEnv('GITHUB_SERVER_URL', `file://${tempFolder()}`);
    // Both of GitHub's addresses are led to the emulator.
    vi.stubEnv('GIT_CONFIG_COUNT', '1');
    vi.stubEnv('GIT_CONFIG_KEY_0', `url.${GITHUB_SERVER_URL}/.insteadOf`);
    vi.stubEnv('GIT_CONFIG_VALUE_0', 'https://github.com/');
    const reroute = (url: string, init: RequestInit) =>
      fetch(url.replace('https://api.github.com', GITHUB_API_URL), init);
    const octokit = new Octokit({ auth, request: { fetch: reroute } });

    const handler = new SessionCheckHandler(octokit, jules, options);
    expect(unwrap(await handler.execute({ sessionId: id, repo: REPO })).status).toBe('conflict');
  });

  test('is GITHUB_SERVER_URL for an Octokit that talks to GITHUB_API_URL', async () => {
    const { emulator, repository, session, check, clone } = await setUp({ 'a.txt': lines() });
    const work = await session(MINE);
    await repository.commit(THEIRS);
    const server = tempFolder();
    git(server, 'clone', '--bare', clone(), `${REPO}.git`);
    vi.stubEnv('GITHUB_API_URL', `${emulator.env.GITHUB_API_URL}/`);
    vi.stubEnv('GITHUB_SERVER_URL', `${pathToFileURL(server).href}/`);

    expect(unwrap(await check(work)).status).toBe('conflict');
    expect(emulator.log.list({ service: 'git' })).toEqual([]);
  });
});
