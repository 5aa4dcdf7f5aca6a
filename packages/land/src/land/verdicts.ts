import { digest } from '@jules-kit/core/internal';
import { mergePairs } from '@jules-kit/git';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import type { GitHub } from '@jules-kit/pr';
import { changeIdOf, hold, numberOf } from '../plan/holds.js';
import type { Plan } from '../plan/plan.js';
import type { Entry, Snapshot } from '../plan/snapshot.js';
import { addJobLogs } from '../send-back/job-logs.js';
import type { Messenger } from '../send-back/messenger.js';
import { sendBack } from '../send-back/send-back.js';
import type { LandingRecords } from './records.js';
import type { LandInput } from './schema.js';
import type { Hold, LandEvent, PullReport } from './types.js';

export interface VerdictParts {
  github: GitHub;
  host: HostedRepository;
  records: LandingRecords;
  messenger?: Messenger;
  secrets: Iterable<string>;
  onEvent: (event: LandEvent) => void;
  onVerdict?: (pull: PullReport) => void;
}

/** It was sent back to a session, which should push again soon. */
const isUnderRepair = ({ hold, sessionId, sentBack, sendError }: PullReport): boolean =>
  hold?.repairable === true && sessionId !== undefined && sentBack !== 'earlier' && !sendError;

/** What has become of each pull request of one landing. Each verdict is acted on once it is known. */
export class Verdicts {
  /** In the order in which they landed. */
  readonly #landed = new Map<number, PullReport>();
  readonly #held = new Map<number, { key: string; report: PullReport }>();
  /** The clashes with pull requests that had not landed, by head. */
  readonly #clashes = new Map<string, Hold>();
  readonly #movedFrom = new Map<number, string>();

  constructor(
    private readonly parts: VerdictParts,
    private readonly input: Pick<LandInput, 'merge' | 'sendBack'>,
  ) {}

  get landed(): PullReport[] {
    return [...this.#landed.values()];
  }

  /** The changes that have passed and are not on the base: in a merge queue, or in a preview. */
  get accepted(): string[] {
    return this.landed
      .filter(({ state }) => state !== 'merged')
      .map(({ number, head }) => changeIdOf({ number, headSha: head }));
  }

  hasLanded({ number, headSha }: Entry['pull']): boolean {
    return this.#landed.get(number)?.head === headSha;
  }

  hasMerged(number: number): boolean {
    return this.#landed.get(number)?.state === 'merged';
  }

  land(entry: Entry, state: 'merged' | 'queued' | 'ready'): void {
    const { number } = entry.pull;
    const report = this.#reportOf(entry, state);
    this.#held.delete(number);
    this.#landed.set(number, report);
    if (state !== 'ready') this.parts.onEvent({ type: state, number });
    this.parts.onVerdict?.(report);
  }

  /**
   * Acts on what a plan holds back, and with `repeat` reports the holds that are not new too.
   * Resolves to how many wait for each pull request.
   */
  async settle(snapshot: Snapshot, plan: Plan, repeat: boolean): Promise<Map<number, number>> {
    const { records, onVerdict } = this.parts;
    const before = new Map(this.#held);
    const inOrder = new Set(plan.order.map(({ id }) => numberOf(id)));
    for (const { pull } of snapshot.entries)
      if (!this.hasLanded(pull)) this.#landed.delete(pull.number);
    const undecided = (number: number): boolean => inOrder.has(number) && !this.#landed.has(number);
    const blocks = new Map<number, number>();
    const block = (number: number): unknown => blocks.set(number, (blocks.get(number) ?? 0) + 1);
    const conflicts: [Entry, Hold][] = [];
    for (const entry of snapshot.entries) {
      const { number, headSha, state } = entry.pull;
      const readyAt = records.readyHead(number);
      if (readyAt && readyAt !== headSha) this.#movedFrom.set(number, readyAt);
      const held = plan.holds.get(number);
      const conflicting = held?.reason === 'conflict' ? held.with : undefined;
      // Too early to report: the conflicting or including pull request may still be held back.
      const isEarly = conflicting
        ? conflicting.some(undecided) || (conflicting.length === 0 && [...inOrder].some(undecided))
        : held?.reason === 'duplicate' && [...inOrder].some(undecided);
      if (held && conflicting) this.#clashes.set(headSha, held);
      if (state === 'merged' && !held) await this.#publish(snapshot, entry);
      else if (!held || isEarly) {
        this.#held.delete(number);
        conflicting?.filter(undecided).forEach(block);
      } else if (held.reason === 'conflict') conflicts.push([entry, this.#explain(headSha, held)]);
      else await this.#publish(snapshot, entry, held);
    }

    const isTold = ([{ pull }]: [Entry, Hold]): number => Number(this.#isUnderRepair(pull));
    const later = new Set(conflicts.map(([entry]) => entry));
    for (const [entry, held] of conflicts.sort((a, b) => isTold(b) - isTold(a))) {
      const ahead = snapshot.entries.filter(
        (other) =>
          !later.has(other) &&
          (undecided(other.pull.number) ||
            other.isWorking ||
            plan.holds.get(other.pull.number)?.reason === 'checks_pending' ||
            this.#isUnderRepair(other.pull)),
      );
      later.delete(entry);
      const waits = this.input.merge && !isTold([entry, held]);
      const first = waits ? await this.#firstClash(plan, entry, held, ahead) : undefined;
      if (first) block(first);
      await this.#publish(snapshot, entry, first ? waitingFor(first, held) : held);
    }
    for (const { pull } of snapshot.entries) {
      const now = this.#held.get(pull.number);
      if (now && (repeat || now !== before.get(pull.number))) onVerdict?.(now.report);
    }
    return blocks;
  }

  /** Those that land, in their order, and then those that are held back. */
  reports(entries: Entry[]): PullReport[] {
    const others = entries
      .filter(({ pull }) => !this.#landed.has(pull.number))
      .map(
        (entry) =>
          this.#held.get(entry.pull.number)?.report ??
          this.#reportOf(entry, 'held', entry.hold ?? hold('not_tried', 'was not tried')),
      );
    const rank = ({ state }: PullReport): number => Number(state === 'held');
    return [...this.landed, ...others.sort((a, b) => rank(a) - rank(b))];
  }

  #isUnderRepair({ number, headSha }: Entry['pull']): boolean {
    const report = this.#held.get(number)?.report;
    return report?.head === headSha && isUnderRepair(report);
  }

  /** Restores which pull requests it conflicts with. Once they land, a scan names only the base. */
  #explain(head: string, held: Hold): Hold {
    const clash = this.#clashes.get(head);
    const conflicting = clash?.with ?? [];
    if (held.with) return held;
    const isSame =
      conflicting.length > 0 && conflicting.every((number) => this.#landed.has(number));
    return clash && isSame ? { ...clash, conflicts: held.conflicts } : held;
  }

  /** A session cannot repair a clash with work that is not on the base yet. */
  #awaitsQueue(held: Hold): Hold {
    const isEarly =
      held.repairable && held.with && this.landed.some(({ state }) => state === 'queued');
    return isEarly ? { ...held, policy: 'wait', repairable: false } : held;
  }

  /** Of two repairs of the same lines, the second would be lost when the first lands. */
  async #firstClash(
    { footprints }: Plan,
    { pull }: Entry,
    { conflicts = [] }: Hold,
    ahead: Entry[],
  ): Promise<number | undefined> {
    const files = new Set(conflicts.map(({ filePath }) => filePath));
    const sharing = ahead
      .map((entry) => entry.pull)
      .filter(({ headSha }) => footprints.get(headSha)?.files.some((path) => files.has(path)));
    if (sharing.length === 0) return undefined;
    const pairs = sharing.map(({ headSha }) => [headSha, pull.headSha] as const);
    const merges = await this.parts.host.withClone((git) => mergePairs(git, pairs));
    return sharing[merges.findIndex(({ clean }) => !clean)]?.number;
  }

  async #publish({ base, inspector }: Snapshot, entry: Entry, given?: Hold): Promise<void> {
    const { github, host, records, messenger, secrets, onEvent } = this.parts;
    const { number, headSha } = entry.pull;
    const { name: repo, signal } = host;
    const held = given && this.#awaitsQueue(given);
    const earlier = this.#held.get(number);
    const key = digest(
      headSha,
      held?.reason,
      held?.policy,
      held?.waitsFor,
      held?.reviewComments,
      held?.message,
    );
    // Its session is at work because of the verdict that it has.
    const wasSent = earlier?.report.sentBack === 'now' && earlier.report.head === headSha;
    const isSame =
      held?.reason === 'session_working' || held?.reason === earlier?.report.hold?.reason;
    if (earlier?.key === key || (wasSent && isSame && !held?.reviewComments)) return;
    let report = this.#reportOf(entry, held ? 'held' : 'merged', held);
    this.#landed.delete(number);
    records.setReadyHead(number, undefined);
    if (held) await addJobLogs(github, repo, held, secrets, signal);
    if (held && this.input.merge && this.input.sendBack) {
      const { mention } = inspector.config.gate;
      const options = {
        github,
        messenger,
        repo,
        base: base.name,
        mention,
        secrets,
        onEvent,
        signal,
      };
      report = await sendBack({ ...report, hold: held }, options);
    }
    this.#held.set(number, { key, report });
  }

  #reportOf({ pull, facts }: Entry, state: PullReport['state'], held?: Hold): PullReport {
    const { number, title, url, headSha: head, sessionId } = pull;
    const approvedBy = facts?.approval?.author;
    const movedFrom = this.#movedFrom.get(number);
    return {
      number,
      title,
      url,
      head,
      sessionId,
      state,
      ...(approvedBy && { approvedBy }),
      ...(held && { hold: held }),
      ...(movedFrom && { movedFrom }),
    };
  }
}

function waitingFor(first: number, held: Hold): Hold {
  const message = `${held.message}; its repair waits for #${first}, which changes the same lines`;
  return { ...held, policy: 'wait', repairable: false, message, waitsFor: first };
}
