import { attempt, unwrap } from '@jules-kit/core';
import {
  ApprovePlanHandler,
  CancelSessionHandler,
  SendMessageHandler,
  SessionInputSchema,
} from '@jules-kit/jules-client/internal';
import * as z from 'zod';
import type { State } from '../state/state.js';

export const SessionActionSchema = SessionInputSchema.extend({
  action: z.enum(['approve', 'message', 'cancel']),
  text: z.string().default(''),
});

export async function applyToSession(
  { client, sessions, signal }: State,
  { action, sessionId, text }: z.output<typeof SessionActionSchema>,
): Promise<{ sessionId: string }> {
  const writes = {
    approve: () => new ApprovePlanHandler(client).execute({ sessionId }, { signal }),
    message: () => new SendMessageHandler(client).execute({ sessionId, text }, { signal }),
    cancel: () => new CancelSessionHandler(client).execute({ sessionId }, { signal }),
  };
  const done = unwrap(await writes[action]());
  // The write has succeeded, so a failure of this read is not reported.
  await attempt(() => sessions.read([sessionId], signal));
  return done;
}
