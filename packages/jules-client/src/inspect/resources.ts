import { type ExecuteOptions, RepositorySchema } from '@jules-kit/core/internal';
import * as z from 'zod';
import { FIELDS, withoutArtifactBodies, withoutPatches } from '../api/masks.js';
import type { ActivityPage, SessionPage } from '../api/pages.js';
import type { Session } from '../api/resources.js';
import { ClientHandler, SessionInputSchema } from '../client-handler.js';
import { inRepository, StateSchema, stateOf } from '../sessions/select.js';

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

export const SessionPageInputSchema = z.object({
  pageSize: pageSize.default(50),
  pageToken,
  repo: RepositorySchema.optional().describe('Only sessions of this repository'),
  state: StateSchema.optional().describe('Only sessions in this state'),
});

/** The API cannot filter by these, so a page of rare matches is returned short after this many reads. */
const MAX_READS = 20;

/** One page of sessions, newest first, without patch bodies. */
export class SessionPageHandler extends ClientHandler<typeof SessionPageInputSchema, SessionPage> {
  protected readonly schema = SessionPageInputSchema;

  protected async run(
    { repo, state, pageSize, pageToken }: z.output<typeof SessionPageInputSchema>,
    { signal }: ExecuteOptions,
  ): Promise<SessionPage> {
    const inRepo = inRepository(repo);
    const sessions: Session[] = [];
    for (let reads = 1, token = pageToken; ; reads++) {
      const page = await this.client.listSessions({
        // No more than there is room for, because a token can only point past a whole page.
        pageSize: pageSize - sessions.length,
        pageToken: token,
        fields: FIELDS.sessionSummary,
        signal,
      });
      const wanted = page.sessions.filter(
        (one) => inRepo(one) && (!state || stateOf(one) === state),
      );
      sessions.push(...wanted.map(withoutPatches));
      token = page.nextPageToken;
      const isFull = !(repo ?? state) || sessions.length >= pageSize;
      if (isFull || !token || reads === MAX_READS) return { ...page, sessions };
    }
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
