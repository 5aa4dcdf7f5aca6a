import {
  type ExecuteOptions,
  Handler,
  RepositorySchema,
  readAllPages,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { isRefusedAsApp } from '../github/errors.js';
import type { GitHub } from '../github/github.js';
import type { RepositoryApi } from '../pulls/repository-api.js';
import { RepositoryHandler } from '../pulls/repository-handler.js';

/** A repository, named as GitHub spells it now. */
export interface HostedRepository {
  owner: string;
  repo: string;
  isPrivate: boolean;
  defaultBranch: string;
  /**
   * Whether the user's role allows a push; a token can be narrower than the role. Undefined where
   * GitHub does not say, as for an App.
   */
  canPush: boolean | undefined;
}

interface RepositoryReply {
  name: string;
  owner: { login: string };
  private: boolean;
  default_branch: string;
  archived: boolean;
  permissions?: { pull: boolean; push: boolean };
}

export const RepositoryInputSchema = z.strictObject({ repo: RepositorySchema });
export const ListRepositoriesInputSchema = z.strictObject({});

async function isInstallation(github: GitHub): Promise<boolean> {
  return (await github.token())?.startsWith('ghs_') ?? false;
}

function toHostedRepository(data: RepositoryReply, asInstallation: boolean): HostedRepository {
  // Permissions that deny the read that has just succeeded say nothing about a push.
  const role = !asInstallation && data.permissions?.pull ? data.permissions : undefined;
  return {
    owner: data.owner.login,
    repo: data.name,
    isPrivate: data.private,
    defaultBranch: data.default_branch,
    canPush: data.archived ? false : role?.push,
  };
}

/** One repository, under its present name or an earlier one. */
export class GetRepositoryHandler extends RepositoryHandler<
  typeof RepositoryInputSchema,
  HostedRepository
> {
  protected readonly schema = RepositoryInputSchema;

  protected async runIn(api: RepositoryApi): Promise<HostedRepository> {
    const { data } = await api.octokit.repos.get(api.scope);
    return toHostedRepository(data, await isInstallation(api.github));
  }
}

export class ListBranchesHandler extends RepositoryHandler<
  typeof RepositoryInputSchema,
  { branches: string[] }
> {
  protected readonly schema = RepositoryInputSchema;

  protected async runIn({ octokit, scope }: RepositoryApi): Promise<{ branches: string[] }> {
    const branches = await readAllPages((paging) =>
      octokit.repos.listBranches({ ...scope, ...paging }),
    );
    return { branches: branches.map(({ name }) => name) };
  }
}

/** The repositories of the user, or of the App's installation. */
export class ListRepositoriesHandler extends Handler<
  typeof ListRepositoriesInputSchema,
  { repositories: HostedRepository[] }
> {
  protected readonly schema = ListRepositoriesInputSchema;

  constructor(private readonly github: GitHub) {
    super();
  }

  protected async run(
    _input: object,
    { signal }: ExecuteOptions,
  ): Promise<{ repositories: HostedRepository[] }> {
    const { repos, apps } = await this.github.octokit();
    const request = { signal };
    if (!(await isInstallation(this.github))) {
      try {
        const all = await readAllPages((paging) =>
          repos.listForAuthenticatedUser({ ...paging, request }),
        );
        return { repositories: all.map((data) => toHostedRepository(data, false)) };
      } catch (error) {
        // An installation's token may lack the usual prefix.
        if (!isRefusedAsApp(error)) throw error;
      }
    }
    const all = await readAllPages(async (paging) => {
      const reply = await apps.listReposAccessibleToInstallation({ ...paging, request });
      return { data: reply.data.repositories, headers: reply.headers };
    });
    return { repositories: all.map((data) => toHostedRepository(data, true)) };
  }
}
