import { optionsFor } from '@jules-kit/core';
import { IssueRunInputSchema } from '@jules-kit/land/internal';
import { type Context, RunFlagsSchema } from '@jules-kit/terminal';
import { dispatchOptionsOf, type SendFlags } from '../flags.js';
import { taskDefaults } from '../services.js';
import { executeRun } from './execute.js';
import type { IssueChoice } from './issues.js';
import { previewRun } from './preview.js';

/** A batch of issues is a run that stops before landing, so that each issue keeps its one session. */
export async function batchIssues(
  choice: IssueChoice,
  flags: SendFlags,
  context: Context,
): Promise<number | void> {
  const input = {
    ...optionsFor(IssueRunInputSchema, dispatchOptionsOf(flags)),
    ...choice,
    timeoutMs: flags.timeout,
    // A batch waits for its sessions, and not for people.
    wait: false,
    until: flags.wait || choice.watch ? 'finished' : 'started',
  } as const;
  const defaults = await taskDefaults(context);
  const call = { input, flags: RunFlagsSchema.parse({}), defaults, canAsk: false, markdown: false };
  return flags.dryRun ? previewRun(call, context) : executeRun(call, context);
}
