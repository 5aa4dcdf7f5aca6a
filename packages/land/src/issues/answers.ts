import { digest, unwrap } from '@jules-kit/core/internal';
import {
  attemptOf,
  type Engine,
  type EngineTask,
  type Need,
  sessionEvent,
} from '@jules-kit/dispatch/internal';
import { ApprovePlanHandler, type JulesClient } from '@jules-kit/jules-client';
import type { Messenger } from '../send-back/messenger.js';
import type { Reading } from './reader.js';
import { APPROVE } from './text.js';

/** How long a session may go on showing a request that was answered. */
const ANSWER_LAG_MS = 60_000;

/** An approval with a condition is no approval. A quotation of our comment is no condition. */
export const isApproval = (text: string): boolean =>
  text.replace(/^>.*$/gm, '').trim().toLowerCase() === APPROVE;

/** A second approval of an earlier plan is no answer to a question. */
export const replyTo = (
  { key, kind }: Pick<Need, 'key' | 'kind'>,
  replies: Reading['replies'],
): string | undefined =>
  replies.find(({ need, text }) => need === key && (kind === 'plan' || !isApproval(text)))?.text;

const needOf = ({ record: { phase } }: EngineTask): Need | undefined =>
  phase.name === 'asking' ? phase.need : undefined;

/** Takes replies on issues to their sessions: one for each plan or question. */
export class Answers {
  /** By the key of each need. */
  readonly #answeredAt = new Map<string, number>();

  constructor(
    private readonly jules: JulesClient,
    private readonly messenger: Messenger,
    private readonly engine: Engine,
  ) {}

  /** Its session has an answer, and does not show that yet. */
  isLagging(task: EngineTask): boolean {
    const answeredAt = this.#answeredAt.get(needOf(task)?.key ?? '') ?? -Infinity;
    return this.jules.clock.now() - answeredAt < ANSWER_LAG_MS;
  }

  async pass(task: EngineTask, replies: Reading['replies']): Promise<void> {
    const { jules, messenger, engine } = this;
    const { signal, watcher } = engine;
    const need = needOf(task);
    const { session, key: attempt } = attemptOf(task.record);
    if (!need || !session || this.#answeredAt.has(need.key)) return;
    const reply = replyTo(need, replies);
    if (!reply) return;

    // It may have been answered elsewhere since the last poll, and ask something else now.
    watcher.forget(session.id);
    const [view] = await watcher.poll([session.id], { signal });
    if (!view || view.failure) return;
    engine.apply(task, { ...sessionEvent(view), attempt });
    if (needOf(task)?.key !== need.key) return;

    const key = `jules-kit/reply/${digest(need.key).slice(0, 16)}`;
    if (isApproval(reply)) {
      await messenger.ledger.once.perform(key, {
        signal,
        send: async (beforeSend) => {
          await beforeSend();
          unwrap(
            await new ApprovePlanHandler(jules).execute({ sessionId: session.id }, { signal }),
          );
          return session;
        },
        // The same plan still waits.
        recover: async () => undefined,
      });
    } else {
      await messenger.tellOnce(session.id, { key, text: `${reply}\n\nReference: ${key}` }, signal);
    }
    this.#answeredAt.set(need.key, jules.clock.now());
    watcher.forget(session.id);
  }
}
