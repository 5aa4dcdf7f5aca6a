import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type EmulatorOptions, startEmulator } from '@jules-kit/emulator';
import { onTestFinished } from 'vitest';

export const SHOP = {
  source: 'sources/github/acme/shop',
  githubRepoContext: { startingBranch: 'main' },
};

export function caller(base: string, credentials: Record<string, string>) {
  return async (route: string, body?: unknown, headers: Record<string, string> = {}) => {
    const [, method, path] = /^(\w+) (.*)$/s.exec(route)!;
    const response = await fetch(base + path, {
      method,
      headers: { ...credentials, ...headers },
      ...(body !== undefined && { body: JSON.stringify(body) }),
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson && text ? JSON.parse(text) : undefined,
    };
  };
}

/** An emulator with acme/shop and a clock that moves only when told to. */
export async function setUp(options: EmulatorOptions = {}) {
  let time = Date.parse('2027-01-04T09:00:00Z');
  const emulator = await startEmulator({
    now: () => time,
    repositories: { 'acme/shop': { files: { 'a.txt': 'one\n', 'b.txt': 'two\n' } } },
    ...options,
  });
  onTestFinished(emulator.close);
  const { env } = emulator;
  const jules = caller(env.JULES_BASE_URL, { 'x-goog-api-key': env.JULES_API_KEY });
  return {
    emulator,
    jules,
    shop: emulator.repository('acme/shop'),
    github: caller(env.GITHUB_API_URL, { authorization: `token ${env.GITHUB_TOKEN}` }),
    now: () => time,
    advance: (ms: number) => void (time += ms),
    create: async (fields = {}): Promise<string> =>
      (await jules('POST /sessions', { prompt: 'Fix it', sourceContext: SHOP, ...fields })).body.id,
    stateOf: async (id: string) => (await jules(`GET /sessions/${id}`)).body.state,
  };
}

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), 'jules-emulator-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: folder, GIT_TERMINAL_PROMPT: '0' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const git = async (...args: string[]) =>
    (await promisify(execFile)('git', [...identity, ...args], { cwd: folder, env })).stdout.trim();
  return { folder, git };
}
