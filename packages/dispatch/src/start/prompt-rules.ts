import { digest } from '@jules-kit/core/internal';
import type { SessionTask } from '@jules-kit/jules-client';
import * as z from 'zod';
import type { Journal } from '../ledger/journal.js';
import type { Ledger } from '../ledger/ledger.js';

/** The text that a repository wants in every prompt, as it stands on the task's branch. */
export type RulesReader = (
  where: { repo: string; branch?: string },
  signal?: AbortSignal,
) => Promise<string | undefined>;

export const rulesText = (rules: string): string => `---\n\nRules of this repository:\n\n${rules}`;

export function withAddition(task: SessionTask, addition: string): SessionTask {
  return addition ? { ...task, prompt: `${task.prompt}\n\n${addition}` } : task;
}

/** What each start added to its prompt. A lost create is found by its exact text. */
export class SentAdditions {
  readonly #journal: Journal<string>;

  constructor(ledger: Ledger) {
    this.#journal = ledger.journal('prompt-additions', z.string());
  }

  /** Stored as key to digest, and digest to text, because many starts share one text. */
  get(key: string): string | undefined {
    return this.#journal.get(this.#journal.get(key) ?? '');
  }

  async set(key: string, addition: string): Promise<void> {
    if ((this.get(key) ?? '') === addition) return;
    const name = digest(addition);
    const isKnown = this.#journal.get(name) !== undefined;
    this.#journal.update(() => ({ [key]: name, ...(!isKnown && { [name]: addition }) }));
    this.#journal.renew(name);
    await this.#journal.flush();
  }
}
