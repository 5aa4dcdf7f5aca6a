import {
  type Clock,
  invalid,
  type Repository,
  repositoryName,
  systemClock,
} from '@jules-kit/core/internal';
import type { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { type GitHubAddresses, githubAddresses, serverUrlOf } from './addresses.js';
import type { GitHubCredentials } from './credentials.js';
import type { RequestSettings } from './octokit.js';

export interface GitHubOptions extends RequestSettings, Partial<GitHubAddresses> {
  /** Without any, only public repositories can be read. */
  credentials?: GitHubCredentials | undefined;
  /** Sends every request, in place of the address, the credentials and the request settings. */
  octokit?: Octokit | undefined;
  /** Told each token before it is used, so that it can be kept out of logs. */
  onToken?: ((token: string) => void) | undefined;
}

const Login = z.object({ token: z.string() });

function addressesOf({ octokit, ...options }: GitHubOptions): GitHubAddresses {
  if (!octokit) return githubAddresses(options);
  if (typeof octokit.request !== 'function' || !octokit.rest) {
    throw invalid(
      'The GitHub client is not an Octokit. One is needed for the branches, the address and the token.',
      'Pass new Octokit({ auth }) from @octokit/rest. In a test, set its baseUrl to that of @jules-kit/emulator.',
    );
  }
  const apiUrl = octokit.request.endpoint.DEFAULTS.baseUrl.replace(/\/$/, '');
  return { apiUrl, serverUrl: options.serverUrl ?? serverUrlOf(apiUrl) };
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
    const { apiUrl, serverUrl } = addressesOf(options);
    this.apiUrl = apiUrl;
    this.serverUrl = serverUrl;
    this.clock = options.clock ?? systemClock;
    this.#options = options;
  }

  /** How long one request may take, if that was set. */
  get timeoutMs(): number | undefined {
    return this.#options.timeoutMs;
  }

  get hasCredentials(): boolean {
    return (this.#options.credentials ?? this.#options.octokit) !== undefined;
  }

  /** Every error of this Octokit is a `KitError`, with the HTTP `status` where there was one. */
  octokit(): Promise<Octokit> {
    this.#octokit ??= import('./octokit.js').then(({ createOctokit, wrapOctokit }) =>
      this.#options.octokit
        ? wrapOctokit(this.#options.octokit)
        : createOctokit(this.apiUrl, () => this.token(), this.#options),
    );
    return this.#octokit;
  }

  /** An App's token lasts an hour, so ask each time that one is needed. */
  async token(): Promise<string | undefined> {
    const { credentials, octokit, onToken } = this.#options;
    // A token strategy ignores the argument; an App needs it.
    if (octokit) return Login.safeParse(await octokit.auth({ type: 'installation' })).data?.token;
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

  /** Waits before poll number `attempt` (from 1) of something that GitHub is still working on. */
  pause(attempt: number, signal?: AbortSignal): Promise<void> {
    const { paceMs = 1000 } = this.#options;
    return this.clock.sleep(Math.max(paceMs, 20) * Math.min(attempt, 5), signal);
  }
}
