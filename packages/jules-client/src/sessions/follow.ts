import {
  type ExecuteOptions,
  type Failure,
  isKitError,
  optionsFor,
  toFailure,
  unwrap,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import type { SessionOutput } from '../api/resources.js';
import { ClientHandler } from '../client-handler.js';
import type { SessionRow } from '../status/session-row.js';
import { type TailEvent, TailHandler, TailInputSchema } from '../watch/tail.js';

export const FollowSessionInputSchema = TailInputSchema.extend({
  outputs: z.boolean().default(true).describe('Read the outputs at the end, patches included'),
});

export interface FollowedSession {
  /** As last seen. Undefined if the session was never read. */
  session?: SessionRow;
  /** After an interruption, the present state, even if there is no `session` yet. */
  state?: string;
  outputs: SessionOutput[];
  timedOut: boolean;
  /** Why following stopped early, such as an abort. The session itself goes on. */
  failure?: Failure;
}

const FINAL_POLL_MS = 1500;

/** Follows a session until it stops. Whatever ends the following, what was last seen is given. */
export class FollowSessionHandler extends ClientHandler<
  typeof FollowSessionInputSchema,
  FollowedSession,
  TailEvent
> {
  protected readonly schema = FollowSessionInputSchema;

  protected async run(
    input: z.output<typeof FollowSessionInputSchema>,
    { signal, onEvent }: ExecuteOptions<TailEvent>,
  ): Promise<FollowedSession> {
    const { sessionId } = input;
    let session: SessionRow | undefined;
    const remember = (event: TailEvent): void => {
      if (event.type === 'status') session = event.session;
      onEvent?.(event);
    };
    try {
      const ended = unwrap(
        await new TailHandler(this.client).execute(optionsFor(TailInputSchema, input), {
          signal,
          onEvent: remember,
        }),
      );
      if (ended.session.status !== 'error') session = ended.session;
      const wanted = input.outputs && !ended.timedOut;
      const whole = wanted ? await this.client.getSession(sessionId, { signal }) : undefined;
      return { session, outputs: whole?.outputs ?? [], timedOut: ended.timedOut };
    } catch (error) {
      // An event is sent when the status changes, but not when only the state does.
      const state = (signal?.aborted && (await this.#finalPoll(sessionId))) || session?.state;
      return {
        session: session && { ...session, state },
        state,
        outputs: [],
        timedOut: isKitError(error, 'TIMEOUT'),
        failure: toFailure(error),
      };
    }
  }

  async #finalPoll(sessionId: string): Promise<string | undefined> {
    const reading = { fields: 'id,state', signal: AbortSignal.timeout(FINAL_POLL_MS) };
    return (await this.client.getSession(sessionId, reading).catch(() => undefined))?.state;
  }
}
