import { spawnSync } from 'node:child_process';
import { unwrap } from '@jules-kit/core';
import { clientFor, tempFolder, testEmulator } from '@jules-kit/e2e';
import type { Edits, RepositorySeed } from '@jules-kit/emulator';
import { Octokit } from '@octokit/rest';
import { ScanHandler, SessionCheckHandler } from '../src/index.js';

export const REPO = 'acme/shop';

/** Numbered lines, with some replaced. */
export function lines(replaced: Record<number, string> = {}, name = 'line', count = 20) {
  return Array.from({ length: count }, (_, i) => `${replaced[i + 1] ?? `${name} ${i + 1}`}\n`).join(
    '',
  );
}

/** Plain git with no settings: the oracle, and the user's hands. */
export function git(cwd: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: '1' };
  const { status, stdout, stderr } = spawnSync('git', [...identity, ...args], { cwd, env });
  if (status !== 0 && status !== 1) throw new Error(`git ${args.join(' ')}: ${stderr.toString()}`);
  return { ok: status === 0, out: stdout.toString().replace(/\n$/, '') };
}

export async function setUp(files: Edits, seed: RepositorySeed = {}) {
  const emulator = await testEmulator({ repositories: { [REPO]: { ...seed, files } } });
  const { env } = emulator;
  const repository = emulator.repository(REPO);
  const start = await repository.head();
  const quiet = { debug() {}, info() {}, warn() {}, error() {} };
  const octokit = new Octokit({ auth: env.GITHUB_TOKEN, baseUrl: env.GITHUB_API_URL, log: quiet });
  const jules = clientFor(emulator);
  const options = { cacheDir: tempFolder() };
  let branches = 0;
  const branch = (name: string, edits: Edits, from = start, message?: string) =>
    repository.commit(edits, { branch: name, from, message });

  return {
    emulator,
    repository,
    start,
    octokit,
    jules,
    options,
    branch,
    /** A finished session whose patch makes these edits to the first commit. */
    session: async (edits: Edits) => {
      const name = `draft-${branches++}`;
      const patch = await repository.diff(start, await branch(name, edits));
      await repository.deleteBranch(name);
      return emulator.jules.addSession({ repo: REPO, patch, baseCommitId: start });
    },
    check: ({ id }: { id: string }, input = {}) =>
      new SessionCheckHandler(octokit, jules, options).execute({
        sessionId: id,
        repo: REPO,
        ...input,
      }),
    scan: async (names: string[], input = {}) =>
      unwrap(
        await new ScanHandler({}, { cwd: repository.path }).execute({ branches: names, ...input }),
      ),
    clone: (...flags: string[]) => {
      const folder = tempFolder();
      git(folder, 'clone', '--quiet', ...flags, `file://${repository.path}`, '.');
      return folder;
    },
  };
}
