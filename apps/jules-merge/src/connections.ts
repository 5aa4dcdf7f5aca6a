import { invalid, repositoryName } from '@jules-kit/core';
import { Workspace } from '@jules-kit/git';
import type { Connections, HostOptions } from '@jules-kit/merge-conflict';
import { type Context, connectGitHub, connectJules } from '@jules-kit/terminal';

/** Credentials are looked for only when a handler asks. */
export function connectionsOf(context: Context): Connections {
  return {
    octokit: async () => (await connectGitHub(context)).octokit(),
    jules: () => connectJules(context),
  };
}

export async function optionsOf(context: Context): Promise<HostOptions & { cwd: string }> {
  const settings = await context.settings();
  const megabytes = settings.integer('JULES_MERGE_CACHE_MB');
  return {
    cwd: context.projectDir,
    cacheDir: context.folders.cache,
    serverUrl: settings.get('GITHUB_SERVER_URL'),
    maxCacheBytes: megabytes === undefined ? undefined : megabytes * 1024 ** 2,
  };
}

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
