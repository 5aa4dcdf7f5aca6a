import { join } from 'node:path';
import type { Context } from '../settings.js';
import type { Edits } from './commit-stream.js';
import { Repository, type RepositoryOptions } from './repository.js';

export interface RepositorySeed extends RepositoryOptions {
  /** The first commit. Default: a README. */
  files?: Edits;
}

export interface SourceSeed extends RepositoryOptions {
  branches?: string[];
}

/** Every repository, by `owner/name` in any letter case. */
export class Repositories {
  private readonly byName = new Map<string, Repository>();

  constructor(
    private readonly context: Context,
    private readonly folder: string,
    private readonly onBranchesMoved: (repository: Repository) => Promise<void>,
  ) {}

  async add(fullName: string, seed: RepositorySeed = {}): Promise<Repository> {
    const repository = this.register(fullName, seed);
    const files = seed.files ?? { 'README.md': `# ${repository.name}\n` };
    await repository.commit(files, { message: 'Initial commit' });
    return repository;
  }

  /** The fork of this name, which is made if it is new. The token cannot push to it. */
  async fork(parent: Repository, fullName: string): Promise<Repository> {
    const known = this.find(fullName);
    if (known?.parent === parent) return known;
    const { defaultBranch } = parent;
    const options = { defaultBranch, private: parent.private, readOnly: true, connected: false };
    const fork = Object.assign(this.register(fullName, options), { parent });
    await fork.fetch(parent, 'refs/heads/*:refs/heads/*');
    return fork;
  }

  addWithoutGit(fullName: string, seed: SourceSeed = {}): Repository {
    const branches = new Set([seed.defaultBranch ?? 'main', ...(seed.branches ?? [])]);
    return this.register(fullName, seed, [...branches]);
  }

  find(fullName: string): Repository | undefined {
    return this.byName.get(fullName.toLowerCase());
  }

  get(fullName: string): Repository {
    const repository = this.find(fullName);
    if (!repository) throw new Error(`The emulator has no repository ${fullName}; add it first.`);
    return repository;
  }

  /** Source names are matched exactly, since the real service may do so. */
  findSource(source: string): Repository | undefined {
    const repository = this.find(source.replace('sources/github/', ''));
    return repository?.connected && repository.source === source ? repository : undefined;
  }

  all(): Repository[] {
    return [...this.byName.values()];
  }

  sources(): Repository[] {
    return this.all().filter((repository) => repository.connected);
  }

  private register(fullName: string, options: RepositoryOptions, branches?: string[]): Repository {
    if (!/^[\w.-]+\/[\w.-]+$/.test(fullName)) throw new Error(`"${fullName}" is not owner/name.`);
    if (this.find(fullName)) throw new Error(`The emulator already has ${fullName}.`);
    const path = join(this.folder, `${this.byName.size}.git`);
    const repository = new Repository(
      this.context,
      fullName,
      path,
      options,
      this.onBranchesMoved,
      branches,
    );
    this.byName.set(fullName.toLowerCase(), repository);
    return repository;
  }
}
