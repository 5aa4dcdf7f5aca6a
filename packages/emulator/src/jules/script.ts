import type { Edits } from '../git/commit-stream.js';
import type { Files } from '../git/repository.js';

/** What the agent knows of a session when it chooses a script. */
export interface Task {
  id: string;
  prompt: string;
  title: string;
  /** `owner/name`. Like `source` and `branch`, absent for a session with no repository. */
  repo?: string;
  source?: string;
  branch?: string;
}

/** One turn of work, which ends with the session completed, failed or stalled. */
export interface Turn {
  /** A function gets the files that the turn starts from, and the user's messages so far. */
  edits?: Edits | ((files: Files, messages: string[]) => Edits);
  /** Asked first; the work goes on after any answer. */
  question?: string;
  /** Fail with this reason, or with `true` leave no failure activity at all. */
  fail?: string | true;
  /** Stay `IN_PROGRESS` in silence after the edits, until a message comes. */
  stall?: boolean;
  /** Default: the `workMs` setting. */
  takesMs?: number;
  /** The closing words, in the last progress update. */
  summary?: string;
}

/** A turn after the first. */
export interface FollowUp extends Turn {
  /**
   * Merge the base branch's tip first. `edits` then see conflict markers and resolve them.
   * Default: whether the message asked for that.
   */
  mergeBase?: boolean;
  /** Push the agent's own last files, undoing whatever else the branch (or merge) brought. */
  stale?: boolean;
  /** Take the message and do nothing, not even change state. */
  ignore?: boolean;
}

export interface Script extends Turn {
  /** The titles of the plan's steps. */
  plan?: string[];
  /**
   * For each message that is not an answer to a question or a comment on a plan; `count` starts
   * at 1. By default the agent replies and completes again with no new edits.
   */
  onMessage?: FollowUp | ((message: string, count: number) => FollowUp | undefined);
}

/** Chooses a session's script. Undefined leaves it to the default agent. */
export type Agent = (task: Task) => Script | undefined;
