import { ok, unwrap } from '@jules-kit/core';
import type { TaskDefaults } from '@jules-kit/dispatch';
import {
  GetOutputsHandler,
  requirePatch,
  SessionInputSchema,
  summarizePatch,
} from '@jules-kit/jules-client/internal';
import { type GatedScanHandler, type LandHandler, LandInputSchema } from '@jules-kit/land/internal';
import { type ScanHandler, ScanInputSchema } from '@jules-kit/merge-conflict/internal';
import * as z from 'zod';
import { type Connect, defineTool, type Tool } from '../server/tool.js';
import type { DispatchServices } from './dispatch.js';
import { sessionNamed, sessionsNamed } from './names.js';
import type { UserRules } from './user-rules.js';

// A report goes out of date, and landing again repeats no test, merge or message.
const REPORT_KEPT_MS = 10 * 60_000;

export interface LandHandlers {
  connect: Connect<DispatchServices>;
  scan: Connect<GatedScanHandler | ScanHandler>;
  land: Connect<LandHandler>;
  /** Its `source` is the repository of a call that names none. */
  defaults?: Connect<TaskDefaults>;
  rules?: UserRules | undefined;
}

const { shape } = LandInputSchema;
const repo = shape.repo
  .optional()
  .describe("Repository: owner/repo; default: the user's default source");
const ONLY_IF_ALLOWED = "The server's flags decide this";

const LandToolSchema = LandInputSchema.omit({ testWithCi: true }).extend({
  repo,
  sessions: ScanInputSchema.shape.sessions.describe(
    'Land the PRs of these session, batch or run ids',
  ),
  test: shape.test.describe(
    'Test command, only where there is none. A passing check is still needed',
  ),
  setup: shape.setup.describe('Command that prepares the checkout for it'),
  untested: shape.untested.describe(ONLY_IF_ALLOWED),
  allowUndo: shape.allowUndo.describe(ONLY_IF_ALLOWED),
  waitForChecks: z.boolean().default(false).describe('Wait up to an hour for pending checks'),
});

export type LandToolInput = z.output<typeof LandToolSchema>;

export function landTools(handlers: LandHandlers): Tool[] {
  return [
    defineTool({
      name: 'jules_scan_conflicts',
      description:
        'Find which changes clash with the base or each other, are duplicates or empty, or undo base commits, what the gate holds, and get a merge order. Default: the open Jules PRs of repo.',
      effect: 'reads',
      paged: true,
      outlivesCall: true,
      input: ScanInputSchema.extend({
        repo,
        sessions: ScanInputSchema.shape.sessions.describe('Session, batch or run ids to scan'),
      }),
      output: { status: 'string', changes: ['object'], pairs: ['object'], order: ['object'] },
      run: async (args, { signal }) => {
        const { sessionIds: sessions } = await sessionsNamed(handlers.connect, args.sessions);
        const { defaultRepository } = await import('./landing.js');
        const isLocal = args.branches.length > 0;
        const repo = args.repo ?? (isLocal ? undefined : await defaultRepository(handlers));
        return (await handlers.scan()).execute({ ...args, repo, sessions }, { signal });
      },
    }),
    defineTool({
      name: 'jules_get_diff',
      description: "Read a session's changed files and its patch. A long patch comes in pages.",
      effect: 'reads',
      paged: true,
      input: SessionInputSchema,
      output: { files: [{ path: 'string' }], unidiffPatch: 'string' },
      run: async (given, { signal }) => {
        const args = { sessionId: await sessionNamed(handlers.connect, given.sessionId) };
        const { client } = await handlers.connect();
        const outputs = await new GetOutputsHandler(client).execute(args, {
          signal,
        });
        const patch = requirePatch(unwrap(outputs));
        return ok({ ...args, files: summarizePatch(patch.unidiffPatch), ...patch });
      },
    }),
    defineTool({
      name: 'jules_land',
      description:
        'Plan, test together and, only with merge: true, merge PRs and send failures back. Tell the user of a hold whose policy is person: no argument lifts it. After finished: false or a timeout, the work goes on: call again with the same arguments.',
      effect: 'overwrites',
      paged: true,
      outlivesCall: true,
      input: LandToolSchema,
      output: {
        finished: 'boolean',
        status: 'string',
        pulls: [
          { number: 'number', state: 'string', hold: { reason: 'string', policy: 'string' } },
        ],
      },
      keptMs: REPORT_KEPT_MS,
      unfinished: (activity) => ({ finished: false, activity }),
      run: async (args, call) =>
        ok({
          finished: true,
          ...(await (await import('./landing.js')).land(handlers, args, call)),
        }),
    }),
  ];
}
