import { attempt, invalid, oneLine, unwrap } from '@jules-kit/core/internal';
import {
  checkTarget,
  type LoadedTask,
  NO_SOURCE,
  PreviewHandler,
  sessionTaskOf,
} from '@jules-kit/dispatch/internal';
import type { DispatchServices } from './dispatch.js';

/** Refuses tasks whose sessions would be wasted. A model may never show a warning to its user. */
export async function checkTargets(
  { client, ledger, defaults = {}, rules }: DispatchServices,
  { tasks, again }: { tasks: LoadedTask[]; again?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const repoless = tasks.find(({ source = defaults.source }) => source === undefined);
  if (repoless) {
    throw invalid(
      `The task "${oneLine(repoless.title, 60)}" has no repository, so nothing was started.`,
      `Give it a source (see jules_list_sources), or source "${NO_SOURCE}" if it needs none. The user can set JULES_DEFAULT_SOURCE.`,
    );
  }
  const onBranches = tasks
    .map((task) => sessionTaskOf(task, defaults))
    .filter(({ branch }) => branch);
  for (const source of new Set(onBranches.flatMap((task) => task.source ?? []))) {
    const own = onBranches.filter((task) => task.source === source);
    // Each task reports a failed look-up itself.
    const [found] = await Promise.all([
      // The branch may have been pushed a moment ago.
      attempt(() => client.resolveSource(source, { signal, fresh: true })),
      // The reader keeps its answer, which saves the first start a round trip.
      attempt(() => rules?.({ repo: source, branch: own[0]?.branch }, signal)),
    ]);
    if (!found.success) continue;
    const checks = await Promise.all(own.map((task) => checkTarget(client, task, signal)));
    if (!checks.some(({ problem }) => problem)) continue;
    // A task that already has a session no longer needs its branch.
    const preview = new PreviewHandler(client, ledger, defaults);
    const { results } = unwrap(await preview.execute({ tasks, again }, { signal }));
    const bad = results.find(({ action, problem }) => problem && action === 'create');
    if (!bad) return;
    throw invalid(
      `The task "${oneLine(bad.taskTitle, 60)}" cannot start, so nothing was started. ${bad.problem}`,
      'Push the branch or correct the task, then send the same tasks again.',
    );
  }
}
