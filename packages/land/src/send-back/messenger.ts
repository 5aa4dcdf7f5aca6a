import { digest, KitError, parseRepository, repositoryKey } from '@jules-kit/core/internal';
import type { Journal, Ledger } from '@jules-kit/dispatch';
import { FIELDS, type JulesClient } from '@jules-kit/jules-client';
import * as z from 'zod';
import type { Hold, LandEvent, PullReport } from '../land/types.js';
import { needsBase, repairMessage, reviewMessage } from './message.js';

const COMMENTS_PER_MESSAGE = 50;

/** One that is held back, and has a session to tell. */
export type RepairablePull = PullReport & { hold: Hold; sessionId: string };

export function isRepairable(pull: PullReport): pull is RepairablePull {
  return pull.hold?.repairable === true && pull.sessionId !== undefined;
}

export function hasReviewToSend(pull: PullReport): pull is RepairablePull {
  return (pull.hold?.reviewComments ?? []).length > 0 && pull.sessionId !== undefined;
}

export function sentBackEvent(pull: PullReport & { hold: Hold }): LandEvent {
  const {
    number,
    sessionId,
    hold: { reason, message },
  } = pull;
  return { type: sessionId === undefined ? 'commented' : 'sent_back', number, reason, message };
}

/** The same on every machine for one head commit and cause. */
export function repairKey(
  repo: string,
  { number, head, hold }: PullReport & { hold: Hold },
): string {
  const cause = digest(repositoryKey(parseRepository(repo)), number, head, hold.reason);
  return `jules-kit/repair/${cause.slice(0, 16)}`;
}

/** Sends pull requests back to their sessions, once for each head commit and cause. */
export class Messenger {
  /** The URLs of the pull requests that were sent back for their checks. */
  readonly #failedChecks: Journal<true>;

  constructor(
    private readonly jules: JulesClient,
    readonly ledger: Ledger,
    private readonly secrets: Iterable<string> = [],
  ) {
    this.#failedChecks = ledger.journal('failed-checks', z.literal(true));
  }

  hadFailingChecks({ url }: { url: string }): boolean {
    return this.#failedChecks.get(url) === true;
  }

  /** A session cannot fetch, so only a server that merges the base can bring it newer work. */
  async canRepair({ hold }: RepairablePull, signal?: AbortSignal): Promise<boolean> {
    return !needsBase(hold) || this.jules.checkOffers('merge-base', { signal });
  }

  async sendBack(
    { repo, base }: { repo: string; base: string },
    pull: RepairablePull,
    signal?: AbortSignal,
  ): Promise<'now' | 'earlier'> {
    const { jules } = this;
    const { sessionId: id } = pull;
    const key = repairKey(repo, pull);
    if (!(await this.canRepair(pull, signal))) {
      throw new KitError(
        'REPAIR_UNAVAILABLE',
        `the repair needs the current ${base}, which this server cannot merge into a session`,
        { suggestion: 'Start the task again, or repair the pull request yourself.' },
      );
    }
    // The tests ran on top of the base, so the session needs it to see the same failure.
    const wantsBase = needsBase(pull.hold) || pull.hold.reason === 'tests_fail';
    const mergeBase = wantsBase && (await jules.checkOffers('merge-base', { signal }));
    const text = repairMessage(pull, { base, mergeBase }, key, this.secrets);
    if (pull.hold.checks && !this.hadFailingChecks(pull)) this.#failedChecks.set(pull.url, true);
    return this.tellOnce(id, { key, text, mergeBase }, signal);
  }

  /** Passes on the review comments that the session has not had, each once. */
  async sendReview(
    { repo }: { repo: string },
    { number, sessionId, hold }: RepairablePull,
    signal?: AbortSignal,
  ): Promise<'now' | 'earlier'> {
    const all = (hold.reviewComments ?? []).map((comment) => {
      const cause = digest(repositoryKey(parseRepository(repo)), number, comment.id);
      return { comment, reference: `jules-kit/review/${cause.slice(0, 16)}` };
    });
    const told = await this.#toldSoFar(sessionId, signal);
    const untold = all
      .filter(({ reference }) => !told.includes(reference))
      .slice(0, COMMENTS_PER_MESSAGE);
    const key = untold[0]?.reference;
    if (!key) return 'earlier';
    return this.tellOnce(
      sessionId,
      { key, text: reviewMessage(number, untold, this.secrets) },
      signal,
    );
  }

  /** The text must hold the key. */
  async tellOnce(
    id: string,
    { key, text, mergeBase }: { key: string; text: string; mergeBase?: boolean },
    signal?: AbortSignal,
  ): Promise<'now' | 'earlier'> {
    const { jules } = this;
    const wasTold = async (): Promise<boolean> => (await this.#toldSoFar(id, signal)).includes(key);
    let when: 'now' | 'earlier' = 'earlier';
    await this.ledger.once.perform(key, {
      signal,
      send: async (beforeSend, requestId) => {
        if (await wasTold()) return { id };
        await jules.sendMessage(id, text, { signal, beforeSend, requestId, mergeBase });
        when = 'now';
        return { id };
      },
      recover: async (sentAt, sentWith) =>
        (await wasTold()) ||
        (await jules.recoverMessage(id, text, sentAt, { signal, sentWith, mergeBase }))
          ? { id }
          : undefined,
    });
    return when;
  }

  /** The session's log is the record that another machine, or a fresh CI job, has too. */
  async #toldSoFar(sessionId: string, signal?: AbortSignal): Promise<string> {
    const reading = { fields: FIELDS.activityBrief, signal };
    let told = '';
    for await (const { userMessaged } of this.jules.activities(sessionId, reading)) {
      told += userMessaged?.userMessage ?? '';
    }
    return told;
  }
}
