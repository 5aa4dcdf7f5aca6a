import { testClock } from '@jules-kit/e2e';
import { type EmulatorOptions, startEmulator } from '@jules-kit/emulator';
import { JulesClient } from '@jules-kit/jules-client';
import { GitHub, type GitHubOptions } from '@jules-kit/pr';
import { onTestFinished } from 'vitest';

export const repo = 'acme/shop';

export async function setUp(options: EmulatorOptions = {}) {
  const clock = testClock();
  const emulator = await startEmulator({ now: clock.now, ...options });
  onTestFinished(() => emulator.close());
  const { env } = emulator;
  const connect = (overrides: GitHubOptions = {}) =>
    new GitHub({
      apiUrl: env.GITHUB_API_URL,
      serverUrl: env.GITHUB_SERVER_URL,
      credentials: { token: env.GITHUB_TOKEN },
      paceMs: 0,
      clock,
      ...overrides,
    });
  const jules = new JulesClient({ apiKey: env.JULES_API_KEY, baseUrl: env.JULES_BASE_URL, clock });
  return { emulator, clock, connect, github: connect(), jules };
}

/** With a git repository and one open pull request. */
export async function setUpPull(options: EmulatorOptions = {}) {
  const repositories = { [repo]: { files: { 'cart.js': 'one\n' } } };
  const world = await setUp({ repositories, ...options });
  const pull = await world.emulator.github.openPull(repo, { edits: { 'cart.js': 'two\n' } });
  return {
    ...world,
    pull,
    repository: world.emulator.repository(repo),
    input: { repo, number: 1 },
  };
}

export function requestsTo(emulator: Awaited<ReturnType<typeof startEmulator>>, method: string) {
  return emulator.log.list({ service: 'github', method });
}
