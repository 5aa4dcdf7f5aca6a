import { plural, unwrap } from '@jules-kit/core';
import {
  ArchiveSessionsHandler,
  type MergedFilter,
  PlanPruneHandler,
  PruneInputSchema,
  type PrunePlan,
} from '@jules-kit/jules-client';
import { sessionsWithMergedPulls } from '@jules-kit/pr';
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

async function mergedFilter(context: Context): Promise<MergedFilter> {
  const github = await connectGitHub(context);
  return (sessions, signal) => sessionsWithMergedPulls(github, sessions, signal);
}

async function showPlan({ archive, kept }: PrunePlan, { out }: Context): Promise<void> {
  for (const { sessionId, reason } of kept) out.note(`Keeping ${sessionId}: ${reason}.`);
  out.line(
    archive.length > 0
      ? `${plural(archive.length, 'session')} to archive:\n`
      : 'No session to archive.',
  );
  const rows = archive.map(({ state, sessionId, createTime, title }) => [
    stateText(state),
    sessionId,
    ageText(createTime),
    titleText(title),
  ]);
  await writeRows(out, rows, { indent: '  ', flexible: [3] });
}

export default defineCommand({
  args: PruneInputSchema.extend({
    repo: RepoFlagSchema.describe('Only sessions of this repository; . is this checkout'),
    dryRun: z.boolean().default(false).describe('Only show the plan'),
    yes: YesSchema,
  }),
  short: { repo: 'R', yes: 'y' },
  details:
    'A session must meet every condition given. Nothing is deleted: "sessions unarchive" undoes it.',
  examples: [
    'jules sessions prune --merged',
    'jules sessions prune --state FAILED --older-than 7d --dry-run',
    'jules sessions prune --older-than 30d --yes --json',
  ],
  async run({ dryRun, yes, ...query }, context) {
    const { out, json, signal } = context;
    const client = await connectJules(context);
    const planner = new PlanPruneHandler(
      client,
      query.merged ? await mergedFilter(context) : undefined,
    );
    const plan = unwrap(
      await planner.execute({ ...query, repo: await resolveRepo(query.repo, context) }, { signal }),
    );
    const count = plural(plan.archive.length, 'session');
    const hasWork = !dryRun && plan.archive.length > 0;
    if (!json) await showPlan(plan, context);
    if (!hasWork || !(yes || context.interactive)) {
      if (json) out.json({ dryRun, plan, archived: [], failed: [] });
      if (hasWork) throw confirmationRequired('Nothing was archived');
      return EXIT.done;
    }
    if (!yes) await requireConsent(context, `Archive ${count}?`);

    const sessionIds = plan.archive.map(({ sessionId }) => sessionId);
    const { archived, failed } = unwrap(
      await new ArchiveSessionsHandler(client).execute({ sessionIds }, { signal }),
    );
    if (json) out.json({ dryRun, plan, archived, failed });
    else {
      if (!signal.aborted)
        for (const { sessionId, error } of failed) out.warn(`${sessionId}: ${error.message}`);
      out.line(`\nArchived ${failed.length > 0 ? `${archived.length} of ` : ''}${count}.`);
    }
    signal.throwIfAborted();
    if (failed.length === 0) return EXIT.done;
    return archived.length > 0 ? EXIT.partial : EXIT.failed;
  },
});
