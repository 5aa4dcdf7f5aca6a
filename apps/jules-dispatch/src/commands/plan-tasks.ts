import { existsSync } from 'node:fs';
import { invalid, shellQuote, unwrap, writeFileSafely } from '@jules-kit/core/internal';
import { formatTasks, PlanTasksInputSchema } from '@jules-kit/dispatch/internal';
import { commandText, defineCommand } from '@jules-kit/terminal';
import * as z from 'zod';
import { PlanFlagsSchema, plannerInputOf } from '../planner-input.js';
import { connectPlanner } from '../services.js';
import { describePlan } from '../views/planned.js';

export default defineCommand({
  args: PlanFlagsSchema.extend({
    independent: PlanTasksInputSchema.shape.independent,
    output: z.string().min(1).optional().describe('Save the tasks to this file'),
    force: z.boolean().default(false).describe('Replace the output file if it exists'),
  }),
  positionals: ['description'],
  short: { max: 'n', source: 's', branch: 'b', output: 'o' },
  examples: ['jules-dispatch plan-tasks "Add tests for every route" -o tasks/routes.yaml'],
  async run(args, context) {
    const { out, signal } = context;
    const { output, force, independent } = args;
    if (output && !force && existsSync(output)) {
      throw invalid(`${output} exists already.`, 'Choose another name, or add --force.');
    }
    const input = await plannerInputOf(args, context);
    const planner = await connectPlanner(context);
    if (!context.json) out.note('Planning…');
    const plan = unwrap(await planner.execute({ ...input, independent }, { signal }));
    if (context.json) out.json(plan);
    else out.line(describePlan(plan, out.width));
    if (!output) return;
    const isJson = /\.json$/i.test(output);
    const { tasks } = plan;
    await writeFileSafely(
      output,
      isJson ? `${JSON.stringify(tasks, undefined, 2)}\n` : await formatTasks(tasks),
    );
    const command = tasks.some(({ dependsOn }) => dependsOn) ? 'run' : 'batch';
    if (!context.json)
      out.note(
        `Saved. Send them with: ${commandText(context, `${command} ${shellQuote(output)}`)}`,
      );
  },
});
