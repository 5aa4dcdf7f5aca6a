import {
  attempt,
  Deadline,
  type ExecuteOptions,
  type Failure,
  Handler,
  invalid,
  toFailure,
} from '@jules-kit/core/internal';
import { type JulesClient, type SessionRow, SessionWatcher } from '@jules-kit/jules-client';
import { Engine, type EngineTask } from '../engine/engine.js';
import { Outages } from '../engine/outages.js';
import { attemptOf } from '../engine/record.js';
import type { Ledger } from '../ledger/ledger.js';
import { Run } from '../runs/run.js';
import type { RulesReader } from '../start/prompt-rules.js';
import type { TaskDefaults } from '../tasks/identity.js';
import { type BatchTask, batchRequestFor, batchTasksOf, withKeys } from './prepare.js';
import {
  type DispatchEvent,
  type DispatchResult,
  type DispatchSummary,
  resultOf,
  summarize,
} from './results.js';
import { type DispatchInput, DispatchInputSchema } from './schema.js';

export interface DispatchData {
  /** Absent only if the time ran out before the batch was recorded. */
  batchId?: string;
  summary: DispatchSummary;
  /** In input order. */
  results: DispatchResult[];
  /**
   * Why it ended early, and how to go on: `QUOTA_REFUSED`, `RATE_LIMITED`, `MAX_RUNNING`,
   * `BUDGET_SPENT`, `TIMEOUT`, `ABORTED`, or the error of an outage.
   */
  stopped?: Failure;
  /** With `wait`: where each session was left, in input order. */
  sessions?: SessionRow[];
  /** With `wait`, after Jules kept refusing: the account's unfinished sessions. */
  slotHolders?: SessionRow[];
}

const GO_ON = 'Send the same tasks again to go on; none will start twice.';
const ALL_SENT = 'Nothing is left to send, and the sessions go on.';
const OUT_OF_TIME: Failure = { code: 'TIMEOUT', message: 'The time ran out.', recoverable: true };
const INTERRUPTED: Failure = { code: 'ABORTED', message: 'Interrupted.', recoverable: true };

const engineTaskOf = ({ key, id, task }: BatchTask & { key: string }): EngineTask => ({
  key,
  id,
  title: task.title ?? '',
  request: task,
  dependencies: [],
  record: { attempts: [{ key, repairs: [] }], notified: [], phase: { name: 'queued' } },
});

/** It has a session, or was rejected for good. */
const isSettled = ({ record, record: { phase } }: EngineTask): boolean =>
  attemptOf(record).session !== undefined ||
  (phase.name === 'failed' && phase.error?.code !== 'OUTCOME_UNKNOWN');

/**
 * Starts one session for each task, and resumes where the same tasks were sent before.
 * It fails only for bad input, refused credentials or an unusable ledger: see `summary`.
 */
export class DispatchHandler extends Handler<
  typeof DispatchInputSchema,
  DispatchData,
  DispatchEvent
> {
  protected readonly schema = DispatchInputSchema;

  constructor(
    private readonly client: JulesClient,
    private readonly ledger: Ledger,
    private readonly defaults: TaskDefaults = {},
    private readonly rules?: RulesReader,
  ) {
    super();
  }

  protected async run(
    input: DispatchInput,
    { signal, onEvent }: ExecuteOptions<DispatchEvent>,
  ): Promise<DispatchData> {
    const { client, ledger, rules } = this;
    if (input.budget && !input.wait)
      throw invalid('A budget needs a batch that waits.', 'Add --wait.');
    const given = batchTasksOf(input, this.defaults);
    const deadline = client.clock.now() + (input.budgetMs ?? Infinity);
    const time = new Deadline(input.budgetMs, signal);
    let engine: Engine | undefined;
    let stopped: Failure | undefined;
    let slotHolders: SessionRow[] | undefined;
    let isRecorded = false;
    const results = (): DispatchResult[] =>
      given.map((task, index) => resultOf(task, engine?.tasks[index]));
    const sessions = (): SessionRow[] =>
      engine?.tasks.flatMap((task) => engine?.rowOf(task) ?? []) ?? [];
    const record = (): void => {
      if (isRecorded || !engine?.tasks.every(isSettled)) return;
      ledger.batches.finish(engine.run.id);
      isRecorded = true;
    };
    const indexes = new Map<EngineTask, number>();
    const reported = new Map<EngineTask, string>();
    const onChange = (task?: EngineTask): void => {
      if (!task) {
        record();
        const { queued } = summarize(results());
        const { obstacle, outages } = engine ?? {};
        return onEvent?.({
          type: 'poll',
          sessions: sessions(),
          queued,
          obstacle,
          waitingFor: outages?.waitingFor,
        });
      }
      const index = indexes.get(task) ?? 0;
      const result = given[index] && resultOf(given[index], task);
      if (!result || result.status === 'queued' || reported.get(task) === result.status) return;
      reported.set(task, result.status);
      onEvent?.({ type: 'result', result, index, done: reported.size, total: given.length });
    };

    try {
      const request = await batchRequestFor({ client, ledger }, given, input, time.signal);
      const batch = await ledger.batches.open(request);
      onEvent?.({ type: 'batch', batchId: batch.id, total: given.length });
      const run = new Run(ledger, batch.id);
      const tasks = withKeys(given, batch).map(engineTaskOf);
      for (const [index, task] of tasks.entries()) indexes.set(task, index);
      await run.open('session', tasks, input.wait ? { input, defaults: this.defaults } : undefined);
      const until = input.wait ? 'stuck' : 'sent';
      const options = { ...input, goal: 'session', until, deadline, signal: time.signal } as const;
      const outages = new Outages(client.clock, input);
      const withPull = tasks.filter(
        ({ request }) => input.wait && request.autoMode === 'AUTO_CREATE_PR',
      );
      const watcher = new SessionWatcher(client, {
        expectsPullRequest: (id) =>
          withPull.some(({ record }) => attemptOf(record).session?.id === id),
      });
      engine = new Engine(
        { client, ledger, run, rules, outages, watcher, onChange },
        tasks,
        options,
      );
      for (const task of tasks) {
        ledger.once.renew(task.key);
        if (run.records.get(task.key)) engine.apply(task, { type: 'resumed' });
      }
      await engine.proceed();
      const isLeft = input.wait ? engine.sessionsCanMove : summarize(results()).queued > 0;
      const ending = input.wait ? await engine.problems(time.signal) : undefined;
      stopped = isLeft && !engine.hasTime ? OUT_OF_TIME : (ending?.problems[0] ?? engine.obstacle);
      slotHolders = ending?.slotHolders;
    } catch (error) {
      if (!time.signal.aborted) {
        await attempt(() => engine?.run.close([toFailure(error)]));
        throw error;
      }
      stopped = signal?.aborted ? INTERRUPTED : OUT_OF_TIME;
    } finally {
      time.clear();
    }
    // A caller that gave up will not see these results, so its next call has to resume.
    if (!signal?.aborted) record();
    engine?.run.close(stopped ? [stopped] : []);
    const advice = [stopped?.suggestion, isRecorded ? ALL_SENT : GO_ON].join(' ').trim();
    return {
      batchId: engine?.run.id,
      summary: summarize(results()),
      results: results(),
      stopped: stopped && { ...stopped, suggestion: advice },
      sessions: input.wait ? sessions() : undefined,
      slotHolders,
    };
  }
}
