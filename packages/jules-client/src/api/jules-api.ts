import {
  type Clock,
  isKitError,
  isolated,
  recode,
  type RequestTrace,
  systemClock,
} from '@jules-kit/core/internal';
import { type AddressOptions, addressOf } from './address.js';
import type { ServerFeature } from './features.js';
import { FIELDS, withUsage } from './masks.js';
import {
  type ActivityPage,
  ActivityPageReply,
  ActivityReply,
  EmptyReply,
  type SessionPage,
  SessionOrEmptyReply,
  SessionPageReply,
  SessionReply,
  type SourcePage,
  SourcePageReply,
} from './pages.js';
import { paginate, Reader } from './reader.js';
import { type Activity, type Session, type Source, SourceSchema } from './resources.js';
import { Retrier } from './retrier.js';
import { parseSessionId } from './session-id.js';
import { isNewer, millisOf, timestampOf } from './timestamps.js';
import { type ApiRequest, Transport } from './transport.js';

const MAX_PAGE_SIZE = 100;

export interface JulesApiOptions extends AddressOptions {
  /** How long a request may stay silent. Default 30 s. */
  timeoutMs?: number | undefined;
  /** Further tries after a transient failure. Default 4. */
  retries?: number | undefined;
  /** Reads in flight at once, for all users of this client together. Default 16. */
  concurrency?: number | undefined;
  clock?: Clock | undefined;
  onRequest?: ((trace: RequestTrace) => void) | undefined;
}

export interface CallOptions {
  signal?: AbortSignal | undefined;
}

export interface ReadOptions extends CallOptions {
  /** A mask for one resource, such as a value of `FIELDS`. */
  fields?: string | undefined;
}

export interface PageOptions extends ReadOptions {
  pageSize?: number | undefined;
  pageToken?: string | undefined;
}

export interface SessionListOptions extends PageOptions {
  archived?: 'active' | 'archived' | 'all' | undefined;
}

export interface ActivityListOptions extends PageOptions {
  /** Only activities after this RFC 3339 time. */
  since?: string | undefined;
  /** With `since`: only activities up to this time, inclusive. */
  until?: string | undefined;
  /** False gives the 404 of a new session's feed at once, in place of waiting for the feed. */
  awaitFeed?: boolean | undefined;
}

const ARCHIVE_FILTERS = {
  active: undefined,
  archived: 'archived = true',
  all: 'archived = true OR archived = false',
};

/** The ten methods of the API that are safe to repeat. `JulesClient` adds the other two. */
export class JulesApi {
  readonly clock: Clock;
  protected readonly transport: Transport;
  protected readonly retrier: Retrier;
  readonly #reader: Reader;
  #ignoresMasks = false;

  constructor(options: JulesApiOptions) {
    const { onRequest, clock = systemClock } = options;
    const { timeoutMs = 30_000, retries = 4, concurrency = 16 } = options;
    this.clock = clock;
    this.transport = new Transport(addressOf(options), {
      timeoutMs,
      clock,
      onRequest: isolated(onRequest),
    });
    this.retrier = new Retrier({ clock, retries, concurrency });
    this.#reader = new Reader(this.transport, this.retrier);
  }

  /** Whether the server has accepted field masks and the time filter so far. */
  get accepts(): Readonly<{ masks: boolean; timeFilter: boolean }> {
    return this.#reader.accepted;
  }

  /** Whether the server has refused a mask, or has taken one and not applied it. */
  get sendsWholeResources(): boolean {
    return !this.accepts.masks || this.#ignoresMasks;
  }

  /** What to append to the message of a failure at this address. Empty unless it is Google's. */
  get notice(): string {
    return this.transport.address.notice;
  }

  /** Whether the server is known to offer a feature. Before its first reply, it is not. */
  offers(feature: ServerFeature): boolean {
    return this.transport.features?.includes(feature) ?? false;
  }

  /** Like `offers`, but makes one small request if there has been no reply yet. */
  async checkOffers(feature: ServerFeature, { signal }: CallOptions = {}): Promise<boolean> {
    if (!this.transport.features) await this.listSessions({ pageSize: 1, fields: 'id', signal });
    return this.offers(feature);
  }

  /** A time of our clock (by default, now) as the server's clock reads it. */
  serverTime(localMs: number = this.clock.now()): number {
    return localMs + this.transport.clockSkewMs;
  }

  listSources(options: PageOptions & { filter?: string } = {}): Promise<SourcePage> {
    const page = pageRead('sources', options, options.filter);
    return this.#reader.get({ ...page, path: 'sources', reply: SourcePageReply });
  }

  async *sources(options: PageOptions = {}): AsyncGenerator<Source> {
    const read = (pageToken?: string): Promise<SourcePage> =>
      this.listSources({ ...options, pageToken });
    for await (const page of paginate(read, options.pageToken)) yield* page.sources;
  }

  /** `name` is a source's name or id, such as `sources/github/acme/shop`. */
  getSource(name: string, options: ReadOptions = {}): Promise<Source> {
    const id = name
      .replace(/^sources\//, '')
      .split('/')
      .map(encodeURIComponent)
      .join('/');
    return this.#reader.get({ ...options, path: `sources/${id}`, reply: SourceSchema });
  }

  async listSessions(options: SessionListOptions = {}): Promise<SessionPage> {
    const filter = ARCHIVE_FILTERS[options.archived ?? 'active'];
    const reply = await this.#readWithUsage(options.fields, (fields) => {
      const page = pageRead('sessions', { ...options, fields }, filter);
      return this.#reader.get({ ...page, path: 'sessions', reply: SessionPageReply });
    });
    if (options.fields === FIELDS.sessionState && reply.sessions[0]?.prompt)
      this.#ignoresMasks = true;
    return reply;
  }

  sessionPages(options: SessionListOptions = {}): AsyncGenerator<SessionPage> {
    return paginate((pageToken) => this.listSessions({ ...options, pageToken }), options.pageToken);
  }

  /** Newest first. Leaving the loop stops the paging. */
  async *sessions(options: SessionListOptions = {}): AsyncGenerator<Session> {
    for await (const page of this.sessionPages(options)) yield* page.sessions;
  }

  async getSession(id: string, options: ReadOptions = {}): Promise<Session> {
    return this.#readWithUsage(options.fields, (fields) =>
      this.#reader.get({ ...options, fields, path: sessionPath(id), reply: SessionReply }),
    );
  }

  /** Deletes the session for good. */
  async deleteSession(id: string, { signal }: CallOptions = {}): Promise<void> {
    const request = { method: 'DELETE', path: sessionPath(id), reply: EmptyReply, signal } as const;
    let replyWasLost = false;
    await this.retrier.repeatable(async () => {
      try {
        await this.transport.send(request);
      } catch (error) {
        if (replyWasLost && isKitError(error, 'NOT_FOUND')) return;
        replyWasLost ||= isKitError(error, 'SERVER_ERROR', 'NETWORK_ERROR');
        throw error;
      }
    }, signal);
  }

  async approvePlan(id: string, options: CallOptions = {}): Promise<void> {
    await this.#act({ ...options, path: `${sessionPath(id)}:approvePlan`, reply: EmptyReply });
  }

  async archiveSession(id: string, options: CallOptions = {}): Promise<Session> {
    return this.#move(id, 'archive', options);
  }

  async unarchiveSession(id: string, options: CallOptions = {}): Promise<Session> {
    return this.#move(id, 'unarchive', options);
  }

  async listActivities(id: string, options: ActivityListOptions = {}): Promise<ActivityPage> {
    const { since, until, awaitFeed = true } = options;
    const read = (): Promise<ActivityPage> =>
      this.#reader.get({
        ...pageRead('activities', options),
        path: `${sessionPath(id)}/activities`,
        timeFilter: since && timeFilterOf(since, until),
        reply: ActivityPageReply,
      });
    const page = await (awaitFeed ? this.onceReady(id, read, options) : read());
    if (!since) return page;
    const activities = page.activities.filter(
      (item) =>
        isNewer(item, { createTime: since }) && !(until && isNewer(item, { createTime: until })),
    );
    return { ...page, activities };
  }

  activityPages(id: string, options: ActivityListOptions = {}): AsyncGenerator<ActivityPage> {
    const read = (pageToken?: string): Promise<ActivityPage> =>
      this.listActivities(id, { ...options, pageToken });
    return paginate(read, options.pageToken);
  }

  /** Oldest first, one page in memory at a time. */
  async *activities(id: string, options: ActivityListOptions = {}): AsyncGenerator<Activity> {
    for await (const page of this.activityPages(id, options)) yield* page.activities;
  }

  async getActivity(id: string, activityId: string, options: ReadOptions = {}): Promise<Activity> {
    const path = `${sessionPath(id)}/activities/${encodeURIComponent(activityId)}`;
    return this.#reader.get({ ...options, path, reply: ActivityReply });
  }

  /** A session that is starting answers 404 like an unknown one. Only the first is waited for. */
  protected async onceReady<Reply>(
    id: string,
    send: () => Promise<Reply>,
    { signal }: CallOptions,
  ): Promise<Reply> {
    let known: Session | undefined;
    const isStarting = async (error: unknown): Promise<boolean> => {
      if (!isKitError(error, 'NOT_FOUND') || this.offers('exact-state')) return false;
      known ??= await this.getSession(id, { fields: 'id', signal });
      return true;
    };
    try {
      return await this.retrier.while(send, isStarting, signal);
    } catch (error) {
      if (!known || !isKitError(error, 'NOT_FOUND')) throw error;
      throw recode(error, 'NOT_READY', `Session ${known.id} has not started yet. `, {
        recoverable: true,
        suggestion: 'Try again once it has left the queue.',
      });
    }
  }

  async #readWithUsage<Reply>(
    fields: string | undefined,
    read: (fields: string | undefined) => Promise<Reply>,
  ): Promise<Reply> {
    if (!this.offers('usage')) {
      const reply = await read(fields);
      // A first reply can show that there was more to ask for.
      if (!this.offers('usage') || withUsage(fields) === fields) return reply;
    }
    return read(withUsage(fields));
  }

  /** The move has happened even when the reply is empty, so the session is then read. */
  async #move(id: string, verb: 'archive' | 'unarchive', options: CallOptions): Promise<Session> {
    const moved = await this.#act({
      ...options,
      path: `${sessionPath(id)}:${verb}`,
      reply: SessionOrEmptyReply,
    });
    return moved ?? this.getSession(id, options);
  }

  #act<Reply>(request: Omit<ApiRequest<Reply>, 'method'>): Promise<Reply> {
    const send = (): Promise<Reply> =>
      this.transport.send({ ...request, method: 'POST', body: {} });
    return this.retrier.repeatable(send, request.signal);
  }
}

export function sessionPath(id: string): string {
  return `sessions/${parseSessionId(id)}`;
}

function timeFilterOf(since: string, until: string | undefined): string {
  const after = `create_time > ${JSON.stringify(since)}`;
  // Only `<` is documented, so this asks for a little more.
  return until ? `${after} AND create_time < "${timestampOf(millisOf(until) + 1)}"` : after;
}

function pageRead(
  list: string,
  { pageSize = MAX_PAGE_SIZE, pageToken, fields, signal }: PageOptions,
  filter?: string,
): ReadOptions & Pick<ApiRequest<unknown>, 'query'> {
  return {
    query: { pageSize, pageToken, filter },
    fields: fields && `nextPageToken,${list}(${fields})`,
    signal,
  };
}
