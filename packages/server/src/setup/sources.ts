import { invalid, KitError, repositoryName, unwrap } from '@jules-kit/core/internal';
import {
  GetRepositoryHandler,
  type GitHub,
  type HostedRepository,
  ListBranchesHandler,
  ListRepositoriesHandler,
  RepositoryApi,
  WorkflowApi,
} from '@jules-kit/pr/internal';
import { SESSION_WORKFLOW_FILE, SESSION_WORKFLOW_PATH } from '../actions/workflow.js';

// Long enough for a burst of tasks, or for the pages of one listing.
const REMEMBER_MS = 30_000;

export const NEEDS_REPOSITORY =
  'With JULES_RUNNER=actions a session needs a repository, for its jobs to run in.';

export function missingLogin(): KitError {
  return new KitError('AUTH_MISSING', 'No GitHub credentials are set.', {
    suggestion: 'Set GITHUB_TOKEN, or run "gh auth login".',
  });
}

/** Shares each answer for a short while. Failures are not kept. */
class Recent<Value> {
  readonly #answers = new Map<string, Promise<Value>>();

  constructor(private readonly keepMs: number) {}

  get(key: string, read: () => Promise<Value>): Promise<Value> {
    let answer = this.#answers.get(key);
    if (!answer) {
      const forget = (): void => void this.#answers.delete(key);
      answer = read();
      this.#answers.set(key, answer);
      answer.then(() => setTimeout(forget, this.keepMs).unref(), forget);
    }
    return answer;
  }
}

/** The repositories that one GitHub login can reach. */
export class Sources {
  readonly #lists = new Recent<HostedRepository[]>(REMEMBER_MS);
  readonly #repositories = new Recent<HostedRepository>(REMEMBER_MS);
  readonly #workflows = new Recent<void>(REMEMBER_MS);
  // A branch that was just pushed must show at once.
  readonly #branches = new Recent<string[]>(0);

  constructor(private readonly github: GitHub) {}

  async list(): Promise<HostedRepository[]> {
    if (!this.github.hasCredentials) throw missingLogin();
    return this.#lists.get(
      '',
      async () => unwrap(await new ListRepositoriesHandler(this.github).execute({})).repositories,
    );
  }

  get(repo: string): Promise<HostedRepository> {
    return this.#repositories.get(repo.toLowerCase(), async () =>
      unwrap(await new GetRepositoryHandler(this.github).execute({ repo })),
    );
  }

  /** Throws unless the repository can run sessions as jobs. */
  checkWorkflow(repo: string): Promise<void> {
    return this.#workflows.get(repo, async () => {
      const api = await RepositoryApi.open(this.github, repo);
      const state = await new WorkflowApi(api, SESSION_WORKFLOW_FILE).state();
      if (state === 'active') return;
      throw state
        ? invalid(`The workflow ${SESSION_WORKFLOW_PATH} of ${repo} is ${state}.`, 'Enable it.')
        : invalid(
            `${repo} has no ${SESSION_WORKFLOW_PATH} on its default branch.`,
            'Write it with "jules-dispatch actions init" and push it, or unset JULES_RUNNER.',
          );
    });
  }

  branches(repository: HostedRepository): Promise<string[]> {
    const repo = repositoryName(repository);
    return this.#branches.get(
      repo,
      async () => unwrap(await new ListBranchesHandler(this.github).execute({ repo })).branches,
    );
  }
}
