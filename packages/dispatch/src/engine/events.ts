import type { Failure } from '@jules-kit/core';
import type { Usage } from '@jules-kit/jules-client';
import type { Attempt, Need } from './record.js';

export type HoldPolicy =
  /** Whoever made it can fix it. */
  | 'send_back'
  /** Only a new attempt at its task can help. */
  | 'restart'
  /** It waits for a person, and nothing is spent on it. */
  | 'person'
  /** It waits for a test command or a check to be set up. */
  | 'configure'
  /** It waits for something that ends by itself. */
  | 'wait'
  | 'give_up';

/** Why a landing did not merge a task's pull request. */
export interface TaskHold {
  policy: HoldPolicy;
  /** The same while the same thing is wrong. It is also the key of a repair. */
  cause: string;
  /** The landing's own name for what is wrong, and the commit that it judged. */
  reason?: string;
  head?: string;
  why: string;
  /** `why`, and what a person can do. */
  advice?: string;
  /** When the landing read it. */
  seenAt: number;
  /** It is in a merge queue. */
  queued?: boolean;
  /** A run without `--merge` waits for this hold too. */
  decidesPreview?: boolean;
  /** If a repair leads to this hold, no further repair is tried. */
  endsRepairs?: boolean;
  /** The last repair did its job, but other work landed first. It does not count as one. */
  lostRace?: boolean;
  /** Names the review comments that its session should get. */
  review?: string;
  /** What is wrong, with the failing lines quoted. */
  complaint?: string;
  logFile?: string;
}

export type TaskEvent = {
  /**
   * The key of the attempt that it is about. The event is ignored once there is a later attempt.
   */
  attempt?: string;
} & (
  | { type: 'resumed'; fingerprint?: string }
  | { type: 'blocked'; why: string }
  | { type: 'unblocked' }
  | { type: 'started'; session: NonNullable<Attempt['session']>; fingerprint?: string }
  | { type: 'not_started'; error: Failure; transient: boolean }
  | { type: 'adopted'; work: Omit<Attempt, 'key'>; merged: boolean }
  | { type: 'working'; usage?: Usage }
  | { type: 'asked'; need: Need; silent?: boolean; usage?: Usage }
  /** Without `failure`, the session has completed. `noPull` says why it opened none. */
  | { type: 'ended'; prUrl?: string; failure?: string; noPull?: string; usage?: Usage }
  | { type: 'merged' | 'ready' }
  | { type: 'held'; hold: TaskHold }
  | { type: 'delayed'; why: string }
  | { type: 'sent' | 'sent_before' | 'unrepairable' | 'land_again' | 'restart_refused' }
  | { type: 'restarted'; context: string }
  | { type: 'effect_failed'; why: string }
  | { type: 'notified'; key: string }
  | { type: 'closed'; key: string }
  | { type: 'dequeued'; prUrl: string; merged?: boolean }
  | { type: 'retried' | 'cancelled' }
);

export type PeopleEffect = { key: string } & (
  | { type: 'notify' | 'ask'; need: Need }
  | { type: 'announce_failure' }
);

export type LandingEffect = { key: string } & (
  | { type: 'repair' | 'review' }
  | { type: 'restart'; silent: boolean }
  | { type: 'dequeue'; prUrl: string }
  | { type: 'close'; prUrl: string; replacedBy: string }
  | { type: 'give_up'; prUrl: string; why: string }
);

/** Performed once for as long as a task's state calls for it. */
export type TaskEffect = PeopleEffect | LandingEffect;

export interface Rules {
  now: number;
  /** How far tasks go: to the end of their sessions, to a verdict, or into the base. */
  goal: 'session' | 'verdict' | 'merge';
  maxRepairs: number;
  maxAttempts: number;
  patienceMs: number;
  /** How long a head must stay unchanged after a repair, to show that no push is coming. */
  graceMs: number;
  /** Why nothing more may be spent. */
  overBudget?: string;
}

/** For events from outside a run, which start and spend nothing. */
export const NO_RULES: Rules = {
  now: 0,
  goal: 'verdict',
  maxRepairs: 0,
  maxAttempts: 1,
  patienceMs: 0,
  graceMs: 0,
};
