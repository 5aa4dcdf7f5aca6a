import { tempFolder, testEmulator } from '@jules-kit/e2e';
import type { Fault } from '@jules-kit/emulator';
import { type CachedRepository, gitFailure, RepositoryCache } from '@jules-kit/git/internal';
import { describe, expect, it } from 'vitest';
import { pushOutcome } from '../src/plumbing/push.js';

const FAULTS: Fault[] = [
  { status: 429 },
  { status: 500 },
  { status: 503 },
  { kind: 'drop' },
  { kind: 'cut-body' },
  { kind: 'html' },
  { kind: 'html', status: 502 },
];
const STAGES: Fault[] = [{ method: 'GET' }, { method: 'POST' }, { method: 'POST', skip: 1 }];

describe('an outage', () => {
  it.each(FAULTS)(
    'is recoverable at each stage of a fetch or push: %j',
    { timeout: 60_000 },
    async (fault) => {
      const failures = STAGES.map(async (stage) => {
        const emulator = await testEmulator({ repositories: { 'acme/shop': {} } });
        const { GITHUB_SERVER_URL: server, GITHUB_TOKEN: token } = emulator.env;
        const remote = { url: `${server}/acme/shop.git`, token: async () => token };
        emulator.faults.add({ service: 'git', times: Infinity, ...fault, ...stage });
        const cache = new RepositoryCache({ folder: tempFolder() });
        const failureOf = (work: (git: CachedRepository) => Promise<unknown>) =>
          cache.use(remote, work).then(
            () => 'no failure',
            (error) => error.recoverable || error.message,
          );
        return [
          await failureOf((git) => git.readRemoteText('refs/heads/main')),
          await failureOf((git) => git.swapRemoteText('refs/kit/x', undefined, 'x')),
        ];
      });
      expect(await Promise.all(failures)).toEqual(STAGES.map(() => [true, true]));
    },
  );

  it('is recoverable when the connection is refused', async () => {
    const emulator = await testEmulator();
    const url = `${emulator.env.GITHUB_SERVER_URL}/acme/shop.git`;
    await emulator.close();
    const push = new RepositoryCache({ folder: tempFolder() }).use({ url }, (git) =>
      git.swapRemoteText('refs/kit/x', undefined, 'x'),
    );
    await expect(push).rejects.toMatchObject({ code: 'NETWORK_ERROR', recoverable: true });
    const overSsh = 'ssh: connect to host github.com port 22: Connection refused';
    expect(gitFailure(['fetch'], overSsh).recoverable).toBe(true);
  });

  it.each([
    ['[remote rejected] (Internal Server Error)', '', true],
    ['[remote rejected] (failure)', 'remote: fatal error in commit_refs', true],
    ['[remote failure] (remote failed to report status)', '', true],
    ['[remote rejected] (protected branch hook declined)', 'remote: error: GH006', false],
  ])('is told from a refusal: %s', (refusal, stderr, recoverable) => {
    const output = { exitCode: 1, stdout: Buffer.from(`!\ta:b\t${refusal}\n`), stderr };
    expect(() => pushOutcome(output, 'b')).toThrow(expect.objectContaining({ recoverable }));
  });
});
