import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  attempt,
  fail,
  KitError,
  ok,
  type Result,
  unwrap,
  validate,
  withLock,
} from '@jules-kit/core';
import {
  DispatchHandler,
  type DispatchInput,
  Ledger,
  RecordedRun,
  runSummary,
} from '@jules-kit/dispatch/internal';
import {
  IssueRunHandler,
  type IssueRunInputSchema,
  type RunEvent,
  RunHandler,
  type RunInputSchema,
} from '@jules-kit/land/internal';
import type * as z from 'zod';
import type { ServiceContext } from '../context.js';
import { connectJules } from '../jules.js';
import { connectRun } from '../landing.js';
import { connectRules } from '../rules.js';
import { SavedExtraSchema } from './flags.js';
import { notifyOfEnd, peopleFor } from './notify.js';
import type { RunJob, StartedRun } from './start-worker.js';

/** The process that started the worker. It is told one thing, and may be gone by then. */
class Starter {
  readonly warnings: string[] = [];
  #told?: Promise<unknown>;

  get isTold(): boolean {
    return this.#told !== undefined;
  }

  tell(result: Result<StartedRun>): Promise<unknown> {
    return (this.#told ??= new Promise((sent) => process.send?.(result, sent)));
  }
}

type Work = (
  context: ServiceContext,
  job: RunJob,
  starter: Starter,
  signal: AbortSignal,
) => Promise<string>;

const sendBatch: Work = async (context, { input, defaults }, starter, signal) => {
  const jules = await connectJules(context);
  const ledger = await Ledger.open(context.folders.state, jules, { signal });
  const handler = new DispatchHandler(jules, ledger, defaults, await connectRules(context));
  let runId = '';
  const sent = await handler.execute(input as DispatchInput, {
    signal,
    onEvent: (event) => {
      if (event.type !== 'batch') return;
      runId = event.batchId;
      void starter.tell(ok({ runId, started: true, warnings: [] }));
    },
  });
  unwrap(sent);
  return `${runId} has ended.`;
};

const runTasks: Work = async (context, job, starter, outer) => {
  const { out, env, folders } = context;
  const { input, defaults, retry } = job;
  const extra = validate(SavedExtraSchema, job.extra);
  const { flags, folder } = extra;
  const { warnings } = starter;
  const stop = new AbortController();
  const signal = AbortSignal.any([outer, stop.signal]);
  // Its --notify and --mount may be relative.
  if (existsSync(folder)) process.chdir(folder);

  const onEvent = (event: RunEvent): void => {
    if (event.type === 'warning' && starter.isTold) out.warn(event.message);
    else if (event.type === 'warning') warnings.push(event.message);
    if (event.type !== 'tasks' || !event.waitingFor || starter.isTold) return;
    // A run that has no id yet could be neither seen nor cancelled, so it waits out no outage.
    void starter.tell(fail('NOT_STARTED', `This call started nothing. ${event.waitingFor}`, true));
    stop.abort();
  };

  const { services, options } = await connectRun(context, flags);
  let started = false;
  const opening = async (runId: string, open: () => Promise<void>): Promise<void> => {
    const ledger = await Ledger.open(folders.state, services.jules, { signal });
    started = await withLock(join(ledger.runsFolder, runId, 'opening'), async () => {
      if (new RecordedRun(ledger, runId).isRunning) return false;
      await open();
      return true;
    });
    await starter.tell(ok({ runId, started, warnings }));
    if (!started) throw new KitError('ALREADY_RUNNING', `A process is at work on ${runId}.`);
  };
  const parts = [
    services,
    { ...options, defaults, retry, opening, extra, people: peopleFor(flags.notify, context) },
  ] as const;
  const call = { signal, onEvent };
  const result = await ('issues' in input
    ? new IssueRunHandler(...parts).execute(input as z.input<typeof IssueRunInputSchema>, call)
    : new RunHandler(...parts).execute(input as z.input<typeof RunInputSchema>, call));
  if (started && !signal.aborted) await notifyOfEnd(flags.notify, result, { out, env, signal });
  const report = unwrap(result);
  return `${report.runId}: ${runSummary(report)}`;
};

/** The life of the process that `startRunWorker` starts. Resolves to a line for its log. */
export async function workOnRun(context: ServiceContext, signal: AbortSignal): Promise<string> {
  const [job] = (await once(process, 'message')) as [RunJob];
  const starter = new Starter();
  const work = job.kind === 'batch' ? sendBatch : runTasks;
  const result = await attempt(() => work(context, job, starter, signal));
  if (!result.success) await starter.tell(result);
  return `${new Date().toISOString()} ${result.success ? result.data : result.error.message}`;
}
