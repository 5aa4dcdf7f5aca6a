import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ActionsControls } from './actions/controls.js';
import { RunnerPool } from './actions/runner-pool.js';
import { Repositories, type RepositorySeed, type SourceSeed } from './git/repositories.js';
import type { Repository } from './git/repository.js';
import { GitService } from './git/service.js';
import type { GitHubControls } from './github/controls.js';
import { Pulls } from './github/pulls.js';
import type { GitHubApp } from './github/routes/accounts.js';
import { GitHubService } from './github/service.js';
import { Tokens } from './github/tokens.js';
import type { Faults } from './http/faults.js';
import type { RequestLog } from './http/log.js';
import { PREFIXES } from './http/paths.js';
import { type RequestHook, RequestPipeline } from './http/pipeline.js';
import { JulesControls } from './jules/controls.js';
import { Engine } from './jules/engine.js';
import { julesMethods } from './jules/methods.js';
import type { Agent } from './jules/script.js';
import { JulesService } from './jules/service.js';
import { applySettings, DEFAULT_SETTINGS, type Settings, type Context } from './settings.js';

export interface EmulatorOptions extends Partial<Settings> {
  /** On 127.0.0.1. Default: any free port. */
  port?: number;
  /** The clock that sessions follow, in milliseconds. Default `Date.now`. */
  now?: () => number;
  agent?: Agent;
  /** Git repositories to start with, by `owner/name`. */
  repositories?: Record<string, RepositorySeed>;
  apiKey?: string;
  githubToken?: string;
  /** An app that may exchange its signature for installation tokens. */
  githubApp?: GitHubApp;
}

export type EmulatorEnv = Record<
  'JULES_API_KEY' | 'JULES_BASE_URL' | 'GITHUB_API_URL' | 'GITHUB_SERVER_URL' | 'GITHUB_TOKEN',
  string
>;

export interface Emulator {
  readonly url: string;
  /** The variables that point a program at this emulator. */
  readonly env: EmulatorEnv;
  readonly settings: Readonly<Settings>;
  readonly jules: JulesControls;
  readonly github: GitHubControls;
  readonly actions: ActionsControls;
  readonly faults: Faults;
  readonly log: RequestLog;
  /** New step lengths also apply to the steps that are under way. */
  configure(this: void, changes: Partial<Settings>): void;
  addRepository(this: void, fullName: string, seed?: RepositorySeed): Promise<Repository>;
  /** A repository with no git behind it, which costs next to nothing. */
  addSource(this: void, fullName: string, seed?: SourceSeed): Repository;
  repository(this: void, fullName: string): Repository;
  /** Returns a function that removes the hook. */
  onRequest(this: void, hook: RequestHook): () => void;
  /** Brings every session up to the clock, as any request does. */
  settle(this: void): Promise<void>;
  /** Stops the server and removes its repositories. */
  close(this: void): Promise<void>;
}

/** Starts a simulation of Jules and GitHub on loopback. */
export async function startEmulator(options: EmulatorOptions = {}): Promise<Emulator> {
  const {
    port = 0,
    now = Date.now,
    agent,
    repositories: seeds = {},
    apiKey = 'simulated-jules-key',
    githubToken = 'simulated-github-token',
    githubApp,
    ...changes
  } = options;
  const settings = { ...DEFAULT_SETTINGS };
  applySettings(settings, changes);

  // An idle connection that the server closed could race with a client's next write.
  const server = createServer({ keepAliveTimeout: 0 }).listen(port, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const folder = await mkdtemp(join(tmpdir(), 'jules-emulator-'));

  const context: Context = { settings, now, url };
  const pulls = new Pulls(context);
  const repositories = new Repositories(context, folder, (repository) =>
    pulls.syncWithBranches(repository),
  );
  const tokens = new Tokens(githubToken, now);
  const engine = new Engine(context, pulls, agent);
  const runners = new RunnerPool(context, tokens, folder);
  const settle = async (): Promise<void> => {
    await engine.schedule.settle();
    await github.triggers.settled();
    runners.settle();
  };
  const jules = new JulesService(context, apiKey, julesMethods(context, engine, repositories));
  const github = new GitHubService(context, repositories, pulls, tokens, runners, githubApp);
  const git = new GitService(repositories, tokens, github.rules);
  const pipeline = new RequestPipeline(context, { jules, git, github }, settle);
  server.on('request', (message, response) => pipeline.accept(message, response));

  const emulator: Emulator = {
    url,
    env: {
      JULES_API_KEY: apiKey,
      JULES_BASE_URL: url + PREFIXES.jules,
      GITHUB_API_URL: url + PREFIXES.github,
      GITHUB_SERVER_URL: url,
      GITHUB_TOKEN: githubToken,
    },
    settings,
    jules: new JulesControls(context, engine, repositories),
    github: github.controls,
    actions: github.actions,
    faults: pipeline.faults,
    log: pipeline.log,
    configure: (next) => {
      applySettings(settings, next);
      engine.schedule.retime();
      runners.settle();
    },
    addRepository: (fullName, seed) => repositories.add(fullName, seed),
    addSource: (fullName, seed) => repositories.addWithoutGit(fullName, seed),
    repository: (fullName) => repositories.get(fullName),
    onRequest: (hook) => {
      pipeline.hooks.add(hook);
      return () => void pipeline.hooks.delete(hook);
    },
    settle,
    close: async () => {
      server.close().closeAllConnections();
      await Promise.all([pipeline.close(), runners.close()]);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  try {
    for (const [fullName, seed] of Object.entries(seeds)) await repositories.add(fullName, seed);
  } catch (error) {
    await emulator.close();
    throw error;
  }
  return emulator;
}
