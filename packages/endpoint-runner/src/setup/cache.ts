import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type Clock,
  Deadline,
  digest,
  messageOf,
  oneLine,
  withLock,
} from '@jules-kit/core/internal';
import {
  discardFolder,
  evictFolders,
  LocalRepository,
  listFiles,
  markUsed,
} from '@jules-kit/git/internal';
import { type RunFolders, ScratchFolder } from '@jules-kit/sandbox';
import { splitInstall } from './commands.js';
import {
  closeArchives,
  type Entry,
  type OpenArchive,
  openArchives,
  readEntry,
  unpack,
  writeEntry,
} from './entry.js';
import { type Fill, fillEntry } from './fill.js';
import { dependenciesOf, type Files, inputsOf, packagesIn } from './inputs.js';
import { hasPlainPaths, relocate } from './relocate.js';
import { type Place, runtimeOf } from './tools.js';

const FORMAT = 1;
// A registry is an input too, wherever a version is not pinned.
const KEPT_MS = 24 * 3_600_000;
/** For this long, runs do not try the set-up of a base again once it has failed. */
const FAILURE_KEPT_MS = 600_000;
const MAX_HISTORY = 5000;
/** An entry has up to three archives, so the newest always fits. */
const ARCHIVES_THAT_FIT = 4;
/** Downloads that nothing installed refers to. Their many files are slow to copy and to remove. */
const ONLY_FOR_INSTALLS = ['.npm/_cacache', '.cache/yarn', '.cache/pip'];

/** The trusted commit that a run's files build on. */
export interface Base {
  commit: string;
  /** Names the repository. */
  origin: string;
  /** Makes and fills the folders of `scratch`, with `commit` alone. */
  checkOut: (scratch: ScratchFolder, signal: AbortSignal) => Promise<string>;
}

export interface RestoreRequest {
  /** Nothing has run in its checkout yet. */
  place: Place;
  /** The commit or tree that its checkout holds. */
  content: string;
  base: Base;
  setup: string;
  /** For the base's set-up, where that has to run. */
  timeoutMs: number;
  note: Fill['note'];
}

export interface SetupCacheOptions {
  folder: string;
  workFolder: string;
  maxBytes: number;
  clock: Clock;
}

interface Facts {
  files: Files;
  baseFiles: Files;
  /** The base and its first parents, newest first. */
  history: string[];
  runtime?: string;
}

interface Hit {
  archives: OpenArchive[];
  /** Set where the archives stand in for the install. */
  installedIn?: Pick<RunFolders, 'checkout' | 'home'>;
}

async function factsOf({ place, content, base, setup }: RestoreRequest): Promise<Facts> {
  const { install } = splitInstall(setup);
  const parents = ['rev-list', '--first-parent', `--max-count=${MAX_HISTORY}`, base.commit];
  const [files, baseFiles, history] = await LocalRepository.use(
    place.folders.checkout,
    (git) =>
      Promise.all([listFiles(git, content), listFiles(git, base.commit), git.lines(parents)]),
    place.signal,
  );
  return { files, baseFiles, history, runtime: install && (await runtimeOf(place, install)) };
}

/**
 * Keeps what a repository's set-up gives. An entry is made only by running the set-up of a base
 * commit, in folders of its own, and serves only runs whose base descends from that commit.
 */
export class SetupCache {
  constructor(private readonly options: SetupCacheOptions) {}

  /** Gives a run its own copy of what can be reused. True if that stands in for the install. */
  async restore(request: RestoreRequest): Promise<boolean> {
    const { place, setup, note } = request;
    // Without the sandbox, any run could write to the cache.
    if (!place.sandbox.fingerprint) return false;
    const hit = await this.#find(request).catch(async (error: unknown) => {
      place.signal.throwIfAborted();
      await note(`The set-up cache cannot be used: ${oneLine(messageOf(error))}`);
      return undefined;
    });
    if (!hit) return false;
    const { archives, installedIn } = hit;
    const { install, rest } = splitInstall(setup);
    const unneeded = installedIn && !rest ? ONLY_FOR_INSTALLS : [];
    const copies = archives.map((archive) => unpack(place, archive, unneeded));
    await Promise.allSettled(copies);
    await closeArchives(archives);
    await Promise.all(copies);
    if (!installedIn) {
      if (archives.length > 0) await note("Reused the downloads of the base's set-up.");
      return false;
    }
    const mentions = archives.flatMap(({ root, mentions: paths }) =>
      paths.map((path) => join(place.folders[root], path)),
    );
    await relocate(place, installedIn, mentions);
    await note(`Reused what the base's "${install}" gave, since its inputs are the same.`);
    return true;
  }

  async #find(request: RestoreRequest): Promise<Hit | undefined> {
    const { place, base, setup } = request;
    const facts = await factsOf(request);
    const packages = packagesIn(facts.baseFiles);
    if (packagesIn(facts.files) !== packages) return undefined;
    const dependencies = [dependenciesOf(facts.baseFiles), packages];
    const key = digest(FORMAT, base.origin, setup, place.sandbox.fingerprint, dependencies);
    const stem = join(this.options.folder, key);
    const folderOf = (commit: string): string => `${stem}-${commit}`;
    const open = async (): Promise<Hit | undefined> => {
      const present = new Set(await this.#folders());
      // Another branch can be a base too, even a pull request's, and its code is not trusted here.
      for (const folder of facts.history.map(folderOf).filter((path) => present.has(path))) {
        const hit = await this.#open(folder, place, facts);
        if (hit) return hit;
      }
      return undefined;
    };
    const locking = { signal: place.signal, waitMs: Number.POSITIVE_INFINITY };
    const fill = async (): Promise<Hit | undefined> => {
      const folder = folderOf(base.commit);
      // This lock keeps the folder from being evicted.
      await withLock(folder, () => this.#fill(folder, request, facts.baseFiles), locking);
      await this.#evict(folder);
      return open();
    };
    // Concurrent runs that miss the cache wait for one of them to fill it.
    return (await open()) ?? withLock(stem, async () => (await open()) ?? fill(), locking);
  }

  async #folders(): Promise<string[]> {
    const { folder } = this.options;
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return (await readdir(folder)).map((name) => join(folder, name));
  }

  #hasExpired({ expiresAt }: Entry): boolean {
    return expiresAt <= this.options.clock.now();
  }

  async #evict(newest: string): Promise<void> {
    const { folder: root, maxBytes } = this.options;
    for (const folder of await this.#folders()) {
      const entry = await readEntry(folder);
      if (entry && this.#hasExpired(entry)) await discardFolder(folder);
    }
    await evictFolders(root, { maxBytes, keep: [newest], minIdleMs: 0 });
  }

  /** Undefined for an entry that is damaged or expired, or whose inputs the base has changed. */
  async #open(folder: string, place: Place, facts: Facts): Promise<Hit | undefined> {
    const entry = await readEntry(folder);
    if (!entry || this.#hasExpired(entry)) return undefined;
    const { installed, downloads } = entry;
    const fits = (files: Files): boolean =>
      installed !== undefined && inputsOf(files, installed.footprint) === installed.inputs;
    if (installed && !fits(facts.baseFiles)) return undefined;
    const isSame = fits(facts.files);
    if (isSame && installed?.runtime !== facts.runtime) return undefined;
    const canMove =
      hasPlainPaths(place.folders) ||
      installed?.archives.every(({ mentions }) => mentions.length === 0);
    const reused = isSame && canMove ? installed : undefined;
    const archives = await openArchives(folder, [...downloads, ...(reused?.archives ?? [])]);
    await markUsed(folder);
    return archives && { archives, installedIn: reused?.from };
  }

  async #fill(folder: string, request: RestoreRequest, files: Files): Promise<void> {
    const { workFolder, maxBytes, clock } = this.options;
    const { place, base, setup, note } = request;
    await note(
      `Running the set-up on the base, ${base.commit.slice(0, 7)}, to keep what it gives.`,
    );
    await discardFolder(folder);
    await mkdir(folder, { mode: 0o700 });
    const scratch = await ScratchFolder.create(workFolder, 'run');
    const deadline = new Deadline(request.timeoutMs, place.signal);
    let kept: Awaited<ReturnType<typeof fillEntry>>;
    try {
      await base.checkOut(scratch, deadline.signal);
      kept = await fillEntry({
        place: { sandbox: place.sandbox, folders: scratch.folders, signal: deadline.signal },
        maxArchiveBytes: maxBytes / ARCHIVES_THAT_FIT,
        files,
        setup,
        folder,
        note,
      });
    } catch (error) {
      if (!deadline.passed) throw error;
    } finally {
      deadline.clear();
      await scratch.remove();
    }
    if (!kept) await note('The set-up did not pass on the base, so nothing of it is kept.');
    const expiresAt = clock.now() + (kept ? KEPT_MS : FAILURE_KEPT_MS);
    await writeEntry(folder, { expiresAt, downloads: [], ...kept });
  }
}
