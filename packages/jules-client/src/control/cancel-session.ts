import type { ExecuteOptions } from '@jules-kit/core';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';

/** The API has no cancel. Archiving pauses the session, keeps its work and can be undone. */
export class CancelSessionHandler extends ClientHandler<typeof SessionInputSchema, SessionInput> {
  protected readonly schema = SessionInputSchema;

  protected async run(
    { sessionId }: SessionInput,
    { signal }: ExecuteOptions,
  ): Promise<SessionInput> {
    await this.client.archiveSession(sessionId, { signal });
    return { sessionId };
  }
}
