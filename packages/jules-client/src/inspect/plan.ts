import { type ExecuteOptions, isKitError } from '@jules-kit/core';
import type { ActivityLog } from '../activities/log.js';
import type { Plan } from '../api/resources.js';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';

export function latestPlan({ latest }: ActivityLog): Plan | null {
  const plan = latest.plan?.planGenerated?.plan;
  return plan ? { ...plan, steps: plan.steps ?? [] } : null;
}

/** A session's latest plan, or null while it has none. */
export class GetPlanHandler extends ClientHandler<
  typeof SessionInputSchema,
  { plan: Plan | null }
> {
  protected readonly schema = SessionInputSchema;

  protected async run(
    { sessionId }: SessionInput,
    { signal }: ExecuteOptions,
  ): Promise<{ plan: Plan | null }> {
    try {
      return { plan: latestPlan(await this.client.logs.read({ id: sessionId }, { signal })) };
    } catch (error) {
      if (isKitError(error, 'NOT_READY')) return { plan: null };
      throw error;
    }
  }
}
