import pLimit from 'p-limit';
import * as z from 'zod';
import { type FileChange, mergeBase, readChanges } from '../../git/inspect.js';
import { USER } from '../../git/repository.js';
import { json } from '../../http/exchange.js';
import type { Context } from '../../settings.js';
import { bodyOf, paged, type RepositoryCall, type Routes } from '../call.js';
import { refuse } from '../errors.js';
import type { Merges } from '../merges.js';
import type { Pull, Pulls } from '../pulls.js';
import type { Resources } from '../resources.js';
import { ownBranch, requestedPull } from './new-pull.js';

const MAX_FILES = 3000;

const text = z.string().max(65_536);
const pullChanges = z.object({
  title: z.string().optional(),
  body: text.optional(),
  base: z.string().optional(),
  state: z.enum(['open', 'closed']).optional(),
});

interface Analysis {
  clean: boolean;
  commits: number;
  changes: FileChange[];
}

export function pullOf(pulls: Pulls, call: RepositoryCall): Pull {
  return pulls.find(call.repository, Number(call.param('number'))) ?? refuse(404);
}

function select(all: Pull[], { query }: RepositoryCall): Pull[] {
  const { state = 'open', base, head, sort = 'created' } = query;
  const { direction = sort === 'created' ? 'desc' : 'asc' } = query;
  const key = sort === 'updated' ? 'updatedAt' : 'createdAt';
  const pulls = all
    .filter((pull) => state === 'all' || (state === 'open') === (pull.state === 'open'))
    .filter((pull) => !base || pull.baseRef === base)
    // GitHub ignores a head that does not name its owner.
    .filter((pull) => !head?.includes(':') || ownBranch(pull.headRepository, head) === pull.headRef)
    .sort((a, b) => a[key] - b[key]);
  return direction === 'asc' ? pulls : pulls.reverse();
}

export function pullRoutes(
  context: Context,
  resources: Resources,
  pulls: Pulls,
  merges: Merges,
): Routes {
  const known = new WeakMap<Pull, { key: string; reads: number; analysis: Promise<Analysis> }>();
  const serially = pLimit(1);

  async function analyse(pull: Pull): Promise<Analysis> {
    const { repository, baseSha, headSha } = pull;
    if (!repository.hasGit) return { clean: true, commits: 1, changes: [] };
    const [clean, commits, changes] = await Promise.all([
      merges.mergesCleanly(pull),
      repository.git(['rev-list', '--count', `${baseSha}..${headSha}`]).then(Number),
      mergeBase(repository, baseSha, headSha).then((from) =>
        readChanges(repository, from, headSha),
      ),
    ]);
    return { clean, commits, changes };
  }

  function cachedAnalysis(pull: Pull): { reads: number; analysis: Promise<Analysis> } {
    const key = pull.baseSha + pull.headSha;
    let entry = known.get(pull);
    if (entry?.key !== key) known.set(pull, (entry = { key, reads: 0, analysis: analyse(pull) }));
    return entry;
  }

  async function detail(pull: Pull): Promise<object> {
    const cached = cachedAnalysis(pull);
    const computed = cached.reads++ >= context.settings.mergeableNullReads && pull.state === 'open';
    const { clean, commits, changes } = await cached.analysis;
    return {
      ...resources.pull(pull),
      merged: pull.state === 'merged',
      merged_by: pull.state === 'merged' ? resources.user(USER) : null,
      mergeable: computed ? clean : null,
      mergeable_state: computed ? await merges.mergeableState(pull, clean) : 'unknown',
      comments: pull.comments.length,
      review_comments: pull.reviews.flatMap((review) => review.comments).length,
      maintainer_can_modify: false,
      commits,
      additions: changes.reduce((sum, change) => sum + change.additions, 0),
      deletions: changes.reduce((sum, change) => sum + change.deletions, 0),
      changed_files: changes.length,
    };
  }

  return {
    'GET /pulls': (call) =>
      paged(call, select(pulls.of(call.repository), call), (page) =>
        page.map((pull) => resources.pull(pull)),
      ),
    'POST /pulls': async (call) => {
      const { repository } = call;
      const pull = await serially(async () =>
        pulls.open(repository, await requestedPull(call, pulls.of(repository))),
      );
      return json(201, await detail(pull));
    },
    'GET /pulls/:number': async (call) => json(200, await detail(pullOf(pulls, call))),
    'GET /pulls/:number/files': async (call) => {
      const pull = pullOf(pulls, call);
      const { changes } = await cachedAnalysis(pull).analysis;
      return paged(call, changes.slice(0, MAX_FILES), (page) =>
        resources.files(call.repository, pull.headSha, page),
      );
    },
    'PATCH /pulls/:number': async (call) => {
      const pull = pullOf(pulls, call);
      const { title = pull.title, body = pull.body, base, state } = bodyOf(call, pullChanges);
      if (state && pull.state === 'merged') refuse(422);
      if (base && !(await call.repository.branches()).has(base)) refuse(422);
      if (base && base !== pull.baseRef) pull.retargetedAt.push(context.now());
      Object.assign(pull, { title, body, baseRef: base ?? pull.baseRef, updatedAt: context.now() });
      if (state) pulls.setState(pull, state);
      await call.repository.refresh();
      return json(200, await detail(pull));
    },
  };
}
