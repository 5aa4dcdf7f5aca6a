import { randomUUID } from 'node:crypto';
import { type Clock, isKitError, KitError, plural } from '@jules-kit/core/internal';
import {
  attemptOf,
  CLAIMED_ELSEWHERE,
  type EngineTask,
  isIn,
  isOver,
  type Journal,
  type Ledger,
} from '@jules-kit/dispatch/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import * as z from 'zod';
import { type Claim, type LeaseHolder, TaskLease, type Undelivered } from '../adopt/task-lease.js';
import type { PreparedRun } from './prepare.js';

const SHORTEST_MS = 300_000;

const isUnmerged = ({ record }: EngineTask): boolean => !isIn(record, 'merged');

const namesIn = (ledger: Ledger): Journal<string> => ledger.journal('owner', z.string());

const holderNote = ({ host, tasks }: LeaseHolder): string =>
  `Another run, on ${host}, is at work on ${plural(tasks, 'task')} of these`;

/** Another machine's session for the task, unless its work was `found`, by attempt. */
const claimOn = (task: EngineTask, claims: Claim[], found = 0): Claim | undefined =>
  claims.find(({ task: key, attempt }) => key === task.key && attempt > found);

function claimNote({ record }: EngineTask, claim?: Claim): string | undefined {
  if (!claim || record.again) return undefined;
  const day = new Date(claim.until).toISOString().slice(0, 10);
  return `${CLAIMED_ELSEWHERE}, and no pull request yet. It starts here with "jules-dispatch retry", or after ${day}`;
}

/** Says why other machines would keep a task from starting. It takes no lease. */
export async function peekAtLeases(
  { ledger, byTarget }: PreparedRun,
  hostOf: (repo: string) => HostedRepository,
): Promise<(task: EngineTask, found?: number) => string | undefined> {
  const owner = namesIn(ledger).get('owner') ?? randomUUID();
  const claims: Claim[] = [];
  let holder: LeaseHolder | undefined;
  for (const [{ repo }, all] of byTarget) {
    const tasks = all.filter(isUnmerged).map(({ key }) => key);
    if (holder || tasks.length === 0) continue;
    const lease = new TaskLease(hostOf(repo), { owner, clock: ledger.clock, durationMs: 0 });
    holder = await lease.peek(tasks);
    claims.push(...lease.claims);
  }
  // A run takes all of its tasks or none.
  return (task, found) =>
    holder ? holderNote(holder) : claimNote(task, claimOn(task, claims, found));
}

/** Keeps other machines off a run's tasks, in each of its repositories. */
export class Leases {
  readonly #leases = new Map<string, { lease: TaskLease; lists: EngineTask[][] }>();
  /** The sessions that other machines have, and that this one cannot see. */
  readonly #elsewhere = new Map<EngineTask, Claim>();
  readonly #clock: Clock;
  #searchedAt: number;

  constructor(
    { ledger, byTarget }: PreparedRun,
    hostOf: (repo: string) => HostedRepository,
    intervalMs: number,
    private readonly warn: (message: string) => void,
    /** Whether other machines should wait for this task's session. */
    private readonly mayClaim: (task: EngineTask) => boolean,
  ) {
    this.#clock = ledger.clock;
    this.#searchedAt = ledger.clock.now();
    const names = namesIn(ledger);
    names.update(() => (names.get('owner') ? undefined : { owner: randomUUID() }));
    const options = {
      owner: names.get('owner') ?? '',
      clock: ledger.clock,
      durationMs: Math.max(SHORTEST_MS, 4 * intervalMs),
    };
    // Two runs take theirs in the same order, so neither can wait for the other for ever.
    for (const [{ repo }, all] of [...byTarget].sort(([a], [b]) => a.repo.localeCompare(b.repo))) {
      const name = repo.toLowerCase();
      const { lease = new TaskLease(hostOf(repo), options), lists = [] } =
        this.#leases.get(name) ?? {};
      this.#leases.set(name, { lease, lists: [...lists, all] });
    }
  }

  /** Takes or renews them. The code `TASKS_TAKEN` means that another run has some of the tasks. */
  async take(joining: EngineTask[] = [], isOpen = isUnmerged): Promise<void> {
    for (const [name, { lease, lists }] of this.#leases) {
      const open = [...lists.flat().filter(isOpen), ...joining.filter(isUnmerged)];
      const tasks = open.map(({ key }) => key);
      const undelivered = this.#undelivered(lists.flat());
      if (tasks.length === 0) {
        await lease.release(undelivered);
        continue;
      }
      const holder = await lease.take(tasks, undelivered).catch((error: unknown) => {
        if (!isKitError(error, 'LEASE_REFUSED')) throw error;
        this.#leases.delete(name);
        this.warn(`A run on another machine could start these tasks too. ${error.message}`);
      });
      if (!holder) continue;
      throw new KitError('TASKS_TAKEN', `${holderNote(holder)}.`, {
        recoverable: true,
        suggestion: 'Start this one again when it has ended.',
      });
    }
  }

  noteClaim(task: EngineTask, found?: number): void {
    const claims = [...this.#leases.values()].flatMap(({ lease }) => lease.claims);
    const claim = claimOn(task, claims, found);
    if (claim) this.#elsewhere.set(task, claim);
    else this.#elsewhere.delete(task);
  }

  /** Those that wait for another machine, every few minutes: its pull request may have come. */
  dueForAnotherSearch(): EngineTask[] {
    const now = this.#clock.now();
    if (now - this.#searchedAt < SHORTEST_MS) return [];
    this.#searchedAt = now;
    return [...this.#elsewhere.keys()].filter(({ record }) => isIn(record, 'blocked'));
  }

  blocker(task: EngineTask): string | undefined {
    return claimNote(task, this.#elsewhere.get(task));
  }

  async release(): Promise<void> {
    await Promise.all(
      [...this.#leases.values()].map(({ lease, lists }) =>
        lease.release(this.#undelivered(lists.flat())),
      ),
    );
  }

  #undelivered(tasks: EngineTask[]): Undelivered {
    return new Map(
      tasks.map((task) => {
        const { session, prUrl, number = 1 } = attemptOf(task.record);
        const isAtWork = session && !prUrl && !isOver(task.record) && this.mayClaim(task);
        return [task.key, isAtWork ? number : undefined];
      }),
    );
  }
}
