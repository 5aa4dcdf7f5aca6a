import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import {
  type AgentChoice,
  invalid,
  isKitError,
  namesAgent,
  oneLine,
  validate,
} from '@jules-kit/core/internal';
import * as z from 'zod';
import { ActivityLogSchema } from './activities/log.js';
import { ActivityLogs } from './activities/logs.js';
import { RequestError } from './api/errors.js';
import { type CallOptions, JulesApi, type JulesApiOptions, sessionPath } from './api/jules-api.js';
import { EmptyReply, SessionReply } from './api/pages.js';
import type { Session, SessionRequest, Source } from './api/resources.js';
import { parseSessionId } from './api/session-id.js';
import { type ClaimOptions, CreatedSessions } from './once/created-sessions.js';
import {
  type Delivery,
  deliverOnce,
  interrupted,
  type Search,
  settle,
} from './once/deliver-once.js';
import { resend } from './once/resend.js';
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
  /**
   * Gives the request id, after `beforeSend` and only where the server takes one. Record it to
   * recover with. Default: a random one.
   */
  requestId?: (() => string) | undefined;
}

export interface MessageOptions extends WriteOptions {
  /** Has the server merge the pull request's base into the checkout first. Needs `merge-base`. */
  mergeBase?: boolean | undefined;
}

export interface RecoverOptions extends CallOptions {
  /** The request id that the lost send carried, if it had one. It is then sent again with that. */
  sentWith?: string | undefined;
}

export type CreateOptions = WriteOptions & ClaimOptions;

type Send<Reply> = (request: { signal: AbortSignal; idempotencyKey?: string }) => Promise<Reply>;

/**
 * The Jules API. A create or message whose reply is lost is sent again with its request id,
 * or looked for on a server that takes none; when that cannot settle it, the error's code is `OUTCOME_UNKNOWN`.
 */
export class JulesClient extends JulesApi {
  /** Names this key at this address without revealing the key, or is the name given with `locate`. */
  readonly account: string;
  readonly logs: ActivityLogs;
  /** When this machine last approved a plan of each session, to recognise a repeated approval. */
  readonly approvals: SessionCache<number>;
  readonly #created = new CreatedSessions(this);
  readonly #sources = new SourceResolver(this);
  readonly #askedForPullRequest: SessionCache<true>;
  readonly #settleMs: number;

  constructor(options: JulesClientOptions) {
    super(options);
    this.account = this.transport.address.account;
    this.#settleMs = options.settleMs ?? 15_000;
    const folder = (name: string): string | undefined =>
      options.cacheDir && join(options.cacheDir, name, this.account);
    this.logs = new ActivityLogs(
      this,
      new SessionCache(folder('activities'), ActivityLogSchema, 500),
    );
    this.approvals = new SessionCache(folder('approvals'), z.number(), 1000);
    this.#askedForPullRequest = new SessionCache(folder('auto-pr'), z.literal(true), 10_000);
  }

  /** The source of a repository named in any form and letter case. It is kept for a minute, unless `fresh`. */
  resolveSource(
    repository: string,
    options: CallOptions & { fresh?: boolean } = {},
  ): Promise<Source> {
    return this.#sources.resolve(repository, options);
  }

  /** Refuses tasks that name an agent or a model, unless the server takes that. */
  async checkAgentChoices(
    tasks: (AgentChoice & { title?: string | undefined })[],
    options: CallOptions = {},
  ): Promise<void> {
    const task = tasks.find(namesAgent);
    if (!task || (await this.checkOffers('agent-choice', options))) return;
    const which = task.title ? `The task "${oneLine(task.title, 60)}"` : 'The task';
    throw invalid(
      `${which} names its agent or model, and this server offers no such choice.`,
      'Remove "agent" and "model", or use jules-kit\'s own server.',
    );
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
    await this.checkAgentChoices([body], options);
    const { source, githubRepoContext } = body.sourceContext ?? {};
    const content = { ...body, source, branch: githubRepoContext?.startingBranch };
    const search = this.#sessionSearch(content, options);
    const post = (delivery: Delivery): Promise<Session> =>
      this.#write(search.what, options, delivery, (sending) =>
        this.#created.track(
          body.prompt,
          this.transport.send({
            method: 'POST',
            path: 'sessions',
            body,
            reply: SessionReply,
            ...sending,
          }),
        ),
      );
    const session = await deliverOnce(post, search);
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
   * Undefined means that Jules never made it. With `sentWith`, one that never arrived is made now.
   */
  async recoverSession(
    task: SessionTask,
    sentAt: number,
    options: ClaimOptions & RecoverOptions = {},
  ): Promise<Session | undefined> {
    const resent = await this.#resend('the new session', options, (again) =>
      this.startSession(task, again),
    );
    // An equal task may have claimed this session. The search then finds that task's unclaimed one.
    if (resent && !(await options.isClaimed?.(resent.id))) return resent;
    const session = (await settle(this.#sessionSearch(task, options), sentAt))?.found;
    if (session && task.source && task.autoMode === 'AUTO_CREATE_PR') {
      await this.#askedForPullRequest.set(session.id, true);
    }
    return session;
  }

  async sendMessage(id: string, text: string, options: MessageOptions = {}): Promise<void> {
    const { mergeBase } = options;
    if (mergeBase && !(await this.checkOffers('merge-base', options))) {
      throw invalid(
        'This server cannot merge the base branch into a session.',
        'Start the task again from the current base.',
      );
    }
    const search = this.#messageSearch(id, text, options);
    const request = {
      method: 'POST',
      path: `${sessionPath(id)}:sendMessage`,
      body: { prompt: text, ...(mergeBase && { mergeBase }) },
    } as const;
    const post = async (delivery: Delivery): Promise<true> => {
      const send: Send<object> = (sending) =>
        this.transport.send({ ...request, ...sending, reply: EmptyReply });
      await this.onceReady(id, () => this.#write(search.what, options, delivery, send), options);
      return true;
    };
    await deliverOnce(post, search);
  }

  /** Whether a message that was sent at `sentAt`, with no reply seen, reached the session. */
  async recoverMessage(
    id: string,
    text: string,
    sentAt: number,
    options: RecoverOptions & Pick<MessageOptions, 'mergeBase'> = {},
  ): Promise<boolean> {
    const search = this.#messageSearch(id, text, options);
    const resent = await this.#resend(search.what, options, async (again) => {
      await this.sendMessage(id, text, { ...again, mergeBase: options.mergeBase });
      return true;
    });
    return resent ?? (await settle(search, sentAt)) !== undefined;
  }

  override async deleteSession(id: string, options: CallOptions = {}): Promise<void> {
    await super.deleteSession(id, options);
    await this.logs.forget(parseSessionId(id));
  }

  #write<Reply>(
    what: string,
    { beforeSend, signal, requestId = randomUUID }: WriteOptions,
    delivery: Delivery,
    send: Send<Reply>,
  ): Promise<Reply> {
    return this.retrier.untilDelivered(async () => {
      await beforeSend?.();
      delivery.onSend();
      if (!this.offers('request-id')) return send({ signal: delivery.signal });
      const request = { signal: delivery.signal, idempotencyKey: requestId() };
      return send(request).catch((error: unknown) => {
        if (!(error instanceof RequestError && error.mayHaveActed)) throw error;
        return resend(this.retrier, { what, signal, send: () => send(request) });
      });
    }, signal);
  }

  /** Undefined leaves it to a search: there is no request id, or the server refuses it now. */
  async #resend<Found>(
    what: string,
    { sentWith, signal }: RecoverOptions,
    send: (options: WriteOptions) => Promise<Found>,
  ): Promise<Found | undefined> {
    try {
      if (!sentWith || !(await this.checkOffers('request-id', { signal }))) return undefined;
      return await send({ signal, requestId: () => sentWith });
    } catch (error) {
      if (signal?.aborted) throw interrupted(what);
      // A refusal can mean that the body has changed, as it does with the default branch.
      if (isKitError(error, 'OUTCOME_UNKNOWN') || !isKitError(error)) throw error;
      return undefined;
    }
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
    poll: Search<Found>['poll'],
  ): Search<Found> {
    return { what, poll, signal, clock: this.clock, settleMs: this.#settleMs };
  }
}
