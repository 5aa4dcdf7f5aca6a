import { isKitError, messageOf, oneLine, unwrap } from '@jules-kit/core';
import { ApprovePlanHandler, type JulesClient } from '@jules-kit/jules-client';
import pLimit from 'p-limit';
import type { Background } from './background.js';
import type { TaskRun } from './task.js';
import type { People, PersonRequest } from './types.js';

export interface DeskOptions {
  jules: JulesClient;
  people: People;
  background: Background;
  /** A person may have written to this session. */
  onTouched: (sessionId: string) => void;
  warn: (message: string) => void;
}

/** How long a session may go on showing a request that was answered. */
const ANSWER_LAG_MS = 60_000;

/** Takes what tasks need to a person, and the answers back. It decides nothing itself. */
export class Desk {
  readonly #open = new Map<TaskRun, { key: string; withdraw: AbortController }>();
  /** When each request was answered, by its key. */
  readonly #answered = new Map<string, number>();
  readonly #asking = pLimit(1);
  readonly #notifying = pLimit(1);

  constructor(private readonly options: DeskOptions) {}

  get awaitsReaction(): boolean {
    const now = this.options.jules.clock.now();
    return [...this.#open.values()].some(
      ({ key }) => now - (this.#answered.get(key) ?? -Infinity) < ANSWER_LAG_MS,
    );
  }

  update(task: TaskRun): void {
    const { jules, people, background, onTouched, warn } = this.options;
    const open = this.#open.get(task);
    if (open?.key === task.request?.key) return;
    open?.withdraw.abort();
    this.#open.delete(task);
    if (!task.request) return;

    const { key, request } = task.request;
    const withdraw = new AbortController();
    this.#open.set(task, { key, withdraw });
    const attend = (work: (signal: AbortSignal) => Promise<void>): void =>
      background.start(async (signal) => {
        try {
          await work(signal);
        } catch (error) {
          // Ctrl-C at a prompt reaches only the prompt.
          if (isKitError(error, 'ABORTED') && !withdraw.signal.aborted) throw error;
          if (!signal.aborted && !withdraw.signal.aborted) {
            warn(`${oneLine(task.name, 60)}: ${messageOf(error)}`);
          }
        }
        return () => onTouched(request.sessionId);
      });
    if (people.notify && !task.record.notified.includes(key)) {
      attend(async (signal) => {
        await this.#notifying(() => people.notify?.(request, signal));
        task.update(({ notified }) => notified.push(key));
      });
    }
    if (people.ask && request.kind !== 'attention') {
      attend(async (signal) => {
        const wanted = AbortSignal.any([signal, withdraw.signal]);
        if (await this.#ask(request, signal, wanted)) this.#answered.set(key, jules.clock.now());
      });
    }
  }

  async #ask(request: PersonRequest, signal: AbortSignal, wanted: AbortSignal): Promise<boolean> {
    const { jules, people } = this.options;
    const { sessionId } = request;
    const answer = await this.#asking(() =>
      wanted.aborted ? undefined : people.ask?.(request, wanted),
    );
    if (!answer || wanted.aborted) return false;
    if ('message' in answer) await jules.sendMessage(sessionId, answer.message, { signal });
    else unwrap(await new ApprovePlanHandler(jules).execute({ sessionId }, { signal }));
    return true;
  }
}
