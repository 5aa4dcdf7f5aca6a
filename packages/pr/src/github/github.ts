import { type Clock, type Repository, repositoryName, systemClock } from '@jules-kit/core';
import type { Octokit } from '@octokit/rest';
import { type GitHubAddresses, githubAddresses } from './addresses.js';
import type { GitHubCredentials } from './credentials.js';
import type { RequestSettings } from './octokit.js';

export interface GitHubOptions extends RequestSettings, Partial<GitHubAddresses> {
  /** Without any, only public repositories can be read. */
  credentials?: GitHubCredentials | undefined;
  clock?: Clock | undefined;
  /** Told each token before it is used, so that it can be kept out of logs. */
  onToken?: ((token: string) => void) | undefined;
}

/** One GitHub installation and one login. Octokit is loaded by the first call that needs it. */
export class GitHub implements GitHubAddresses {
  readonly apiUrl: string;
  readonly serverUrl: string;
  readonly clock: Clock;
  readonly #options: GitHubOptions;
  #octokit: Promise<Octokit> | undefined;
  #appLogin: Promise<() => Promise<string>> | undefined;

  constructor(options: GitHubOptions = {}) {
    const { apiUrl, serverUrl } = githubAddresses(options);
    this.apiUrl = apiUrl;
    this.serverUrl = serverUrl;
    this.clock = options.clock ?? systemClock;
    this.#options = options;
  }

  get hasCredentials(): boolean {
    return this.#options.credentials !== undefined;
  }

  /** Every error of this Octokit is a `KitError`, with the HTTP `status` where there was one. */
  octokit(): Promise<Octokit> {
    this.#octokit ??= import('./octokit.js').then(({ createOctokit }) =>
      createOctokit(this.apiUrl, () => this.token(), this.#options),
    );
    return this.#octokit;
  }

  /** An App's token lasts an hour, so ask each time that one is needed. */
  async token(): Promise<string | undefined> {
    const { credentials, onToken } = this.#options;
    if (!credentials || 'token' in credentials) return credentials?.token;
    this.#appLogin ??= import('./app-login.js').then(({ appLogin }) =>
      appLogin(credentials, this.apiUrl, this.#options),
    );
    const token = await (await this.#appLogin)();
    onToken?.(token);
    return token;
  }

  /** What git needs to reach a repository. */
  async remote(repository: Repository): Promise<{ url: string; token?: string }> {
    const url = `${this.serverUrl}/${repositoryName(repository)}.git`;
    return { url, token: await this.token() };
  }

  /** Waits before look number `attempt` (from 1) at something that GitHub is still working on. */
  pause(attempt: number, signal?: AbortSignal): Promise<void> {
    const { paceMs = 1000 } = this.#options;
    return this.clock.sleep(Math.max(paceMs, 20) * Math.min(attempt, 5), signal);
  }
}
