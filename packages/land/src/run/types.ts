import type { Failure } from '@jules-kit/core';
import type {
  Engine,
  EngineTask,
  Ledger,
  People,
  RetryInput,
  TaskDefaults,
  TaskReport,
} from '@jules-kit/dispatch/internal';
import type { JulesClient } from '@jules-kit/jules-client';
import type { LandOptions, LandServices } from '../land/landing-service.js';
import type { LandEvent } from '../land/types.js';
import type { Messenger } from '../send-back/messenger.js';

export interface RunOptions extends LandOptions {
  /** The source and branch of tasks that name none. */
  defaults?: TaskDefaults;
  /** Without any, plans and questions are only listed in the report. */
  people?: People;
  /** Its sessions end with this machine, as in a CI job, so no other machine should wait for them. */
  losesSessions?: boolean;
  /** Saved with the input, for whoever goes on with the run after a retry. */
  extra?: unknown;
  /** From `RetryHandler.prepare`. It is recorded once all checks have passed. */
  retry?: RetryInput;
  /** Once all checks have passed, calls `open` to record that the run begins. Throw to stop. */
  opening?: (runId: string, open: () => Promise<void>) => Promise<void>;
}

export type RunServices = LandServices & { jules: JulesClient };

export type RunEvent =
  /** After each change and each poll. `waitingFor` says which outage is being waited out. */
  | { type: 'tasks'; tasks: TaskReport[]; waitingFor?: string }
  | { type: 'landing'; repo: string; event: LandEvent }
  | { type: 'warning'; message: string };

/** Adds tasks to a run while it works. */
export interface TaskFeed {
  /** The run goes on although no task can move. */
  readonly staysOpen: boolean;
  /** Some tasks are left to a later call for lack of time. */
  readonly isCutShort: boolean;
  /** What it could not make a task of. */
  readonly problems: Failure[];
  /** Adds the first tasks. It is called again after a transient failure. */
  begin(): Promise<void>;
  /** In each round, before sessions start. */
  poll(): Promise<void>;
  /** After each round, and once more at the end. */
  publish(isLast: boolean): Promise<void>;
  blocker(task: EngineTask): string | undefined;
}

export interface FeedHost {
  engine: Engine;
  messenger: Messenger;
  secrets: Iterable<string>;
  /** Leases the tasks, takes over their earlier work and adds them to the run. */
  join(tasks: EngineTask[], again: boolean): Promise<void>;
  adopt(task: EngineTask): Promise<void>;
  warn(message: string): void;
}

/** Where a run that is given no tasks gets them. They all share one repository and branch. */
export interface TaskSourceConfig {
  /** It is saved for a retry. */
  input: {
    source: string;
    branch?: string;
    again: boolean;
    until: 'started' | 'finished' | 'landed';
  };
  /** The run is known by `name`, whichever tasks it has. */
  open(where: {
    ledger: Ledger;
    base: string;
    signal: AbortSignal;
  }): Promise<{ name: string; title: string; feedFor(host: FeedHost): TaskFeed }>;
}
