import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type ErrorCode,
  type ExecuteOptions,
  Handler,
  isKitError,
  isRefName,
  KitError,
  parseRepository,
  PullNumberSchema,
  recode,
  repositoryKey,
  repositoryName,
  RepositorySchema,
  tryParseRepository,
} from '@jules-kit/core/internal';
import {
  type GitRepository,
  isObjectId,
  LocalRepository,
  type NamedCommit,
  type OperationInProgress,
  useAttributesOf,
} from '@jules-kit/git/internal';
import type { Octokit } from '@octokit/rest';
import * as z from 'zod';
import { clashesInIndex } from '../conflicts/clashes.js';
import { examine } from '../conflicts/examine.js';
import { judge, withoutContent } from '../conflicts/judge.js';
import type { CommitSummary, ConflictDetail } from '../conflicts/types.js';
import { AttributesField, BaseField } from '../fields.js';
import { fetchChange, pullSource } from '../sources/changes.js';
import {
  asGitHubFailure,
  HostedRepository,
  type HostOptions,
} from '../sources/hosted-repository.js';
import { type Situation, taskDirective } from './directive.js';
import { markersInFile, markersOf } from './markers.js';

export const GitCheckInputSchema = z.object({
  repo: RepositorySchema,
  pullRequestNumber: PullNumberSchema.describe('Pull request number'),
  failingCommitSha: z
    .string()
    .trim()
    .refine(isRefName, { error: 'Not a commit id' })
    .describe("The commit to check, usually the pull request's head"),
  base: BaseField,
  attributes: AttributesField,
});

type Input = z.output<typeof GitCheckInputSchema>;

export interface AffectedFile extends ConflictDetail {
  /** The merge base, or `unknown` when git has not noted what is being merged. */
  baseCommitSha: string;
  gitConflictMarkers: string;
  /** Only for a merge in memory. */
  baseCommits?: CommitSummary[];
}

export interface GitCheckData {
  status: 'clean' | 'conflict';
  taskDirective: string;
  priority: 'standard' | 'critical';
  affectedFiles: AffectedFile[];
  /** The operation in progress that was read, if any. */
  operation?: string;
  /** Otherwise, the branch that was merged in memory. */
  base?: NamedCommit;
  overlappingFiles?: string[];
}

export interface GitCheckOptions extends HostOptions {
  /** Any folder of the checkout. Default: the current one. */
  cwd?: string;
  /** Asked only for commits that the checkout lacks and cannot fetch. */
  octokit?: () => Octokit | Promise<Octokit>;
}

function summarize(input: Input, state: Situation['state'], files: AffectedFile[]): GitCheckData {
  const repo = repositoryName(parseRepository(input.repo));
  const clean = files.length === 0;
  return {
    status: clean ? 'clean' : 'conflict',
    taskDirective: taskDirective({ ...input, repo, state }, files),
    priority: clean ? 'standard' : 'critical',
    affectedFiles: files,
  };
}

/**
 * Whether a merge that includes the commit is in progress. A paused rebase does not count, because
 * its later commits may still conflict. A commit that is not here is taken to be part of a merge.
 */
async function isMerging(
  git: LocalRepository,
  operation: OperationInProgress | undefined,
  sha: string,
): Promise<boolean> {
  if (operation?.name !== 'merge') return false;
  const [commit] = await git.resolve([sha]);
  return !commit || !(await git.line(['rev-list', '-1', commit, '^HEAD', '^MERGE_HEAD']));
}

async function readInProgress(
  git: LocalRepository,
  input: Input,
): Promise<GitCheckData | undefined> {
  const inProgress = git.operation();
  const sha = input.failingCommitSha;
  // Asked for at once where an operation is in progress, since it is then nearly always needed.
  const [unmerged, noted] = await Promise.all([
    git.unmergedPaths(),
    inProgress?.incoming && git.mergeBase('HEAD', inProgress.incoming),
  ]);
  if (unmerged.length === 0 && !(await isMerging(git, inProgress, sha))) return undefined;
  const [given] = inProgress?.incoming ? [] : await git.resolve([sha]);
  const baseCommitSha = (given ? await git.mergeBase('HEAD', given) : noted) ?? 'unknown';
  const clashes = clashesInIndex(unmerged, (path) => existsSync(`${join(git.root, path)}/.`));
  const examined = await examine(git, clashes);
  const files = clashes.map(examined).map(({ detail }) => ({
    ...detail,
    baseCommitSha,
    gitConflictMarkers: markersInFile(join(git.root, detail.filePath), detail),
  }));
  const operation = inProgress?.name;
  return { ...summarize(input, { operation }, files), operation: operation ?? 'merge' };
}

async function mergeInMemory(
  git: GitRepository,
  input: Input,
  base: NamedCommit,
  head: string,
): Promise<GitCheckData> {
  if (input.attributes) await useAttributesOf(git, base.commit);
  const { conflicts, overlappingFiles, mergeBase } = await judge(git, base.commit, head);
  const files = conflicts.map(withoutContent).map((conflict) => ({
    ...conflict,
    baseCommitSha: mergeBase,
    gitConflictMarkers: markersOf(conflict),
  }));
  return { ...summarize(input, { base: base.name }, files), base, overlappingFiles };
}

/** Fetches what a CI checkout often lacks, unless its `origin` is another repository. */
async function fetchFromOrigin(git: LocalRepository, input: Input, refspec: string): Promise<void> {
  const url = await git.originUrl();
  const origin = tryParseRepository(url ?? '');
  if (!url || (origin && repositoryKey(origin) !== repositoryKey(parseRepository(input.repo))))
    return;
  await git.fetch([refspec]).catch((error: unknown) => {
    // The caller names what is still missing, or gets it from GitHub.
    if (!isKitError(error)) throw error;
  });
}

async function checkLocally(git: LocalRepository, input: Input): Promise<GitCheckData> {
  const inProgress = await readInProgress(git, input);
  if (inProgress) return inProgress;
  const { failingCommitSha: sha, base: name = 'main' } = input;
  const findHead = async (): Promise<string | undefined> => (await git.resolve([sha]))[0];
  let [head, base] = await Promise.all([findHead(), git.baseBranch(input.base)]);
  if (!head) {
    const wanted = isObjectId(sha) ? sha : `refs/pull/${input.pullRequestNumber}/head`;
    await fetchFromOrigin(git, input, wanted);
    head = await findHead();
  }
  if (!head) {
    throw new KitError('COMMIT_NOT_FOUND', `This checkout has no commit ${sha}.`, {
      suggestion: 'Fetch it, or set GITHUB_TOKEN so that it can be read from GitHub.',
    });
  }
  if (!base) {
    await fetchFromOrigin(git, input, `+refs/heads/${name}:refs/remotes/origin/${name}`);
    base = await git.baseBranch(input.base);
  }
  if (!base) {
    throw new KitError('BASE_NOT_FOUND', `This checkout has no branch ${name}.`, {
      suggestion: 'Fetch it, or name another base branch.',
    });
  }
  await git.ensureHistory(base.commit, [head]);
  return mergeInMemory(git, input, base, head);
}

async function checkOnGitHub(host: HostedRepository, input: Input): Promise<GitCheckData> {
  const { failingCommitSha: sha } = input;
  const pull = await host.pull(input.pullRequestNumber);
  const base = await host.branch(input.base ?? pull.baseRef);
  const { identity, content } = pullSource({ ...pull, state: 'open' });
  return host.withClone(async (git) => {
    await fetchChange(git, base, { identity, content });
    if (isObjectId(sha)) await git.fetchCommits({ [sha]: sha });
    const [head] = await git.resolve([sha]);
    if (head) return mergeInMemory(git, input, base, head);
    throw new KitError('COMMIT_NOT_FOUND', `${host.name} has no commit ${sha}.`, {
      suggestion: `The head of ${identity.id} is ${pull.headSha}.`,
    });
  });
}

/** Reads the merge that is in progress, or else merges a commit with the base in memory. */
export class GitCheckHandler extends Handler<typeof GitCheckInputSchema, GitCheckData> {
  protected readonly schema = GitCheckInputSchema;

  constructor(private readonly options: GitCheckOptions = {}) {
    super();
  }

  protected async run(input: Input, { signal }: ExecuteOptions): Promise<GitCheckData> {
    const { cwd = '.', octokit } = this.options;
    try {
      return await LocalRepository.use(cwd, (git) => checkLocally(git, input), signal);
    } catch (local) {
      const notAvailableLocally: ErrorCode[] = [
        'NOT_A_REPOSITORY',
        'COMMIT_NOT_FOUND',
        'BASE_NOT_FOUND',
        'SHALLOW_CLONE',
      ];
      const failure = isKitError(local, 'NOT_A_REPOSITORY', 'GIT_FAILED')
        ? recode(local, 'GIT_STATUS_FAILED', '', { recoverable: true })
        : local;
      if (!octokit || !isKitError(local, ...notAvailableLocally)) throw failure;
      try {
        const host = new HostedRepository(await octokit(), input.repo, this.options, signal);
        return await checkOnGitHub(host, input);
      } catch (remote) {
        if (isKitError(remote, 'AUTH_MISSING')) throw failure;
        if (isKitError(remote, 'ABORTED') || !isKitError(remote)) throw remote;
        throw asGitHubFailure(recode(remote, remote.code, `${local.message} From GitHub: `));
      }
    }
  }
}
