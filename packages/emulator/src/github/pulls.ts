import pLimit from 'p-limit';
import type { Edits } from '../git/commit-stream.js';
import { type Repository, USER } from '../git/repository.js';
import { hexId } from '../ids.js';
import type { Context } from '../settings.js';
import type { Review } from './feedback.js';
import { Issues } from './issues.js';

export interface Comment {
  id: number;
  author: string;
  body: string;
  createdAt: number;
  updatedAt?: number;
}

export type LabelEvent = Omit<Comment, 'body' | 'updatedAt'> & { name: string };

/** The live record of a pull request: a change to it shows in the next reply. */
export interface Pull {
  readonly repository: Repository;
  readonly number: number;
  readonly url: string;
  /** Where the head branch is: `repository`, or a fork of it. */
  readonly headRepository: Repository;
  readonly headRef: string;
  readonly comments: Comment[];
  readonly reviews: Review[];
  readonly labelEvents: LabelEvent[];
  /** When its base branch was changed. */
  readonly retargetedAt: number[];
  /** When it was converted to a draft. */
  readonly draftedAt: number[];
  labels: string[];
  baseRef: string;
  headSha: string;
  baseSha: string;
  title: string;
  body: string;
  author: string;
  draft: boolean;
  /** A rule asks for an approval that it does not have. */
  needsReview?: boolean;
  /** A review thread is not resolved. */
  hasOpenThread?: boolean;
  state: 'open' | 'closed' | 'merged';
  createdAt: number;
  updatedAt: number;
  closedAt?: number;
  mergeCommit?: string;
}

export interface PullSeed
  extends Partial<
    Pick<Pull, 'title' | 'body' | 'author' | 'draft' | 'state' | 'createdAt' | 'labels'>
  > {
  /** The head branch. Default: a new one. */
  head?: string;
  base?: string;
  /** Committed to the head branch first. */
  edits?: Edits;
  /** Where a new head branch starts. Default: the base. */
  from?: string;
  /** `owner/name` of the fork that holds the head branch. It is made if it is new. */
  fork?: string;
}

type WholeSeed = PullSeed & Record<'head' | 'base' | 'title' | 'author', string>;

/** Makes the head's commit and refs in three runs of git, since tests open hundreds. */
async function prepareHead(
  repository: Repository,
  number: number,
  seed: WholeSeed,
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

async function prepareForkHead(
  repository: Repository,
  fork: Repository,
  number: number,
  { head, base, from = base, edits, title: message, author }: WholeSeed,
): Promise<Pick<Pull, 'headSha' | 'baseSha'>> {
  await fork.fetch(repository, '+refs/heads/*:refs/remotes/upstream/*');
  const start = (await fork.resolve(`refs/heads/${head}`)) ?? (await repository.head(from));
  const headSha = edits
    ? await fork.writeCommit({ parents: [start], edits, message, author })
    : start;
  await fork.setBranch(head, headSha);
  await repository.fetch(fork, `${headSha}:refs/pull/${number}/head`);
  return { baseSha: await repository.head(base), headSha };
}

/** The commits that a branch has gained. GitHub counts their pull requests as merged. */
function newCommitsIn(repository: Repository): (from: string, to: string) => Promise<string[]> {
  const known = new Map<string, string[]>();
  return async (from, to) => {
    if (from === to) return [];
    const range = `${from}..${to}`;
    const commits = known.get(range) ?? (await repository.git(['rev-list', range])).split('\n');
    known.set(range, commits);
    return commits;
  };
}

/** The pull requests of every repository. */
export class Pulls {
  private readonly byRepository = new Map<Repository, Pull[]>();
  private readonly opening = pLimit(1);
  private readonly syncing = pLimit(1);

  private readonly lastNumbers = new Map<Repository, number>();
  /** They share their numbers with pull requests, and a merge closes them. */
  readonly issues: Issues;

  constructor(private readonly context: Context) {
    this.issues = new Issues(context, (repository) => this.nextNumber(repository));
  }

  find(repository: Repository, number: number): Pull | undefined {
    return this.of(repository).find((pull) => pull.number === number);
  }

  private nextNumber(repository: Repository): number {
    const number = (this.lastNumbers.get(repository) ?? 0) + 1;
    this.lastNumbers.set(repository, number);
    return number;
  }

  /** Oldest first. */
  of(repository: Repository): Pull[] {
    const pulls = this.byRepository.get(repository) ?? [];
    this.byRepository.set(repository, pulls);
    return pulls;
  }

  open(repository: Repository, seed: PullSeed, fork?: Repository): Promise<Pull> {
    return this.opening(async () => {
      const number = this.nextNumber(repository);
      const { head = `change-${number}`, base = repository.defaultBranch } = seed;
      const author = seed.author ?? fork?.owner ?? USER;
      const { title = `Change ${number}`, state = 'open', createdAt = this.context.now() } = seed;
      const edits = seed.edits ?? (seed.head ? undefined : { [`${head}.txt`]: `${title}\n` });
      const whole = { ...seed, head, base, title, author, edits };
      const shas = await (fork
        ? prepareForkHead(repository, fork, number, whole)
        : prepareHead(repository, number, whole));
      const pull: Pull = {
        repository,
        number,
        url: `${repository.htmlUrl}/pull/${number}`,
        headRepository: fork ?? repository,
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
        reviews: [],
        labels: [...(seed.labels ?? [])],
        labelEvents: [],
        retargetedAt: [],
        draftedAt: [],
      };
      this.of(repository).push(pull);
      return pull;
    });
  }

  /** Brings open pull requests in line with their branches, however those were moved. */
  async syncWithBranches(moved: Repository): Promise<void> {
    const repository = moved.parent ?? moved;
    const open = (): Pull[] => this.of(repository).filter((pull) => pull.state === 'open');
    if (!repository.hasGit || open().length === 0) return;
    await this.syncing(async () => {
      // One opened while git runs might have a branch that this listing lacks.
      const pulls = open();
      const branches = await repository.branches();
      const newCommits = newCommitsIn(repository);
      let input = '';
      for (const pull of pulls) {
        if (pull.state !== 'open') continue;
        const fork = pull.headRepository === repository ? undefined : pull.headRepository;
        const head = (fork ? await fork.branches() : branches).get(pull.headRef);
        const base = branches.get(pull.baseRef);
        if (!head || !base) {
          this.setState(pull, 'closed');
          continue;
        }
        if (head === pull.headSha && (await newCommits(pull.baseSha, base)).includes(head)) {
          pull.mergeCommit = base;
          this.setState(pull, 'merged');
          continue;
        }
        pull.baseSha = base;
        if (head === pull.headSha) continue;
        if (fork) await repository.fetch(fork, head);
        pull.headSha = head;
        pull.updatedAt = this.context.now();
        input += `update refs/pull/${pull.number}/head ${head}\n`;
      }
      if (input) await repository.git(['update-ref', '--stdin'], { input });
    });
  }

  setState(pull: Pull, state: Pull['state']): void {
    pull.state = state;
    pull.updatedAt = this.context.now();
    pull.closedAt = state === 'open' ? undefined : pull.updatedAt;
    if (state === 'merged') this.issues.closeBy(pull);
  }
}
