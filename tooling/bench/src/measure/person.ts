import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import type { Usage } from '../child/usage.js';
import { GIT_IDENTITY } from '../inputs/checkout.js';
import type { Testbed } from '../inputs/testbed.js';
import { ours } from './programs.js';

export const HAS_SANDBOX = spawnSync('bwrap', ['--ro-bind', '/', '/', 'true']).status === 0;
export const SANDBOX_FLAGS = HAS_SANDBOX ? [] : ['--no-sandbox'];
export const TIME_LIMIT_MS = 120_000;
export const RUNNER_PASSWORD = 'benchmark-password';

/** A user with empty caches and none of our variables, such as NODE_EXTRA_CA_CERTS or a proxy. */
export class Person {
  readonly #root = realpathSync(mkdtempSync(join(tmpdir(), 'jules-kit-bench-')));
  readonly #usageFile = join(this.#root, 'usage.json');
  readonly #deferred: (() => unknown)[] = [];
  readonly home = join(this.#root, 'home');
  readonly cwd = join(this.#root, 'project');
  readonly env: Record<string, string>;
  /** A process or a call that takes longer has failed. */
  timeLimitMs = TIME_LIMIT_MS;

  constructor(testbed: Testbed) {
    for (const folder of [this.home, this.cwd]) mkdirSync(folder);
    this.env = {
      ...testbed.env,
      ...GIT_IDENTITY,
      PATH: process.env.PATH ?? '',
      HOME: this.home,
      XDG_CONFIG_HOME: join(this.home, 'config'),
      XDG_CACHE_HOME: join(this.home, 'cache'),
      XDG_STATE_HOME: join(this.home, 'state'),
      // The pause that GitHub asks for between writes would hide everything else.
      GITHUB_PACE_MS: '0',
      JULES_ENDPOINT_PASSWORD: RUNNER_PASSWORD,
      BENCH_SANDBOX: String(HAS_SANDBOX),
      BENCH_USAGE_FILE: this.#usageFile,
    };
  }

  get spawning(): { cwd: string; env: Record<string, string>; extendEnv: false } {
    return { cwd: this.cwd, env: this.env, extendEnv: false };
  }

  write(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.cwd, path)), { recursive: true });
      writeFileSync(join(this.cwd, path), text);
    }
  }

  /** Runs one of our binaries, unmeasured. */
  async run(binary: string, ...args: string[]): Promise<void> {
    await execa(process.execPath, [ours(binary).path, ...args], { ...this.spawning, input: '' });
  }

  /** Of the last probed process that has ended. */
  usage(): Usage {
    return JSON.parse(readFileSync(this.#usageFile, 'utf8'));
  }

  defer(cleanUp: () => unknown): void {
    this.#deferred.push(cleanUp);
  }

  async leave(): Promise<void> {
    for (const cleanUp of this.#deferred) await cleanUp();
    await rm(this.#root, { recursive: true, force: true, maxRetries: 5 });
  }
}
