import { digest, type ExecuteOptions, Handler, optionsFor, unwrap } from '@jules-kit/core/internal';
import type { JulesClient } from '@jules-kit/jules-client';
import type * as z from 'zod';
import { type DispatchData, DispatchHandler } from '../batch/dispatch.js';
import { batchRequestFor, batchTasksOf } from '../batch/prepare.js';
import type { DispatchEvent } from '../batch/results.js';
import { DispatchInputSchema } from '../batch/schema.js';
import { isOpen } from '../ledger/batches.js';
import type { Ledger } from '../ledger/ledger.js';
import type { RulesReader } from '../start/prompt-rules.js';
import type { TaskDefaults } from '../tasks/identity.js';
import {
  type Planned,
  PlannedSchema,
  type PlanTasksHandler,
  PlanTasksInputSchema,
} from './plan-tasks.js';

/** A batch starts every task at once, so its plan is always of independent tasks. */
export const AutoPlanSchema = PlanTasksInputSchema.omit({ independent: true });

export const AutoInputSchema = AutoPlanSchema.extend(
  DispatchInputSchema.omit({ tasks: true, source: true, branch: true }).shape,
);

export type AutoData = DispatchData & { plan: Planned };

export type AutoEvent = DispatchEvent | { type: 'plan'; plan: Planned; resumed: boolean };

export interface AutoOptions {
  defaults?: TaskDefaults | undefined;
  rules?: RulesReader | undefined;
  /** The `taskFile` of the results. Default `<auto>`. */
  name?: string | undefined;
  /** Awaited before anything is sent. Throw to stop. */
  beforeDispatch?: ((plan: Planned) => Promise<void>) | undefined;
}

/**
 * Plans, then dispatches. A model words its tasks differently each time, so the plan is kept in
 * the ledger, and the same request resumes it for as long as its tasks would be reused.
 */
export class AutoHandler extends Handler<typeof AutoInputSchema, AutoData, AutoEvent> {
  protected readonly schema = AutoInputSchema;

  constructor(
    private readonly planner: PlanTasksHandler,
    private readonly client: JulesClient,
    private readonly ledger: Ledger,
    private readonly options: AutoOptions = {},
  ) {
    super();
  }

  protected async run(
    input: z.output<typeof AutoInputSchema>,
    { signal, onEvent }: ExecuteOptions<AutoEvent>,
  ): Promise<AutoData> {
    const { client, ledger } = this;
    const { defaults = {}, name = '<auto>', beforeDispatch } = this.options;
    const startedAt = client.clock.now();
    const plans = ledger.journal('plans', PlannedSchema);
    const request = AutoPlanSchema.parse(input);
    const key = digest(request, defaults);
    const earlier = plans.get(key);
    const resumed = earlier !== undefined && (await this.#isUnderWay(earlier, input.again, signal));
    const proposed = resumed
      ? earlier
      : unwrap(await this.planner.execute({ ...request, independent: true }, { signal }));
    onEvent?.({ type: 'plan', plan: proposed, resumed });
    await beforeDispatch?.(proposed);

    // Of two equal requests at once, both go on with the plan that was recorded first.
    plans.update(() =>
      digest(plans.get(key)) === digest(earlier) ? { [key]: proposed } : undefined,
    );
    await plans.flush();
    const plan = plans.get(key) ?? proposed;
    if (digest(plan.tasks) !== digest(proposed.tasks)) await beforeDispatch?.(plan);

    const tasks = plan.tasks.map((task) => ({ ...task, taskFile: name }));
    const budgetMs = input.budgetMs && Math.max(1, startedAt + input.budgetMs - client.clock.now());
    const dispatcher = new DispatchHandler(client, ledger, defaults, this.options.rules);
    const data = await dispatcher.execute(
      { ...optionsFor(DispatchInputSchema, input), tasks, budgetMs },
      { signal, onEvent },
    );
    return { plan, ...unwrap(data) };
  }

  async #isUnderWay({ tasks }: Planned, again: boolean, signal?: AbortSignal): Promise<boolean> {
    const { client, ledger } = this;
    const batchTasks = batchTasksOf({ tasks, again }, this.options.defaults ?? {});
    const request = await batchRequestFor({ client, ledger }, batchTasks, { again }, signal);
    const unfinished = ledger.batches.all().filter(isOpen);
    const pending = new Set(unfinished.flatMap((batch) => batch.tasks.map(([, key]) => key)));
    const isReused = (key: string): boolean => pending.has(key) || request.hasSession(key);
    return ledger.batches.preview(request).tasks.some(([, key]) => isReused(key));
  }
}
