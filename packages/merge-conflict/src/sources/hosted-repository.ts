import { join } from 'node:path';
import {
  type ErrorCode,
  isKitError,
  parseRepository,
  recode,
  type Repository,
  repositoryName,
  serviceUrl,
  userFolders,
} from '@jules-kit/core/internal';
import { type CachedRepository, type NamedCommit, RepositoryCache } from '@jules-kit/git';
import { GitHub, RepositoryApi, readOpenPulls } from '@jules-kit/pr/internal';
import type { Octokit } from '@octokit/rest';

export interface HostOptions {
  /**
   * Where git is served. Default: `GITHUB_SERVER_URL` if the Octokit's `baseUrl` is
   * `GITHUB_API_URL`, else the server of that `baseUrl`.
   */
  serverUrl?: string;
  /** Clones go in its `repositories` folder. Default: the user's cache folder. */
  cacheDir?: string;
  /** Default: 2 GiB. */
  maxCacheBytes?: number;
}

/** What a check needs of a pull request. A `Pull` of `@jules-kit/pr` has it all. */
export interface HostedPull {
  number: number;
  title?: string;
  url: string;
  state: 'open' | 'merged' | 'closed';
  headSha: string;
  baseRef: string;
}

/** A failure of GitHub or the way there, under the code that callers of the checks expect. */
export function asGitHubFailure(error: unknown): unknown {
  if (isKitError(error, 'RATE_LIMITED')) return recode(error, 'RATE_LIMIT_EXCEEDED');
  const refusals: ErrorCode[] = ['AUTH_MISSING', 'AUTH_FAILED', 'NOT_FOUND', 'INVALID_REQUEST'];
  const remote = isKitError(error, ...refusals, 'SERVER_ERROR', 'NETWORK_ERROR', 'TIMEOUT');
  return remote ? recode(error, 'GITHUB_API_ERROR', '', { recoverable: true }) : error;
}

/** api.github.com and api.NAME.ghe.com drop their prefix; Enterprise Server drops its path. */
function serverOf(apiUrl: string): string {
  const { origin, pathname } = new URL(apiUrl);
  // An Octokit has no setting for git. Its token may go only to the server paired with its API.
  const { GITHUB_API_URL: pairedApi, GITHUB_SERVER_URL: pairedServer } = process.env;
  const bare = (url = ''): string => url.replace(/\/$/, '');
  if (pairedServer && bare(pairedApi) === bare(apiUrl)) return bare(pairedServer);
  if (pathname === '/') return origin.replace('://api.', '://');
  return origin + pathname.replace(/\/api\/v3\/?$/, '');
}

/** A repository on GitHub: its branches and pull requests, and its clone in the cache. */
export class HostedRepository {
  readonly repository: Repository;
  readonly name: string;
  readonly #github: GitHub;
  readonly #serverUrl: string;

  constructor(
    client: GitHub | Octokit,
    repo: string,
    private readonly options: HostOptions = {},
    readonly signal?: AbortSignal,
  ) {
    const isOurs = client instanceof GitHub;
    // A missing client must be refused as no Octokit, not replaced by one with no login.
    this.#github = isOurs ? client : new GitHub({ octokit: client ?? {} });
    this.#serverUrl =
      options.serverUrl ?? (isOurs ? client.serverUrl : serverOf(this.#github.apiUrl));
    this.repository = parseRepository(repo);
    this.name = repositoryName(this.repository);
  }

  api(): Promise<RepositoryApi> {
    return RepositoryApi.open(this.#github, this.name, this.signal);
  }

  /** The tip of a branch. With no name: `main`, or the default branch where there is no `main`. */
  async branch(name?: string): Promise<NamedCommit> {
    return (await this.api()).branch(name);
  }

  async pull(number: number): Promise<HostedPull> {
    return (await this.api()).pull(number);
  }

  /** Oldest first. */
  async openPulls(base?: string): Promise<HostedPull[]> {
    return readOpenPulls(await this.api(), base);
  }

  /** Runs `work` on the cached clone. It may run twice, if the first clone proves damaged. */
  withClone<Value>(
    work: (git: CachedRepository) => Promise<Value>,
    signal: AbortSignal | undefined = this.signal,
  ): Promise<Value> {
    const { cacheDir = userFolders().cache, maxCacheBytes: maxBytes } = this.options;
    const server = this.#serverUrl;
    const root = server.startsWith('file:') ? server : serviceUrl(server, 'GITHUB_SERVER_URL');
    const url = `${root}/${this.name}.git`;
    const token = (): Promise<string | undefined> => this.#github.token();
    const cache = new RepositoryCache({ folder: join(cacheDir, 'repositories'), maxBytes });
    return cache.use({ url, token }, work, signal);
  }
}
