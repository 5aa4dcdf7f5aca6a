import type { ExecuteOptions } from '@jules-kit/core';
import type { Session } from '../api/resources.js';
import { sessionUrl } from '../api/session-id.js';
import { ClientHandler } from '../client-handler.js';
import { type SessionTask, SessionTaskSchema } from '../once/session-task.js';

export type CreatedSession = Session & { state: string; url: string };

/** Starts one new session for each call, even for a task that was started before. */
export class CreateSessionHandler extends ClientHandler<typeof SessionTaskSchema, CreatedSession> {
  protected readonly schema = SessionTaskSchema;

  protected async run(task: SessionTask, { signal }: ExecuteOptions): Promise<CreatedSession> {
    const session = await this.client.startSession(task, { signal });
    // The reply can lack a state. Every session starts in the queue.
    return { ...session, state: session.state ?? 'QUEUED', url: sessionUrl(session) };
  }
}
