import { oneLine, plural, unwrap } from '@jules-kit/core/internal';
import {
  ArchiveSessionsHandler,
  type BranchEntry,
  PlanPruneHandler,
  PruneInputSchema,
  type PrunePlan,
} from '@jules-kit/jules-client/internal';
import { PullPruner } from '@jules-kit/pr';
import {
  type Context,
  connectGitHub,
  connectJules,
  defineCommand,
  EXIT,
} from '@jules-kit/terminal';
import * as z from 'zod';
import { confirmationRequired, requireConsent, YesSchema } from '../ask.js';
import { RepoFlagSchema, resolveRepo } from '../checkout.js';
import { titleText } from '../fields.js';
import { writeRows } from '../rows.js';
import { ageText, stateText } from './text.js';

const branchText = ({ repo, branch }: BranchEntry): string => `${repo}:${oneLine(branch)}`;
const branchCount = (count: number): string => plural(count, 'branch', 'branches');

async function showPlan(plan: PrunePlan, { out }: Context): Promise<void> {
  const { archive, kept, deleteBranches, keptBranches } = plan;
  for (const { sessionId, reason } of kept) out.note(`Keeping ${sessionId}: ${reason}.`);
  for (const entry of keptBranches) out.note(`Keeping ${branchText(entry)}: ${entry.reason}.`);
  out.line(
    archive.length > 0
      ? `${plural(archive.length, 'session')} to archive:\n`
      : 'No session to archive.',
  );
  const rows = archive.map(({ state, sessionId, createTime, title, supersededBy }) => [
    stateText(state),
    sessionId,
    ageText(createTime),
    `${supersededBy ? '(superseded) ' : ''}${titleText(title)}`,
  ]);
  await writeRows(out, rows, { indent: '  ', flexible: [3] });
  if (deleteBranches.length === 0) return;
  out.line(`\n${branchCount(deleteBranches.length)} to delete:\n`);
  for (const entry of deleteBranches) out.line(`  ${branchText(entry)}`);
}

export default defineCommand({
  args: PruneInputSchema.extend({
    repo: RepoFlagSchema.describe('Only sessions of this repository; . is this checkout'),
    dryRun: z.boolean().default(false).describe('Only show the plan'),
    yes: YesSchema,
  }),
  short: { repo: 'R', yes: 'y' },
  details:
    'A session must meet every condition given. "sessions unarchive" undoes archiving, and a pull request\'s page on GitHub can restore its branch.',
  examples: [
    'jules sessions prune --merged',
    'jules sessions prune --state FAILED --older-than 7d --dry-run',
    'jules sessions prune --older-than 30d --yes --json',
  ],
  async run({ dryRun, yes, ...query }, context) {
    const { out, json, signal } = context;
    const client = await connectJules(context);
    const pruner = query.merged ? new PullPruner(await connectGitHub(context)) : undefined;
    const planner = new PlanPruneHandler(client, pruner);
    const plan = unwrap(
      await planner.execute({ ...query, repo: await resolveRepo(query.repo, context) }, { signal }),
    );
    const { archive, deleteBranches } = plan;
    const count = plural(archive.length, 'session');
    const branches = deleteBranches.length > 0 && branchCount(deleteBranches.length);
    const hasWork = !dryRun && archive.length + deleteBranches.length > 0;
    const untouched = { deletedBranches: [], failedBranches: [] };
    if (!json) await showPlan(plan, context);
    if (!hasWork || !(yes || context.interactive)) {
      if (json) out.json({ dryRun, plan, archived: [], failed: [], ...untouched });
      if (hasWork)
        throw confirmationRequired(`Nothing was archived${branches ? ' or deleted' : ''}`);
      return EXIT.done;
    }
    const question =
      archive.length > 0
        ? `Archive ${count}${branches ? ` and delete ${branches}` : ''}?`
        : `Delete ${branches}?`;
    if (!yes) await requireConsent(context, question);

    const sessionIds = archive.map(({ sessionId }) => sessionId);
    const { archived, failed } = unwrap(
      await new ArchiveSessionsHandler(client).execute({ sessionIds }, { signal }),
    );
    const { deletedBranches, failedBranches } =
      (await pruner?.deleteBranches(deleteBranches, signal)) ?? untouched;
    if (json) out.json({ dryRun, plan, archived, failed, deletedBranches, failedBranches });
    else {
      if (!signal.aborted) {
        for (const { sessionId, error } of failed) out.warn(`${sessionId}: ${error.message}`);
        for (const entry of failedBranches)
          out.warn(`${branchText(entry)}: ${entry.error.message}`);
      }
      const share = (done: unknown[], left: unknown[]): string =>
        left.length > 0 ? `${done.length} of ` : '';
      out.line('');
      if (archive.length > 0) out.line(`Archived ${share(archived, failed)}${count}.`);
      if (branches) out.line(`Deleted ${share(deletedBranches, failedBranches)}${branches}.`);
    }
    signal.throwIfAborted();
    if (failed.length + failedBranches.length === 0) return EXIT.done;
    return archived.length + deletedBranches.length > 0 ? EXIT.partial : EXIT.failed;
  },
});
