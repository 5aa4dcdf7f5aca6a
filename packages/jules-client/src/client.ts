import { join } from 'node:path';
import { digest, isKitError, validate } from '@jules-kit/core';
import * as z from 'zod';
import { ActivityLogSchema } from './activities/log.js';
import { ActivityLogs } from './activities/logs.js';
import { type CallOptions, JulesApi, type JulesApiOptions, sessionPath } from './api/jules-api.js';
import { EmptyReply, SessionReply } from './api/pages.js';
import type { Session, SessionRequest, Source } from './api/resources.js';
import { parseSessionId } from './api/session-id.js';
import { type ClaimOptions, CreatedSessions } from './once/created-sessions.js';
import { type Delivery, deliverOnce, type Search, settle } from './once/deliver-once.js';
import { findSentMessage } from './once/sent-messages.js';
import {
  buildSessionRequest,
  type SessionTask,
  SessionTaskSchema,
  type Target,
} from './once/session-task.js';
import { SessionCache } from './session-cache.js';
import { SourceResolver, sourceNameOf, startingBranchOf } from './sources/resolver.js';

export interface JulesClientOptions extends JulesApiOptions {
  /** Keeps what is known of sessions between runs, for each account. Default: in memory only. */
  cacheDir?: string | undefined;
  /** How long a lost create or message must stay absent before it is sent again. Default 15 s. */
  settleMs?: number | undefined;
}

export interface WriteOptions extends CallOptions {
  /** Awaited just before each request that could take effect: the place to record an intent. */
  beforeSend?: (() => void | Promise<void>) | undefined;
}

export type CreateOptions = WriteOptions & ClaimOptions;

/**
 * The Jules API. A create or message whose reply is lost is looked for on the server;
 * when that cannot settle it, the error's code is `OUTCOME_UNKNOWN`.
 */
export class JulesClient extends JulesApi {
  /** Names this key at this address without revealing the key. */
  readonly account: string;
  readonly logs: ActivityLogs;
  readonly #created = new CreatedSessions(this);
  readonly #sources = new SourceResolver(this);
  readonly #askedForPullRequest: SessionCache<true>;
  readonly #settleMs: number;

  constructor(options: JulesClientOptions) {
    super(options);
    this.account = digest(this.transport.baseUrl, options.apiKey.trim());
    this.#settleMs = options.settleMs ?? 15_000;
    const folder = (name: string): string | undefined =>
      options.cacheDir && join(options.cacheDir, name, this.account);
    this.logs = new ActivityLogs(
      this,
      new SessionCache(folder('activities'), ActivityLogSchema, 500),
    );
    this.#askedForPullRequest = new SessionCache(folder('auto-pr'), z.literal(true), 10_000);
  }

  /** The source of a repository named in any form and letter case. */
  resolveSource(repository: string, options: CallOptions = {}): Promise<Source> {
    return this.#sources.resolve(repository, options);
  }

  /** Starts one session for a task, filling in its source name and branch. */
  async startSession(input: SessionTask, options: CreateOptions = {}): Promise<Session> {
    const task = validate(SessionTaskSchema, input);
    const create = (target?: Target): Promise<Session> =>
      this.createSession(buildSessionRequest(task, target), options);
    if (!task.source) return create();
    if (task.branch) {
      // Nothing needs looking up, unless the name turns out to be in another letter case.
      try {
        return await create({ source: sourceNameOf(task.source), branch: task.branch });
      } catch (error) {
        if (!isKitError(error, 'NOT_FOUND')) throw error;
      }
    }
    const source = await this.resolveSource(task.source, options);
    return create({ source: source.name, branch: task.branch ?? startingBranchOf(source) });
  }

  /** Sends a create request as it is. A full account gives the code `QUOTA_REFUSED`. */
  async createSession(body: SessionRequest, options: CreateOptions = {}): Promise<Session> {
    const post = (delivery: Delivery): Promise<Session> =>
      this.#write(options, delivery, (signal) =>
        this.#created.track(
          body.prompt,
          this.transport.send({
            method: 'POST',
            path: 'sessions',
            body,
            reply: SessionReply,
            signal,
          }),
        ),
      );
    const { source, githubRepoContext } = body.sourceContext ?? {};
    const content = { ...body, source, branch: githubRepoContext?.startingBranch };
    const session = await deliverOnce(post, this.#sessionSearch(content, options));
    if (body.automationMode) await this.#askedForPullRequest.set(session.id, true);
    return session;
  }

  /** Whether a session that was started from here is to open a pull request. Reads do not show it. */
  async expectsPullRequest({ id, automationMode }: Session): Promise<boolean> {
    return (
      automationMode === 'AUTO_CREATE_PR' || (await this.#askedForPullRequest.get(id)) === true
    );
  }

  /**
   * The session of a create that was sent at `sentAt` by a process that did not see the reply.
   * Undefined means that Jules never made it.
   */
  async recoverSession(
    task: SessionTask,
    sentAt: number,
    options: ClaimOptions = {},
  ): Promise<Session | undefined> {
    const session = (await settle(this.#sessionSearch(task, options), sentAt))?.found;
    if (session && task.source && task.autoMode === 'AUTO_CREATE_PR') {
      await this.#askedForPullRequest.set(session.id, true);
    }
    return session;
  }

  async sendMessage(id: string, text: string, options: WriteOptions = {}): Promise<void> {
    const request = {
      method: 'POST',
      path: `${sessionPath(id)}:sendMessage`,
      body: { prompt: text },
    } as const;
    const post = async (delivery: Delivery): Promise<true> => {
      const send = (signal: AbortSignal): Promise<object> =>
        this.transport.send({ ...request, reply: EmptyReply, signal });
      await this.onceReady(id, () => this.#write(options, delivery, send), options);
      return true;
    };
    await deliverOnce(post, this.#messageSearch(id, text, options));
  }

  /** Whether a message that was sent at `sentAt`, with no reply seen, reached the session. */
  async recoverMessage(
    id: string,
    text: string,
    sentAt: number,
    options: CallOptions = {},
  ): Promise<boolean> {
    return (await settle(this.#messageSearch(id, text, options), sentAt)) !== undefined;
  }

  override async deleteSession(id: string, options: CallOptions = {}): Promise<void> {
    await super.deleteSession(id, options);
    await this.logs.forget(parseSessionId(id));
  }

  #write<Reply>(
    { beforeSend, signal }: WriteOptions,
    delivery: Delivery,
    send: (signal: AbortSignal) => Promise<Reply>,
  ): Promise<Reply> {
    return this.retrier.untilDelivered(async () => {
      await beforeSend?.();
      delivery.onSend();
      return send(delivery.signal);
    }, signal);
  }

  #sessionSearch(task: SessionTask, options: ClaimOptions): Search<Session> {
    return this.#search('the new session', options, (sentAt) =>
      this.#created.find(task, sentAt, options),
    );
  }

  #messageSearch(sessionId: string, text: string, options: CallOptions): Search<true> {
    return this.#search(`the message to session ${sessionId}`, options, (sentAt) =>
      findSentMessage(this, { sessionId: parseSessionId(sessionId), text, sentAt }, options),
    );
  }

  #search<Found>(
    what: string,
    { signal }: CallOptions,
    look: Search<Found>['look'],
  ): Search<Found> {
    return { what, look, signal, clock: this.clock, settleMs: this.#settleMs };
  }
}
