import { type ExecuteOptions, type Failure, isKitError, toFailure } from '@jules-kit/core/internal';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Session } from '../api/resources.js';
import { SessionIdSchema } from '../api/session-id.js';
import { ClientHandler, type SessionInput, SessionInputSchema } from '../client-handler.js';

export const SetArchivedInputSchema = SessionInputSchema.extend({ archived: z.boolean() });

/** Archives a session, which pauses one that is working, or brings it back. */
export class SetArchivedHandler extends ClientHandler<typeof SetArchivedInputSchema, Session> {
  protected readonly schema = SetArchivedInputSchema;

  protected run(
    { sessionId, archived }: z.output<typeof SetArchivedInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<Session> {
    return archived
      ? this.client.archiveSession(sessionId, { signal })
      : this.client.unarchiveSession(sessionId, { signal });
  }
}

/** Deletes a session for good. */
export class DeleteSessionHandler extends ClientHandler<typeof SessionInputSchema, SessionInput> {
  protected readonly schema = SessionInputSchema;

  protected async run(
    { sessionId }: SessionInput,
    { signal }: ExecuteOptions,
  ): Promise<SessionInput> {
    await this.client.deleteSession(sessionId, { signal });
    return { sessionId };
  }
}

export const ArchiveSessionsInputSchema = z.object({ sessionIds: z.array(SessionIdSchema) });

export interface ArchivedSessions {
  archived: string[];
  failed: { sessionId: string; error: Failure }[];
}

const ARCHIVES_AT_ONCE = 8;

/** Archives many sessions. One that fails, or an abort, does not hide those that were done. */
export class ArchiveSessionsHandler extends ClientHandler<
  typeof ArchiveSessionsInputSchema,
  ArchivedSessions
> {
  protected readonly schema = ArchiveSessionsInputSchema;

  protected async run(
    { sessionIds }: z.output<typeof ArchiveSessionsInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<ArchivedSessions> {
    // What stops one call for the whole account would stop the rest too.
    let fatal: Failure | undefined;
    const outcomes = await pLimit(ARCHIVES_AT_ONCE).map(sessionIds, async (sessionId) => {
      if (fatal) return { sessionId, error: fatal };
      try {
        await this.client.archiveSession(sessionId, { signal });
        return { sessionId };
      } catch (error) {
        const forAll = isKitError(error, 'AUTH_FAILED', 'RATE_LIMITED', 'NETWORK_ERROR');
        if (forAll || signal?.aborted) fatal = toFailure(error);
        return { sessionId, error: toFailure(error) };
      }
    });
    return {
      archived: outcomes.flatMap(({ sessionId, error }) => (error ? [] : [sessionId])),
      failed: outcomes.flatMap(({ sessionId, error }) => (error ? [{ sessionId, error }] : [])),
    };
  }
}
