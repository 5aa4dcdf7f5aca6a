import type { Failure } from '@jules-kit/core';
import type { NamedCommit } from '@jules-kit/git';
import type { ScanConflict, UndoneCommit } from '@jules-kit/merge-conflict';
import type { Check } from '@jules-kit/pr';

export type HoldReason =
  | 'closed'
  | 'other_base'
  | 'draft'
  | 'session_working'
  | 'session_cancelled'
  | 'checks_pending'
  | 'checks_failing'
  /** It contains the commits of another pull request that is held back. */
  | 'built_on_held'
  | 'duplicate'
  | 'empty'
  | 'conflict'
  | 'undoes_base'
  | 'tests_fail'
  /** A squash or rebase of it would not give the tree that a merge gives. */
  | 'method_differs'
  /** GitHub would not merge it. */
  | 'refused'
  /** Nothing is wrong with it, but the landing ended first. */
  | 'not_tried'
  | 'unknown';

export interface Hold {
  reason: HoldReason;
  /** A phrase that follows the pull request's name. It may hold other people's text. */
  message: string;
  /** Its session can repair this, from what is on the base once this landing is merged. */
  repairable: boolean;
  /** The pull requests that it clashes with, or among which is one that it fails with. */
  with?: number[];
  conflicts?: ScanConflict[];
  undoes?: UndoneCommit[];
  /** The checks that have not passed. */
  checks?: Check[];
  /** `passesAlone` is absent when no test run was spent on that. `log` is free of known secrets. */
  test?: { command: string; exitCode: number; log: string; passesAlone?: boolean };
}

export interface PullReport {
  number: number;
  title: string;
  url: string;
  /** The commit that was judged. */
  head: string;
  sessionId?: string;
  /** `ready`: it would be merged. `queued`: the merge queue has it, and may still drop it. */
  state: 'merged' | 'queued' | 'ready' | 'held';
  hold?: Hold;
  /** `earlier`: its session has had this message before. */
  sentBack?: 'now' | 'earlier';
  sendError?: Failure;
}

export interface LandReport {
  /** `complete`: all landed, or would. `stopped`: see `problem`. */
  status: 'complete' | 'partial' | 'stopped';
  repo: string;
  /** The base as the last plan found it. */
  base: NamedCommit;
  merge: boolean;
  /** Those that land, in their order, and then those that are held back. */
  pulls: PullReport[];
  /** The tree of the base with all that lands. After merges, it is the one that GitHub has. */
  tree?: string;
  /** Whether the test command has passed on `tree`. */
  tested: boolean;
  /** Not counting results that were remembered. */
  testRuns: number;
  /** The tests both passed and failed on one tree. */
  flaky: boolean;
  problem?: Failure & { log?: string };
}

export type LandEvent =
  | { type: 'waiting' }
  /** `because` says why an earlier plan was dropped. */
  | { type: 'planning'; because?: string }
  /** With no pull requests, the base is tested alone. */
  | { type: 'testing'; pulls: number[] }
  | { type: 'tested'; pulls: number[]; passed: boolean }
  | { type: 'merged' | 'queued'; number: number }
  | { type: 'sent_back'; number: number; reason: HoldReason; message: string };
