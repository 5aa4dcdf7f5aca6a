import { type CommitInfo, mergeBase, readChanges, readCommits } from '../../git/inspect.js';
import { json } from '../../http/exchange.js';
import { commitOf, paged, type RepositoryCall, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { Resources } from '../resources.js';

const MAX_FILES = 300;
const MAX_UNPAGED_COMMITS = 250;

async function readCommit(call: RepositoryCall, ref: string, status?: number): Promise<CommitInfo> {
  const [commit] = await readCommits(call.repository, ['-1', await commitOf(call, ref, status)]);
  return commit ?? refuse(404);
}

function relation(ahead: number, behind: number): string {
  if (ahead > 0) return behind > 0 ? 'diverged' : 'ahead';
  return behind > 0 ? 'behind' : 'identical';
}

export function commitRoutes(resources: Resources): Routes {
  return {
    'GET /git/commits/:sha': async (call) =>
      json(
        200,
        resources.gitCommit(call.repository, await readCommit(call, call.param('sha'), 404)),
      ),
    'GET /commits/*ref': async (call) => {
      const { repository } = call;
      const commit = await readCommit(call, call.param('ref'));
      const changes = await readChanges(repository, commit.parents[0], commit.sha);
      const files = resources.files(repository, commit.sha, changes.slice(0, MAX_FILES));
      return json(200, { ...resources.commit(repository, commit), files });
    },
    'GET /compare/*range': async (call) => {
      const { repository, query } = call;
      const [baseRef = '', headRef = refuse(404)] = call.param('range').split('...');
      const [base, head] = await Promise.all([
        readCommit(call, baseRef, 404),
        commitOf(call, headRef, 404),
      ]);
      const common =
        (await mergeBase(repository, base.sha, head)) ??
        refuse(404, `No common ancestor between ${baseRef} and ${headRef}.`);
      const [ancestor, commits, behind, changes] = await Promise.all([
        readCommit(call, common),
        readCommits(repository, [`${base.sha}..${head}`]),
        repository.git(['rev-list', '--count', `${head}..${base.sha}`]).then(Number),
        readChanges(repository, common, head),
      ]);
      const html = `${repository.htmlUrl}/compare/${base.sha}...${head}`;
      const firstPage = Number(query.page ?? 1) <= 1;
      const render = (page: CommitInfo[]): object => ({
        url: call.url,
        html_url: html,
        permalink_url: html,
        diff_url: `${html}.diff`,
        patch_url: `${html}.patch`,
        base_commit: resources.commit(repository, base),
        merge_base_commit: resources.commit(repository, ancestor),
        status: relation(commits.length, behind),
        ahead_by: commits.length,
        behind_by: behind,
        total_commits: commits.length,
        commits: page.map((commit) => resources.commit(repository, commit)),
        files: firstPage
          ? resources.files(repository, head, changes.slice(0, MAX_FILES))
          : undefined,
      });
      if (query.page || query.per_page) return paged(call, commits, render);
      return json(200, render(commits.slice(-MAX_UNPAGED_COMMITS)));
    },
  };
}
