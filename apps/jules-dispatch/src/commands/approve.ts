import { approveWaitingPlans, isBatchName } from '@jules-kit/dispatch/internal';
import { ApprovePlanHandler } from '@jules-kit/jules-client';
import { connectJules, defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { SessionsOrRunsSchema } from '../flags.js';
import { ledgerOf } from '../services.js';
import { actOnEach, printOutcomes } from '../session-action.js';

export default defineCommand({
  args: z.object({ sessions: SessionsOrRunsSchema }),
  positionals: ['sessions'],
  details:
    'Of a run or a batch, it approves every plan that waits. It approves no pull request, and fails where no plan waits.',
  examples: ['jules-dispatch approve 7439826373470093109', 'jules-dispatch approve last'],
  async run({ sessions: names }, context) {
    const client = await connectJules(context);
    const runs = names.filter(isBatchName);
    const ofRuns =
      runs.length > 0
        ? await approveWaitingPlans(client, await ledgerOf(context, client), runs, context)
        : [];
    const named = [...new Set(names)].filter(
      (name) => !isBatchName(name) && !ofRuns.some(({ sessionId }) => sessionId === name),
    );
    const outcomes = [
      ...(await actOnEach(new ApprovePlanHandler(client), named, context)),
      ...ofRuns,
    ];
    const say = (id: string): string => `Approved the plan of session ${id}.`;
    return printOutcomes(context, outcomes, {
      isSingle: names.length === 1 && runs.length === 0,
      say,
    });
  },
});
