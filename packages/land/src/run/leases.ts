import { randomUUID } from 'node:crypto';
import { isKitError, KitError, plural } from '@jules-kit/core/internal';
import { type EngineTask, isIn } from '@jules-kit/dispatch/internal';
import type { HostedRepository } from '@jules-kit/merge-conflict';
import * as z from 'zod';
import { TaskLease } from '../adopt/task-lease.js';
import type { PreparedRun } from './prepare.js';

const SHORTEST_MS = 300_000;

const isUnmerged = ({ record }: EngineTask): boolean => !isIn(record, 'merged');

/** Keeps other machines off a run's tasks, in each of its repositories. */
export class Leases {
  readonly #leases = new Map<string, { lease: TaskLease; lists: EngineTask[][] }>();

  constructor(
    { ledger, byTarget }: PreparedRun,
    hostOf: (repo: string) => HostedRepository,
    intervalMs: number,
    private readonly warn: (message: string) => void,
  ) {
    const names = ledger.journal('owner', z.string());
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
      if (tasks.length === 0) {
        await lease.release();
        continue;
      }
      const holder = await lease.take(tasks).catch((error: unknown) => {
        if (!isKitError(error, 'LEASE_REFUSED')) throw error;
        this.#leases.delete(name);
        this.warn(`A run on another machine could start these tasks too. ${error.message}`);
      });
      if (!holder) continue;
      const message = `Another run, on ${holder.host}, is at work on ${plural(holder.tasks, 'task')} of these.`;
      throw new KitError('TASKS_TAKEN', message, {
        recoverable: true,
        suggestion: 'Start this one again when it has ended.',
      });
    }
  }

  async release(): Promise<void> {
    await Promise.all([...this.#leases.values()].map(({ lease }) => lease.release()));
  }
}
