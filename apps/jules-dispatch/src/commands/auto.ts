import { KitError, plural, unwrap } from '@jules-kit/core/internal';
import { AutoHandler, type Planned } from '@jules-kit/dispatch';
import { type Context, confirm, defineCommand, EXIT } from '@jules-kit/terminal';
import * as z from 'zod';
import { dispatchOptionsOf, SendFlagsSchema } from '../flags.js';
import { PlanFlagsSchema, plannerInputOf } from '../planner-input.js';
import { connect, connectPlanner } from '../services.js';
import { exitCodeOf, printBatch, withProgress } from '../views/batch.js';
import { describePlan } from '../views/planned.js';

async function askToDispatch({ tasks }: Planned, context: Context): Promise<void> {
  const target = tasks[0]?.source ?? 'no repository';
  if (await confirm(context, `Start ${plural(tasks.length, 'session')} on ${target}?`)) return;
  throw new KitError('DECLINED', 'Nothing was sent.');
}

export default defineCommand({
  args: PlanFlagsSchema.extend(SendFlagsSchema.shape).extend({
    yes: z.boolean().default(false).describe('Dispatch without asking'),
  }),
  positionals: ['description'],
  short: { max: 'n', source: 's', branch: 'b', yes: 'y' },
  details: 'Run the same command again to go on with the same plan.',
  examples: ['jules-dispatch auto "Add tests for every route" --max 5'],
  async run(args, context) {
    const { out, json, signal } = context;
    if (!args.yes && !args.dryRun && (!context.interactive || args.description === '-')) {
      throw new KitError('CONFIRMATION_REQUIRED', 'There is no terminal to confirm the plan on.', {
        suggestion: 'Add --yes to dispatch it unseen, or --dry-run to only see it.',
      });
    }
    const input = await plannerInputOf(args, context);
    const planner = await connectPlanner(context);
    if (args.dryRun) {
      const plan = unwrap(await planner.execute({ ...input, independent: true }, { signal }));
      if (json) return out.json({ ...plan, dispatched: false });
      return out.line(`${describePlan(plan, out.width)}\n\nDry run: nothing was sent.`);
    }

    const { client, ledger, defaults, rules } = await connect(context);
    const beforeDispatch = async (plan: Planned): Promise<void> => {
      if (!json) out.note(`${describePlan(plan, out.widthOf(out.stderr))}\n`);
      if (!args.yes) await askToDispatch(plan, context);
    };
    const handler = new AutoHandler(planner, client, ledger, { defaults, rules, beforeDispatch });
    if (!json) out.note('Planning…');
    const result = await withProgress(context, (show) =>
      handler.execute(
        { ...dispatchOptionsOf(args), ...input },
        {
          signal,
          onEvent: (event) => {
            if (event.type !== 'plan') show(event);
            else if (event.resumed && !json) out.note('Going on with the earlier plan.');
          },
        },
      ),
    );
    if (!result.success && result.error.code === 'DECLINED') {
      out.note(result.error.message);
      return EXIT.done;
    }
    const data = unwrap(result);
    if (json) out.json(data);
    else await printBatch(context, data);
    return exitCodeOf(data);
  },
});
