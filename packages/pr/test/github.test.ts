import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { unwrap } from '@jules-kit/core';
import {
  findCredentials,
  GitHub,
  githubAddresses,
  ListOpenPullsHandler,
  loginHost,
  RepositoryApi,
  TokenAccessHandler,
} from '@jules-kit/pr/internal';
import { Octokit } from '@octokit/rest';
import { describe, expect, onTestFinished, test } from 'vitest';
import { repo, setUp } from './support.js';

async function readRepository(github: GitHub, signal?: AbortSignal) {
  const octokit = await github.octokit();
  return (await octokit.repos.get({ owner: 'acme', repo: 'shop', request: { signal } })).data
    .full_name;
}

async function setUpSource(options: Parameters<typeof setUp>[0] = {}) {
  const world = await setUp(options);
  world.emulator.addSource(repo);
  return world;
}

describe('requests', () => {
  test.each(['status', 'drop', 'cut-body', 'html'] as const)(
    'a read outlasts the fault %s',
    async (kind) => {
      const { emulator, github } = await setUpSource();
      emulator.faults.add({ kind, times: 2 });
      expect(await readRepository(github)).toBe(repo);
      expect(emulator.log.totals('github').requests).toBe(3);
    },
  );

  test.each([401, 403, 404, 422])('the answer %i is not asked for again', async (status) => {
    const { emulator, github } = await setUpSource();
    emulator.faults.add({ status });
    await expect(readRepository(github)).rejects.toMatchObject({ status, recoverable: false });
  });

  test('a server that stays silent is a network error', async () => {
    const { emulator, connect } = await setUpSource();
    emulator.faults.add({ kind: 'hang' });
    await expect(readRepository(connect({ timeoutMs: 50, retries: 0 }))).rejects.toMatchObject({
      code: 'NETWORK_ERROR',
    });
  });

  test('a short limit is waited out, a long one is named, and a wait can be interrupted', async () => {
    const { emulator, github, connect } = await setUpSource();
    const limit = { status: 403, message: 'You have exceeded a secondary rate limit.' };
    emulator.faults.add({ ...limit, retryAfter: 1 });
    expect(await readRepository(github)).toBe(repo);
    emulator.faults.add({ ...limit, retryAfter: 600 });
    await expect(readRepository(github)).rejects.toMatchObject({
      code: 'RATE_LIMITED',
      suggestion: 'Try again in 600 seconds.',
    });
    emulator.faults.add({ ...limit, retryAfter: 80 });
    const inRealTime = connect({ clock: undefined });
    await expect(readRepository(inRealTime, AbortSignal.timeout(200))).rejects.toMatchObject({
      code: 'ABORTED',
    });
  });

  test('name the API version, and cost nothing while the answer stays the same', async () => {
    const { emulator, github } = await setUpSource({ githubRateLimit: 3 });
    const titles = async () =>
      unwrap(await new ListOpenPullsHandler(github).execute({ repo, anyAuthor: true })).pulls.map(
        ({ title }) => title,
      );
    const pull = await emulator.github.openPull(repo, { title: 'Old' });
    for (let read = 0; read < 4; read++) expect(await titles()).toEqual(['Old']);
    pull.title = 'New';
    expect(await titles()).toEqual(['New']);
    const log = emulator.log.list();
    expect(log.map(({ status }) => status)).toEqual([200, 304, 304, 304, 200]);
    expect(new Set(log.map(({ headers }) => headers['x-github-api-version']))).toEqual(
      new Set(['2022-11-28']),
    );
  });

  test('keep only as many replies as fit, and drop the least recently used', async () => {
    const { emulator, connect } = await setUpSource();
    const octokit = await connect({ cacheBytes: 5000 }).octokit();
    for (const page of [1, 2, 1, 3, 1, 2])
      await octokit.pulls.list({ owner: 'acme', repo: 'shop', page });
    expect(emulator.log.list().map(({ status }) => status)).toEqual([200, 200, 304, 200, 304, 200]);
  });

  test("go through a caller's own Octokit, whose errors stay its own", async () => {
    const { emulator } = await setUpSource();
    const { GITHUB_TOKEN: auth, GITHUB_API_URL: baseUrl } = emulator.env;
    const log = { debug() {}, info() {}, warn() {}, error() {} };
    const octokit = new Octokit({ auth, baseUrl, log, userAgent: 'theirs' });
    const github = new GitHub({ octokit });
    expect([await readRepository(github), await github.token()]).toEqual([repo, auth]);
    expect(emulator.log.list()[0]?.headers).toMatchObject({
      authorization: `token ${auth}`,
      'user-agent': expect.stringMatching(/^theirs/),
      'x-github-api-version': '2022-11-28',
    });
    emulator.faults.add({ status: 404, times: 2 });
    await expect(readRepository(github)).rejects.toMatchObject({ code: 'NOT_FOUND' });
    await expect(octokit.repos.get({ owner: 'acme', repo: 'shop' })).rejects.toMatchObject({
      name: 'HttpError',
    });
  });

  test('that set a status are tried again', async () => {
    const { emulator, github } = await setUpSource();
    const pull = await emulator.github.openPull(repo);
    emulator.faults.add({ method: 'POST', status: 502 });
    await (await RepositoryApi.open(github, repo)).setStatus(pull.headSha, {
      context: 'ci',
      state: 'success',
    });
    expect(emulator.github.statuses(pull)).toMatchObject([{ context: 'ci' }]);
  });

  test('the token does not follow a redirect to another server', async () => {
    const { emulator, connect } = await setUpSource();
    const server = createServer((request, response) => {
      const location =
        request.url === '/moved' ? `${emulator.env.GITHUB_API_URL}/repos/${repo}` : '/moved';
      response.writeHead(301, { location }).end();
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    const apiUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    await expect(readRepository(connect({ apiUrl, retries: 0 }))).rejects.toThrow(
      `the redirect to ${emulator.url} was not followed`,
    );
    expect(emulator.log.list()).toEqual([]);
  });
});

describe('credentials', () => {
  const { publicKey, privateKey: key } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const privateKey = String(key.export({ type: 'pkcs1', format: 'pem' }));
  const app = { appId: '7', installationId: '9', privateKey };

  test('come from the App, then GITHUB_TOKEN, then GH_TOKEN', () => {
    const variables = new Map([
      ['GITHUB_APP_ID', '7'],
      ['GITHUB_APP_INSTALLATION_ID', '9'],
      ['GITHUB_APP_PRIVATE_KEY_BASE64', btoa(privateKey)],
      ['GITHUB_TOKEN', 'first'],
      ['GH_TOKEN', 'second'],
    ]);
    const found = () => findCredentials((name) => variables.get(name))?.credentials;
    expect(found()).toEqual(app);
    variables.delete('GITHUB_APP_ID');
    expect(found()).toEqual({ token: 'first' });
    variables.delete('GITHUB_TOKEN');
    expect(found()).toEqual({ token: 'second' });
  });

  test.each([
    [{ type: 'classic' }, []],
    [{ type: 'classic', scopes: ['public_repo'] }, ['the repo scope']],
    [{ type: 'fine-grained' }, []],
    [{ type: 'installation' }, []],
    [
      { type: 'installation', permissions: { contents: 'read', statuses: 'read' } },
      ['Pull requests: read', 'Actions: read', 'Checks: read'],
    ],
  ])('of %j lack %j', async (seed, missing) => {
    const { emulator, connect } = await setUp({ repositories: { [repo]: { private: true } } });
    const github = connect({ credentials: { token: emulator.github.addToken(seed) } });
    expect(unwrap(await new TokenAccessHandler(github).execute({ repo }))).toMatchObject({
      type: seed.type,
      missing,
    });
  });

  test('an App signs in once, for the API and for git', async () => {
    const { emulator, connect } = await setUpSource({
      now: Date.now,
      githubApp: { ...app, publicKey },
    });
    const tokens = new Set<string>();
    const github = connect({ credentials: app, onToken: (token) => tokens.add(token) });
    await Promise.all([readRepository(github), readRepository(github)]);
    const remote = await github.remote({ owner: 'acme', repo: 'shop' });
    expect(remote).toEqual({ url: emulator.repository(repo).cloneUrl, token: [...tokens][0] });
    expect(await (await github.octokit()).auth()).toEqual({ type: 'token', token: remote.token });
    expect(emulator.log.list({ method: 'POST' })).toHaveLength(1);
    for (const wrong of [{ privateKey: 'not a key' }, { installationId: '10' }]) {
      await expect(connect({ credentials: { ...app, ...wrong } }).token()).rejects.toMatchObject({
        code: 'AUTH_FAILED',
      });
    }
  });

  test.each([
    ['https://api.github.com', 'https://github.com'],
    ['https://git.example.test/api/v3', 'https://git.example.test'],
    ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
  ])('%s and %s imply each other', (apiUrl, serverUrl) => {
    expect(githubAddresses({ apiUrl })).toEqual({ apiUrl, serverUrl });
    expect(githubAddresses({ serverUrl })).toEqual({ apiUrl, serverUrl });
    expect(loginHost({ apiUrl, serverUrl })).toBe(new URL(serverUrl).host);
    expect(loginHost({ apiUrl, serverUrl: 'https://other.example.test' })).toBeUndefined();
  });
});
