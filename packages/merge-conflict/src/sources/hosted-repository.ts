import { join } from 'node:path';
import {
  codeForStatus,
  invalid,
  isKitError,
  KitError,
  messageOf,
  oneLine,
  parseRepository,
  type Repository,
  readAllPages,
  recode,
  redact,
  repositoryName,
  serviceUrl,
  userFolders,
} from '@jules-kit/core';
import { type CachedRepository, type NamedCommit, RepositoryCache } from '@jules-kit/git';
import type { Octokit, RestEndpointMethodTypes } from '@octokit/rest';
import * as z from 'zod';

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

type Pulls = RestEndpointMethodTypes['pulls'];

function toHostedPull(
  pull: Pulls['get']['response']['data'] | Pulls['list']['response']['data'][number],
): HostedPull {
  const { number, title, html_url: url, head, base } = pull;
  const state = pull.merged_at ? 'merged' : pull.state === 'open' ? 'open' : 'closed';
  return { number, title, url, state, headSha: head.sha, baseRef: base.ref };
}

const HttpError = z.object({ status: z.number(), response: z.object({}).optional() });
const Credential = z.object({ token: z.string() });

const SUGGESTIONS: Record<string, string> = {
  AUTH_FAILED: 'Check GITHUB_TOKEN or the GitHub App, and its access to the repository.',
  NOT_FOUND: 'Check the name. A private repository also needs a token that can read it.',
  RATE_LIMITED: 'Try again when the limit has been reset.',
  NETWORK_ERROR: 'Check the network and GITHUB_API_URL.',
};

function githubFailure(error: unknown, action: string): unknown {
  const cause = error instanceof Error && isKitError(error.cause) ? error.cause : error;
  const http = HttpError.safeParse(cause).data;
  if (isKitError(cause) || !http) return cause;
  const said = oneLine(redact(messageOf(error)));
  const answer = /rate limit/i.test(said) ? 'RATE_LIMITED' : codeForStatus(http.status);
  const code = http.response ? answer : 'NETWORK_ERROR';
  return new KitError(code, `Cannot ${action}: ${said}`, {
    recoverable: ['RATE_LIMITED', 'NETWORK_ERROR', 'SERVER_ERROR'].includes(code),
    status: http.response && http.status,
    suggestion: SUGGESTIONS[code],
  });
}

/** A failure of GitHub or the way there, under the code that callers of the checks expect. */
export function asGitHubFailure(error: unknown): unknown {
  if (isKitError(error, 'RATE_LIMITED')) return recode(error, 'RATE_LIMIT_EXCEEDED');
  const refusals = ['AUTH_MISSING', 'AUTH_FAILED', 'NOT_FOUND', 'INVALID_REQUEST'];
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

  constructor(
    readonly octokit: Octokit,
    repo: string,
    private readonly options: HostOptions = {},
    readonly signal?: AbortSignal,
  ) {
    if (typeof octokit?.request !== 'function' || !octokit.rest) {
      throw invalid(
        'The GitHub client is not an Octokit. A check merges real commits, so it needs one for the branches, the address and the token.',
        'Pass new Octokit({ auth }) from @octokit/rest. In a test, set its baseUrl to that of @jules-kit/emulator.',
      );
    }
    this.repository = parseRepository(repo);
    this.name = repositoryName(this.repository);
  }

  /** Makes a request about this repository, and turns its failure into a `KitError`. */
  async call<Data>(
    action: string,
    send: (where: Repository & { request: { signal?: AbortSignal } }) => Promise<Data>,
  ): Promise<Data> {
    try {
      return await send({ ...this.repository, request: { signal: this.signal } });
    } catch (error) {
      this.signal?.throwIfAborted();
      throw githubFailure(error, `${action} of ${this.name}`);
    }
  }

  private async tipOf(name: string): Promise<NamedCommit | undefined> {
    try {
      const { data } = await this.call(`read branch ${name}`, (where) =>
        this.octokit.rest.git.getRef({ ...where, ref: `heads/${name}` }),
      );
      return { name, commit: data.object.sha };
    } catch (error) {
      if (isKitError(error, 'NOT_FOUND')) return undefined;
      throw error;
    }
  }

  /** The tip of a branch. With no name: `main`, or the default branch where there is no `main`. */
  async branch(name?: string): Promise<NamedCommit> {
    const found = await this.tipOf(name ?? 'main');
    if (found) return found;
    const { data } = await this.call('read the details', (where) =>
      this.octokit.rest.repos.get({ ...where }),
    );
    const fallback = name === undefined && (await this.tipOf(data.default_branch));
    if (fallback) return fallback;
    throw new KitError('BASE_NOT_FOUND', `${this.name} has no branch ${name ?? 'main'}.`, {
      suggestion:
        name === undefined || name === data.default_branch
          ? 'It may be empty, or the token may not read its contents.'
          : `Its default branch is ${data.default_branch}.`,
    });
  }

  async pull(number: number): Promise<HostedPull> {
    const { data } = await this.call(`read pull request ${number}`, (where) =>
      this.octokit.rest.pulls.get({ ...where, pull_number: number }),
    );
    return toHostedPull(data);
  }

  /** Oldest first. */
  async openPulls(base?: string): Promise<HostedPull[]> {
    const pulls = await this.call('list the pull requests', (where) =>
      readAllPages((paging) => this.octokit.rest.pulls.list({ ...where, ...paging, base })),
    );
    return pulls.map(toHostedPull).sort((a, b) => a.number - b.number);
  }

  /** Runs `work` on the cached clone. It may run twice, if the first clone proves damaged. */
  withClone<Value>(work: (git: CachedRepository) => Promise<Value>): Promise<Value> {
    const { cacheDir = userFolders().cache, maxCacheBytes: maxBytes } = this.options;
    const server =
      this.options.serverUrl ?? serverOf(this.octokit.request.endpoint.DEFAULTS.baseUrl);
    const root = server.startsWith('file:') ? server : serviceUrl(server, 'GITHUB_SERVER_URL');
    const url = `${root}/${this.name}.git`;
    // A token strategy ignores the argument; an App needs it.
    const token = async (): Promise<string | undefined> =>
      Credential.safeParse(await this.octokit.auth({ type: 'installation' })).data?.token;
    const cache = new RepositoryCache({ folder: join(cacheDir, 'repositories'), maxBytes });
    return cache.use({ url, token }, work, this.signal);
  }
}
