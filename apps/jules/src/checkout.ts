import { invalid, RepositorySchema } from '@jules-kit/core/internal';
import type { Workspace, WorkspaceRemote } from '@jules-kit/git';
import type { Context } from '@jules-kit/terminal';
import * as z from 'zod';

export const THIS_CHECKOUT = '.';

export const RepoFlagSchema = z
  .string()
  .refine((text) => text === THIS_CHECKOUT || RepositorySchema.safeParse(text).success, {
    error: 'Expected owner/repo, a source name, a GitHub URL, or . for this checkout',
  })
  .optional();

export interface Checkout {
  workspace: Workspace;
  remote: WorkspaceRemote;
  /** `owner/repo`. */
  repo: string;
}

export async function openCheckout({ projectDir, signal }: Context): Promise<Checkout> {
  const { Workspace } = await import('./git.js');
  const workspace = await Workspace.find(projectDir, signal);
  const remote = await workspace?.remote();
  if (!workspace || !remote) {
    throw invalid(
      `--repo . needs ${workspace ? 'a remote on GitHub, and this checkout has none' : 'git and a checkout, and this folder is not in one'}.`,
      'Give --repo owner/repo.',
    );
  }
  return { workspace, remote, repo: `${remote.repository.owner}/${remote.repository.repo}` };
}

/** The value of `--repo`, with `.` replaced by this checkout's repository. */
export async function resolveRepo(
  repo: string | undefined,
  context: Context,
): Promise<string | undefined> {
  return repo === THIS_CHECKOUT ? (await openCheckout(context)).repo : repo;
}
