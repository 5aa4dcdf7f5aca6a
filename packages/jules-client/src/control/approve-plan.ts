import { type ExecuteOptions, KitError } from '@jules-kit/core';
import { FIELDS } from '../api/masks.js';
import { sessionUrl } from '../api/session-id.js';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';
import { SessionWatcher } from '../watch/watcher.js';

const REVIVAL_PAUSES_MS = [250, 750, 2000, 5000];

/** Approves a plan. Jules also accepts an approval that does nothing, which this reports. */
export class ApprovePlanHandler extends ClientHandler<typeof SessionInputSchema, SessionInput> {
  protected readonly schema = SessionInputSchema;

  protected async run(
    { sessionId }: SessionInput,
    { signal }: ExecuteOptions,
  ): Promise<SessionInput> {
    const session = await this.client.getSession(sessionId, {
      fields: FIELDS.sessionState,
      signal,
    });
    await this.client.approvePlan(sessionId, { signal });
    if (session.state !== 'COMPLETED') return { sessionId };

    for (const pause of REVIVAL_PAUSES_MS) {
      const [view] = await new SessionWatcher(this.client).poll([sessionId], { signal });
      if (view?.row.status !== 'awaiting_plan') return { sessionId };
      await this.client.clock.sleep(pause, signal);
    }
    throw new KitError(
      'PLAN_LAPSED',
      `Session ${sessionId} had ended with its plan unapproved, and the approval did not restart it.`,
      { suggestion: `Do not approve again. Send it a message, or look at ${sessionUrl(session)}.` },
    );
  }
}
