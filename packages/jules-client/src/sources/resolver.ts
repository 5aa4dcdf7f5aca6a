import {
  isKitError,
  KitError,
  nearest,
  parseRepository,
  repositoryKey,
  repositoryName,
  tryParseRepository,
} from '@jules-kit/core/internal';
import { RequestError } from '../api/errors.js';
import type { CallOptions, JulesApi } from '../api/jules-api.js';
import { FIELDS } from '../api/masks.js';
import type { Source } from '../api/resources.js';

// Long enough for a burst of tasks; short enough that a server sees new branches.
const REMEMBER_MS = 60_000;

export function sourceNameOf(repository: string): string {
  // Google's samples also show names without slashes, which are passed on as they are.
  if (/^sources\/github-[^/]+$/.test(repository)) return repository;
  return `sources/github/${repositoryName(parseRepository(repository))}`;
}

export function branchesOf(source: Source): string[] {
  return (source.githubRepo?.branches ?? []).flatMap(({ displayName }) => displayName ?? []);
}

/** `main`, or the default branch where the repository has no `main`. */
export function startingBranchOf(source: Source): string {
  if (branchesOf(source).includes('main')) return 'main';
  return source.githubRepo?.defaultBranch?.displayName ?? 'main';
}

/** Finds the source for a repository in any letter case, once for a whole burst of tasks. */
export class SourceResolver {
  readonly #lookups = new Map<string, { at: number; source: Promise<Source> }>();

  constructor(private readonly api: JulesApi) {}

  async resolve(
    repository: string,
    { fresh, ...options }: CallOptions & { fresh?: boolean } = {},
  ): Promise<Source> {
    const key = sourceNameOf(repository).toLowerCase();
    const now = this.api.clock.now();
    let lookup = this.#lookups.get(key);
    if (!lookup || fresh || now - lookup.at > REMEMBER_MS) {
      lookup = { at: now, source: this.#lookUp(repository, options) };
      this.#lookups.set(key, lookup);
    }
    try {
      return await lookup.source;
    } catch (error) {
      if (this.#lookups.get(key) === lookup) this.#lookups.delete(key);
      // The look-up was shared with a caller that gave up.
      const abandoned = error instanceof Error && error.name === 'AbortError';
      if (abandoned && !options.signal?.aborted) return this.resolve(repository, options);
      throw error;
    }
  }

  async #lookUp(repository: string, options: CallOptions): Promise<Source> {
    let advice: string | undefined;
    try {
      return await this.api.getSource(sourceNameOf(repository), options);
    } catch (error) {
      if (!isKitError(error, 'NOT_FOUND')) throw error;
      if (error instanceof RequestError) advice = error.advice;
    }
    const wanted = parseRepository(repository);
    const connected: string[] = [];
    for await (const source of this.api.sources({ ...options, fields: FIELDS.sourceBrief })) {
      const { owner, repo } = source.githubRepo ?? {};
      const found = owner && repo ? { owner, repo } : tryParseRepository(source.name);
      if (!found) continue;
      if (repositoryKey(found) === repositoryKey(wanted))
        return this.api.getSource(source.name, options);
      connected.push(repositoryName(found));
    }
    const similar = nearest(repositoryName(wanted), connected);
    const message = `${repositoryName(wanted)} is not connected to Jules.${this.api.notice}`;
    advice ??= 'Check the name, and that the GitHub login of the server can reach it.';
    throw new KitError('NOT_FOUND', message, {
      status: 404,
      suggestion: `${similar ? `Did you mean ${similar}? ` : ''}${advice}`,
    });
  }
}
