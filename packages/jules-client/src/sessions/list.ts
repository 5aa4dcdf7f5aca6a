import {
  type ExecuteOptions,
  RepositorySchema,
  refuseUnknownOptions,
  validate,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import type { CallOptions } from '../api/jules-api.js';
import { FIELDS, withoutPatches } from '../api/masks.js';
import type { SessionPage } from '../api/pages.js';
import { paginate } from '../api/reader.js';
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

// A page is held in memory, and a hundred whole sessions can be tens of megabytes.
const PAGE = { smallest: 30, largest: 100, bytes: 6_000_000 };
const MASKS = {
  row: 'id,title,state,archived,createTime,sourceContext/source',
  summary: FIELDS.sessionSummary,
  full: undefined,
};

/** How many whole sessions to ask for, going by the size of the patches on the page before. */
function wholePageSize(previous: Session[]): number {
  if (previous.length === 0) return PAGE.smallest;
  const bytes = previous
    .flatMap(({ outputs = [] }) => outputs)
    .reduce((sum, { changeSet }) => sum + (changeSet?.gitPatch?.unidiffPatch?.length ?? 0), 0);
  const fitting = Math.floor((PAGE.bytes * previous.length) / bytes);
  return Math.min(PAGE.largest, Math.max(PAGE.smallest, fitting));
}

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
    refuseUnknownOptions(this.schema, input);
    const { repo, state, archived, since, limit = Infinity, detail } = validate(this.schema, input);
    const oldest = since ? momentOf(since, this.client.clock.now()) : -Infinity;
    const isTooOld = (session: Session): boolean =>
      (millisOf(session.createTime) || Infinity) < oldest;
    const inRepo = inRepository(repo);
    const matches = (session: Session): boolean =>
      inRepo(session) && !isTooOld(session) && (state === 'ALL' || state === stateOf(session));
    const isFiltered = repo !== undefined || state !== 'ALL';

    let room = limit;
    let fitting = detail === 'full' ? PAGE.smallest : PAGE.largest;
    const readPage = (pageToken?: string): Promise<SessionPage> => {
      const pageSize = isFiltered ? fitting : Math.min(fitting, room);
      const fields = MASKS[detail];
      return this.client.listSessions({ archived, pageSize, pageToken, fields, signal });
    };
    for await (const { sessions } of paginate(readPage)) {
      if (detail === 'full') fitting = wholePageSize(sessions);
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
