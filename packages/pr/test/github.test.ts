import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { findCredentials, type GitHub, githubAddresses, loginHost } from '@jules-kit/pr';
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
    const { emulator, github } = await setUpSource();
    const limit = { status: 403, message: 'You have exceeded a secondary rate limit.' };
    emulator.faults.add({ ...limit, retryAfter: 1 });
    expect(await readRepository(github)).toBe(repo);
    emulator.faults.add({ ...limit, retryAfter: 600 });
    await expect(readRepository(github)).rejects.toMatchObject({
      code: 'RATE_LIMITED',
      suggestion: 'Try again in 600 seconds.',
    });
    emulator.faults.add({ ...limit, retryAfter: 80 });
    await expect(readRepository(github, AbortSignal.timeout(200))).rejects.toMatchObject({
      code: 'ABORTED',
    });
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
