import { KitError, messageOf, unwrap } from '@jules-kit/core/internal';
import { ApprovePlanHandler, type JulesClient } from '@jules-kit/jules-client';
import pLimit from 'p-limit';
import type { TaskReport } from '../runs/task-report.js';
import type { PeopleEffect, TaskEvent } from './events.js';
import type { Need } from './record.js';

interface AboutTask {
  task: { id?: string; title: string };
  sessionId: string;
  sessionUrl?: string;
  prUrl?: string;
}

/** `attention`: a session is paused or silent, or its pull request cannot merge. */
export type PersonRequest = AboutTask & Omit<Need, 'key'>;

export type Notice = { message: string } & (
  | ({ event: 'task_failed' } & AboutTask)
  | { event: 'base_failing'; repo: string; base: string }
);

export type Answer = { approve: true } | { message: string };

/** Callbacks that reach a person. Tasks that need none go on meanwhile. */
export interface People {
  /** For plans and questions, one at a time. `signal` aborts when no answer is needed any more. */
  ask?: (request: PersonRequest, signal: AbortSignal) => Promise<Answer | undefined>;
  /** Called for each request until it has succeeded, once in each call of the run. */
  notify?: (request: PersonRequest, signal: AbortSignal) => Promise<void>;
  /** Likewise for each task that fails, and when the base begins to fail its tests. */
  announce?: (notice: Notice, signal: AbortSignal) => Promise<void>;
}

/** How long a session may go on showing a request that was answered. */
const ANSWER_LAG_MS = 60_000;

/** Passes tasks' requests to a person, and sends the answers to their sessions. */
export class PeopleRelay {
  /** By the key of each request. */
  readonly #answeredAt = new Map<string, number>();
  readonly #asking = pLimit(1);
  readonly #notifying = pLimit(1);

  constructor(
    private readonly client: JulesClient,
    private readonly people: People = {},
  ) {}

  wasJustAnswered({ key }: Need): boolean {
    return this.client.clock.now() - (this.#answeredAt.get(key) ?? -Infinity) < ANSWER_LAG_MS;
  }

  /** Undefined if no callback handles this effect. */
  workFor(
    effect: PeopleEffect,
    { id, title, sessionId = '', sessionUrl, prUrl, detail }: TaskReport,
  ): ((signal: AbortSignal) => Promise<TaskEvent | undefined>) | undefined {
    const { ask, notify, announce } = this.people;
    const about = { task: { id, title }, sessionId, sessionUrl, prUrl };
    const tell = async (work: () => Promise<void>): Promise<TaskEvent> => {
      await this.#notifying(work);
      return { type: 'notified', key: effect.key };
    };
    if (effect.type === 'announce_failure') {
      const notice = { event: 'task_failed', message: detail, ...about } as const;
      return announce && ((signal) => tell(() => announce(notice, signal)));
    }
    const { key, ...need } = effect.need;
    const request = { ...need, ...about };
    if (effect.type === 'notify')
      return notify && ((signal) => tell(() => notify(request, signal)));
    if (!ask) return undefined;
    let answer: Answer | undefined;
    // This is retried after an outage, and the person must not be asked twice.
    return async (signal) => {
      answer ??= await this.#asking(() => (signal.aborted ? undefined : ask(request, signal)));
      if (!answer || signal.aborted) return undefined;
      await this.#send(sessionId, answer, signal);
      this.#answeredAt.set(key, this.client.clock.now());
      return undefined;
    };
  }

  async #send(sessionId: string, answer: Answer, signal: AbortSignal): Promise<void> {
    if ('approve' in answer) {
      const result = await new ApprovePlanHandler(this.client).execute({ sessionId }, { signal });
      // Someone else has approved it already.
      if (!result.success && result.error.code !== 'NO_PLAN_WAITING') unwrap(result);
      return;
    }
    await this.client
      .sendMessage(sessionId, answer.message, { signal })
      .catch((error: KitError) => {
        // The ledger has no record of an answer, so one that may have arrived is not sent again.
        throw error.code === 'OUTCOME_UNKNOWN' ? new KitError(error.code, messageOf(error)) : error;
      });
  }
}
