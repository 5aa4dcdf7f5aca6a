import { isKitError, toFailure } from '@jules-kit/core/internal';
import {
  attemptOf,
  type Engine,
  holdsSlot,
  isIn,
  pullNumberOf,
} from '@jules-kit/dispatch/internal';
import type { Backlog, Entry } from './backlog.js';
import { showsLostRequest } from './lost-sessions.js';
import { type Mark, markText } from './mark.js';
import { commentText } from './text.js';

/** All that a run writes for an issue: the link in its pull request, its closing, and one comment. */
export class Publisher {
  /** The pull requests whose issue link has been added, and those whose issue needs no closing. */
  readonly #linked = new Set<number>();
  readonly #closed = new Set<number>();

  constructor(
    private readonly backlog: Backlog,
    private readonly engine: Engine,
    private readonly options: { isLabelled: boolean; secrets: Iterable<string> },
  ) {}

  async link({ number, task, reading }: Entry): Promise<void> {
    const pull = task && pullNumberOf(attemptOf(task.record).prUrl);
    if (!pull || !reading.accepted || this.#linked.has(pull) || isIn(task.record, 'merged')) return;
    await this.backlog.api.linkPull(pull, number);
    this.#linked.add(pull);
  }

  /** GitHub closes an issue only for a merge into the default branch, and that can be turned off. */
  async close({ number, task, reading }: Entry): Promise<void> {
    const { api } = this.backlog;
    const pull = task && isIn(task.record, 'merged') && pullNumberOf(attemptOf(task.record).prUrl);
    if (!pull || !reading.isOpen || this.#closed.has(pull)) return;
    const issue = await api.get({ repo: api.name, number });
    if (issue?.isOpen) {
      const { mergedAt = '' } = await api.repository.pull(pull);
      const reopened = (await api.events(number)).findLast(({ type }) => type === 'reopened');
      // Someone who reopened it has seen the merge, and wants it open.
      if (!reopened || reopened.at < Date.parse(mergedAt)) await api.close(number);
    }
    this.#closed.add(pull);
  }

  async comment(entry: Entry): Promise<void> {
    const { api } = this.backlog;
    const { number, reading } = entry;
    const { own } = reading;
    const mark = this.#markFor(entry);
    if (!this.#isDue(entry, mark))
      return this.backlog.keep(entry, reading.withdrawal === 'deleted');
    const text = commentText({
      ...this.options,
      record: entry.task?.record,
      withdrawal: reading.withdrawal,
      waitsFor: entry.waitsFor.map((ref) => this.backlog.nameOf(ref)),
      cycle: entry.cycle,
    });
    const body = `${markText(mark)}\n\n${text}`;
    try {
      if (own?.body.trim() !== body) {
        const written = await (own ? api.editComment(own.id, body) : api.addComment(number, body));
        reading.own = { ...written, mark };
      }
    } catch (error) {
      const isDeleted = own !== undefined && isKitError(error, 'NOT_FOUND');
      if (isDeleted) reading.own = undefined;
      // It may have been written all the same, so the issue is read before the next write.
      reading.isInDoubt = isDeleted || toFailure(error).recoverable;
      throw error;
    }
    this.backlog.keep(entry, true);
  }

  #markFor({ task, accepted, reading }: Entry): Mark {
    const { grant, at } = accepted ?? reading.own?.mark ?? {};
    const phase = task?.record.phase;
    const asks = phase?.name === 'asking' && phase.need.kind !== 'attention';
    const pull = task && pullNumberOf(attemptOf(task.record).prUrl);
    const request = asks && {
      need: phase.need.key,
      isPlan: phase.need.kind === 'plan' || undefined,
    };
    if (!task || pull) return { grant, at, ...request, pull };
    const { number: attempt, session } = attemptOf(task.record);
    const hasEnded = (session && isIn(task.record, 'failed', 'cancelled')) || undefined;
    return { grant, at, ...request, attempt, session: session?.id, hasEnded };
  }

  #isDue(entry: Entry, mark: Mark): boolean {
    const { task, reading } = entry;
    const { own, withdrawal, isInDoubt } = reading;
    if (isInDoubt || withdrawal === 'deleted') return false;
    // An untrusted label gets no comment, nor does an issue whose task is on another machine.
    if (!task) return withdrawal === 'text_lost' || withdrawal === 'named_text_lost';
    if (!own) return true;
    // The time of the edit decides which replies count.
    if (mark.need && mark.need === own.mark.need) return false;
    // Only the comment holds these, for a machine that does not have the session.
    if (showsLostRequest(entry)) return false;
    if (isIn(task.record, 'failed') && own.mark.hasEnded && own.mark.session === mark.session)
      return false;
    // A call that has just resumed a task does not know its state yet.
    const { record, startedHere } = task;
    if (holdsSlot(record) && !startedHere && !this.engine.rowOf(task)) return false;
    const lacksVerdict = record.phase.name === 'landing' && !record.phase.wait;
    return !(lacksVerdict && own.mark.pull === mark.pull);
  }
}
