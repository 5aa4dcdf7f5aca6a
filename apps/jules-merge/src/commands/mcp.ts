import { mergeServer } from '@jules-kit/mcp';
import { CheckConflictsHandler, InitHandler } from '@jules-kit/merge-conflict';
import { defineCommand } from '@jules-kit/terminal';
import { connectionsOf, optionsOf } from '@jules-kit/services/internal';
import { serve } from '@jules-kit/terminal/mcp';
import * as z from 'zod';

export default defineCommand({
  args: z.object({}),
  details:
    'Its tools are check_conflicts and init_workflow. Credentials are read when a call needs them.',
  examples: ['jules-merge mcp'],
  run: (_args, context) =>
    serve(
      mergeServer({
        version: context.app.version,
        check: async () =>
          new CheckConflictsHandler(connectionsOf(context), await optionsOf(context)),
        init: () => new InitHandler({ cwd: context.projectDir }),
        ledger: async () => (await import('../ledger.js')).openLedger(context),
      }),
      context,
    ),
});
