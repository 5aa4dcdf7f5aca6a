import { optionsFor } from '@jules-kit/core';
import {
  DEFAULT_TOOLSETS,
  dispatchServer,
  ToolsetSchema,
  UserRulesSchema,
} from '@jules-kit/mcp/internal';
import { defineCommand, startRunWorker, TestRunnerSchema } from '@jules-kit/terminal';
import { serve } from '@jules-kit/terminal/mcp';
import * as z from 'zod';
import { hasPlanner } from '../planner-settings.js';

const ToolsetsSchema = z
  .string()
  .default(DEFAULT_TOOLSETS.join(','))
  .transform((list) => list.split(',').map((name) => name.trim()))
  .pipe(z.array(ToolsetSchema))
  .describe(
    'Comma-separated: core, legacy (the seven older names), land (scan, diff and land), run (tasks to merged code)',
  );

/** Makes a service once. A failure is not kept, so the next call tries again. */
function shared<Service>(make: () => Promise<Service>): () => Promise<Service> {
  let made: Promise<Service> | undefined;
  return () =>
    (made ??= make().catch((error: unknown) => {
      made = undefined;
      throw error;
    }));
}

// Listing the tools needs none of it.
const services = (): Promise<typeof import('../services.js')> => import('../services.js');

const { intervalMs, ...ruleFlags } = UserRulesSchema.shape;

export default defineCommand({
  args: TestRunnerSchema.extend({ toolsets: ToolsetsSchema, ...ruleFlags, interval: intervalMs }),
  details:
    'It starts without a key. The other flags apply to the land and run toolsets, and a tool call cannot widen them.',
  examples: ['jules-dispatch mcp', 'jules-dispatch mcp --toolsets core,run'],
  async run(args, context) {
    const runner = optionsFor(TestRunnerSchema, args);
    const land = shared(async () =>
      (await import('../connect-land.js')).connectLandHandler(context, runner),
    );
    // A settings file that cannot be read is reported by each call, where the host shows it.
    const plans = await hasPlanner(context).catch(() => false);
    const server = await dispatchServer({
      version: context.app.version,
      toolsets: args.toolsets,
      connect: shared(async () => (await services()).connect(context)),
      planner: plans ? async () => (await services()).connectPlanner(context) : undefined,
      rules: optionsFor(UserRulesSchema, { ...args, intervalMs: args.interval }),
      landing: {
        scan: async () => (await import('@jules-kit/terminal/scan')).connectScan(context),
        land,
        defaults: async () => (await services()).taskDefaults(context),
      },
      runs: {
        start: ({ extra, ...call }, signal) =>
          startRunWorker(
            context,
            { ...call, extra: { ...extra, flags: runner, folder: process.cwd() } },
            signal,
          ),
        testSettings: runner,
      },
    });
    return serve(server, context);
  },
});
