export type ConflictKind =
  | 'content'
  | 'binary'
  | 'add/add'
  | 'modify/delete'
  | 'rename/delete'
  | 'rename/rename'
  | 'rename/collision'
  | 'directory-rename'
  | 'file/directory'
  | 'distinct-types'
  | 'submodule';

/** What one side has at a path. Only `text` is ever given as content. */
export type ContentState =
  | 'text'
  | 'binary'
  | 'not_utf8'
  | 'too_large'
  | 'deleted'
  | 'absent'
  | 'directory'
  | 'symlink'
  | 'submodule';

/** `base` is the common ancestor, `ours` the change, and `theirs` the branch it is to go into. */
export interface Sides<Value> {
  base: Value;
  ours: Value;
  theirs: Value;
}

export interface HunkSide {
  /** Counted from 1. With no lines, the line that follows the place. */
  startLine: number;
  lineCount: number;
  text: string;
  truncated?: true;
}

export type Hunk = Sides<HunkSide>;

export interface CommitSummary {
  sha: string;
  subject: string;
  author: string;
  date: string;
}

export interface ConflictPath {
  filePath: string;
  kind: ConflictKind;
}

export interface ConflictDetail extends ConflictPath {
  conflictReason: string;
  /** The other names in a rename. */
  relatedPaths: string[];
  content: Sides<ContentState>;
  hunks: Hunk[];
  omittedHunks: number;
}

export interface Conflict extends ConflictDetail {
  /** The file on the base branch, or null when `content.theirs` is not `text`. */
  remoteShadowContent: string | null;
  /** The commits of the base branch that changed the clashing lines, newest first. */
  baseCommits: CommitSummary[];
}
