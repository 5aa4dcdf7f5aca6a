import { type Failure, isKitError, toFailure } from '@jules-kit/core/internal';
import { type ActivityLog, emptyLog } from '../activities/log.js';
import type { CallOptions } from '../api/jules-api.js';
import { FIELDS } from '../api/masks.js';
import type { Session } from '../api/resources.js';
import type { JulesClient } from '../client.js';
import { findPatch } from '../patch/find-patch.js';
import { outputChangeSetsOf, pullRequestOf } from '../patch/outputs.js';
import {
  claimedStatus,
  decidesStatus,
  deriveStatus,
  type Evidence,
  outcomeOf,
  STATE_LAG_MS,
  silenceOf,
} from '../status/derive-status.js';
import { errorRow, type SessionRow, sessionRow } from '../status/session-row.js';
import { StateReader } from './state-reader.js';

export interface WatcherOptions {
  /** Silence after which a running session counts as stalled. Default 30 minutes. */
  stallMs?: number | undefined;
  /** Reads each log from its start, so that rows carry a true count of activities. */
  wholeLogs?: boolean | undefined;
  /** Reads new activities on every poll, and holds at least this many: for a live feed. */
  follow?: number | undefined;
  /** Waits a little for the activities of a session that has only just started. */
  awaitFeed?: boolean | undefined;
  /** Names the sessions whose pull request can trail COMPLETED. Default: those the client knows of. */
  expectsPullRequest?: ((sessionId: string) => boolean) | undefined;
}

export interface SessionView {
  row: SessionRow;
  /** Absent until a look-up has succeeded. */
  evidence?: Evidence;
  /** Why the latest look-up failed. After a transient failure, `row` is the last known one. */
  failure?: Failure;
}

/**
 * Follows sessions. States come from list pages; activities are read at the first poll,
 * on a change, and to check for a stall. Make one for each wait, so that it starts fresh.
 */
export class SessionWatcher {
  readonly #views = new Map<string, SessionView>();
  readonly #states: StateReader;

  constructor(
    readonly client: JulesClient,
    private readonly options: WatcherOptions = {},
  ) {
    this.#states = new StateReader(client);
  }

  /** One view for each id, in order. Only refused credentials and an abort are thrown. */
  async poll(ids: string[], { signal }: CallOptions = {}): Promise<SessionView[]> {
    const unique = [...new Set(ids)];
    const listed = await this.#states.fromList(unique, signal);
    await Promise.all(unique.map((id) => this.#update(id, listed.get(id), signal)));
    return ids.flatMap((id) => this.#views.get(id) ?? []);
  }

  /** One view for each of the account's newest sessions. */
  async pollNewest(limit: number, { signal }: CallOptions = {}): Promise<SessionView[]> {
    const listing = { pageSize: Math.min(limit, 100), fields: FIELDS.sessionState, signal };
    const sessions: Session[] = [];
    for await (const session of this.client.sessions(listing)) {
      if (sessions.push(session) === limit) break;
    }
    return Promise.all(sessions.map((session) => this.observe(session, { signal })));
  }

  /** The view of a session that the caller has just read. */
  observe(session: Session, { signal }: CallOptions = {}): Promise<SessionView> {
    return this.#update(session.id, session, signal);
  }

  /** Like `observe`, but a failed look-up is thrown. */
  async observeOrThrow(
    session: Session,
    { signal }: CallOptions = {},
  ): Promise<{ row: SessionRow; evidence: Evidence }> {
    const before = this.#views.get(session.id)?.evidence;
    let evidence = await this.#gather(session, before, signal);
    if (evidence.log !== before?.log && mayHaveMovedOn(evidence)) {
      evidence = await this.#gather(await this.#states.byId(session.id, signal), evidence, signal);
    }
    const row = sessionRow(deriveStatus(evidence), evidence);
    if (this.options.wholeLogs) row.activities = evidence.log.total;
    return { row, evidence };
  }

  latest(id: string): SessionView | undefined {
    return this.#views.get(id);
  }

  /** Call this after writing to a session: its state lags, and only activities show the change. */
  forget(id: string): void {
    this.#views.delete(id);
  }

  async #update(
    id: string,
    known: Session | undefined,
    signal?: AbortSignal,
  ): Promise<SessionView> {
    const before = this.#views.get(id);
    let view: SessionView;
    try {
      view = await this.observeOrThrow(known ?? (await this.#states.byId(id, signal)), { signal });
    } catch (error) {
      if (!isKitError(error) || error.code === 'AUTH_FAILED') throw error;
      const failure = toFailure(error);
      view =
        failure.recoverable && before?.evidence
          ? {
              ...before,
              row: { ...before.row, error: failure.message, errorCode: failure.code },
              failure,
            }
          : { row: errorRow(id, failure), failure };
    }
    this.#views.set(id, view);
    return view;
  }

  async #gather(
    session: Session,
    before: Evidence | undefined,
    signal?: AbortSignal,
  ): Promise<Evidence> {
    const now = this.client.serverTime();
    const claimed = claimedStatus(session);
    const exactState = this.client.offers('exact-state');
    const wasIdle =
      before && (claimedStatus(before.session) !== 'running' || deriveStatus(before).queued);
    const resumed = wasIdle && claimed === 'running';
    const present = {
      session,
      now,
      exactState,
      stallMs: this.options.stallMs,
      resumedAt: resumed ? now : before?.resumedAt,
      expectsPullRequest: claimed === 'completed' && (await this.#expectsPullRequest(session)),
    };
    if (before && !this.options.follow && !isOutdated(before, { ...before, ...present })) {
      return { ...before, ...present };
    }
    const evidence = { ...present, log: await this.#readLog(session, signal) };
    const mayHideAPatch =
      claimed === 'completed' &&
      outcomeOf(evidence) === 'no_changes' &&
      (evidence.log.latest.changeSet !== undefined || outputChangeSetsOf(session).length > 0);
    if (!mayHideAPatch) return evidence;
    const patch = await findPatch(this.client, session.id, { signal });
    return { ...evidence, hasUnmarkedPatch: patch !== undefined };
  }

  async #expectsPullRequest(session: Session): Promise<boolean> {
    if (pullRequestOf(session)) return false;
    return this.options.expectsPullRequest?.(session.id) ?? this.client.expectsPullRequest(session);
  }

  async #readLog(session: Session, signal?: AbortSignal): Promise<ActivityLog> {
    const { wholeLogs, follow, awaitFeed } = this.options;
    const starting =
      (claimedStatus(session) ?? 'running') === 'running' || session.archived === true;
    try {
      return await this.client.logs.read(session, {
        suffices: wholeLogs ? undefined : (log) => decidesStatus(session, log),
        count: follow,
        awaitFeed: awaitFeed === true || !starting,
        signal,
      });
    } catch (error) {
      // The session exists, so this 404 means that it has no activities yet.
      if (isKitError(error, 'NOT_READY') || (starting && isKitError(error, 'NOT_FOUND'))) {
        return emptyLog(true);
      }
      throw error;
    }
  }
}

/** Whether the activities read for `before` may no longer explain the session. */
function isOutdated(before: Evidence, present: Evidence): boolean {
  const [was, is] = [before.session, present.session];
  if (was.state !== is.state || was.archived !== is.archived) return true;
  const { status, stalled } = deriveStatus(present);
  // If the state does not say that it runs, only new activities can show that it has stopped.
  if (status === 'running') return stalled === true || claimedStatus(is) !== 'running';
  // The state can be ahead of the activities, so fresh ones that contradict it are read again.
  const isDisputed = status !== claimedStatus(is) && !is.archived;
  if (isDisputed && silenceOf(present) < STATE_LAG_MS) return true;
  return was.updateTime !== is.updateTime || status !== deriveStatus(before).status;
}

/**
 * The state is read before the activities. If the agent took up an answer in between, its
 * acknowledgement or next plan looks like a new request, and only a fresh state can tell.
 */
function mayHaveMovedOn(evidence: Evidence): boolean {
  const { status } = deriveStatus(evidence);
  const { approval, userMessage } = evidence.log.latest;
  const wasAnswered =
    (status === 'awaiting_plan' && approval) ||
    (status === 'awaiting_user_feedback' && userMessage);
  return Boolean(wasAnswered) && silenceOf(evidence) < STATE_LAG_MS;
}
