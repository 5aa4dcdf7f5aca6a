import { invalid, repositoryName } from '@jules-kit/core/internal';
import { Workspace } from '@jules-kit/git';
import type { Context } from '@jules-kit/terminal';

/** The repository that was named, else the one that the current checkout was cloned from. */
export async function chooseRepository(
  named: string | undefined,
  context: Context,
): Promise<string> {
  if (named) return named;
  const remote = await (await Workspace.find(context.projectDir, context.signal))?.remote();
  if (remote) return repositoryName(remote.repository);
  throw invalid(
    'No repository is named, and this folder is not a checkout of one on GitHub.',
    'Give --repo owner/repo.',
  );
}
