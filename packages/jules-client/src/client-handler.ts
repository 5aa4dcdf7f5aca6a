import { Handler } from '@jules-kit/core';
import * as z from 'zod';
import { SessionIdSchema } from './api/session-id.js';
import type { JulesClient } from './client.js';

/** A handler whose one collaborator is the client. */
export abstract class ClientHandler<Schema extends z.ZodType, Data, Event = never> extends Handler<
  Schema,
  Data,
  Event
> {
  constructor(protected readonly client: JulesClient) {
    super();
  }
}

export const SessionInputSchema = z.object({ sessionId: SessionIdSchema });

export type SessionInput = z.output<typeof SessionInputSchema>;
