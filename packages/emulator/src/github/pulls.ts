import pLimit from 'p-limit';
import type { Edits } from '../git/commit-stream.js';
import { type Repository, USER } from '../git/repository.js';
import { hexId } from '../ids.js';
import type { World } from '../settings.js';

export interface Comment {
  id: number;
  author: string;
  body: string;
  createdAt: number;
}

/** The live record of a pull request: a change to it shows in the next reply. */
export interface Pull {
  readonly repository: Repository;
  readonly number: number;
  readonly url: string;
  readonly headRef: string;
  readonly comments: Comment[];
  baseRef: string;
  headSha: string;
  baseSha: string;
  title: string;
  body: string;
  author: string;
  draft: boolean;
  /** A rule asks for an approval that it does not have. */
  needsReview?: boolean;
  state: 'open' | 'closed' | 'merged';
  createdAt: number;
  updatedAt: number;
  closedAt?: number;
  mergeCommit?: string;
}

export interface PullSeed
  extends Partial<Pick<Pull, 'title' | 'body' | 'author' | 'draft' | 'state' | 'createdAt'>> {
  /** The head branch. Default: a new one. */
  head?: string;
  base?: string;
  /** Committed to the head branch first. */
  edits?: Edits;
  /** Where a new head branch starts. Default: the base. */
  from?: string;
}

/** Makes the head's commit and refs in three runs of git, since tests open hundreds. */
async function prepareHead(
  repository: Repository,
  number: number,
  seed: PullSeed & Record<'head' | 'base' | 'title' | 'author', string>,
): Promise<Pick<Pull, 'headSha' | 'baseSha'>> {
  const { head, base, edits, title: message, author } = seed;
  const branches = await repository.branches();
  const tipOf = (branch: string): string => {
    const sha = branches.get(branch);
    if (!sha) throw new Error(`${repository.fullName} has no branch "${branch}".`);
    return sha;
  };
  const baseSha = tipOf(base);
  if (!repository.hasGit) return { baseSha, headSha: hexId(`${repository.fullName}#${number}`) };
  const start = branches.get(head) ?? (seed.from ? await repository.head(seed.from) : baseSha);
  const headSha = edits
    ? await repository.writeCommit({ parents: [start], edits, message, author })
    : tipOf(head);
  const input = `update refs/heads/${head} ${headSha}\nupdate refs/pull/${number}/head ${headSha}\n`;
  await repository.git(['update-ref', '--stdin'], { input });
  return { baseSha, headSha };
}

export class Pulls {
  private readonly byRepository = new Map<Repository, Pull[]>();
  private readonly opening = pLimit(1);
  private readonly following = pLimit(1);

  constructor(private readonly world: World) {}

  /** Oldest first. */
  of(repository: Repository): Pull[] {
    const pulls = this.byRepository.get(repository) ?? [];
    this.byRepository.set(repository, pulls);
    return pulls;
  }

  open(repository: Repository, seed: PullSeed): Promise<Pull> {
    return this.opening(async () => {
      const number = this.of(repository).length + 1;
      const { head = `change-${number}`, base = repository.defaultBranch, author = USER } = seed;
      const { title = `Change ${number}`, state = 'open', createdAt = this.world.now() } = seed;
      const edits = seed.edits ?? (seed.head ? undefined : { [`${head}.txt`]: `${title}\n` });
      const shas = await prepareHead(repository, number, {
        ...seed,
        head,
        base,
        title,
        author,
        edits,
      });
      const pull: Pull = {
        repository,
        number,
        url: `${repository.htmlUrl}/pull/${number}`,
        headRef: head,
        baseRef: base,
        ...shas,
        title,
        body: seed.body ?? '',
        author,
        draft: seed.draft ?? false,
        state,
        createdAt,
        updatedAt: createdAt,
        comments: [],
      };
      this.of(repository).push(pull);
      return pull;
    });
  }

  /** Brings open pull requests in line with their branches, however those were moved. */
  async follow(repository: Repository): Promise<void> {
    const open = (): Pull[] => this.of(repository).filter((pull) => pull.state === 'open');
    if (!repository.hasGit || open().length === 0) return;
    await this.following(async () => {
      // One opened while git runs might have a branch that this listing lacks.
      const pulls = open();
      const branches = await repository.branches();
      let input = '';
      for (const pull of pulls) {
        if (pull.state !== 'open') continue;
        const head = branches.get(pull.headRef);
        const base = branches.get(pull.baseRef);
        if (!head || !base) {
          this.setState(pull, 'closed');
          continue;
        }
        pull.baseSha = base;
        if (head === pull.headSha) continue;
        pull.headSha = head;
        pull.updatedAt = this.world.now();
        input += `update refs/pull/${pull.number}/head ${head}\n`;
      }
      if (input) await repository.git(['update-ref', '--stdin'], { input });
    });
  }

  setState(pull: Pull, state: Pull['state']): void {
    pull.state = state;
    pull.updatedAt = this.world.now();
    pull.closedAt = state === 'open' ? undefined : pull.updatedAt;
  }
}
