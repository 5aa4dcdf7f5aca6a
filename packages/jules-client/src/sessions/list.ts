import { type ExecuteOptions, RepositorySchema, validate } from '@jules-kit/core';
import * as z from 'zod';
import type { CallOptions } from '../api/jules-api.js';
import { FIELDS, withoutPatches } from '../api/masks.js';
import { SESSION_STATES, type Session } from '../api/resources.js';
import { millisOf } from '../api/timestamps.js';
import { ClientHandler } from '../client-handler.js';
import { inRepository, MomentSchema, momentOf, stateOf, upperCased } from './select.js';

export const ListSessionsInputSchema = z.object({
  repo: RepositorySchema.optional().describe('Only sessions of this repository'),
  state: z
    .preprocess(upperCased, z.enum([...SESSION_STATES, 'ALL']))
    .default('ALL')
    .describe('Only sessions in this state'),
  archived: z
    .enum(['active', 'archived', 'all'])
    .default('active')
    .describe('Which sessions to list'),
  since: MomentSchema.optional().describe('Only sessions created since: 7d, 12h or a date'),
  limit: z.number().int().min(1).optional().describe('Stop after this many'),
  detail: z
    .enum(['row', 'summary', 'full'])
    .default('summary')
    .describe('What a table needs, everything but patch bodies, or everything'),
});

// A page of whole sessions can be tens of megabytes, and is held in memory.
const PAGE_SIZES = { row: 100, summary: 100, full: 30 };
const MASKS = {
  row: 'id,title,state,archived,createTime,sourceContext/source',
  summary: FIELDS.sessionSummary,
  full: undefined,
};

/** Sessions, newest first, with the `state` that the API gives. It reads no activities. */
export class ListSessionsHandler extends ClientHandler<
  typeof ListSessionsInputSchema,
  { sessions: Session[] }
> {
  protected readonly schema = ListSessionsInputSchema;

  /** The same sessions as they arrive, holding one page at a time. Unlike `execute`, it throws. */
  async *pages(
    input: z.input<typeof ListSessionsInputSchema>,
    { signal }: CallOptions = {},
  ): AsyncGenerator<Session[]> {
    const { repo, state, archived, since, limit = Infinity, detail } = validate(this.schema, input);
    const oldest = since ? momentOf(since, this.client.clock.now()) : -Infinity;
    const isTooOld = (session: Session): boolean =>
      (millisOf(session.createTime) || Infinity) < oldest;
    const inRepo = inRepository(repo);
    const matches = (session: Session): boolean =>
      inRepo(session) && !isTooOld(session) && (state === 'ALL' || state === stateOf(session));
    const isFiltered = repo !== undefined || state !== 'ALL';
    const pageSize = Math.min(PAGE_SIZES[detail], isFiltered ? Infinity : limit);

    let room = limit;
    for await (const { sessions } of this.client.sessionPages({
      archived,
      pageSize,
      fields: MASKS[detail],
      signal,
    })) {
      const wanted = sessions.filter(matches).slice(0, room);
      room -= wanted.length;
      if (wanted.length > 0) yield detail === 'full' ? wanted : wanted.map(withoutPatches);
      if (room === 0 || sessions.slice(-1).some(isTooOld)) return;
    }
  }

  protected async run(
    input: z.output<typeof ListSessionsInputSchema>,
    options: ExecuteOptions,
  ): Promise<{ sessions: Session[] }> {
    const sessions: Session[] = [];
    for await (const page of this.pages(input, options)) sessions.push(...page);
    return { sessions };
  }
}
