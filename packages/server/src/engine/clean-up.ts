import { existsSync, readdirSync, realpathSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DOWNLOAD_FOLDERS } from '@jules-kit/endpoint-runner/internal';
import { killLeftovers, removeFolder } from '@jules-kit/sandbox';
import pLimit from 'p-limit';
import type { SessionStore } from '../store/session-store.js';
import type { StoredSession } from '../store/stored-session.js';

/** Package caches in a session's home, which can be far larger than its conversation. */
export const HOME_CACHES = [
  '.cache',
  '.npm',
  '.cargo',
  '.gradle',
  '.m2',
  'go',
  ...DOWNLOAD_FOLDERS,
];

/** Removes files in the background. Each first moves to the trash, which frees its name at once. */
export class CleanUp {
  readonly #oneAtATime = pLimit(1);

  constructor(
    private readonly store: SessionStore,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** What a killed server left: its trash, its agents, and checkouts that no session needs. */
  async afterRestart(interrupted: StoredSession[]): Promise<void> {
    const { trashFolder } = this.store;
    for (const name of readdirSync(trashFolder)) this.remove(join(trashFolder, name));
    await Promise.all(interrupted.map(({ folders }) => killLeftovers(folders)));
    for (const stored of this.store.all()) if (!stored.state.checkout) this.checkoutOf(stored);
  }

  checkoutOf({ workFolder, folders }: StoredSession): void {
    if (!existsSync(workFolder)) return;
    const path = this.store.trashPath();
    renameSync(workFolder, path);
    for (const [index, name] of HOME_CACHES.entries()) {
      try {
        const cache = join(realpathSync(folders.home), name);
        // A rename moves a link, and never what it leads to, but it follows one on the way there.
        if (realpathSync(dirname(cache)) === dirname(cache))
          renameSync(cache, join(path, `cache-${index}`));
      } catch {
        // Most are not there.
      }
    }
    this.remove(path);
  }

  remove(path: string): void {
    this.#oneAtATime(() => removeFolder(path)).catch(this.onError);
  }

  /** Resolves when all that was asked for so far is gone. */
  settled(): Promise<void> {
    return this.#oneAtATime(() => {});
  }
}
