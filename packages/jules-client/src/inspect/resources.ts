import type { ExecuteOptions } from '@jules-kit/core';
import * as z from 'zod';
import { FIELDS, withoutArtifactBodies, withoutPatches } from '../api/masks.js';
import type { ActivityPage, SessionPage } from '../api/pages.js';
import type { Session } from '../api/resources.js';
import { ClientHandler, SessionInputSchema } from '../client-handler.js';

const full = z.boolean().default(false).describe('Include patch bodies');
const pageSize = z.number().int().min(1).max(100).describe('Entries on a page');
const pageToken = z.string().min(1).optional().describe('nextPageToken of the page before');

export const GetSessionInputSchema = SessionInputSchema.extend({ full });

/** A session as the API gives it. */
export class GetSessionHandler extends ClientHandler<typeof GetSessionInputSchema, Session> {
  protected readonly schema = GetSessionInputSchema;

  protected async run(
    input: z.output<typeof GetSessionInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<Session> {
    const fields = input.full ? undefined : FIELDS.sessionSummary;
    const session = await this.client.getSession(input.sessionId, { fields, signal });
    return input.full ? session : withoutPatches(session);
  }
}

export const SessionPageInputSchema = z.object({ pageSize: pageSize.default(50), pageToken });

/** One page of sessions, newest first, without patch bodies. */
export class SessionPageHandler extends ClientHandler<typeof SessionPageInputSchema, SessionPage> {
  protected readonly schema = SessionPageInputSchema;

  protected async run(
    input: z.output<typeof SessionPageInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<SessionPage> {
    const page = await this.client.listSessions({
      ...input,
      fields: FIELDS.sessionSummary,
      signal,
    });
    return { ...page, sessions: page.sessions.map(withoutPatches) };
  }
}

export const ActivityPageInputSchema = SessionInputSchema.extend({
  pageSize: pageSize.default(30),
  pageToken,
});

/** One page of activities, oldest first, without artifact bodies. */
export class ActivityPageHandler extends ClientHandler<
  typeof ActivityPageInputSchema,
  ActivityPage
> {
  protected readonly schema = ActivityPageInputSchema;

  protected async run(
    { sessionId, ...paging }: z.output<typeof ActivityPageInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<ActivityPage> {
    const reading = { ...paging, fields: `name,${FIELDS.activityBrief}`, signal };
    const page = await this.client.listActivities(sessionId, reading);
    const brief = page.activities.map(withoutArtifactBodies);
    return {
      ...page,
      activities: await this.client.logs.withNewKinds(sessionId, brief, { signal }),
    };
  }
}
