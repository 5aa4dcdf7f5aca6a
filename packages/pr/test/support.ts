import { simulation } from '@jules-kit/e2e';
import type { Emulator, EmulatorOptions } from '@jules-kit/emulator';
import { GitHub, type GitHubOptions } from '@jules-kit/pr';

export const repo = 'acme/shop';

export async function setUp(options: EmulatorOptions = {}) {
  const { emulator, clock, client: jules } = await simulation(options);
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

export function requestsTo(emulator: Emulator, method: string) {
  return emulator.log.list({ service: 'github', method });
}
