import { KitError, unwrap } from '@jules-kit/core';
import type { RetryInput, TaskDefaults } from '@jules-kit/dispatch';
import {
  IssueRunHandler,
  type IssueRunInputSchema,
  type RunEvent,
  RunHandler,
  type RunInputSchema,
} from '@jules-kit/land/internal';
import {
  type Context,
  EXIT,
  notifyOfEnd,
  peopleFor,
  type RunFlagsSchema,
} from '@jules-kit/terminal';
import { connectRun, terminalReviewer } from '@jules-kit/terminal/landing';
import type * as z from 'zod';
import { printReport, type ReportForm } from '../views/report.js';
import { askAtTerminal } from './ask.js';
import { Screen } from './screen.js';

const EXITS = { complete: EXIT.done, partial: EXIT.partial, timed_out: EXIT.timedOut };

export interface RunCall extends ReportForm {
  input: z.input<typeof RunInputSchema> | z.input<typeof IssueRunInputSchema>;
  flags: z.output<typeof RunFlagsSchema>;
  defaults?: TaskDefaults;
  retry?: RetryInput;
  canAsk: boolean;
}

/** Runs with a live screen, prints the report, and resolves to the exit code. */
export async function executeRun(call: RunCall, context: Context): Promise<number> {
  const { out, json, signal } = context;
  const { input, flags, defaults, retry, canAsk } = call;
  const { notify } = flags;
  const { services, options } = await connectRun(context, flags);
  const live = await out.live();
  const screen = new Screen(out, live);
  const people = peopleFor(notify, context);
  if (canAsk) {
    people.ask = (request, signal) =>
      screen.inTurn(() => askAtTerminal(request, { ...context, signal }));
  }

  const parts = [
    services,
    {
      ...options,
      reviewer: canAsk ? terminalReviewer(context, (ask) => screen.inTurn(ask)) : undefined,
      people,
      defaults,
      retry,
      extra: { flags, folder: process.cwd() },
    },
  ] as const;
  const onEvent = (event: RunEvent): void => {
    if (!json || event.type === 'warning') screen.show(event);
  };
  if ('issues' in input && input.watch && !json) out.note('Watching for issues. Ctrl-C stops.');
  const result = await ('issues' in input
    ? new IssueRunHandler(...parts).execute(input, { signal, onEvent })
    : new RunHandler(...parts).execute(input, { signal, onEvent }));
  live.clear();
  if (!result.success && result.error.code === 'ABORTED') {
    const again = input.again ? 'without --again' : 'again';
    const suggestion = `The sessions go on. Run the same command ${again} to pick them up.`;
    throw KitError.from({ ...result.error, suggestion });
  }
  if (result.success) await printReport(context, result.data, call);
  await notifyOfEnd(notify, result, context);
  const { status, tasks, problems } = unwrap(result);
  const onlyStarts = 'issues' in input && input.until === 'started' && problems.length === 0;
  const areStarted = tasks.every(({ state, sessionId }) => sessionId && state !== 'failed');
  return onlyStarts && areStarted ? EXIT.done : EXITS[status];
}
