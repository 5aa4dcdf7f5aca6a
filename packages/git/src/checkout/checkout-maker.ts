import { mkdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import {
  digest,
  invalid,
  isKitError,
  isRefName,
  oneLine,
  recode,
  toFailure,
  withLock,
} from '@jules-kit/core/internal';
import { discardFolder, evictFolders, markUsed } from '../plumbing/eviction.js';
import { gitFailure } from '../plumbing/failure.js';
import { runGit } from '../plumbing/run-git.js';
import { copyRepository } from './copy.js';
import { isolated } from './isolation.js';
import { FULL_HASH, Mirror, type Revision } from './mirror.js';
import { listSubmodules, type Submodule, submoduleUrl } from './submodules.js';
import type { CheckoutRequest, LocalCommit, RemoteRevision } from './types.js';

export const CHECKOUT_LIMITS = {
  /** At every depth together. */
  submodules: 500,
  mirrorBytes: 10 * 1024 ** 3,
} as const;

export interface Checkout {
  commit: string;
  /** The URL of the checkout's `origin`. */
  origin?: string;
  /** Set when the ref named a branch. */
  branch?: string;
  /** The folder that holds the repository's objects. */
  objects: string;
}

/**
 * Makes complete, independent checkouts, and keeps a mirror of each remote so that only new
 * objects cross the network. No file in a checkout is shared with its mirror, not even by a link.
 */
export class CheckoutMaker {
  private readonly mirrors: string;
  /** When the last good fetch began, for each mirror and login. */
  private readonly fetchedAt = new Map<string, number>();

  constructor(mirrorsFolder: string) {
    this.mirrors = resolve(mirrorsFolder);
  }

  make(request: CheckoutRequest): Promise<Checkout> {
    return this.makeTree({ ...request, folder: resolve(request.folder) }, { submodules: 0 });
  }

  private async makeTree(
    request: CheckoutRequest,
    count: { submodules: number },
  ): Promise<Checkout> {
    const { source, folder } = request;
    const checkout = await ('gitDir' in source
      ? fromLocal(request, source)
      : this.fromRemote(request, source));
    if (request.withoutFiles) return checkout;
    for (const submodule of await listSubmodules(folder, isolated(request))) {
      if (++count.submodules > CHECKOUT_LIMITS.submodules) {
        throw invalid(`The repository has more than ${CHECKOUT_LIMITS.submodules} submodules.`);
      }
      const url = submoduleUrl(submodule.url, checkout.origin);
      await this.addSubmodule(request, { ...submodule, url }, count).catch((error: unknown) => {
        throw recode(error, toFailure(error).code, `Submodule ${oneLine(submodule.path)}: `);
      });
    }
    return checkout;
  }

  private async addSubmodule(
    parent: CheckoutRequest,
    { name, path, url, commit }: Submodule,
    count: { submodules: number },
  ): Promise<void> {
    const folder = join(await realpath(parent.folder), path);
    // Where names ignore case, a link in the repository can stand in for the submodule's folder.
    if ((await realpath(folder)) !== folder) throw invalid('Its path leads through a link.');
    const { origin = url } = await this.makeTree(
      { ...parent, folder, source: { url, ref: commit } },
      count,
    );
    await runGit(['config', `submodule.${name}.url`, origin], {
      ...isolated(parent),
      cwd: parent.folder,
    });
    await parent.onSubmodule?.(path, origin);
  }

  private async fromRemote(
    request: CheckoutRequest,
    { url, ref }: RemoteRevision,
  ): Promise<Checkout> {
    if (!isRefName(ref)) throw invalid(`"${oneLine(ref)}" is not a branch, a tag or a commit.`);
    const askedAt = performance.now();
    const remote = await request.access(url);
    const folder = join(this.mirrors, digest(remote.url.replace(/(?:\.git)?\/*$/, '')));
    const mirror = new Mirror(folder, remote.url, isolated(request, remote));
    const locked = <Value>(work: () => Promise<Value>): Promise<Value> =>
      withLock(folder, work, { signal: request.signal, waitMs: Number.POSITIVE_INFINITY });

    const checkOut = async (fresh: boolean): Promise<Checkout> => {
      const { revision, objects } = await locked(async () => {
        const isNew = fresh || !mirror.exists;
        // Checkouts that waited together share one fetch, since it began after they were asked for.
        const fetcher = digest(folder, remote.token);
        if (isNew || (this.fetchedAt.get(fetcher) ?? 0) < askedAt) {
          const startedAt = performance.now();
          await (isNew ? mirror.create() : mirror.update());
          this.fetchedAt.set(fetcher, startedAt);
        }
        await markUsed(folder);
        if (isNew)
          await evictFolders(this.mirrors, {
            maxBytes: CHECKOUT_LIMITS.mirrorBytes,
            keep: [folder],
          });
        return {
          revision: await mirror.resolve(ref),
          objects: await copyRepository(request, folder),
        };
      });
      await writeFiles(request, revision, remote.url);
      return { ...revision, origin: remote.url, objects };
    };

    const wasCached = mirror.exists;
    try {
      return await checkOut(false);
    } catch (error) {
      if (!wasCached || !isKitError(error, 'GIT_FAILED', 'NOT_A_REPOSITORY')) throw error;
      // A damaged object shows only when it is read.
      await discardFolder(request.folder);
      await mkdir(request.folder);
      return checkOut(true);
    }
  }
}

async function fromLocal(request: CheckoutRequest, source: LocalCommit): Promise<Checkout> {
  const { commit, origin } = source;
  if (!FULL_HASH.test(commit)) throw invalid(`"${oneLine(commit)}" is not a full commit hash.`);
  const copy = (): Promise<string> => copyRepository(request, resolve(source.gitDir));
  // Others may write to the source, and a temporary file that vanishes fails the copy.
  const objects = await copy().catch(copy);
  await writeFiles(request, { commit }, origin);
  if (origin) {
    // Older files may be absent, and git must know where to get them.
    await runGit(['config', 'remote.origin.promisor', 'true'], {
      ...isolated(request),
      cwd: request.folder,
    });
  }
  return { commit, origin, objects };
}

async function writeFiles(
  request: CheckoutRequest,
  { commit, branch }: Revision,
  origin: string | undefined,
): Promise<void> {
  if (request.withoutFiles) return;
  const options = { ...isolated(request), cwd: request.folder };
  const target = branch ? ['-B', branch, `refs/remotes/origin/${branch}`] : ['--detach', commit];
  const { stderr } = await runGit(['checkout', '--quiet', '--force', ...target, '--'], options);
  // Git can exit 0 after it has failed to write a file.
  if (/^error: /m.test(stderr)) throw gitFailure(['checkout'], stderr);
  await runGit(
    origin ? ['config', 'remote.origin.url', origin] : ['remote', 'remove', 'origin'],
    options,
  );
}
