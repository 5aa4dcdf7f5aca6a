import {
  attempt,
  type Failure,
  repositoryName,
  tryParseRepository,
} from '@jules-kit/core/internal';
import {
  claimedStatus,
  FIELDS,
  isFinished,
  type JulesClient,
  type Session,
  type SessionRow,
  type SessionView,
  SessionWatcher,
  withoutPatches,
} from '@jules-kit/jules-client/internal';

export type ListedSession = SessionRow & { repo?: string; updateTime?: string };

/** Sessions to follow, each with the time at which its task last changed. */
export type FollowedSessions = Map<string, number>;

interface Poll {
  view: SessionView;
  readAt: number;
  /** Changes when the session does. */
  stamp: string;
}

const PAGE_SIZE = 100;
/** How far back a poll reads the list for sessions that are still unfinished. */
const MAX_PAGES = 10;
/** Past this many, a further page is cheaper than a request for each. */
const MAX_SINGLE_READS = 20;
const PAUSE_MS = { ownServer: 250, otherServer: 5000 };
/** With no tab open, polling only keeps our server up, which the links to sessions need. */
const IDLE_PAUSE_MS = 60_000;
const IDLE_AFTER_MS = 15_000;

export function listed({ row, evidence }: SessionView): ListedSession {
  const repository = tryParseRepository(evidence?.session.sourceContext?.source ?? '');
  const repo = repository && repositoryName(repository);
  return { ...row, repo, updateTime: evidence?.session.updateTime };
}

const needsNoPoll = ({ row, failure, evidence }: SessionView): boolean =>
  failure ? !failure.recoverable : isFinished(row.status) || evidence?.session.archived === true;

/** Polls the account's newest and unfinished sessions, once for all tabs. */
export class Sessions {
  isLoaded = false;
  /** Why the last poll failed. */
  problem?: Failure;
  readonly #watcher: SessionWatcher;
  readonly #known = new Map<string, Poll>();
  #newest: string[] = [];
  #askedAt = Date.now();
  #wake = new AbortController();

  constructor(private readonly client: JulesClient) {
    this.#watcher = new SessionWatcher(client);
  }

  /** How long to leave between two reads of the API. */
  get pauseMs(): number {
    return this.client.offers('exact-state') ? PAUSE_MS.ownServer : PAUSE_MS.otherServer;
  }

  /** Call it for each request of a tab. Without any, polling slows down. */
  keepPolling(): void {
    if (Date.now() - this.#askedAt > IDLE_AFTER_MS) this.#wake.abort();
    this.#askedAt = Date.now();
  }

  /** The latest poll of a session, unless it is older than `since` or failed. */
  pollOf(id = '', since = 0): Poll | undefined {
    const known = this.#known.get(id);
    return known && known.readAt >= since && !known.view.failure ? known : undefined;
  }

  viewOf(id?: string, since?: number): SessionView | undefined {
    return this.pollOf(id, since)?.view;
  }

  all(): SessionView[] {
    return [...this.#known.values()].flatMap(({ view }) => (view.failure ? [] : view));
  }

  newest(): ListedSession[] {
    this.keepPolling();
    return this.#newest.flatMap((id) => this.viewOf(id) ?? []).map(listed);
  }

  /** Reads these now, as before and after a write to them. */
  async read(ids: string[], signal: AbortSignal): Promise<SessionView[]> {
    const readAt = Date.now();
    const views = await this.#watcher.poll(ids, { signal });
    for (const view of views) this.#keep(view, readAt);
    return views;
  }

  /** Resolves once `signal` has aborted. */
  async follow(wanted: () => FollowedSessions, signal: AbortSignal): Promise<void> {
    const { clock } = this.client;
    signal.addEventListener('abort', () => this.#wake.abort());
    while (!signal.aborted) {
      this.#wake = new AbortController();
      const startedAt = Date.now();
      const polled = await attempt(() => this.#poll(wanted, signal));
      this.problem = polled.success ? undefined : polled.error;
      const isWatched = Date.now() - this.#askedAt < IDLE_AFTER_MS;
      // Pausing for as long as the poll took leaves the server half of its time for agents.
      const pause = Math.max(this.pauseMs, this.isLoaded ? Date.now() - startedAt : 0);
      this.isLoaded ||= polled.success;
      await clock
        .sleep(isWatched ? Math.min(pause, PAUSE_MS.otherServer) : IDLE_PAUSE_MS, this.#wake.signal)
        .catch(() => {});
    }
  }

  async #poll(wanted: () => FollowedSessions, signal: AbortSignal): Promise<void> {
    const readAt = Date.now();
    const listing = { archived: 'all', pageSize: PAGE_SIZE, fields: FIELDS.sessionState } as const;
    const found: Session[] = [];
    const open = new Set(
      [...this.#known].flatMap(([id, { view }]) => (needsNoPoll(view) ? [] : id)),
    );
    const unlisted = new Set(open);
    let pages = MAX_PAGES;
    for await (const { sessions } of this.client.sessionPages({ ...listing, signal })) {
      found.push(...sessions.map(withoutPatches));
      for (const { id } of sessions) unlisted.delete(id);
      if (--pages === 0 || (this.isLoaded && unlisted.size <= MAX_SINGLE_READS)) break;
    }
    const isOpen = (one: Session): boolean =>
      open.has(one.id) || (!one.archived && !isFinished(claimedStatus(one)));
    const observed = found.filter((session, index) => index < PAGE_SIZE || isOpen(session));
    await Promise.all(
      observed.map(async (one) => this.#keep(await this.#watcher.observe(one, { signal }), readAt)),
    );
    const before = this.#newest;
    this.#newest = found.slice(0, PAGE_SIZE).map(({ id }) => id);

    const due = new Set<string>();
    for (const [id, { view }] of this.#known) if (!needsNoPoll(view)) due.add(id);
    for (const [id, since] of wanted()) if ((this.#known.get(id)?.readAt ?? 0) < since) due.add(id);
    // One that has left the list may have been deleted.
    for (const id of before) due.add(id);
    for (const { id } of observed) due.delete(id);
    await this.read([...due], signal);
  }

  #keep(view: SessionView, readAt: number): void {
    const { sessionId } = view.row;
    const before = this.#known.get(sessionId);
    if (before && before.readAt > readAt) return;
    const stamp = JSON.stringify([listed(view), view.evidence?.log.recent.at(-1)?.id]);
    this.#known.set(sessionId, { view, readAt, stamp });
  }
}
