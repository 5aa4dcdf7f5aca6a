import type { Failure } from '@jules-kit/core';
import type { HoldPolicy } from '@jules-kit/dispatch';
import type { NamedCommit } from '@jules-kit/git';
import type { ScanConflict, UndoneCommit } from '@jules-kit/merge-conflict';
import type { Check } from '@jules-kit/pr';
import type { Finding } from '../gate/types.js';

export type HoldReason =
  | 'closed'
  | 'other_base'
  | 'draft'
  | 'session_working'
  | 'session_cancelled'
  | 'checks_pending'
  | 'checks_failing'
  | 'checks_action_required'
  /** Each of its failing checks fails on the base too. */
  | 'base_checks_failing'
  /** It adds conflict markers, scratch files or a credential. */
  | 'unwanted_content'
  /** It changes CI, the gate or the tests, touches a protected path, or is too large. */
  | 'needs_approval'
  /** Nothing is wrong with it, but `review` makes every change wait. */
  | 'needs_review'
  /** Someone with write access requested changes, wrote "do not merge" or set a hold label. */
  | 'objection'
  | 'untested'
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

export interface HoldObjection {
  kind: 'changes_requested' | 'comment' | 'label' | 'sent_back';
  by?: string;
  url?: string;
  /** A phrase that follows the pull request's name. */
  message: string;
}

/** What someone with write access wrote in a review. */
export interface ReviewNote {
  id: string;
  /** Absent for what was typed at the terminal. */
  author?: string;
  path?: string;
  line?: number;
  body: string;
}

export interface Approval {
  author: string;
  /** It holds for the lines of this commit. */
  commit: string;
  by: 'review' | 'command';
}

/** What a person is shown before they decide. Nothing in it holds a credential. */
export interface ChangePreview extends Pick<PullReport, 'number' | 'title' | 'url' | 'head'> {
  findings: Finding[];
  files: string[];
  diff: string;
  diffIsCut: boolean;
}

export type Reviewer = (
  preview: ChangePreview,
  signal?: AbortSignal,
) => Promise<'merge' | 'skip' | { sendBack: string }>;

export interface Hold {
  reason: HoldReason;
  policy: HoldPolicy;
  /** A phrase that follows the pull request's name. It may hold other people's text. */
  message: string;
  /** Its session can repair this, from what is on the base once this landing is merged. */
  repairable: boolean;
  /** The pull requests that it clashes with, or among which is one that it fails with. */
  with?: number[];
  conflicts?: ScanConflict[];
  undoes?: UndoneCommit[];
  findings?: Finding[];
  objections?: HoldObjection[];
  reviewComments?: ReviewNote[];
  /** The checks that have not passed. */
  checks?: Check[];
  /** One of them failed on the base when the pull request began, and passes there now. */
  fixedOnBase?: true;
  /** They passed on its own head, and fail on its merge with the base. */
  failsOnceMerged?: true;
  /** Its repair waits for this pull request, which it clashes with. */
  waitsFor?: number;
  /** `passesAlone` is absent when no test run was spent on that. `log` is free of known secrets. */
  test?: {
    command: string;
    exitCode: number;
    log: string;
    logFile?: string;
    passesAlone?: boolean;
    /** The checkout failed, so the command never ran. */
    checkoutFailed?: true;
  };
}

export interface PullReport {
  number: number;
  title: string;
  url: string;
  /** The commit that was evaluated. */
  head: string;
  /** Its head when it was last found ready, if it has moved since. */
  movedFrom?: string;
  /** Who approved the lines that it has now. */
  approvedBy?: string;
  sessionId?: string;
  /** `ready`: it would be merged. `queued`: the merge queue has it, and may still drop it. */
  state: 'merged' | 'queued' | 'ready' | 'held';
  hold?: Hold;
  /** `earlier`: its session has had this message before. */
  sentBack?: 'now' | 'earlier';
  /** Where it was told, if it has no session. */
  commentUrl?: string;
  sendError?: Failure;
}

export interface LandReport {
  /** `complete`: all landed, or would. `stopped`: see `problem`. */
  status: 'complete' | 'partial' | 'stopped';
  repo: string;
  /** The base as it was last read. */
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
  /** The token cannot read the check runs of other Apps than Actions. */
  partialChecks?: true;
  problem?: Failure & { log?: string; logFile?: string; exitCode?: number };
}

export type LandEvent =
  | { type: 'waiting' }
  /** `because` says why a batch has to be tested or merged again. */
  | { type: 'planning'; because?: string }
  /** With no pull requests, the base is tested alone. */
  | { type: 'testing'; pulls: number[] }
  | { type: 'tested'; pulls: number[]; passed: boolean; logFile?: string }
  /** Its result no longer matters. */
  | { type: 'test_cancelled'; pulls: number[] }
  | { type: 'merged' | 'queued' | 'marked_ready' | 'branch_updated'; number: number }
  | { type: 'dequeued'; number: number; message: string }
  /** The pull request `number` holds `pulls`, so that they merge in one step. */
  | { type: 'batch_opened'; number: number; pulls: number[] }
  | { type: 'sent_back' | 'commented'; number: number; reason: HoldReason; message: string };
